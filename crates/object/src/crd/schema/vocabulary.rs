//! What keeps a posted schema from being read at all: keywords and words that the server lacks.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::crd::check::Errors;
use crate::custom::format;
use crate::field::{FieldError, Path};
use crate::json::{entries, items};

const TYPES: [&str; 6] = ["array", "boolean", "integer", "number", "object", "string"];
const UNSUPPORTED: [&str; 6] =
    ["$ref", "id", "additionalItems", "patternProperties", "definitions", "dependencies"];
const REASONS: [&str; 4] =
    ["FieldValueDuplicate", "FieldValueForbidden", "FieldValueInvalid", "FieldValueRequired"];

/// Checks a whole schema, which is an `openAPIV3Schema`.
pub fn check(root: &Value, path: Path, errors: &mut Errors) {
    let (before, mut has_dialect) = (errors.len(), false);
    visit(root, path, &mut |schema, path| {
        has_dialect |= schema.get("$schema").is_some();
        node(schema, path, errors);
    });
    if has_dialect && errors.len() == before {
        errors.push(FieldError::invalid(path, "", "OpenAPIV3Schema 'schema' is not supported"));
    }
}

/// The formats of strings that will not be checked.
pub fn unknown_formats(root: &Value, formats: &mut BTreeSet<String>) {
    visit(root, Path::Root, &mut |schema, _| {
        let format = schema["format"].as_str().filter(|_| schema["type"] == "string");
        formats.extend(format.filter(|name| format::test(name).is_none()).map(str::to_owned));
    });
}

fn visit(schema: &Value, path: Path, each: &mut impl FnMut(&Value, Path)) {
    each(schema, path);
    for (name, property) in entries(&schema["properties"]) {
        visit(property, path.child("properties").key(name), each);
    }
    for name in ["additionalProperties", "items", "not"] {
        if schema[name].is_object() {
            visit(&schema[name], path.child(name), each);
        }
    }
    for name in ["allOf", "anyOf", "oneOf"] {
        for (index, branch) in items(&schema[name]).iter().enumerate() {
            visit(branch, path.child(name).index(index), each);
        }
    }
}

fn node(schema: &Value, path: Path, errors: &mut Errors) {
    among(&schema["type"], &TYPES, path.child("type"), errors);
    for (name, known) in [
        ("x-kubernetes-list-type", &["atomic", "set", "map"][..]),
        ("x-kubernetes-map-type", &["atomic", "granular"]),
    ] {
        among(&schema[name], known, path.child(name), errors);
    }
    for (index, rule) in items(&schema["x-kubernetes-validations"]).iter().enumerate() {
        let rules = path.child("x-kubernetes-validations");
        among(&rule["reason"], &REASONS, rules.index(index).child("reason"), errors);
    }
    let mut forbid =
        |name, detail: &str| errors.push(FieldError::forbidden(path.child(name), detail));
    for name in UNSUPPORTED.into_iter().filter(|name| schema.get(name).is_some()) {
        forbid(name, &format!("{name} is not supported"));
    }
    if schema["type"] == "null" {
        forbid("type", "type cannot be set to null, use nullable as an alternative");
    }
    if schema["items"].is_array() {
        forbid("items", "items must be a schema object and not an array");
    }
    let name = "x-kubernetes-preserve-unknown-fields";
    if schema[name] == false {
        errors.push(FieldError::invalid(path.child(name), false, "must be true or undefined"));
    }
}

fn among(value: &Value, known: &[&str], path: Path, errors: &mut Errors) {
    if let Some(word) = value.as_str().filter(|word| !known.contains(word)) {
        errors.push(FieldError::not_supported(path, word, known));
    }
}
