//! The annotation of kubectl's client-side apply. Reading it lets a user move to server-side apply
//! without conflicts, and keeping it current lets them move back.

use serde_json::Value;

use super::check::{Repeats, check};
use super::compare::{compare, fields_of};
use super::set::FieldSet;
use super::topology::Place;
use crate::json::{self, entries, text};
use crate::{decode, metadata};

/// The only manager that this concerns.
pub const KUBECTL: &str = "kubectl";
const ANNOTATION: &str = "kubectl.kubernetes.io/last-applied-configuration";

/// The fields that still are what the annotation says.
pub fn unchanged(root: Place, live: &Value) -> Option<FieldSet> {
    let annotation = text(&live["metadata"]["annotations"][ANNOTATION]);
    let mut last = decode::json(annotation.as_bytes()).ok()?.value;
    decode::settle_numbers(&mut last);
    if last["apiVersion"] != live["apiVersion"] || text(&last["kind"]).is_empty() {
        return None;
    }
    check(root, live, Repeats::Refused).and_then(|()| check(root, &last, Repeats::Refused)).ok()?;
    let (mut fields, changes) = (fields_of(root, &last), compare(root, &last, live)?);
    fields.subtract(changes.written.root());
    fields.subtract(changes.removed.root());
    Some(fields)
}

/// Makes the annotation, if the object has it, say what was applied now. It goes if it is too long.
pub fn refresh(object: &mut Value, mut configuration: Value) {
    let Some(annotations) = object.pointer_mut("/metadata/annotations") else { return };
    if text(&annotations[ANNOTATION]).is_empty() {
        return;
    }
    if let Some(own) = configuration.pointer_mut("/metadata/annotations") {
        json::remove(own, ANNOTATION);
    }
    annotations[ANNOTATION] = (json::as_go_writes(&configuration) + "\n").into();
    let size: usize = entries(annotations).map(|(key, value)| key.len() + text(value).len()).sum();
    if size > metadata::MAX_ANNOTATION_BYTES {
        json::remove(annotations, ANNOTATION);
    }
}
