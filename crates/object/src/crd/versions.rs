//! What can be wrong with a definition's versions.

use std::collections::HashSet;

use serde_json::Value;

use super::check::{Errors, label};
use super::schema;
use crate::field::{FieldError, Path};
use crate::json::{items, text};

const COLUMN_TYPES: [&str; 5] = ["boolean", "date", "integer", "number", "string"];
const COLUMN_FORMATS: [&str; 8] =
    ["byte", "date", "date-time", "double", "float", "int32", "int64", "password"];
const MAX_SELECTABLE_FIELDS: usize = 8;

/// The parts of a version. One that all versions have alike is checked once, and reported under its
/// second name, which it had in v1beta1.
const PARTS: [(&str, &str, Check); 4] = [
    ("schema", "validation", schema::of_version),
    ("subresources", "subresources", scale),
    ("additionalPrinterColumns", "additionalPrinterColumns", columns),
    ("selectableFields", "selectableFields", selectable_fields),
];

type Check = fn(version: &Value, Path, &mut Errors);

pub fn check(spec: &Value, errors: &mut Errors) {
    let (path, versions) = (Path::new("spec.versions"), items(&spec["versions"]));
    for (index, version) in versions.iter().enumerate() {
        let at = path.index(index);
        label(text(&version["name"]), at.child("name"), errors);
        if version["deprecated"] != true && version.get("deprecationWarning").is_some() {
            let (warning, detail) =
                (&version["deprecationWarning"], "can only be set for deprecated versions");
            errors.push(FieldError::invalid(at.child("deprecationWarning"), warning, detail));
        }
        if version["schema"]["openAPIV3Schema"].is_null() {
            errors.push(FieldError::required(at.child("schema.openAPIV3Schema"), ""));
        }
    }
    for (name, shared_name, check) in PARTS {
        match versions {
            [first, rest @ ..] if rest.iter().all(|other| other[name] == first[name]) => {
                check(first, Path::new("spec").child(shared_name), errors);
            }
            _ => {
                for (index, version) in versions.iter().enumerate() {
                    check(version, path.index(index).child(name), errors);
                }
            }
        }
    }
    let names: Vec<_> = versions.iter().map(|version| text(&version["name"])).collect();
    if names.iter().collect::<HashSet<_>>().len() < names.len() {
        errors.push(FieldError::invalid(path, &names, "must contain unique version names"));
    }
    if versions.iter().filter(|version| version["storage"] == true).count() != 1 {
        let detail = "must have exactly one version marked as storage version";
        errors.push(FieldError::invalid(path, &names, detail));
    }
}

fn scale(version: &Value, path: Path, errors: &mut Errors) {
    let Some(scale) = version["subresources"].get("scale") else { return };
    let path = path.child("scale");
    for (name, below, wording) in [
        ("specReplicasPath", &[".spec."][..], ".spec"),
        ("statusReplicasPath", &[".status."], ".status"),
        ("labelSelectorPath", &[".spec.", ".status."], "either .spec or .status"),
    ] {
        let (path, value) = (path.child(name), text(&scale[name]));
        match value {
            "" if name == "labelSelectorPath" => {}
            "" => errors.push(FieldError::required(path, "")),
            _ if !value.starts_with('.') => errors.push(not_simple(value, path)),
            _ if below.iter().any(|start| value.starts_with(start))
                && value.split('.').count() < crate::decode::MAX_DEPTH => {}
            _ => {
                let detail = format!("should be a json path under {wording}");
                errors.push(FieldError::invalid(path, value, detail));
            }
        }
    }
}

fn columns(version: &Value, path: Path, errors: &mut Errors) {
    for (index, column) in items(&version["additionalPrinterColumns"]).iter().enumerate() {
        let path = path.index(index);
        let among = |known: &[&str]| format!("must be one of {}", known.join(","));
        if text(&column["name"]).is_empty() {
            errors.push(FieldError::required(path.child("name"), ""));
        }
        match text(&column["type"]) {
            "" => errors.push(FieldError::required(path.child("type"), among(&COLUMN_TYPES))),
            ty if COLUMN_TYPES.contains(&ty) => {}
            ty => errors.push(FieldError::invalid(path.child("type"), ty, among(&COLUMN_TYPES))),
        }
        if let Some(format) = column["format"].as_str().filter(|one| !COLUMN_FORMATS.contains(one))
        {
            errors.push(FieldError::invalid(path.child("format"), format, among(&COLUMN_FORMATS)));
        }
        match text(&column["jsonPath"]) {
            "" => errors.push(FieldError::required(path.child("JSONPath"), "")),
            value if value.starts_with('.') => {}
            value => errors.push(not_simple(value, path.child("JSONPath"))),
        }
    }
}

fn selectable_fields(version: &Value, path: Path, errors: &mut Errors) {
    let (fields, root) =
        (items(&version["selectableFields"]), &version["schema"]["openAPIV3Schema"]);
    let mut seen = HashSet::new();
    for (index, field) in fields.iter().enumerate() {
        let (item, value) = (path.index(index), text(&field["jsonPath"]));
        let path = item.child("jsonPath");
        let target = value.split('.').skip(1).fold(root, |schema, name| {
            schema["properties"].get(name).unwrap_or(&schema["additionalProperties"])
        });
        let invalid = |detail| FieldError::invalid(path, value, detail);
        errors.push(match text(&target["type"]) {
            _ if value.is_empty() => FieldError::required(path, ""),
            _ if !value.starts_with('.') || !target.is_object() => {
                invalid("is an invalid path: does not refer to a valid field")
            }
            _ if value.starts_with(".metadata.") => invalid("must not point to fields in metadata"),
            _ if !seen.insert(value) => FieldError::duplicate(path, value),
            "string" | "boolean" | "integer" => continue,
            _ => invalid(
                "must point to a field of type string, boolean or integer. Enum string fields and \
                 strings with formats are allowed.",
            ),
        });
    }
    if seen.len() > MAX_SELECTABLE_FIELDS {
        errors.push(FieldError::too_many(path, seen.len(), MAX_SELECTABLE_FIELDS));
    }
}

fn not_simple(value: &str, path: Path) -> FieldError {
    FieldError::invalid(path, value, "must be a simple json path starting with .")
}
