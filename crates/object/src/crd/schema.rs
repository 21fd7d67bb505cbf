//! What a definition's schema needs for objects to be pruned and validated by it: a type at every
//! node, patterns that compile, and no keyword that would be ignored. The real server asks for more.

use serde_json::Value;

use crate::custom::pattern;
use crate::field::{FieldError, Path};
use crate::json::{entries, items, text};

const TYPES: [&str; 6] = ["array", "boolean", "integer", "number", "object", "string"];
const UNSUPPORTED: [&str; 6] =
    ["$ref", "id", "additionalItems", "patternProperties", "definitions", "dependencies"];

pub fn of_version(version: &Value, path: Path, errors: &mut Vec<FieldError>) {
    let Some(schema) = version["schema"].get("openAPIV3Schema") else { return };
    let path = path.child("openAPIV3Schema");
    let ty = text(&schema["type"]);
    if !matches!(ty, "" | "object") {
        errors.push(FieldError::invalid(path.child("type"), ty, "must be object at the root"));
    }
    node(schema, Some("at the root"), path, errors);
}

/// `place` is how messages name where it stands, unless that is within an alternative.
fn node(schema: &Value, place: Option<&str>, path: Path, errors: &mut Vec<FieldError>) {
    let is_untyped = ["x-kubernetes-int-or-string", "x-kubernetes-preserve-unknown-fields"];
    match (text(&schema["type"]), place) {
        ("", Some(place)) if is_untyped.iter().all(|name| schema[name] != true) => {
            errors.push(FieldError::required(
                path.child("type"),
                format_args!("must not be empty {place}"),
            ));
        }
        ("array", Some(_)) if schema["items"].is_null() => {
            errors.push(FieldError::required(path.child("items"), "must be specified"));
        }
        (ty, _) if ty.is_empty() || TYPES.contains(&ty) => {}
        (ty, _) => errors.push(FieldError::not_supported(path.child("type"), ty, &TYPES)),
    }
    keywords(schema, path, errors);

    let (field, item) = (
        place.and(Some("for specified object fields")),
        place.and(Some("for specified array items")),
    );
    for (name, property) in entries(&schema["properties"]) {
        node(property, field, path.child("properties").key(name), errors);
    }
    for (name, place) in [("additionalProperties", field), ("items", item), ("not", None)] {
        if schema[name].is_object() {
            node(&schema[name], place, path.child(name), errors);
        }
    }
    for name in ["allOf", "anyOf", "oneOf"] {
        for (index, branch) in items(&schema[name]).iter().enumerate() {
            node(branch, None, path.child(name).index(index), errors);
        }
    }
}

fn keywords(schema: &Value, path: Path, errors: &mut Vec<FieldError>) {
    let mut forbid =
        |name, detail: &str| errors.push(FieldError::forbidden(path.child(name), detail));
    for name in UNSUPPORTED.into_iter().filter(|name| schema.get(name).is_some()) {
        forbid(name, &format!("{name} is not supported"));
    }
    if schema["uniqueItems"] == true {
        let detail =
            "uniqueItems cannot be set to true since the runtime complexity becomes quadratic";
        forbid("uniqueItems", detail);
    }
    if schema["items"].is_array() {
        forbid("items", "items must be a schema object and not an array");
    }
    let others = schema.get("additionalProperties");
    if schema.get("properties").is_some() && others.is_some_and(|others| others != true) {
        forbid("additionalProperties", "additionalProperties and properties are mutual exclusive");
    }
    for (name, known) in [
        ("x-kubernetes-list-type", &["atomic", "set", "map"][..]),
        ("x-kubernetes-map-type", &["atomic", "granular"]),
    ] {
        if let Some(value) = schema[name].as_str().filter(|value| !known.contains(value)) {
            errors.push(FieldError::not_supported(path.child(name), value, known));
        }
    }
    if let Some(source) = schema["pattern"].as_str()
        && let Err(why) = pattern::check(source)
    {
        let detail = format!("must be a valid regular expression, but isn't: {why}");
        errors.push(FieldError::invalid(path.child("pattern"), source, detail));
    }
}
