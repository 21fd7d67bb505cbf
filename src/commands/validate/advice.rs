//! What to do about the slips that are most often made in a manifest.

use typekube_api::{Catalog, Meta, Resource, Schema};
use typekube_model::did_you_mean;

use crate::commands::manifest::Step;

/// The field that the last step is a misspelling of, or else where a field of its name belongs.
pub fn for_unknown_field(catalog: &Catalog, resource: &Resource, steps: &[Step]) -> Option<String> {
    let (&written, way) = steps.split_last()?;
    let root = resource.crd_version().map(|version| &version.schema.root);
    let root = &**root.or_else(|| catalog.definition(&resource.kind.definition))?;
    let schemas = Schemas { catalog, root };

    let (written, mut holder, mut around) = (written?, ("", root), Vec::new());
    for &step in way {
        around.push(holder);
        holder = (step.unwrap_or(holder.0), schemas.below(holder.1, step)?);
    }
    let names = holder.1.properties.keys().map(String::as_str);
    if let Some(help) = did_you_mean(written, names.clone()) {
        return Some(help);
    }
    let within = names.filter_map(|name| {
        let field = schemas.below(holder.1, Some(name))?;
        Some((name, schemas.below(field, None).unwrap_or(field)))
    });
    let mut near = around.into_iter().rev().chain(within);
    let (name, _) = near.find(|(_, schema)| schema.properties.contains_key(written))?;
    let home = if name.is_empty() { "the object itself".to_owned() } else { format!("`{name}`") };
    Some(format!("`{written}` is a field of {home}; is it indented as you meant?"))
}

/// YAML takes `1.0`, `080` and `no` for what they look like.
pub fn for_wrong_type(message: &str) -> Option<&'static str> {
    let is_undecodable = |found| {
        message.contains(&format!("cannot unmarshal {found} into"))
            && message.ends_with("of type string")
    };
    let is_invalid = |found| message.ends_with(&format!("must be of type string: {found:?}"));
    let wants_text = ["number", "bool"].into_iter().any(is_undecodable)
        || ["integer", "number", "boolean"].into_iter().any(is_invalid);
    wants_text.then_some("put the value in quotes, so that it is a string")
}

/// Those of one kind.
struct Schemas<'a> {
    catalog: &'a Catalog,
    root: &'a Schema,
}

impl<'a> Schemas<'a> {
    fn below(&self, schema: &'a Schema, step: Step) -> Option<&'a Schema> {
        let child = match step {
            Some("metadata") if std::ptr::eq(schema, self.root) || schema.embedded_resource => {
                self.catalog.definition(&Meta::ObjectMeta.definition())
            }
            Some(name) => schema.properties.get(name).or(schema.values()),
            None => schema.items.as_ref(),
        }?;
        let resolved =
            child.reference.as_ref().map_or(Some(child), |name| self.catalog.definition(name));
        resolved.map(|schema| &**schema)
    }
}
