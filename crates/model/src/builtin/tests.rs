use serde_json::{Value, json};

use super::*;
use crate::fixture::package;

/// The schemas that `T` reaches, by their last word, or each error with its path.
fn derive(declarations: &str) -> Result<Value, Vec<String>> {
    let mut definitions = Definitions::default();
    definitions.add(&package(declarations).find_type("T").unwrap().named());
    let (schemas, errors) = definitions.derive();
    if !errors.is_empty() {
        return Err(errors
            .iter()
            .map(|error| format!("{}: {}", error.note.as_deref().unwrap(), error.message))
            .collect());
    }
    Ok(schemas
        .iter()
        .map(|(name, schema)| (name.strip_prefix("io.a.m.v1.").unwrap().to_owned(), json!(schema)))
        .collect())
}

fn properties(declarations: &str) -> Value {
    derive(declarations).unwrap()["T"]["properties"].take()
}

#[test]
fn a_field_that_go_always_sends_has_its_zero_as_default() {
    let schemas = derive("type T struct {\nA int `json:\"a\"`\nB *T `json:\"b,omitempty\"`\n// +optional\nC S `json:\"c\"`\n}\ntype S struct{}").unwrap();
    let expected = json!({"type": "object", "required": ["a"], "properties": {
        "a": {"type": "integer", "format": "int32", "default": 0},
        "b": {"$ref": "io.a.m.v1.T"},
        "c": {"$ref": "io.a.m.v1.S", "default": {}},
    }});
    assert_eq!(schemas, json!({"T": expected, "S": {"type": "object"}}));
}

#[test]
fn an_enum_lists_its_constants_and_a_default_can_name_one() {
    let go = "// +enum\ntype E string\nconst (\n// B is  last.\nB E = \"b\"\nA = E(\"a\" + \"\")\n)\n\
        type T struct {\n// e.\n// +default=ref(B)\nF *E `json:\"f\"`\n}";
    let description = "e.\n\nPossible enum values:\n - `\"a\"`\n - `\"b\"` is last.";
    assert_eq!(
        properties(go)["f"],
        json!({"type": "string", "default": "b", "enum": ["a", "b"], "description": description})
    );
}

#[test]
fn embedding_follows_encoding_json() {
    let go = "type T struct { A; *B; *T; Top *int; hidden int; Named *A `json:\",omitempty\"` }\n\
        type A struct { Top, Tie, Loses, OnlyA *bool }\ntype B struct { Tie *string; X *string `json:\"Loses\"` }";
    let properties = properties(go);
    let types: Vec<_> = properties
        .as_object()
        .unwrap()
        .iter()
        .map(|(name, schema)| format!("{name}:{}", schema["type"]))
        .collect();
    assert_eq!(types.join(" "), r#"Loses:"string" Named:null OnlyA:"boolean" Top:"integer""#);
}

#[test]
fn each_instance_of_a_generic_struct_is_a_definition() {
    let schemas =
        derive("type G[P any] struct { V []P }\ntype T struct { A *G[string]; B *G[[]T] }")
            .unwrap();
    assert_eq!(schemas["G_string"]["properties"]["V"]["items"], json!({"type": "string"}));
    assert_eq!(
        schemas["G_List_v1_T"]["properties"]["V"]["items"]["items"],
        json!({"$ref": "io.a.m.v1.T"})
    );
}

#[test]
fn a_type_can_give_its_schema_by_methods() {
    let go = "type T struct{ F func() }\nfunc (T) OpenAPISchemaType() []string { return []string{\"string\"} }\n\
        func (T) OpenAPISchemaFormat() string { return \"x\" }\nfunc (T) OpenAPIV3OneOfTypes() []string { return []string{\"number\"} }";
    assert_eq!(
        derive(go).unwrap()["T"],
        json!({"type": "string", "format": "x", "oneOf": [{"type": "number"}]})
    );
}

#[test]
fn validation_markers_nest() {
    let go = "type T struct {\n// +listType=set\n// +k8s:validation:maxItems=2\n// +k8s:validation:items:minLength=1\n\
        // +k8s:validation:cel[0]:rule>a\n// +k8s:validation:cel[0]:rule> b\n// +k8s:validation:cel[0]:message=\"m\"\nF []string\n}";
    let expected = json!({"type": "array", "items": {"type": "string"}, "maxItems": 2, "allOf": [{"items": {"minLength": 1}}],
        "x-kubernetes-list-type": "set", "x-kubernetes-validations": [{"rule": "a\nb", "message": "m"}]});
    assert_eq!(properties(go)["F"], expected);
}

#[test]
fn every_error_is_reported_with_its_path() {
    let go = "type T struct { Spec []*S `json:\"spec\"` }\ntype L []L\ntype S struct {\nA func()\nB map[int]int\nC Nope\nD L\n\
        // +default=1\nE int\n// +default=x\nF *int\n// +optional\n// +required\nG int\n// +patchStrategy=merge\nH []int\n\
        // +k8s:validation:maxLength=1\nI int\n// +default=ref(Gone)\nJ *int\nK struct{ X chan int }\n}";
    assert_eq!(
        derive(go)
            .unwrap_err()
            .iter()
            .map(|error| error.strip_prefix("reached by T.spec.").unwrap())
            .collect::<Vec<_>>(),
        [
            "A: JSON cannot hold a `func`",
            "B: this map's keys are `int`, not strings",
            "C: package a.io/m/v1 declares no type `Nope`",
            "D: this type holds itself, or is nested more than 200 levels deep",
            "E: this default can never apply: Go always sends the field, as 0 if it is unset",
            "F: `x` is not JSON; a string needs quotes",
            "G: this field is both `+optional` and `+required`",
            "H: the `patchStrategy` marker and struct tag differ",
            "I: `maxLength` is for a value of type string, and this is `int`",
            "J: package a.io/m/v1 declares no constant `Gone`",
            "K.X: JSON cannot hold a `chan`",
        ]
    );
}

#[test]
fn a_list_type_that_no_server_knows_is_pointed_out() {
    let found = derive("type T struct {\n// +listType=Set\nA []int\n}").unwrap_err();
    assert_eq!(found, ["reached by T.A: `Set` is no `listType`"]);
}
