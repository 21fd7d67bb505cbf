//! Other views of objects: tables, and metadata alone.

use serde_json::{Value, json};

/// How much of its object a row carries.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Include {
    None,
    #[default]
    Metadata,
    Object,
}

/// An object as a PartialObjectMetadata of `meta.k8s.io/v1`, or of another `version`.
pub fn partial_metadata(object: &Value, version: &str) -> Value {
    json!({
        "kind": "PartialObjectMetadata",
        "apiVersion": format!("meta.k8s.io/{version}"),
        "metadata": object["metadata"],
    })
}
