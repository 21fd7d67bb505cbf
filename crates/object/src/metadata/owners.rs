//! `ownerReferences`.

use std::collections::HashSet;

use serde::Serialize;
use serde_json::Value;

use crate::field::{FieldError, Path};
use crate::json::text;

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

pub fn validate_owners<'a>(owners: &'a [Value], path: Path, errors: &mut Vec<FieldError>) {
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
