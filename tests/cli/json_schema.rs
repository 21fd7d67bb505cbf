//! `typekube json-schema`.

use serde_json::{Value, json};

use crate::kinds::{BED, TREE, api};

fn schema(declarations: &str, file: &str) -> Value {
    let project = api(declarations);
    project.ok("json-schema --out schemas");
    project.ok("json-schema --out schemas --check");
    serde_json::from_str(&project.read(&format!("schemas/garden.example.com/{file}"))).unwrap()
}

#[test]
fn the_root_is_closed_and_names_its_kind() {
    let tree = schema(TREE, "tree_v1.json");
    assert_eq!(tree["additionalProperties"], false);
    assert_eq!(tree["required"], json!(["spec", "apiVersion", "kind"]));
    assert_eq!(tree["properties"]["apiVersion"]["enum"], json!(["garden.example.com/v1"]));
}

#[test]
fn a_recursive_type_refers_to_itself_within_the_file() {
    let branch = &schema(TREE, "tree_v1.json")["definitions"]["com.example.garden.v1.Branch"];
    let twig = &branch["properties"]["twigs"]["items"];
    assert_eq!(twig["allOf"][0]["$ref"], "#/definitions/com.example.garden.v1.Branch");
    assert_eq!(branch["additionalProperties"], false);
}

#[test]
fn optional_fields_take_null_and_zero_values_are_no_defaults() {
    let definitions = &schema(TREE, "tree_v1.json")["definitions"];
    let spec = &definitions["com.example.garden.v1.TreeSpec"]["properties"];
    assert_eq!(
        spec["height"],
        json!({ "type": ["integer", "null"], "default": 3, "description": "How many metres." })
    );
    assert_eq!(
        (&spec["fruit"]["type"], &spec["fruit"]["default"]),
        (&json!("string"), &Value::Null)
    );
    let either = &definitions["io.k8s.apimachinery.pkg.util.intstr.IntOrString"];
    assert_eq!(*either, json!({ "type": ["integer", "string", "null"] }));
}

#[test]
fn a_custom_field_with_a_default_may_be_left_out() {
    let spec = &schema(BED, "bed_v1.json")["properties"]["spec"];
    assert_eq!(spec["required"], json!(["tools"]));
    assert_eq!(
        spec["properties"]["rows"],
        json!({ "type": ["integer", "null"], "default": 1, "exclusiveMinimum": 0 })
    );
    assert_eq!(spec["properties"]["tools"]["type"], json!(["array", "null"]));
}
