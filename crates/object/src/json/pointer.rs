//! The same access by JSON pointer, as methods, so that the rules of built-in kinds read as tables.

use serde_json::{Map, Value};

pub trait Json {
    /// The value at a pointer, or null.
    fn at(&self, pointer: &str) -> &Value;
    /// Sets a value, and makes the objects above it.
    fn set(&mut self, pointer: &str, value: impl Into<Value>);
    /// Removes a value, and returns it or null.
    fn remove(&mut self, pointer: &str) -> Value;
    /// The items of the list at a pointer.
    fn each(&mut self, pointer: &str) -> std::slice::IterMut<'_, Value>;

    fn has(&self, pointer: &str) -> bool {
        !self.at(pointer).is_null()
    }

    fn text(&self, pointer: &str) -> &str {
        super::text(self.at(pointer))
    }

    fn number(&self, pointer: &str) -> i64 {
        self.at(pointer).as_i64().unwrap_or_default()
    }

    fn items(&self, pointer: &str) -> &[Value] {
        super::items(self.at(pointer))
    }

    fn entries(&self, pointer: &str) -> impl Iterator<Item = (&String, &Value)> {
        super::entries(self.at(pointer))
    }

    /// Sets a value that is missing or the empty string.
    fn fill(&mut self, pointer: &str, value: impl Into<Value>) {
        if !self.has(pointer) || self.at(pointer) == "" {
            self.set(pointer, value);
        }
    }

    /// As [`Self::fill`], but only if the object that would hold the value is there.
    fn fill_within(&mut self, pointer: &str, value: impl Into<Value>) {
        if pointer.rsplit_once('/').is_some_and(|(parent, _)| self.has(parent)) {
            self.fill(pointer, value);
        }
    }

    /// Sets a value unless it is null.
    fn set_if_any(&mut self, pointer: &str, value: Value) {
        if !value.is_null() {
            self.set(pointer, value);
        }
    }
}

// No key that a rule names needs escaping, so pointers are only split. That allocates nothing.
impl Json for Value {
    fn at(&self, pointer: &str) -> &Value {
        pointer.split('/').skip(1).fold(self, |value, key| &value[key])
    }

    fn set(&mut self, pointer: &str, value: impl Into<Value>) {
        let slot = pointer.split('/').skip(1).try_fold(self, |parent, key| {
            if parent.is_null() {
                *parent = Map::new().into();
            }
            Some(parent.as_object_mut()?.entry(key).or_insert(Value::Null))
        });
        if let Some(slot) = slot {
            *slot = value.into();
        }
    }

    fn remove(&mut self, pointer: &str) -> Value {
        let removed = pointer
            .rsplit_once('/')
            .and_then(|(parent, key)| super::remove(find(self, parent)?, key));
        removed.unwrap_or_default()
    }

    fn each(&mut self, pointer: &str) -> std::slice::IterMut<'_, Value> {
        find(self, pointer)
            .and_then(Value::as_array_mut)
            .map(|items| items.iter_mut())
            .unwrap_or_default()
    }
}

/// The value at a pointer, to be edited.
pub fn find<'a>(value: &'a mut Value, pointer: &str) -> Option<&'a mut Value> {
    pointer.split('/').skip(1).try_fold(value, |parent, key| parent.get_mut(key))
}
