//! Lenient access to the parts of an object: what is missing reads as empty, and no write panics.

mod go;
mod pointer;

use serde_json::{Map, Value};

pub use go::{as_go_writes, as_source, go_type, printed, printed_list, type_name};
pub use pointer::{Json, find};

/// A string, or the empty one.
pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

/// The items of a list, or none.
pub fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// The entries of a map, or none.
pub fn entries(value: &Value) -> impl Iterator<Item = (&String, &Value)> {
    value.as_object().into_iter().flatten()
}

/// What a path such as `.spec.size` leads to, or null.
pub fn at<'a>(object: &'a Value, path: &str) -> &'a Value {
    path.trim_start_matches('.').split('.').fold(object, |parent, name| &parent[name])
}

/// A field, made if need be. A parent that is no map becomes one.
pub fn field<'a>(parent: &'a mut Value, name: &str) -> &'a mut Value {
    if !parent.is_object() {
        *parent = Map::new().into();
    }
    &mut parent[name]
}

/// The same for a path such as `.spec.size`.
pub fn field_at<'a>(object: &'a mut Value, path: &str) -> &'a mut Value {
    path.trim_start_matches('.').split('.').fold(object, field)
}

/// Takes a field out of a map.
pub fn remove(parent: &mut Value, name: &str) -> Option<Value> {
    parent.as_object_mut()?.remove(name)
}

/// Makes a field what it is in another map, or as absent as it is there.
pub fn copy(target: &mut Value, source: &Value, name: &str) {
    match source.get(name) {
        Some(value) => *field(target, name) = value.clone(),
        None => drop(remove(target, name)),
    }
}
