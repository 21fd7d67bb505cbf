//! What can be wrong with `metadata`, and the parts of it that the server fills in.

use std::collections::{BTreeSet, HashSet};

use serde::Serialize;
use serde_json::Value;

use crate::field::{FieldError, Path, Quoted};
use crate::json::{self, entries, items, text};
use crate::{Manager, names, time};

pub const MAX_ANNOTATION_BYTES: usize = 256 << 10;
const LONGEST_SUBRESOURCE: usize = 256;

/// The finalizers that need no domain.
const STANDARD_FINALIZERS: [&str; 3] = ["kubernetes", "orphan", "foregroundDeletion"];

/// Drops what marks an object for deletion.
pub fn revive(metadata: &mut Value) {
    for name in ["deletionTimestamp", "deletionGracePeriodSeconds"] {
        json::remove(metadata, name);
    }
}

/// Gives a new object its uid, its time and, if it asks for one, its name.
pub fn initialize(metadata: &mut Value) {
    revive(metadata);
    *json::field(metadata, "uid") = uuid::Uuid::new_v4().to_string().into();
    metadata["creationTimestamp"] = time::now().into();
    let prefix = text(&metadata["generateName"]);
    if !prefix.is_empty() && text(&metadata["name"]).is_empty() {
        // No vowels, so no words; and the whole must fit a DNS label.
        const LETTERS: &[u8] = b"bcdfghjklmnpqrstvwxz2456789";
        let suffix = (0..5).map(|_| char::from(LETTERS[fastrand::usize(..LETTERS.len())]));
        metadata["name"] = prefix.chars().take(58).chain(suffix).collect::<String>().into();
    }
}

/// Carries over what a client cannot change, or need not repeat.
pub fn inherit(metadata: &mut Value, old: &Value) {
    for name in ["creationTimestamp", "generation", "resourceVersion"] {
        json::copy(metadata, old, name);
    }
    if old.get("deletionTimestamp").is_some() {
        json::copy(metadata, old, "deletionTimestamp");
    }
    for name in ["uid", "deletionGracePeriodSeconds"] {
        if metadata[name].is_null() || metadata[name] == "" {
            json::copy(metadata, old, name);
        }
    }
}

/// Drops repeated owner references, with a warning.
pub fn drop_repeated_owners(metadata: &mut Value, warnings: &mut Vec<String>) {
    let Some(Value::Array(owners)) = metadata.get_mut("ownerReferences") else { return };
    let (mut seen, mut repeated) = (HashSet::new(), Vec::new());
    owners.retain(|owner| {
        let is_new = seen.insert(owner.clone());
        repeated.extend((!is_new).then(|| text(&owner["uid"]).to_owned()));
        is_new
    });
    if !repeated.is_empty() {
        warnings.push(format!(
            ".metadata.ownerReferences contains duplicate entries; API server dedups owner \
             references in 1.20+, and may reject such requests as early as 1.24; please fix your \
             requests; duplicate UID(s) observed: {}",
            repeated.join(", ")
        ));
    }
}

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

    let (finalizers, path) = (items(&metadata["finalizers"]), path.child("finalizers"));
    for finalizer in finalizers.iter().map(text) {
        report(names::qualified(finalizer), path, finalizer, errors);
    }
    if ["orphan", "foregroundDeletion"].iter().all(|one| finalizers.iter().any(|any| any == one)) {
        let detail = "finalizer orphan and foregroundDeletion cannot be both set";
        errors.push(FieldError::invalid(path, finalizers, detail));
    }
}

/// The faults of a change.
pub fn validate_change(metadata: &Value, old: &Value, errors: &mut Vec<FieldError>) {
    let path = Path::new("metadata");
    if old.get("deletionTimestamp").is_some() {
        let added = added_finalizers(metadata, old).into_iter();
        let added: Vec<_> = added.map(|name| Quoted(name).to_string()).collect();
        if !added.is_empty() {
            let detail = format!(
                "no new finalizers can be added if the object is being deleted, found new \
                 finalizers []string{{{}}}",
                added.join(", ")
            );
            errors.push(FieldError::forbidden(path.child("finalizers"), detail));
        }
    }
    for name in ["uid", "deletionTimestamp", "deletionGracePeriodSeconds"] {
        if metadata[name] != old[name] {
            errors.push(FieldError::immutable(path.child(name), &metadata[name]));
        }
    }
}

