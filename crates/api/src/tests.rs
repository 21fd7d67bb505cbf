//! Catalogs that are made without Go, as a server makes them.

use std::sync::Arc;

use serde_json::{Value, json};

use crate::crd::{Crd, Scope};
use crate::{Catalog, GroupVersion, Kind, Resource, known, openapi};

fn crd(schema: Value) -> Arc<Crd> {
    let version = |name, served| json!({ "name": name, "served": served, "schema": { "openAPIV3Schema": schema } });
    let spec = json!({
        "group": "garden.example.com",
        "names": { "kind": "Bed", "plural": "beds" },
        "versions": [version("v1", true), version("v1beta1", false)],
    });
    Arc::new(serde_json::from_value(json!({ "spec": spec })).unwrap())
}

/// A Bed's `spec` in v2 and in v3.
fn published(spec: Value) -> [Value; 2] {
    let mut catalog = Catalog::default();
    catalog.add_crd(&crd(json!({ "type": "object", "properties": { "spec": spec } })));
    let versions: Vec<_> = catalog.group_versions().collect();
    let spec = |schemas: &Value| schemas["com.example.garden.v1.Bed"]["properties"]["spec"].clone();
    [
        spec(&openapi::v2(&catalog, &versions)["definitions"]),
        spec(&openapi::v3(&catalog, &versions)["components"]["schemas"]),
    ]
}

#[test]
fn a_crd_adds_its_served_versions_to_one_copy_alone() {
    let before = Catalog::default();
    let mut after = before.clone();
    after.add_crd(&crd(json!({ "type": "object" })));
    let versions: Vec<String> = after.group_versions().map(ToString::to_string).collect();
    assert_eq!(versions, ["garden.example.com/v1"]);
    assert_eq!(before.resources().count(), 0);
}

#[test]
fn int_or_string_is_spelt_out_in_v3_alone() {
    let bare = json!({ "x-kubernetes-int-or-string": true });
    let either = json!([{ "type": "integer" }, { "type": "string" }]);
    let spelt_out = json!({ "x-kubernetes-int-or-string": true, "anyOf": either });
    assert_eq!(published(bare.clone()), [bare, spelt_out]);
}

#[test]
fn an_open_embedded_object_needs_its_kind_in_v3_alone() {
    let open = json!({ "x-kubernetes-embedded-resource": true, "x-kubernetes-preserve-unknown-fields": true });
    let mut typed = open.clone();
    typed["type"] = "object".into();
    let [v2, v3] = published(typed);
    assert_eq!(v2, open);
    assert_eq!(v3["required"], json!(["kind", "apiVersion"]));
}

#[test]
fn the_table_adds_the_subresources_whose_kinds_are_there() {
    let kind = |name: &str| Kind {
        gvk: GroupVersion::new("", "v1").with_kind(name),
        definition: name.into(),
    };
    let mut pods = Resource::new(kind("Pod"), Scope::Namespaced);
    known::complete(&mut pods, |_, name| {
        matches!(name, "PodExecOptions" | "PodLogOptions").then(|| kind(name))
    });
    let below = pods.routes().filter(|route| route.subresource.is_some());
    assert_eq!(
        below.map(|route| format!("{:?} {}", route.method, route.path())).collect::<Vec<_>>(),
        [
            "Get /api/v1/namespaces/{namespace}/pods/{name}/exec",
            "Post /api/v1/namespaces/{namespace}/pods/{name}/exec",
            "Get /api/v1/namespaces/{namespace}/pods/{name}/log",
        ]
    );
    assert_eq!(pods.short_names, ["po"]);
}
