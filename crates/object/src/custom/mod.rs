//! Custom kinds, which are what their structural schema says and no more.

mod correlation;
mod defaults;
mod extensions;
mod prune;
pub mod rules;
mod validate;
mod verdict;

use serde_json::Value;
use typekube_api::{Additional, Schema};

pub use defaults::default;
pub use extensions::Faults;
pub use prune::{Pruner, has_unknown_fields};
pub use typekube_text::{format, pattern};
pub use validate::Validator;
pub use verdict::{Case, Judge};

/// After so many faults of a sort no more are looked for. Each may quote much of the schema.
const MAX_FAULTS: usize = 100;

/// The fields that every object has, whatever its schema says.
pub const STANDARD_FIELDS: [&str; 3] = ["apiVersion", "kind", "metadata"];

/// The schema of a field, be it a property or an entry of a map.
pub fn field_schema<'a>(schema: &'a Schema, name: &str) -> Option<&'a Schema> {
    schema.properties.get(name).or(schema.values()).map(|field| &**field)
}

/// Whether fields without a schema stay.
fn is_open(schema: &Schema) -> bool {
    schema.preserve_unknown_fields
        || matches!(schema.additional_properties, Some(Additional::Allowed(_)))
}

/// Copies from `old` the fields that a schema would prune.
pub fn keep_unknown(root: &Schema, object: &mut Value, old: &Value) {
    crate::versions::keep_unknown(object, old, View { schema: Some(root), is_root: true });
}

/// With no schema, it sees everything.
#[derive(Clone, Copy)]
struct View<'a> {
    schema: Option<&'a Schema>,
    is_root: bool,
}

impl crate::versions::View for View<'_> {
    fn field(self, name: &str) -> Option<Self> {
        let everything = Self { schema: None, is_root: false };
        let Some(schema) = self.schema else { return Some(everything) };
        if (self.is_root || schema.embedded_resource) && STANDARD_FIELDS.contains(&name) {
            return Some(everything);
        }
        let field = field_schema(schema, name);
        (field.is_some() || is_open(schema)).then_some(Self { schema: field, is_root: false })
    }

    fn item(self) -> Self {
        Self { schema: self.schema.and_then(|schema| schema.items.as_deref()), is_root: false }
    }
}
