//! Values as Go writes and names them, since the server's messages quote that.

use serde::Serialize;
use serde_json::Value;
use typekube_text::{Float, Quoted};

/// JSON with the escapes that Go's encoder adds for HTML.
pub fn as_go_writes(value: &impl Serialize) -> String {
    let text = serde_json::to_string(value).unwrap_or_default();
    ['<', '>', '&', '\u{2028}', '\u{2029}'].into_iter().fold(text, |text, char| {
        match text.contains(char) {
            true => text.replace(char, &format!("\\u{:04x}", u32::from(char))),
            false => text,
        }
    })
}

/// The word that Go's encoding/json has for a value's type.
pub fn type_name(value: &Value) -> &'static str {
    match value {
        Value::Null => "null",
        Value::Bool(_) => "bool",
        Value::Number(_) => "number",
        Value::String(_) => "string",
        Value::Array(_) => "array",
        Value::Object(_) => "object",
    }
}

/// A value as Go's `%v` prints it: `map[a:[1 2]]`.
pub fn printed(value: &Value) -> String {
    match value {
        Value::Null => "<nil>".to_owned(),
        Value::String(text) => text.clone(),
        Value::Number(number) if number.is_f64() => {
            Float(number.as_f64().unwrap_or_default()).to_string()
        }
        Value::Array(items) => printed_list(items),
        Value::Object(fields) => {
            let entries = fields.iter().map(|(key, value)| format!("{key}:{}", printed(value)));
            format!("map[{}]", entries.collect::<Vec<_>>().join(" "))
        }
        scalar => scalar.to_string(),
    }
}

pub fn printed_list(items: &[Value]) -> String {
    format!("[{}]", items.iter().map(printed).collect::<Vec<_>>().join(" "))
}

/// The type that Go decodes a value to.
pub fn go_type(value: &Value) -> &'static str {
    match value {
        Value::Null => "%!s(<nil>)",
        Value::Bool(_) => "bool",
        Value::Number(number) if number.is_i64() => "int64",
        Value::Number(_) => "float64",
        Value::String(_) => "string",
        Value::Array(_) => "[]interface {}",
        Value::Object(_) => "map[string]interface {}",
    }
}

/// A value as Go's `%#v` prints it: `[]interface {}{"a"}`.
pub fn as_source(value: &Value) -> String {
    let entry = |(key, value): (&String, _)| format!("{}:{}", Quoted(key), as_source(value));
    let parts: Vec<_> = match value {
        Value::Null => return "interface {}(nil)".to_owned(),
        Value::String(text) => return Quoted(text).to_string(),
        Value::Bool(_) | Value::Number(_) => return printed(value),
        Value::Array(items) => items.iter().map(as_source).collect(),
        Value::Object(entries) => entries.iter().map(entry).collect(),
    };
    format!("{}{{{}}}", go_type(value), parts.join(", "))
}
