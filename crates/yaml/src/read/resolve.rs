//! The value of a scalar, by YAML 1.1 as go-yaml v2 has it.

use std::borrow::Cow;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use granit_parser::{ScalarStyle, Tag};
use serde_json::Value;
use typekube_text::Float;

use crate::implicit;

pub fn scalar(text: Cow<str>, style: ScalarStyle, tag: Option<&Tag>) -> Result<Value, String> {
    let wanted = match tag.map(|tag| tag.suffix_in_namespace("tag:yaml.org,2002:")) {
        None if matches!(style, ScalarStyle::Plain { .. }) => None,
        Some(Some(name)) if ["null", "bool", "int", "float"].contains(&&*name) => Some(name),
        Some(Some(name)) if name == "binary" => {
            let bytes = STANDARD.decode(text.replace(['\r', '\n'], ""));
            let bytes = bytes.map_err(|_| "!!binary value contains invalid base64 data")?;
            return Ok(String::from_utf8_lossy(&bytes).into());
        }
        _ => return Ok(text.into()),
    };
    if implicit::is_not_finite(&text) {
        return Err(format!("JSON has no number for `{text}`"));
    }
    let value = implicit::value(&text);
    let fits = |name: &str| match &value {
        Some(Value::Null) => name == "null",
        Some(Value::Bool(_)) => name == "bool",
        Some(Value::Number(number)) => name == "float" || name == "int" && !number.is_f64(),
        _ => false,
    };
    match wanted {
        Some(name) if !fits(&name) => Err(format!("cannot decode `{text}` as a !!{name}")),
        Some(name) if name == "float" => Ok(value.and_then(|number| number.as_f64()).into()),
        _ => Ok(value.unwrap_or_else(|| text.into())),
    }
}

/// JSON's keys are strings, so the key `y` becomes `true`, and `010` becomes `8`.
pub fn key(value: Value) -> Result<String, &'static str> {
    match value {
        Value::String(text) => Ok(text),
        Value::Number(number) if number.is_f64() => {
            Ok(Float(number.as_f64().unwrap_or_default() as f32).to_string())
        }
        Value::Number(_) | Value::Bool(_) => Ok(value.to_string()),
        Value::Null => Err("a key cannot be null; put it in quotes"),
        _ => Err("a key cannot be a list or a map; is this a template that was not rendered?"),
    }
}
