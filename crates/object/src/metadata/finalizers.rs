//! What can be wrong with `finalizers`.

use std::collections::BTreeSet;

use serde_json::Value;

use super::validate::report;
use crate::field::{FieldError, Path, Quoted};
use crate::json::{items, text};
use crate::names;

/// The finalizers that need no domain.
const STANDARD_FINALIZERS: [&str; 3] = ["kubernetes", "orphan", "foregroundDeletion"];

pub fn validate_finalizers(finalizers: &[Value], path: Path, errors: &mut Vec<FieldError>) {
    for finalizer in finalizers.iter().map(text) {
        report(names::qualified(finalizer), path, finalizer, errors);
    }
    if ["orphan", "foregroundDeletion"].iter().all(|one| finalizers.iter().any(|any| any == one)) {
        let detail = "finalizer orphan and foregroundDeletion cannot be both set";
        errors.push(FieldError::invalid(path, finalizers, detail));
    }
}

/// For an object that is being deleted.
pub fn refuse_added_finalizers(metadata: &Value, old: &Value, errors: &mut Vec<FieldError>) {
    let added = added_finalizers(metadata, old).into_iter();
    let added: Vec<_> = added.map(|name| Quoted(name).to_string()).collect();
    if !added.is_empty() {
        let detail = format!(
            "no new finalizers can be added if the object is being deleted, found new \
             finalizers []string{{{}}}",
            added.join(", ")
        );
        errors.push(FieldError::forbidden("metadata.finalizers", detail));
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
