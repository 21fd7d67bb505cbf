//! Dropping what a schema does not know.

use serde_json::{Map, Value};
use typekube_api::Schema;

use super::{STANDARD_FIELDS, field_schema, is_open};
use crate::decode::complain;
use crate::field::{FieldError, Path};
use crate::json::{entries, items};
use crate::typed::Type;

/// Drops unknown fields, and nulls that are neither allowed nor about to be defaulted.
pub struct Pruner<'a> {
    /// ObjectMeta, which no CRD spells out.
    pub metadata: &'a Type,
    /// Gets the unknown fields.
    pub complaints: &'a mut Vec<String>,
}

impl Pruner<'_> {
    /// Prunes a whole object. It fails on metadata of the wrong types.
    pub fn object(&mut self, root: &Schema, object: &mut Value) -> Result<(), String> {
        let Value::Object(fields) = object else { return Ok(()) };
        self.fields(root, fields, Path::Root, true, false)
    }

    /// `is_kept` says that the list which holds the value preserves unknown fields.
    fn value(
        &mut self,
        schema: &Schema,
        value: &mut Value,
        path: Path,
        is_kept: bool,
    ) -> Result<(), String> {
        match (value, &schema.items) {
            (Value::Object(fields), _) => {
                self.fields(schema, fields, path, schema.embedded_resource, is_kept)
            }
            (Value::Array(items), Some(item)) => {
                let is_kept = is_kept || schema.preserve_unknown_fields;
                (items.iter_mut().enumerate())
                    .try_for_each(|(at, value)| self.value(item, value, path.index(at), is_kept))
            }
            _ => Ok(()),
        }
    }

    fn fields(
        &mut self,
        schema: &Schema,
        fields: &mut Map<String, Value>,
        path: Path,
        is_resource: bool,
        is_kept: bool,
    ) -> Result<(), String> {
        let mut outcome = Ok(());
        for name in ["apiVersion", "kind"].into_iter().filter(|_| schema.embedded_resource) {
            if let Some(other) = fields.get(name).filter(|value| !value.is_string()) {
                return Err(
                    FieldError::invalid(path.child(name), other, "must be a string").to_string()
                );
            }
        }
        if is_resource && let Some(metadata) = fields.get_mut("metadata") {
            outcome = self.metadata.conform(metadata, path.child("metadata"), self.complaints);
            if outcome.is_err() {
                // The real server decodes it apart, so the path in its error begins here.
                outcome = self.metadata.conform(metadata, Path::Root, &mut Vec::new());
            }
        }
        fields.retain(|name, value| {
            if outcome.is_err() || (is_resource && STANDARD_FIELDS.contains(&name.as_str())) {
                return true;
            }
            match field_schema(schema, name) {
                Some(field) if value.is_null() => field.nullable || field.default.is_some(),
                Some(field) => {
                    outcome = self.value(field, value, path.child(name), false);
                    true
                }
                None if is_kept || is_open(schema) => true,
                None => {
                    complain(self.complaints, "unknown", path.child(name));
                    false
                }
            }
        });
        outcome
    }
}

/// Whether pruning would drop a field, the metadata of embedded objects aside.
pub fn has_unknown_fields(schema: &Schema, value: &Value) -> bool {
    fn within(schema: &Schema, value: &Value, is_kept: bool) -> bool {
        let is_standard = |name: &str| schema.embedded_resource && STANDARD_FIELDS.contains(&name);
        let is_unknown = |(name, value): (&String, &Value)| match field_schema(schema, name) {
            _ if is_standard(name) => false,
            Some(field) => within(field, value, false),
            None => !is_kept && !is_open(schema),
        };
        let is_kept = is_kept || schema.preserve_unknown_fields;
        entries(value).any(is_unknown)
            || schema
                .items
                .iter()
                .any(|item| items(value).iter().any(|one| within(item, one, is_kept)))
    }
    within(schema, value, false)
}
