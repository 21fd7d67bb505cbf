//! JSON values as Go's `%#v` prints them once they are decoded into `any`.

use serde_json::{Number, Value};
use typekube_syntax::literal::quote;
use typekube_text::Float;

/// The Go expression for a value.
pub fn value(json: &Value) -> String {
    let list = |items: Vec<String>| items.join(", ");
    match json {
        Value::Null => "interface{}(nil)".to_owned(),
        Value::Bool(flag) => flag.to_string(),
        Value::Number(number) => float(number),
        Value::String(text) => quote(text),
        Value::Array(items) => {
            format!("[]interface{{}}{{{}}}", list(items.iter().map(value).collect()))
        }
        Value::Object(entries) => {
            let entries =
                entries.iter().map(|(key, item)| format!("{}: {}", quote(key), value(item)));
            format!("map[string]interface{{}}{{{}}}", list(entries.collect()))
        }
    }
}

/// A number as a `float64` prints.
pub fn float(number: &Number) -> String {
    Float(number.as_f64().unwrap_or_default()).to_string()
}

#[cfg(test)]
mod tests {
    #[test]
    fn numbers_print_as_floats() {
        let json = serde_json::json!({"b": [123456, 1234567, 0.0001, 1.5e-7, null], "a": {}});
        let go = r#"map[string]interface{}{"a": map[string]interface{}{}, "b": []interface{}{123456, 1.234567e+06, 0.0001, 1.5e-07, interface{}(nil)}}"#;
        assert_eq!(super::value(&json), go);
    }
}
