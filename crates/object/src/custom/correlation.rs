//! Which value of the old object a value of the new one stands for.
//!
//! Fields are paired by name and the items of a `map` list by their keys. Other items have no past.

use std::collections::HashMap;

use serde_json::Value;
use typekube_api::{ListType, Schema};

use super::field_schema;
use crate::json::{entries, items};

/// A value that both objects have.
#[derive(Clone, Copy)]
pub struct Correlation<'a> {
    pub schema: &'a Schema,
    pub new: &'a Value,
    pub old: &'a Value,
}

impl<'a> Correlation<'a> {
    /// That of a field which has a schema, and is in both objects.
    pub fn field(self, name: &str) -> Option<Self> {
        let schema = field_schema(self.schema, name)?;
        Some(Self { schema, new: self.new.get(name)?, old: self.old.get(name)? })
    }

    /// That of each item of the new list, in order.
    pub fn items(self) -> impl Iterator<Item = Option<Self>> {
        let schema = self.schema.items.as_deref().filter(|_| self.is_map_list());
        let key = move |item: &'a Value| -> Option<Vec<&'a Value>> {
            let is_scalar = |key: &&Value| key.is_string() || key.is_number() || key.is_boolean();
            self.schema.list_map_keys.iter().map(|name| item.get(name).filter(is_scalar)).collect()
        };
        // Backwards, so that the first of several with one key stays.
        let former = items(self.old).iter().rev().filter(|_| schema.is_some());
        let former: HashMap<_, _> = former.filter_map(|old| Some((key(old)?, old))).collect();
        let pair = move |new| Some(Self { schema: schema?, new, old: former.get(&key(new)?)? });
        items(self.new).iter().map(pair)
    }

    /// The order of a `map` list does not count. A field without a schema counts as changed.
    pub fn is_unchanged(self) -> bool {
        let is_unchanged = |part: Option<Self>| part.is_some_and(Self::is_unchanged);
        match (self.new, self.old) {
            (Value::Object(new), Value::Object(old)) => {
                new.len() == old.len()
                    && entries(self.new).all(|(name, _)| is_unchanged(self.field(name)))
            }
            (Value::Array(new), Value::Array(old)) if self.is_map_list() => {
                new.len() == old.len() && self.items().all(is_unchanged)
            }
            (new, old) => new == old,
        }
    }

    fn is_map_list(self) -> bool {
        self.schema.list_type == Some(ListType::Map)
    }
}
