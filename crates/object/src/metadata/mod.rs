//! An object's `metadata`. Here are the parts of it that the server fills in.

mod finalizers;
mod owners;
mod validate;

use serde_json::Value;

use crate::json::{self, text};
use crate::time;

pub use finalizers::{refuse_bare_finalizers, warn_of_bare_finalizers};
pub use owners::drop_repeated_owners;
pub use validate::{
    MAX_ANNOTATION_BYTES, validate, validate_annotations, validate_change, validate_embedded,
    validate_labels,
};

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
