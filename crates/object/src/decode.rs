//! JSON and YAML bodies.

use std::fmt;
use std::ops::Range;

use serde::de::{DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::{Map, Value};
use typekube_yaml::read;

use crate::field::{Path, Quoted};

/// How deep an object may be. Every walk over one is recursive, and a list of them must still be
/// within serde_json's limit of 128.
pub const MAX_DEPTH: usize = 120;

/// How many unknown and repeated fields are named.
pub(crate) const MAX_COMPLAINTS: usize = 100;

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
    // Go replaces what is not UTF-8.
    let text = String::from_utf8_lossy(body);
    let mut parser = serde_json::Deserializer::from_str(&text);
    let mut complaints = Vec::new();
    let value = Reader { path: Path::Root, complaints: &mut complaints }.deserialize(&mut parser);
    match value.and_then(|value| parser.end().map(|()| value)) {
        Ok(value) => Ok(Document { value, complaints }),
        Err(error) if error.is_eof() => Err("unexpected end of JSON input".to_owned()),
        Err(error) => Err(error.to_string()),
    }
}

/// Reads the first document of some YAML, by the rules of YAML 1.1 as Kubernetes does.
pub fn yaml(body: &[u8]) -> Result<Document, String> {
    let text = str::from_utf8(body).map_err(|cause| format!("yaml: {cause}"))?;
    let line = |at: usize| text[..at].matches('\n').count() + 1;
    let read::Document { mut value, repeats } = read::first_document(text, MAX_DEPTH)
        .map_err(|error| format!("yaml: line {}: {}", line(error.at), error.message))?;
    settle_numbers(&mut value);
    let complaint = |(key, span): &(String, Range<usize>)| {
        format!("line {}: key {} already set in map", line(span.start), Quoted(key))
    };
    Ok(Document { value, complaints: repeats.iter().take(MAX_COMPLAINTS).map(complaint).collect() })
}

/// Reads the body of an apply. It is YAML, but most clients send the JSON that is far quicker to read.
pub fn configuration(body: &[u8]) -> Result<Document, String> {
    match json(body) {
        Ok(mut document) if document.complaints.is_empty() => {
            settle_numbers(&mut document.value);
            Ok(document)
        }
        _ => yaml(body),
    }
}

/// Gives numbers the form that they have after a trip through Go: an int64 if they are whole and
/// fit one, and else a float64.
pub fn settle_numbers(value: &mut Value) {
    match value {
        Value::Number(number) if !number.is_i64() => {
            let float = number.as_f64().unwrap_or_default();
            let is_whole = float.fract() == 0.0 && float.abs() < i64::MAX as f64;
            *value = if is_whole { (float as i64).into() } else { float.into() };
        }
        Value::Array(items) => items.iter_mut().for_each(settle_numbers),
        Value::Object(fields) => fields.values_mut().for_each(settle_numbers),
        _ => {}
    }
}

/// Whether lists and maps are nested more than so many levels deep.
pub(crate) fn is_deeper_than(value: &Value, levels: usize) -> bool {
    let is_deeper = |child| is_deeper_than(child, levels - 1);
    match value {
        Value::Array(items) => levels == 0 || items.iter().any(is_deeper),
        Value::Object(fields) => levels == 0 || fields.values().any(is_deeper),
        _ => false,
    }
}

/// Builds a `Value` as serde_json would, but notices repeated keys.
struct Reader<'a> {
    path: Path<'a>,
    complaints: &'a mut Vec<String>,
}

impl<'de> DeserializeSeed<'de> for Reader<'_> {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, parser: D) -> Result<Value, D::Error> {
        parser.deserialize_any(self)
    }
}

macro_rules! scalars {
    ($($method:ident: $ty:ty),*) => {$(
        fn $method<E>(self, scalar: $ty) -> Result<Value, E> {
            Ok(scalar.into())
        }
    )*};
}

impl<'de> Visitor<'de> for Reader<'_> {
    type Value = Value;

    scalars!(visit_bool: bool, visit_i64: i64, visit_u64: u64, visit_f64: f64, visit_str: &str);

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a JSON value")
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Value, A::Error> {
        let (Self { path, complaints }, mut items) = (self, Vec::new());
        while let Some(item) =
            list.next_element_seed(Reader { path: path.index(items.len()), complaints })?
        {
            items.push(item);
        }
        Ok(items.into())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Value, A::Error> {
        let (Self { path, complaints }, mut fields) = (self, Map::new());
        while let Some(key) = map.next_key::<String>()? {
            let path = path.child(&key);
            let value = map.next_value_seed(Reader { path, complaints })?;
            if fields.contains_key(&key) {
                complain(complaints, "duplicate", path);
            }
            fields.insert(key, value);
        }
        Ok(fields.into())
    }
}

/// Notes that a field is `unknown` or `duplicate`.
pub(crate) fn complain(complaints: &mut Vec<String>, what: &str, path: impl fmt::Display) {
    if complaints.len() < MAX_COMPLAINTS {
        let complaint = format!("{what} field {}", Quoted(&path.to_string()));
        if !complaints.contains(&complaint) {
            complaints.push(complaint);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn yaml_in_another_encoding_is_refused_for_it() {
        let message = yaml(b"name: caf\xe9 noir\n").unwrap_err();
        assert!(message.to_uppercase().contains("UTF-8"), "{message}");
    }
}
