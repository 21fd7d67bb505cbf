//! The Go types that are one JSON value, and their canonical forms.

use base64::engine::general_purpose::STANDARD;
use base64::{DecodeError, Engine};
use serde_json::Value;
use typekube_text::Quantity;

use crate::decode::settle_numbers;
use crate::field::Quoted;
use crate::{json, time};

#[derive(Clone, Copy)]
pub enum Scalar {
    Bool,
    Int32,
    Int64,
    Float,
    String,
    Bytes,
    Time,
    MicroTime,
    Quantity,
    IntOrString,
}

pub enum Refusal {
    /// What was found in place of the type.
    Type(String),
    /// A whole message.
    Content(String),
}

impl Scalar {
    /// Makes a value canonical. Null becomes the zero.
    pub fn conform(self, value: &mut Value) -> Result<(), Refusal> {
        match (self, &*value) {
            (_, Value::Null) => *value = self.zero(),
            (Self::Bool, Value::Bool(_)) => {}
            (Self::String | Self::IntOrString, Value::String(_)) => {}
            (Self::Int32 | Self::Int64 | Self::IntOrString, Value::Number(number)) => {
                let fits = |whole| matches!(self, Self::Int64) || i32::try_from(whole).is_ok();
                if !number.as_i64().is_some_and(fits) {
                    return Err(Refusal::Type(format!("number {number}")));
                }
            }
            (Self::Float, Value::Number(_)) => settle_numbers(value),
            (Self::Bytes, Value::String(text)) => *value = bytes(text)?,
            (Self::Time, Value::String(text)) => *value = timestamp(text, 0)?,
            (Self::MicroTime, Value::String(text)) => *value = timestamp(text, 6)?,
            (Self::Quantity, Value::String(text)) => *value = quantity(text.trim())?,
            (Self::Quantity, other) => *value = quantity(&other.to_string())?,
            (_, other) => return Err(Refusal::Type(json::type_name(other).to_owned())),
        }
        Ok(())
    }

    pub fn zero(self) -> Value {
        match self {
            Self::Bool => false.into(),
            Self::Int32 | Self::Int64 | Self::Float | Self::IntOrString => 0.into(),
            Self::String => "".into(),
            Self::Quantity => "0".into(),
            Self::Bytes | Self::Time | Self::MicroTime => Value::Null,
        }
    }

    /// The type that Go's decoder names when it refuses a value.
    pub fn go_name(self) -> &'static str {
        match self {
            Self::Bool => "bool",
            Self::Int32 | Self::IntOrString => "int32",
            Self::Int64 => "int64",
            Self::Float => "float64",
            Self::String | Self::Time | Self::MicroTime => "string",
            Self::Bytes => "[]uint8",
            Self::Quantity => "resource.Quantity",
        }
    }
}

fn bytes(text: &str) -> Result<Value, Refusal> {
    let text = text.replace(['\r', '\n'], "");
    let offset = match STANDARD.decode(&text) {
        // Go does not mind stray bits in the last symbol.
        Ok(_) | Err(DecodeError::InvalidLastSymbol { .. }) => return Ok(text.into()),
        Err(DecodeError::InvalidByte(offset, _)) => offset,
        Err(_) => text.len() - text.len() % 4,
    };
    Err(Refusal::Content(format!("illegal base64 data at input byte {offset}")))
}

/// In UTC, with so many decimals. Go's zero time is null.
fn timestamp(text: &str, decimals: usize) -> Result<Value, Refusal> {
    let Some(time) = time::parse(text) else {
        let (text, fraction) = (Quoted(text), if decimals == 0 { "" } else { ".000000" });
        return Err(Refusal::Content(format!(
            "parsing time {text} as \"2006-01-02T15:04:05{fraction}Z07:00\": cannot parse {text} \
             as \"2006\""
        )));
    };
    let text = format!("{time:.decimals$}");
    Ok(if text.starts_with("0001-01-01T00:00:00") { Value::Null } else { text.into() })
}

fn quantity(text: &str) -> Result<Value, Refusal> {
    let quantity = text.parse::<Quantity>().map_err(|why| Refusal::Content(why.to_owned()))?;
    Ok(quantity.to_string().into())
}
