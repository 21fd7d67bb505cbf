//! A CRD's conversion webhook: how it is configured, and what it may do to metadata.

use serde_json::{Value, json};

use crate::builtin::webhooks::{check_client, check_review_versions};
use crate::field::{self, FieldError, Path};
use crate::json::{self, entries};
use crate::metadata;

/// The faults of `spec.conversion.webhook`. Their paths are those of the server's internal type.
pub(super) fn check(webhook: &Value, errors: &mut Vec<FieldError>) {
    let path = Path::new("spec.conversion");
    check_client(&webhook["clientConfig"], &path.child("webhookClientConfig"), errors);
    let versions = &webhook["conversionReviewVersions"];
    check_review_versions(versions, &path.child("conversionReviewVersions"), "", errors);
}

/// Gives a converted object the metadata of the original, but for its own labels and annotations.
pub fn restore_metadata(converted: &mut Value, original: &Value) -> Result<(), String> {
    let own = original.get("metadata").cloned().unwrap_or_else(|| json!({}));
    let given = std::mem::replace(json::field(converted, "metadata"), own);
    let (root, mut errors) = (Path::new("metadata"), Vec::new());
    for key in
        ["labels", "annotations"].into_iter().filter(|key| given[key] != original["metadata"][key])
    {
        let map = &given[key];
        if !(map.is_object() || map.is_null()) || entries(map).any(|(_, value)| !value.is_string())
        {
            return Err(format!("metadata.{key} must be a map of strings in converted object"));
        }
        match key {
            "labels" => metadata::validate_labels(map, root.child(key), &mut errors),
            _ => metadata::validate_annotations(map, root.child(key), &mut errors),
        }
        json::copy(&mut converted["metadata"], &given, key);
    }
    if errors.is_empty() { Ok(()) } else { Err(field::summary(&errors)) }
}
