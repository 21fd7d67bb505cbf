//! Routes, verbs and watches.

use super::*;

#[test]
fn the_first_filter_that_fails_answers() {
    let (_project, server) = serve_beds();
    let headers = "\nContent-Type: text/csv\nAccept: text/csv";
    for (code, request) in [
        (404, format!("PUT {BEDS}/a/status{headers}")),
        (405, format!("PUT {BEDS}{headers}")),
        (415, format!("PATCH /api/v1/namespaces/default{headers}")),
        (415, format!("POST {BEDS}\nContent-Type: text/csv")),
        (406, format!("POST {BEDS}\nAccept: text/csv")),
        (400, format!("POST {BEDS}")),
    ] {
        assert_eq!(server.client.expect(code, &request, "{")["kind"], "Status");
    }
    server.client.expect(413, &format!("POST {BEDS}"), &" ".repeat((3 << 20) + 1));
}

#[test]
fn later_pages_show_the_revision_of_the_first() {
    let (_project, server) = serve_beds();
    let client = &server.client;
    for name in ["c", "a", "b"] {
        client.plant(name);
    }
    let first = client.get(&format!("{BEDS}?limit=1"));
    assert_eq!(first["metadata"]["remainingItemCount"], 2);
    client.plant("d");
    client.expect(200, &format!("DELETE {BEDS}/b"), "");
    assert_eq!(client.names(&format!("{BEDS}?continue={}", meta(&first, "continue"))), ["b", "c"]);
    client.expect(504, &format!("GET {BEDS}?resourceVersion=1000"), "");
}

#[test]
fn a_watch_sees_objects_enter_and_leave_its_selection() {
    let (_project, server) = serve_beds();
    let client = &server.client;
    let since = client.plant("a");
    let patches = [
        r#"{"metadata":{"labels":{"sun":""}}}"#,
        r#"{"soil":"clay"}"#,
        r#"{"soil":"clay"}"#,
        r#"{"metadata":{"labels":null}}"#,
    ];
    for patch in patches {
        client.expect(200, &format!("PATCH {BEDS}/a"), patch);
    }
    let query =
        format!("watch=1&labelSelector=sun&resourceVersion={}", meta(&since, "resourceVersion"));
    let types: Vec<_> = client
        .watch(&format!("{BEDS}?{query}"))
        .take(3)
        .map(|event| event["type"].clone())
        .collect();
    assert_eq!(types, ["ADDED", "MODIFIED", "DELETED"]);
}

#[test]
fn a_write_keeps_what_its_version_cannot_see() {
    let (_project, server) = serve_beds();
    let client = &server.client;
    client.plant("a");
    let patched = client.expect(
        200,
        &format!("PATCH {}/a", BEDS.replace("v1", "v2")),
        r#"{"metadata":{"labels":{"a":"b"}}}"#,
    );
    assert_eq!((&patched["apiVersion"], patched.get("soil")), (&json!("example.com/v2"), None));
    assert_eq!(client.get(&format!("{BEDS}/a"))["soil"], "loam");
}

#[test]
fn a_namespace_takes_objects_only_while_it_is_there_to_stay() {
    let (_project, server) = serve_beds();
    let client = &server.client;
    let (post, bed) = (
        format!("POST {}", BEDS.replace("default", "plot")),
        bed(json!({ "generateName": "a" }), ""),
    );
    client.expect(404, &post, &bed);
    client.expect(
        201,
        "POST /api/v1/namespaces",
        r#"{"metadata":{"name":"plot","finalizers":["example.com/hold"]}}"#,
    );
    client.expect(201, &post, &bed);
    assert_eq!(
        client.expect(200, "DELETE /api/v1/namespaces/plot", "")["status"]["phase"],
        "Terminating"
    );
    client.expect(403, &post, &bed);
}

#[test]
fn a_crd_goes_after_its_last_object() {
    let (_project, server) = serve_beds();
    let client = &server.client;
    // One that is written takes the place of the one that was given, once.
    let define =
        |code| client.expect(code, &format!("POST {CRDS}\nContent-Type: application/yaml"), CRD);
    define(201);
    define(409);
    client.plant("a");
    client.expect(
        201,
        &format!("POST {BEDS}"),
        &bed(json!({ "name": "b", "finalizers": ["a/b"] }), ""),
    );
    let events = client.watch(&format!("{BEDS}?watch=1"));
    client.expect(200, &format!("DELETE {CRDS}/beds.example.com"), "");
    assert_eq!(client.names(BEDS), ["b"]);
    client.expect(403, &format!("POST {BEDS}"), &bed(json!({ "name": "c" }), ""));
    client.expect(200, &format!("PATCH {BEDS}/b"), r#"{"metadata":{"finalizers":null}}"#);
    client.expect(404, &format!("GET {BEDS}"), "");
    assert_eq!(events.filter(|event| event["type"] == "DELETED").count(), 2);
    define(201);
    assert_eq!(client.get(BEDS)["items"], json!([]));
}

#[test]
fn patches_cannot_make_an_object_larger_than_a_body() {
    let (_project, server) = serve_beds();
    server.client.plant("a");
    let patch = format!("PATCH {BEDS}/a\nContent-Type: application/json-patch+json");
    let fill = json!([{ "op": "add", "path": "/soil", "value": "x".repeat(3_000_000) }]);
    server.client.expect(200, &patch, &fill.to_string());
    let note = json!({ "note": "x".repeat(200_000) });
    let annotate = json!([{ "op": "add", "path": "/metadata/annotations", "value": note }]);
    server.client.expect(413, &patch, &annotate.to_string());
}

#[test]
fn conflicts_past_a_mebibyte_of_paths_are_only_counted() {
    let project = garden();
    let any = "soil: {type: object, x-kubernetes-preserve-unknown-fields: true}";
    project.write("beds.yaml", &CRD.replace("soil: {type: string}", any));
    let server = Running::start(&project, "--crd beds.yaml --memory");
    let apply = |code, manager: &str| {
        let layers = Value::from_iter((0..20).map(|layer| (layer.to_string(), manager)));
        let mut bed: Value = serde_json::from_str(&bed(json!({ "name": "a" }), "")).unwrap();
        bed["soil"] = json!({ "x".repeat(128 << 10): layers });
        let request = format!(
            "PATCH {BEDS}/a?fieldManager={manager}\nContent-Type: application/apply-patch+yaml"
        );
        server.client.expect(code, &request, &bed.to_string())
    };
    apply(201, "ann");
    let refusal = apply(409, "bob");
    assert!(refusal["message"].as_str().unwrap().starts_with("Apply failed with 20 conflicts"));
    assert_eq!(refusal["details"]["causes"].as_array().unwrap().len(), 8);
}
