//! JSON as values, one level at a time.

use base64::Engine;
use base64::alphabet::URL_SAFE;
use base64::engine::{GeneralPurpose, GeneralPurposeConfig};
use serde_json::Value as Json;
use typekube_api::SchemaType;
use typekube_text::format;

use super::{Heap, List, Map, Outcome, Timestamp, Value};
use crate::Shape;

#[derive(Clone, Copy)]
pub struct Reader<'a> {
    pub heap: &'a Heap,
    /// With none, JSON's own types count.
    pub shape: Option<Shape<'a>>,
}

impl<'a> Reader<'a> {
    pub fn element(self) -> Self {
        Self { shape: self.shape.and_then(Shape::element), ..self }
    }

    /// That of a property or an entry, unless the schema leaves it out.
    pub fn member(self, name: &str) -> Option<Self> {
        let Some(shape) = self.shape else { return Some(self) };
        let member = if shape.has_properties() { shape.property(name) } else { shape.element() };
        Some(Self { shape: Some(member?), ..self })
    }

    pub fn has_properties(self) -> bool {
        self.shape.is_some_and(Shape::has_properties)
    }

    pub fn read(self, json: &'a Json) -> Outcome<'a> {
        let Some(Shape { schema, .. }) = self.shape else { return Ok(self.plain(json)) };
        let expected = match (schema.ty, self.plain(json)) {
            (_, Value::Null) if schema.nullable => return Ok(Value::Null),
            (_, Value::Null) => {
                return Err("invalid data, got null for schema with nullable=false");
            }
            (_, value @ (Value::Int(_) | Value::String(_))) if schema.int_or_string => {
                return Ok(value);
            }
            _ if schema.int_or_string => "XIntOrString value to be either a string or integer",
            (None, value) => return Ok(value.without_schema()),
            (Some(SchemaType::String), Value::String(text)) => {
                return self.string(text, &schema.format);
            }
            (Some(SchemaType::Number), Value::Int(whole)) => {
                return Ok(Value::Double(whole as f64));
            }
            (Some(SchemaType::Object), value @ Value::Map(_))
            | (Some(SchemaType::Array), value @ Value::List(_))
            | (Some(SchemaType::Boolean), value @ Value::Bool(_))
            | (Some(SchemaType::Integer), value @ Value::Int(_))
            | (Some(SchemaType::Number), value @ Value::Double(_)) => return Ok(value),
            (Some(SchemaType::Object), _) => "a map for the provided schema with type=object",
            (Some(SchemaType::Array), _) => "an array for the provided schema with type=array",
            (Some(ty), value) => &format!("{}, got {}", scalar_name(ty), decoded_name(value)),
        };
        self.heap.fail(format_args!("invalid data, expected {expected}"))
    }

    fn plain(self, json: &'a Json) -> Value<'a> {
        match json {
            Json::Null => Value::Null,
            Json::Bool(value) => Value::Bool(*value),
            Json::Number(number) => match number.as_i64() {
                Some(whole) => Value::Int(whole),
                None => Value::Double(number.as_f64().unwrap_or_default()),
            },
            Json::String(text) => Value::String(text),
            Json::Array(items) => Value::List(List::Stored(items, self)),
            Json::Object(entries) => Value::Map(Map::Stored(entries, self)),
        }
    }

    fn string(self, text: &'a str, format: &str) -> Outcome<'a> {
        let fault = match format {
            "duration" => match format::duration(text) {
                Some(length) => return Ok(Value::Duration(length)),
                None => format!("duration {text}: unable to parse {text} as duration"),
            },
            "date" | "date-time" => match Timestamp::of_field(text, format == "date") {
                Ok(time) => return Ok(Value::Timestamp(time)),
                Err(fault) => format!("{format} formatted string {text}: {fault}"),
            },
            "byte" => match decode(text) {
                Ok(bytes) => return self.heap.bytes(&bytes),
                Err(at) => {
                    format!("byte formatted string {text}: illegal base64 data at input byte {at}")
                }
            },
            _ => return Ok(Value::String(text)),
        };
        self.heap.fail(format_args!("Invalid {fault}"))
    }
}

/// The server checks a field in the standard alphabet, but decodes it for rules in that of URLs.
fn decode(text: &str) -> Result<Vec<u8>, usize> {
    let config = GeneralPurposeConfig::new().with_decode_allow_trailing_bits(true);
    GeneralPurpose::new(&URL_SAFE, config).decode(text).map_err(|fault| match fault {
        base64::DecodeError::InvalidByte(at, _) => at,
        _ => text.len() / 4 * 4,
    })
}

fn scalar_name(ty: SchemaType) -> &'static str {
    match ty {
        SchemaType::Boolean => "bool",
        SchemaType::Integer => "int",
        SchemaType::Number => "float",
        other => other.name(),
    }
}

/// The server's name for what it decoded.
pub(super) fn decoded_name(value: Value) -> &'static str {
    match value {
        Value::Int(_) => "int64",
        Value::Double(_) => "float64",
        Value::List(_) => "[]interface {}",
        Value::Map(_) => "map[string]interface {}",
        other => other.ty().name(),
    }
}
