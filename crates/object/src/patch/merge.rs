//! JSON merge patch. Unlike RFC 7386, Kubernetes also drops nulls from the objects in a new list.

use serde_json::{Map, Value};

pub fn apply(target: &mut Value, patch: &Map<String, Value>) {
    if !target.is_object() {
        *target = Map::new().into();
    }
    let Value::Object(fields) = target else { return };
    for (name, change) in patch {
        match change {
            Value::Null => drop(fields.remove(name)),
            Value::Object(change) => apply(fields.entry(name).or_insert(Value::Null), change),
            _ => {
                let mut value = change.clone();
                if !fields.get(name).is_some_and(Value::is_object) {
                    drop_nulls(&mut value);
                }
                fields.insert(name.clone(), value);
            }
        }
    }
}

/// Removes the fields that are null, at any depth. Items that are null stay.
pub fn drop_nulls(value: &mut Value) {
    match value {
        Value::Object(fields) => {
            fields.retain(|_, field| !field.is_null());
            fields.values_mut().for_each(drop_nulls);
        }
        Value::Array(items) => items.iter_mut().for_each(drop_nulls),
        _ => {}
    }
}
