//! JSON and YAML bodies.

use serde_json::Value;

/// A body as it was sent, before any schema has seen it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Document {
    /// What it says.
    pub value: Value,
    /// What strict decoding objects to so far, such as `duplicate field "spec.size"`.
    pub complaints: Vec<String>,
}

/// The outcome of a patch, or of another decoder.
impl From<Value> for Document {
    fn from(value: Value) -> Self {
        Self { value, complaints: Vec::new() }
    }
}

/// Reads JSON. [`crate::Strategy::undecodable`] makes a status of the error.
pub fn json(body: &[u8]) -> Result<Document, String> {
    serde_json::from_slice::<Value>(body).map(Document::from).map_err(|error| error.to_string())
}

/// Reads the first document of some YAML.
pub fn yaml(body: &[u8]) -> Result<Document, String> {
    serde_saphyr::from_slice::<Value>(body).map(Document::from).map_err(|error| error.to_string())
}
