//! Adding a schema's defaults.

use serde_json::Value;
use typekube_api::Schema;

use super::field_schema;

/// In bytes, for one object. Each item of a long list can ask for a long default.
const MAX_DEFAULTED: usize = 3 << 20;

/// Fills in defaults from the top down, so that those within a default apply too.
pub fn default(schema: &Schema, value: &mut Value) -> Result<(), String> {
    fill(schema, value, &mut 0)
}

fn fill(schema: &Schema, value: &mut Value, added: &mut usize) -> Result<(), String> {
    let mut copy = |name: &str, default: &Value| {
        *added += name.len() + default.as_str().map_or_else(|| default.to_string().len(), str::len);
        match *added {
            ..=MAX_DEFAULTED => Ok(default.clone()),
            _ => Err(format!("its defaults add up to over {MAX_DEFAULTED} bytes")),
        }
    };
    if value.is_null()
        && !schema.nullable
        && let Some(default) = &schema.default
    {
        *value = copy("", default)?;
    }
    match (value, &schema.items) {
        (Value::Object(fields), _) => {
            for (name, property) in &schema.properties {
                if let Some(default) = &property.default
                    && !fields.contains_key(name)
                {
                    fields.insert(name.clone(), copy(name, default)?);
                }
            }
            fields.iter_mut().try_for_each(|(name, value)| {
                field_schema(schema, name).map_or(Ok(()), |field| fill(field, value, added))
            })
        }
        (Value::Array(items), Some(item)) => {
            items.iter_mut().try_for_each(|one| fill(item, one, added))
        }
        _ => Ok(()),
    }
}
