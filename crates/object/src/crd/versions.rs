//! What can be wrong with a definition's versions.

use std::collections::HashSet;
use std::sync::Arc;

use serde_json::Value;
use typekube_api::{Schema, SchemaType};

use super::check::{Errors, label};
use super::schema;
use crate::field::{FieldError, Path};
use crate::json::{items, text};

const COLUMN_TYPES: [&str; 5] = ["boolean", "date", "integer", "number", "string"];
const COLUMN_FORMATS: [&str; 8] =
    ["byte", "date", "date-time", "double", "float", "int32", "int64", "password"];
const MAX_SELECTABLE_FIELDS: usize = 8;

/// One of a definition's versions.
struct Version<'a> {
    object: &'a Value,
    root: Option<&'a Arc<Schema>>,
}

/// The parts of a version. One that all versions have alike is checked once, and reported under its
/// second name, which it had in v1beta1.
const PARTS: [(&str, &str, Check); 4] = [
    ("schema", "validation", own_schema),
    ("subresources", "subresources", scale),
    ("additionalPrinterColumns", "additionalPrinterColumns", columns),
    ("selectableFields", "selectableFields", selectable_fields),
];

/// It is given the versions that have the part alike: one, or all.
type Check = fn(alike: &[Version], Path, &mut Errors);

pub fn check(spec: &Value, roots: &[Option<Arc<Schema>>], errors: &mut Errors) {
    let (path, versions) = (Path::new("spec.versions"), items(&spec["versions"]));
    for (index, version) in versions.iter().enumerate() {
        let at = path.index(index);
        label(text(&version["name"]), at.child("name"), errors);
        deprecation(version, at.child("deprecationWarning"), errors);
        if version["schema"]["openAPIV3Schema"].is_null() {
            errors.push(FieldError::required(at.child("schema.openAPIV3Schema"), ""));
        }
    }
    let all: Vec<_> = versions
        .iter()
        .zip(roots)
        .map(|(object, root)| Version { object, root: root.as_ref() })
        .collect();
    for (name, shared_name, check) in PARTS {
        let is_alike = |one: &Version, other: &Version| {
            one.object[name] == other.object[name] && (name != "schema" || one.root == other.root)
        };
        if all.iter().skip(1).all(|other| is_alike(&all[0], other)) && !all.is_empty() {
            check(&all, Path::new("spec").child(shared_name), errors);
        } else {
            for (index, one) in all.chunks(1).enumerate() {
                check(one, path.index(index).child(name), errors);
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

fn deprecation(version: &Value, path: Path, errors: &mut Errors) {
    let Some(warning) = version["deprecationWarning"].as_str() else { return };
    let mut refuse = |detail: &str| errors.push(FieldError::invalid(path, warning, detail));
    if version["deprecated"] != true {
        return refuse("can only be set for deprecated versions");
    }
    match warning.len() {
        0 => refuse("must not be an empty string"),
        257.. => refuse("must be <= 256 characters long"),
        _ => {}
    }
    if let Some(index) =
        warning.find(|char: char| char != ' ' && (char.is_control() || char.is_whitespace()))
    {
        refuse(&format!(
            "must only contain printable UTF-8 characters; non-printable character found at index {index}"
        ));
    }
}

fn own_schema(alike: &[Version], path: Path, errors: &mut Errors) {
    let (path, before) = (path.child("openAPIV3Schema"), errors.len());
    schema::vocabulary::check(&alike[0].object["schema"]["openAPIV3Schema"], path, errors);
    if let Some(root) = alike[0].root.filter(|_| errors.len() == before) {
        let has_status = alike.iter().any(|one| one.object["subresources"]["status"].is_object());
        schema::check(root, schema::Setting { has_status }, path, errors);
    }
}

fn scale(alike: &[Version], path: Path, errors: &mut Errors) {
    let Some(scale) = alike[0].object["subresources"].get("scale") else { return };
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

fn columns(alike: &[Version], path: Path, errors: &mut Errors) {
    for (index, column) in items(&alike[0].object["additionalPrinterColumns"]).iter().enumerate() {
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

fn selectable_fields(alike: &[Version], path: Path, errors: &mut Errors) {
    let (fields, Some(root)) = (items(&alike[0].object["selectableFields"]), alike[0].root) else {
        return;
    };
    let mut seen = HashSet::new();
    for (index, field) in fields.iter().enumerate() {
        let (item, value) = (path.index(index), text(&field["jsonPath"]));
        let path = item.child("jsonPath");
        let target = value.split('.').skip(1).try_fold(&**root, crate::custom::field_schema);
        let invalid = |detail| FieldError::invalid(path, value, detail);
        errors.push(match target.and_then(|target| target.ty) {
            _ if value.is_empty() => FieldError::required(path, ""),
            _ if !value.starts_with('.') || target.is_none() => {
                invalid("is an invalid path: does not refer to a valid field")
            }
            _ if value.starts_with(".metadata.") => invalid("must not point to fields in metadata"),
            _ if !seen.insert(value) => FieldError::duplicate(path, value),
            Some(SchemaType::String | SchemaType::Boolean | SchemaType::Integer) => continue,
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
