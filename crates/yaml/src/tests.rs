use std::sync::Arc;

use serde_json::{Value, json};
use typekube_api::{Additional, Schema};

use super::{write, write_with_schemas};

fn yaml(value: Value) -> String {
    let mut out = String::new();
    write(&mut out, &value);
    out
}

#[test]
fn lists_stand_level_with_their_key() {
    let value = json!({"a": [{"b": [[1, 2], []], "c": {}}], "d": {"e": null}});
    assert_eq!(yaml(value), "a:\n- b:\n  - - 1\n    - 2\n  - []\n  c: {}\nd:\n  e: null\n");
}

#[test]
fn keys_sort_naturally() {
    let value = json!({"aB": 0, "a10": 0, "a2": 0, "a_b": 0});
    assert_eq!(yaml(value), "a_b: 0\na2: 0\na10: 0\naB: 0\n");
}

#[test]
fn text_that_would_be_read_as_another_type_gets_double_quotes() {
    for text in ["", "y", "on", "12:30", "2026-02-28", "1_000", "0x1F", ".5", "1e3", "-.inf"] {
        assert_eq!(yaml(json!(text)), format!("\"{text}\"\n"));
    }
    for text in ["yES", "12:60", "2026-02-30", "12h", "1.2.3", "1e999", "-x", "a:b"] {
        assert_eq!(yaml(json!(text)), format!("{text}\n"));
    }
}

#[test]
fn text_that_would_be_read_as_syntax_gets_single_quotes() {
    assert_eq!(yaml(json!(["*", "a: b", "it's #1"])), "- '*'\n- 'a: b'\n- 'it''s #1'\n");
}

#[test]
fn a_line_folds_at_the_first_space_past_column_80() {
    let words = ["word"; 16].join(" ");
    assert_eq!(yaml(json!({"a": format!("{words} end")})), format!("a: {words}\n  end\n"));
}

#[test]
fn several_lines_make_a_block_unless_they_hold_a_tab_or_an_emoji() {
    let value = json!(["a\n\nb", " a\n", "a\n\n", "a\n\tb", "a\n🌱"]);
    let expected =
        "- |-\n  a\n\n  b\n- |2\n   a\n- |+\n  a\n\n- \"a\\n\\tb\"\n- \"a\\n\\U0001F331\"\n";
    assert_eq!(yaml(value), expected);
}

#[test]
fn whole_floats_become_integers() {
    let value = json!([1e9, -0.0, 0.5, 1234567.5, 0.00001, 1e20]);
    assert_eq!(yaml(value), "- 1000000000\n- 0\n- 0.5\n- 1.2345675e+06\n- 1e-05\n- 1e+20\n");
}

#[test]
fn a_schema_gives_the_bytes_of_its_json() {
    let leaf = json!({
        "additionalProperties": true, "allOf": [{}, {"items": {}, "maxItems": 1}], "anyOf": [{"type": "string"}],
        "default": {"a": null}, "description": "a\nb\n", "enum": ["y", 1], "example": [], "exclusiveMaximum": true,
        "exclusiveMinimum": true, "externalDocs": {"url": "u"}, "format": "f", "maxItems": 1, "maxLength": 2,
        "maxProperties": 3, "maximum": 4.5, "minItems": 5, "minLength": 6, "minProperties": 7, "minimum": 8,
        "multipleOf": 9, "not": {"type": "array"}, "nullable": true, "oneOf": [{"title": "t"}], "pattern": "^a: b",
        "required": ["r"], "title": "t", "type": "object", "uniqueItems": true, "x-kubernetes-embedded-resource": true,
        "x-kubernetes-int-or-string": true, "x-kubernetes-list-map-keys": ["k"], "x-kubernetes-list-type": "map",
        "x-kubernetes-map-type": "atomic", "x-kubernetes-preserve-unknown-fields": true,
        "x-kubernetes-validations": [{"rule": "r", "message": "ends with a line break\n"}],
    });
    let leaf: Arc<Schema> = serde_json::from_value(leaf).unwrap();
    let names = ["a10", "a2", "on", &"long".repeat(40)];
    let properties = names.iter().map(|&name| (name.to_owned(), leaf.clone())).collect();
    let values = Some(Additional::Schema(leaf.clone()));
    let root = Arc::new(Schema {
        properties,
        items: Some(leaf.clone()),
        additional_properties: values,
        ..Schema::default()
    });

    let (mut direct, mut through_json) = (String::new(), String::new());
    write_with_schemas(&mut direct, &json!({"a": null, "b": null, "c": null}), &[&root, &leaf]);
    write(&mut through_json, &json!({"a": root, "b": leaf, "c": null}));
    assert_eq!(direct, through_json);
}
