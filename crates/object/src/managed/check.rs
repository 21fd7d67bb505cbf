//! Whether an object fits its topology well enough to be merged.

use std::collections::HashSet;

use serde_json::Value;

use super::step::Step;
use super::topology::{Form, List, Place, Scalar};
use crate::decode::MAX_COMPLAINTS;
use crate::json::{as_source, go_type, printed};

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
            let source = as_source(value);
            return format!("expected string, got &value.valueUnstructured{{Value:{source}}}");
        }
        Form::Scalar(Scalar::Boolean) => "boolean",
        Form::Scalar(Scalar::Any) => "any scalar",
        Form::List(_) => "list",
        Form::Fields(_) => "map",
    };
    format!("expected {wanted}, got &{{{}}}", printed(value))
}
