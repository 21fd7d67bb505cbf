//! What Kubernetes' own keywords ask of a value: embedded resources, and lists without repeats.

use std::collections::HashMap;
use std::hash::Hash;

use serde_json::{Map, Value};
use typekube_api::{ListType, Schema};

use super::MAX_FAULTS;
use crate::field::{FieldError, Path};
use crate::metadata;

/// The faults, by the keyword that they break. An update treats the two differently.
#[derive(Default)]
pub struct Faults {
    pub embedded: Vec<FieldError>,
    pub repeats: Vec<FieldError>,
}

impl Faults {
    /// Those of a value, and of all within it.
    pub fn of(schema: &Schema, value: &Value, path: Path) -> Self {
        let mut faults = Self::default();
        faults.value(schema, value, path);
        faults
    }

    fn value(&mut self, schema: &Schema, value: &Value, path: Path) {
        match value {
            Value::Object(fields) => {
                if schema.embedded_resource && self.embedded.len() < MAX_FAULTS {
                    metadata::validate_embedded(value, path, &mut self.embedded);
                }
                for (name, field) in
                    fields.iter().filter(|(_, one)| one.is_object() || one.is_array())
                {
                    if let Some(property) = schema.properties.get(name) {
                        self.value(property, field, path.child(name));
                    } else if let Some(values) = schema.values() {
                        self.value(values, field, path.key(name));
                    }
                }
            }
            Value::Array(items) => {
                self.list(schema, items, path);
                if let Some(item) = &schema.items {
                    items
                        .iter()
                        .enumerate()
                        .for_each(|(at, one)| self.value(item, one, path.index(at)));
                }
            }
            _ => {}
        }
    }

    fn list(&mut self, schema: &Schema, items: &[Value], path: Path) {
        let room = MAX_FAULTS.saturating_sub(self.repeats.len());
        match schema.list_type {
            Some(ListType::Set) => {
                let fault = |at: usize| FieldError::duplicate(path.index(at), &items[at]);
                self.repeats.extend(repeats(items, |item| item).take(room).map(fault));
            }
            Some(ListType::Map) => {
                if let Some(at) = items.iter().position(|item| !item.is_object() && !item.is_null())
                {
                    let detail = "must be an object for an array of list-type map";
                    return self.repeats.push(FieldError::invalid(
                        path.index(at),
                        &items[at],
                        detail,
                    ));
                }
                let names = &schema.list_map_keys;
                let fault = |at: usize| {
                    let entry = |name: &String| Some((name.clone(), items[at].get(name)?.clone()));
                    FieldError::duplicate(
                        path.index(at),
                        names.iter().filter_map(entry).collect::<Map<_, _>>(),
                    )
                };
                let found = repeats(items, |item| {
                    names.iter().map(|name| item.get(name)).collect::<Vec<_>>()
                });
                self.repeats.extend(found.take(room).map(fault));
            }
            _ => {}
        }
    }
}

/// Where each identity stands for the second time.
fn repeats<'a, Identity: Eq + Hash>(
    items: &'a [Value],
    identify: impl Fn(&'a Value) -> Identity,
) -> impl Iterator<Item = usize> {
    let mut counts = HashMap::new();
    let candidates = if items.len() > 1 { 0..items.len() } else { 0..0 };
    candidates.filter(move |&at| {
        *counts.entry(identify(&items[at])).and_modify(|count| *count += 1).or_insert(1_usize) == 2
    })
}
