//! What a schema says about merging.

use serde_json::Value;
use typekube_api::{Catalog, Schema};

use super::wrong_type;
use crate::field::Quoted;
use crate::json::printed;
use crate::patch::Error;

/// A place in a schema, with references followed.
#[derive(Clone, Copy)]
pub struct Node<'a> {
    catalog: &'a Catalog,
    definition: &'a str,
    schema: Option<&'a Schema>,
}

/// How one field merges.
pub struct Tags<'a> {
    /// The field's own schema, or that of its items.
    pub node: Node<'a>,
    /// `patchStrategy:"merge"`, on a list.
    pub merges: bool,
    /// `patchStrategy:"replace"`, on an object.
    pub replaces: bool,
    /// `patchMergeKey`, or empty.
    pub key: &'a str,
}

impl<'a> Node<'a> {
    pub fn named(catalog: &'a Catalog, definition: &'a str) -> Self {
        Self { catalog, definition, schema: catalog.definition(definition).map(|schema| &**schema) }
    }

    /// Only a struct has tags, so Kubernetes merges nothing below a map or in raw JSON.
    pub fn field(self, name: &str) -> Result<Tags<'a>, Error> {
        let Some(field) = self.schema.and_then(|schema| schema.properties.get(name)) else {
            return Err(Error::Unmergeable(match self.schema.and_then(Schema::values) {
                Some(_) => "merging an object in json but data type is not struct, instead is: map"
                    .to_owned(),
                None => format!(
                    "unable to find api field in struct {} for the json field {}",
                    self.definition.rsplit('.').next().unwrap_or_default(),
                    Quoted(name)
                ),
            }));
        };
        let inner = field.items.as_ref().unwrap_or(field);
        let node = match &inner.reference {
            Some(definition) => Self::named(self.catalog, definition),
            None => Self { definition: "", schema: Some(inner), ..self },
        };
        let has = |strategy| field.patch_strategy.split(',').any(|given| given == strategy);
        Ok(Tags {
            node,
            merges: has("merge"),
            replaces: has("replace"),
            key: &field.patch_merge_key,
        })
    }
}

impl Tags<'_> {
    /// What tells an item from the others: its merge key, or all of it if the list has none.
    pub fn identity<'v>(&self, item: &'v Value) -> Result<&'v Value, Error> {
        match item {
            _ if self.key.is_empty() => Ok(item),
            Value::Object(fields) => fields.get(self.key).ok_or_else(|| {
                let (item, key) = (printed(item), self.key);
                Error::Unmergeable(format!(
                    "map: {item} does not contain declared merge key: {key}"
                ))
            }),
            _ => Err(wrong_type("map[string]interface {}", item)),
        }
    }
}
