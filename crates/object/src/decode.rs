//! JSON and YAML bodies.

use std::fmt;

use serde::de::{DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::{Map, Value};
use serde_saphyr::{DuplicateKeyPolicy, Options};

use crate::field::{Path, Quoted};

/// How deep an object may be. Every walk over one is recursive, and a list of them must still be
/// within serde_json's limit of 128.
pub const MAX_DEPTH: usize = 120;

/// How many unknown and repeated fields are named.
pub(crate) const MAX_COMPLAINTS: usize = 100;

/// How many nodes and bytes the aliases of a YAML document may stand for.
const MAX_ALIASED_NODES: usize = 400_000;
const MAX_YAML_TEXT: usize = 16 << 20;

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
    let read = |duplicate_keys| {
        let mut body = body;
        let mut documents = serde_saphyr::read_with_options(&mut body, options(duplicate_keys));
        documents.next().unwrap_or(Ok(Value::Null))
    };
    let mut complaints = Vec::new();
    let value = read(DuplicateKeyPolicy::Error).or_else(|error| match &error {
        serde_saphyr::Error::DuplicateMappingKey { key, location, .. } => {
            let key = Quoted(key.as_deref().unwrap_or_default());
            complaints.push(format!("line {}: key {key} already set in map", location.line()));
            read(DuplicateKeyPolicy::LastWins)
        }
        _ => Err(error),
    });
    let mut value = value.map_err(describe)?;
    settle_numbers(&mut value);
    Ok(Document { value, complaints })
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

/// Reads every document of some YAML by the same rules. Of repeated keys, the last counts.
pub fn yaml_stream(mut text: &[u8]) -> Result<Vec<Value>, String> {
    let documents =
        serde_saphyr::read_with_options(&mut text, options(DuplicateKeyPolicy::LastWins));
    let mut documents: Vec<Value> = documents.collect::<Result<_, _>>().map_err(describe)?;
    documents.iter_mut().for_each(settle_numbers);
    Ok(documents)
}

fn describe(error: serde_saphyr::Error) -> String {
    match error {
        // Its own text is only "IO error".
        serde_saphyr::Error::IOError { cause } => format!("yaml: {cause}"),
        error => format!("yaml: {error}"),
    }
}

fn options(duplicate_keys: DuplicateKeyPolicy) -> Options {
    let mut options = Options::default();
    options.duplicate_keys = duplicate_keys;
    options.legacy_octal_numbers = true;
    options.with_snippet = false;
    options.alias_limits.max_total_replayed_events = MAX_ALIASED_NODES;
    if let Some(budget) = &mut options.budget {
        budget.max_depth = MAX_DEPTH;
        budget.max_total_scalar_bytes = MAX_YAML_TEXT;
        (budget.max_nodes, budget.max_events) = (MAX_YAML_TEXT, MAX_YAML_TEXT);
        budget.enforce_alias_anchor_ratio = false;
    }
    options
}

/// Gives numbers the form that they have after a trip through Go: an int64 if they are whole and
/// fit one, and else a float64.
pub(crate) fn settle_numbers(value: &mut Value) {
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
