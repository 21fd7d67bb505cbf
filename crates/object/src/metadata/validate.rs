//! What can be wrong with `metadata`.

use serde_json::Value;

use super::finalizers::{refuse_added_finalizers, validate_finalizers};
use super::owners::validate_owners;
use crate::field::{Fault, FieldError, Path};
use crate::json::{entries, items, text};
use crate::{Manager, names};

pub const MAX_ANNOTATION_BYTES: usize = 256 << 10;
const LONGEST_SUBRESOURCE: usize = 256;

/// The faults that metadata has by itself. `syntax` is that of the name.
pub fn validate(
    metadata: &Value,
    syntax: fn(&str) -> Vec<String>,
    path: Path,
    errors: &mut Vec<FieldError>,
) {
    let (prefix, name) = (text(&metadata["generateName"]), text(&metadata["name"]));
    if !prefix.is_empty() {
        // Letters will follow, so it may end in a dash.
        let stem = prefix.strip_suffix('-').filter(|stem| !stem.is_empty());
        let whole = stem.map_or_else(|| prefix.to_owned(), |stem| format!("{stem}a"));
        report(syntax(&whole), path.child("generateName"), prefix, errors);
    }
    match name {
        "" => errors
            .push(FieldError::required(path.child("name"), "name or generateName is required")),
        _ => report(syntax(name), path.child("name"), name, errors),
    }
    if let Some(namespace) = metadata["namespace"].as_str() {
        report(names::label(namespace), path.child("namespace"), namespace, errors);
    }
    if let Some(generation) = metadata["generation"].as_i64().filter(|&generation| generation < 0) {
        let detail = "must be greater than or equal to 0";
        errors.push(FieldError::invalid(path.child("generation"), generation, detail));
    }
    validate_labels(&metadata["labels"], path.child("labels"), errors);
    validate_annotations(&metadata["annotations"], path.child("annotations"), errors);
    validate_owners(items(&metadata["ownerReferences"]), path.child("ownerReferences"), errors);
    validate_managers(items(&metadata["managedFields"]), path.child("managedFields"), errors);
    validate_finalizers(items(&metadata["finalizers"]), path.child("finalizers"), errors);
}

/// The faults of a change.
pub fn validate_change(metadata: &Value, old: &Value, errors: &mut Vec<FieldError>) {
    let path = Path::new("metadata");
    if old.get("deletionTimestamp").is_some() {
        refuse_added_finalizers(metadata, old, errors);
    }
    for name in ["uid", "deletionTimestamp", "deletionGracePeriodSeconds"] {
        if metadata[name] != old[name] {
            errors.push(FieldError::immutable(path.child(name), &metadata[name]));
        }
    }
}

/// The faults of an object that lies within another.
pub fn validate_embedded(object: &Value, path: Path, errors: &mut Vec<FieldError>) {
    for name in ["apiVersion", "kind"] {
        let (path, value) = (path.child(name), &object[name]);
        let detail = match value.as_str() {
            None if object.get(name).is_none() => {
                errors.push(FieldError::required(path, ""));
                continue;
            }
            None => "must be a string".to_owned(),
            Some("") => "must not be empty".to_owned(),
            Some(kind) if name == "kind" => match names::kind(kind).pop() {
                Some(fault) => fault,
                None => continue,
            },
            Some(version) if version.matches('/').count() > 1 => {
                format!("unexpected GroupVersion string: {version}")
            }
            Some(_) => continue,
        };
        errors.push(FieldError::invalid(path, value, detail));
    }
    if let Some(metadata) = object.get("metadata") {
        let mut faults = Vec::new();
        validate(metadata, names::path_segment, path.child("metadata"), &mut faults);
        // It needs no name.
        errors.extend(faults.into_iter().filter(|error| error.fault != Fault::Required));
    }
}

/// The faults of a map of labels.
pub fn validate_labels(labels: &Value, path: Path, errors: &mut Vec<FieldError>) {
    for (key, value) in entries(labels) {
        report(names::qualified(key), path, key, errors);
        report(names::label_value(text(value)), path, text(value), errors);
    }
}

/// The faults of a map of annotations.
pub fn validate_annotations(annotations: &Value, path: Path, errors: &mut Vec<FieldError>) {
    let mut size = 0;
    for (key, value) in entries(annotations) {
        report(names::qualified(&key.to_lowercase()), path, key, errors);
        size += key.len() + text(value).len();
    }
    if size > MAX_ANNOTATION_BYTES {
        errors.push(FieldError::too_long(path, MAX_ANNOTATION_BYTES));
    }
}

fn validate_managers(entries: &[Value], path: Path, errors: &mut Vec<FieldError>) {
    for (index, entry) in entries.iter().enumerate() {
        let path = path.index(index);
        let [operation, ty] = ["operation", "fieldsType"].map(|name| text(&entry[name]));
        if !matches!(operation, "Apply" | "Update") {
            let detail = "must be `Apply` or `Update`";
            errors.push(FieldError::invalid(path.child("operation"), operation, detail));
        }
        if !matches!(ty, "" | "FieldsV1") {
            errors.push(FieldError::invalid(path.child("fieldsType"), ty, "must be `FieldsV1`"));
        }
        Manager::check_name(text(&entry["manager"]), path.child("manager"), errors);
        if text(&entry["subresource"]).len() > LONGEST_SUBRESOURCE {
            errors.push(FieldError::too_long(path.child("subresource"), LONGEST_SUBRESOURCE));
        }
    }
}

pub(super) fn report(faults: Vec<String>, path: Path, value: &str, errors: &mut Vec<FieldError>) {
    errors.extend(faults.into_iter().map(|fault| FieldError::invalid(path, value, fault)));
}