/// Built-in kinds refuse a finalizer without a domain.
pub fn refuse_bare_finalizers(metadata: &Value, errors: &mut Vec<FieldError>) {
    for (index, name) in items(&metadata["finalizers"]).iter().map(text).enumerate() {
        if is_bare(name) {
            let detail = "name is neither a standard finalizer name nor is it fully qualified";
            errors.push(FieldError::invalid(
                Path::new("metadata.finalizers").index(index),
                name,
                detail,
            ));
        }
    }
}

/// Custom kinds only warn of one, and only when it is added.
pub fn warn_of_bare_finalizers(metadata: &Value, old: &Value, warnings: &mut Vec<String>) {
    for name in added_finalizers(metadata, old).into_iter().filter(|name| is_bare(name)) {
        let with_path = if name.contains('.') { " including a path (/)" } else { "" };
        warnings.push(format!(
            "metadata.finalizers: {}: prefer a domain-qualified finalizer name{with_path} to avoid \
             accidental conflicts with other finalizer writers",
            Quoted(name)
        ));
    }
}

fn is_bare(finalizer: &str) -> bool {
    !finalizer.contains('/') && !STANDARD_FINALIZERS.contains(&finalizer)
}

fn added_finalizers<'a>(metadata: &'a Value, old: &'a Value) -> BTreeSet<&'a str> {
    let names = |of: &'a Value| items(&of["finalizers"]).iter().map(text).collect::<BTreeSet<_>>();
    &names(metadata) - &names(old)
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
        errors.extend(
            faults.into_iter().filter(|error| error.fault != crate::field::Fault::Required),
        );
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

/// An owner reference, with its fields in the order in which messages show them.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Owner<'a> {
    api_version: &'a str,
    kind: &'a str,
    name: &'a str,
    uid: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    controller: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    block_owner_deletion: Option<bool>,
}

fn validate_owners<'a>(owners: &'a [Value], path: Path, errors: &mut Vec<FieldError>) {
    let read = |owner: &'a Value| Owner {
        api_version: text(&owner["apiVersion"]),
        kind: text(&owner["kind"]),
        name: text(&owner["name"]),
        uid: text(&owner["uid"]),
        controller: owner["controller"].as_bool(),
        block_owner_deletion: owner["blockOwnerDeletion"].as_bool(),
    };
    let owners: Vec<_> = owners.iter().map(read).collect();
    for owner in &owners {
        let version = owner.api_version.split_once('/').map_or(owner.api_version, |parts| parts.1);
        if version.is_empty() || version.contains('/') {
            let detail = "version must not be empty";
            errors.push(FieldError::invalid(path.child("apiVersion"), owner.api_version, detail));
        }
        for (name, value) in [("kind", owner.kind), ("name", owner.name), ("uid", owner.uid)] {
            if value.is_empty() {
                errors.push(FieldError::invalid(path.child(name), "", "must not be empty"));
            }
        }
        if (owner.api_version, owner.kind) == ("v1", "Event") {
            let detail = "/v1, Kind=Event is disallowed from being an owner";
            errors.push(FieldError::invalid(path, owner, detail));
        }
    }
    let mut controllers = owners.iter().filter(|owner| owner.controller == Some(true));
    if let (Some(first), Some(second)) = (controllers.next(), controllers.next()) {
        let detail = format!(
            "Only one reference can have Controller set to true. Found \"true\" in references for \
             {}/{} and {}/{}",
            first.kind, first.name, second.kind, second.name
        );
        errors.push(FieldError::invalid(path, &owners, detail));
    }
}

fn report(faults: Vec<String>, path: Path, value: &str, errors: &mut Vec<FieldError>) {
    errors.extend(faults.into_iter().map(|fault| FieldError::invalid(path, value, fault)));
}
