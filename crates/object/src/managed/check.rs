//! Whether an object fits its topology well enough to be merged.

use std::collections::HashSet;

use serde_json::Value;

use super::step::Step;
use super::topology::{Form, List, Place, Scalar};
use crate::decode::MAX_COMPLAINTS;
use crate::field::{Float, Quoted};

/// Whether two items of a list may have the same key. A stored object's may.
#[derive(Clone, Copy, PartialEq)]
pub enum Repeats {
    Allowed,
    Refused,
}

/// The error is in the words of structured-merge-diff.
pub fn check(root: Place, object: &Value, repeats: Repeats) -> Result<(), String> {
    let mut walk = Walk { repeats, path: Vec::new(), faults: Vec::new() };
    walk.value(root, object);
    match &walk.faults[..] {
        [] => Ok(()),
        [only] => Err(only.clone()),
        several => Err(format!("errors:\n  {}", several.join("\n  "))),
    }
}

struct Walk<'a> {
    repeats: Repeats,
    path: Vec<Step<'a>>,
    faults: Vec<String>,
}

impl<'a> Walk<'a> {
    fn value(&mut self, place: Place, value: &'a Value) {
        match (place.form(value), value) {
            (_, Value::Null) => {}
            (Form::Fields(fields), Value::Object(entries)) => {
                for (name, value) in entries {
                    self.path.push(Step::Field(name));
                    let is_declared = fields.allows(name);
                    match is_declared {
                        true => self.value(place.field(fields, name), value),
                        false => self.fault(|| "field not declared in schema".to_owned()),
                    }
                    self.path.pop();
                    if !is_declared {
                        break;
                    }
                }
            }
            (Form::List(list), Value::Array(items)) => self.items(place, list, items),
            (Form::Scalar(Scalar::Number), Value::Number(_))
            | (Form::Scalar(Scalar::String), Value::String(_))
            | (Form::Scalar(Scalar::Boolean), Value::Bool(_))
            | (Form::Scalar(Scalar::Any), Value::Number(_) | Value::String(_) | Value::Bool(_)) => {
            }
            (form, _) => self.fault(|| mismatch(form, value)),
        }
    }

    fn items(&mut self, place: Place, list: &List, items: &'a [Value]) {
        let mut seen = HashSet::new();
        for (index, item) in (0..).zip(items) {
            let step = if list.is_atomic { Ok(Step::Index(index)) } else { list.step(item) };
            let step = match step {
                Ok(step) => step,
                Err(why) => return self.fault(|| format!("element {index}: {why}")),
            };
            if !list.is_atomic && self.repeats == Repeats::Refused && !seen.insert(step.encode()) {
                self.fault(|| format!("duplicate entries for key {step}"));
            }
            self.path.push(step);
            self.value(place.item(list), item);
            self.path.pop();
        }
    }

    fn fault(&mut self, message: impl FnOnce() -> String) {
        if self.faults.len() < MAX_COMPLAINTS {
            let path: String = self.path.iter().map(Step::to_string).collect();
            let colon = if path.is_empty() { "" } else { ": " };
            self.faults.push([&path, colon, &message()].concat());
        }
    }
}

fn mismatch(form: Form, value: &Value) -> String {
    let wanted = match form {
        Form::Scalar(Scalar::Number) => {
            return format!("expected numeric (int or float), got {}", go_type(value));
        }
        Form::Scalar(Scalar::String) => {
            let source = print(value, true);
            return format!("expected string, got &value.valueUnstructured{{Value:{source}}}");
        }
        Form::Scalar(Scalar::Boolean) => "boolean",
        Form::Scalar(Scalar::Any) => "any scalar",
        Form::List(_) => "list",
        Form::Fields(_) => "map",
    };
    format!("expected {wanted}, got &{{{}}}", print(value, false))
}

fn go_type(value: &Value) -> &'static str {
    match value {
        Value::Null => "interface {}",
        Value::Bool(_) => "bool",
        Value::Number(number) if number.is_i64() => "int64",
        Value::Number(_) => "float64",
        Value::String(_) => "string",
        Value::Array(_) => "[]interface {}",
        Value::Object(_) => "map[string]interface {}",
    }
}

/// As Go's `%v` does, or its `%#v` if source is asked for.
fn print(value: &Value, as_source: bool) -> String {
    let text = |text: &str| if as_source { Quoted(text).to_string() } else { text.to_owned() };
    let (opening, parts): (_, Vec<_>) = match value {
        Value::Null => return if as_source { "interface {}(nil)" } else { "<nil>" }.to_owned(),
        Value::String(string) => return text(string),
        Value::Number(number) if number.is_f64() => {
            return Float(number.as_f64().unwrap_or_default()).to_string();
        }
        Value::Bool(_) | Value::Number(_) => return value.to_string(),
        Value::Array(items) => ("[", items.iter().map(|item| print(item, as_source)).collect()),
        Value::Object(entries) => {
            let entry =
                |(key, value): (&String, _)| format!("{}:{}", text(key), print(value, as_source));
            ("map[", entries.iter().map(entry).collect())
        }
    };
    match as_source {
        true => format!("{}{{{}}}", go_type(value), parts.join(", ")),
        false => format!("{opening}{}]", parts.join(" ")),
    }
}
