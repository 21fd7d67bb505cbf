//! A short manifest that a kind's schema accepts.
//!
//! It has `spec`, what is required, and the defaults directly in `spec`. CEL rules are not run, but
//! the usual ones that ask for a field are recognised.

mod rules;
mod text;

use serde_json::{Map, Number, Value, json};
use typekube_api::crd::Scope;
use typekube_api::{Catalog, Resource, Schema, SchemaType};

/// Bounds on what a schema can make us write: a type may require itself, or a million items.
const MAX_DEPTH: usize = 30;
const MAX_VALUES: usize = 500;

pub fn manifest(catalog: &Catalog, resource: &Resource, root: &Schema) -> String {
    let mut sampler = Sampler { catalog, is_custom: resource.is_custom(), room: MAX_VALUES };
    let mut object = Value::Object(sampler.object(root, 0, 0));
    object["apiVersion"] = resource.group_version().to_string().into();
    object["kind"] = resource.kind.gvk.kind.as_str().into();
    object["metadata"] = json!({ "name": rules::fixed_name(root).unwrap_or("example") });
    if resource.scope == Scope::Namespaced {
        object["metadata"]["namespace"] = "default".into();
    }
    let mut yaml = String::new();
    crate::yaml::write(&mut yaml, &object);
    yaml
}

struct Sampler<'a> {
    catalog: &'a Catalog,
    is_custom: bool,
    /// How many more values may be made.
    room: usize,
}

impl Sampler<'_> {
    /// The items of a list get different `variant`s, so that they differ.
    fn value(&mut self, schema: &Schema, variant: usize, depth: usize) -> Value {
        self.room = self.room.saturating_sub(1);
        if let Some(name) = &schema.reference {
            return match self.catalog.definition(name) {
                _ if name.ends_with(".Quantity") => "1".into(),
                _ if name.ends_with(".Duration") => "1m".into(),
                _ if name.ends_with(".MicroTime") => "2026-01-31T12:00:00.000000Z".into(),
                Some(target) => self.value(target, variant, depth),
                None => json!({}),
            };
        }
        let given = schema.example.as_ref().or(schema.applied_default(self.is_custom));
        let mut allowed =
            schema.enum_values.iter().filter(|value| *value != "").chain(&schema.enum_values);
        if let Some(value) =
            given.filter(|value| variant == 0 && **value != json!({})).or(allowed.nth(variant))
        {
            return value.clone();
        }
        match schema.types().first() {
            Some(SchemaType::Boolean) => (variant == 0).into(),
            Some(SchemaType::Integer | SchemaType::Number) => number(schema, variant),
            Some(SchemaType::String) => text::sample(schema, variant).into(),
            Some(SchemaType::Array) => {
                let count = self
                    .count(tightest(schema, |node| node.min_items, |node| node.max_items), depth);
                let items =
                    schema.items.iter().flat_map(|items| (0..count).map(move |at| (items, at)));
                items.map(|(items, at)| self.value(items, at + variant, depth + 1)).collect()
            }
            Some(SchemaType::Object) | None => self.object(schema, variant, depth).into(),
        }
    }

    fn object(&mut self, schema: &Schema, variant: usize, depth: usize) -> Map<String, Value> {
        let mut object = Map::new();
        let keys = tightest(schema, |node| node.min_properties, |node| node.max_properties);
        if let Some(values) = schema.values() {
            for at in 0..self.count(keys, depth) {
                object
                    .insert(text::sample(&Schema::default(), at), self.value(values, 0, depth + 1));
            }
        }
        let mut add = |object: &mut Map<String, Value>, name: &str| {
            if let Some(field) =
                schema.properties.get(name).filter(|_| self.room > 0 && depth < MAX_DEPTH)
            {
                object.entry(name).or_insert_with(|| self.value(field, variant, depth + 1));
            }
        };
        for (name, field) in &schema.properties {
            let is_shown = match depth {
                0 => name == "spec",
                // A default that is written out changes nothing.
                1 => {
                    keys.1.is_none()
                        && field.default.as_ref().is_some_and(|value| {
                            value.as_str().is_some_and(|text| !text.is_empty())
                        })
                }
                _ => false,
            };
            if is_shown || schema.required.contains(name) {
                add(&mut object, name);
            }
        }
        let branches =
            schema.one_of.iter().take(1).chain(schema.any_of.iter().take(1)).chain(&schema.all_of);
        branches.flat_map(|branch| &branch.required).for_each(|name| add(&mut object, name));
        for rule in &schema.rules {
            if let Some(name) = rules::demanded_field(&rule.rule, schema, &object) {
                add(&mut object, &name);
            }
        }
        for name in schema.properties.keys() {
            if object.len() < keys.0 {
                add(&mut object, name);
            }
        }
        if schema.embedded_resource {
            object.extend(
                [("apiVersion", json!("v1")), ("kind", json!("ConfigMap"))]
                    .map(|(key, value)| (key.to_owned(), value)),
            );
        }
        object
    }

    /// One element if that is allowed, to show what one is like.
    fn count(&self, (least, most): (usize, Option<usize>), depth: usize) -> usize {
        let shown = usize::from(depth < MAX_DEPTH / 3);
        least.max(shown).min(most.unwrap_or(usize::MAX)).min(self.room)
    }
}

/// The bounds of a node and of its `allOf` together.
fn tightest(
    schema: &Schema,
    least: fn(&Schema) -> Option<i64>,
    most: fn(&Schema) -> Option<i64>,
) -> (usize, Option<usize>) {
    let nodes = || [schema].into_iter().chain(&schema.all_of);
    let size = |bound: i64| usize::try_from(bound).unwrap_or(0);
    (nodes().filter_map(least).max().map_or(0, size), nodes().filter_map(most).min().map(size))
}

/// The allowed number that is nearest to 1, or to a later one for a variant.
fn number(schema: &Schema, variant: usize) -> Value {
    let nodes = || [schema].into_iter().chain(&schema.all_of);
    let float = |bound: &Option<Number>| bound.as_ref()?.as_f64();
    let least = nodes().filter_map(|node| float(&node.minimum)).fold(f64::MIN, f64::max);
    let most = nodes().filter_map(|node| float(&node.maximum)).fold(f64::MAX, f64::min);
    let step = float(&schema.multiple_of).filter(|&step| step > 0.0).unwrap_or(1.0);
    let first =
        if schema.exclusive_minimum { (least / step).floor() + 1.0 } else { (least / step).ceil() };
    let last =
        if schema.exclusive_maximum { (most / step).ceil() - 1.0 } else { (most / step).floor() };
    let number = match first <= last {
        true => (first.max(1.0) + variant as f64).min(last) * step,
        false => f64::midpoint(least, most),
    };
    if number.fract() == 0.0 { (number as i64).into() } else { number.into() }
}
