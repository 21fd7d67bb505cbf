//! Running it: metrics, the log, the bound on load, and following the source.

use std::io::{BufRead, BufReader};

use serde_json::{Value, json};

use super::running::{Running, eventually};
use super::{BEDS, CRD, CRDS, bed, garden, serve_beds};
use crate::project::Project;

fn lines_of(server: &mut Running) -> impl Iterator<Item = String> + use<> {
    BufReader::new(server.process.stderr.take().unwrap()).lines().map(Result::unwrap)
}

#[test]
fn metrics_count_requests_and_name_only_what_is_served() {
    let (_project, server) = serve_beds();
    server.client.plant("a");
    server.client.expect(404, "GET /apis/example.com/v1/made-up", "");
    let metrics = server.client.get("/metrics");
    let metrics = metrics.as_str().unwrap();
    for line in [
        r#"apiserver_request_total{code="201",verb="POST",group="example.com",version="v1",resource="beds",subresource=""} 1"#,
        r#"apiserver_storage_objects{resource="beds.example.com"} 1"#,
    ] {
        assert!(metrics.lines().any(|found| found == line), "{metrics}");
    }
    assert!(!metrics.contains("made-up"));
    let mut anonymous = server.client.clone();
    anonymous.has_certificate = false;
    anonymous.expect(403, "GET /metrics", "");
}

#[test]
fn each_request_gets_a_line_of_json() {
    let mut server = Running::start(&garden(), "--memory --log-requests");
    server.client.get("/api/v1/namespaces?limit=1");
    server.client.expect(403, "GET /metrics\nImpersonate-User: ann", "");
    let lines = lines_of(&mut server).filter_map(|line| serde_json::from_str::<Value>(&line).ok());
    let said = lines.map(|line| json!(["verb", "uri", "user", "code"].map(|key| &line[key])));
    assert_eq!(
        said.take(2).collect::<Value>(),
        json!([
            ["LIST", "/api/v1/namespaces?limit=1", "admin", 200],
            ["GET", "/metrics", "ann", 403]
        ])
    );
}

#[test]
fn past_the_bound_a_request_is_told_to_come_again_but_watches_and_health_do_not_count() {
    let project = garden();
    let server = Running::start(&project, "--crd beds.yaml --memory --max-in-flight 1");
    let client = &server.client;
    let _watch = client.watch(&format!("{BEDS}?watch=1"));
    client.get(BEDS);
    // It is seated if it comes between two of the probes below.
    let mut unfinished = Vec::new();
    eventually(|| {
        unfinished.push(client.begin(&format!(
            "POST {BEDS} HTTP/1.0\r\nContent-Type: application/json\r\nContent-Length: 9\r\n\r\n"
        )));
        client.open(&format!("GET {BEDS}"), "").0 == 429
    });
    assert_eq!(client.expect(429, &format!("GET {BEDS}"), "")["details"]["retryAfterSeconds"], 1);
    client.get("/readyz");
    drop(unfinished);
    eventually(|| client.open(&format!("GET {BEDS}"), "").0 == 200);
}

#[test]
fn a_saved_file_changes_the_api_and_a_broken_one_does_not() {
    let source = |fields: &str| {
        format!(
            "// +groupName=example.com\npackage v1\nimport metav1 \"k8s.io/apimachinery/pkg/apis/meta/v1\"\n\
             // +kubebuilder:object:root=true\ntype Bed struct {{\nmetav1.TypeMeta `json:\",inline\"`\n\
             metav1.ObjectMeta `json:\"metadata\"`\nSoil string `json:\"soil\"`\n{fields}\n}}\n"
        )
    };
    let ponds = CRD.replace("bed", "pond").replace("Bed", "Pond");
    let project = Project::new(&[("v1/types.go", &source("")), ("ponds.yaml", &ponds)]);
    project.write(
        "go.mod",
        "module example.com/garden\ngo 1.26\nrequire k8s.io/apimachinery v0.34.3\n",
    );
    let mut server = Running::start(&project, "--memory --watch --crd ponds.yaml");
    let (client, mut said) = (server.client.clone(), lines_of(&mut server));
    let sheds = CRD.replace("bed", "shed").replace("Bed", "Shed");
    client.expect(201, &format!("POST {CRDS}\nContent-Type: application/yaml"), &sheds);
    client.plant("a");

    project.write("v1/types.go", &source("// +default=2\nRows int32 `json:\"rows,omitempty\"`"));
    said.find(|line| line.starts_with("updated")).unwrap();
    assert_eq!(client.get(&format!("{BEDS}/a"))["rows"], 2);

    project.write("ponds.yaml", &ponds.replace("Namespaced", "Everywhere"));
    said.find(|line| line == "updated the API, but for the CRDs above").unwrap();
    project.write("ponds.yaml", &ponds);

    project.write("v1/types.go", &source("Rows []"));
    said.find(|line| line.contains("v1/types.go:")).unwrap();
    let planted = client.expect(201, &format!("POST {BEDS}"), &bed(json!({ "name": "b" }), "clay"));
    assert_eq!(planted["rows"], 2);

    project.write(
        "v2/types.go",
        &source("").replace("Bed", "Pot").replace("v1\nimport", "v2\nimport"),
    );
    std::fs::remove_dir_all(project.path("v1")).unwrap();
    eventually(|| {
        client.names(CRDS) == ["ponds.example.com", "pots.example.com", "sheds.example.com"]
    });
    client.expect(404, &format!("GET {BEDS}"), "");
    for path in ["v1/ponds", "v2/pots", "v1/sheds"] {
        client.get(&format!("/apis/example.com/{path}"));
    }
}
