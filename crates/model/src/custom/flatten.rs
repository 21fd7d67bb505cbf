//! Merging each `allOf` into the schema that holds it.

use std::sync::Arc;

use indexmap::map::Entry;
use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use typekube_api::{Additional, Origin, Schema, SchemaType};

/// By the address of the original, which is kept so that the address is not used again.
pub type Flats = Mutex<FxHashMap<usize, (Arc<Schema>, Flat)>>;

/// Flattens each shared schema once.
pub struct Flattener<'run> {
    pub done: &'run Flats,
    pub conflicts: Vec<Conflict>,
}

/// Two JSON types that met in one value, and where the second came from.
pub type Conflict = ([SchemaType; 2], Origin);

/// A schema in which `allOf` is left only where two values clash.
#[derive(Clone)]
pub struct Flat {
    pub schema: Arc<Schema>,
    /// How many nodes it has when nothing is shared.
    pub size: usize,
}

impl Flattener<'_> {
    pub fn flatten(&mut self, schema: &Arc<Schema>) -> Flat {
        let has_children =
            !schema.properties.is_empty() || schema.items.is_some() || schema.values().is_some();
        if schema.all_of.is_empty() && !has_children {
            return Flat { schema: Arc::clone(schema), size: 1 };
        }
        let key = Arc::as_ptr(schema).addr();
        if let Some((_, flat)) = self.done.lock().get(&key) {
            return flat.clone();
        }
        let mut merged = Schema::clone(schema);
        std::mem::take(&mut merged.all_of)
            .into_iter()
            .for_each(|branch| merge(&mut merged, branch, &mut self.conflicts));
        let size = self.flatten_children(&mut merged);
        let flat = Flat { schema: Arc::new(merged), size };
        self.done.lock().entry(key).or_insert((Arc::clone(schema), flat)).1.clone()
    }

    fn flatten_children(&mut self, schema: &mut Schema) -> usize {
        let values = match &mut schema.additional_properties {
            Some(Additional::Schema(values)) => Some(values),
            _ => None,
        };
        let mut size = 1_usize;
        for child in schema.properties.values_mut().chain(&mut schema.items).chain(values) {
            let flat = self.flatten(child);
            (*child, size) = (flat.schema, size.saturating_add(flat.size));
        }
        schema
            .all_of
            .iter_mut()
            .fold(size, |size, clash| size.saturating_add(self.flatten_children(clash)))
    }
}

/// Merges `from` into `into`, the branches of its own `allOf` first. Descriptions, titles and
/// examples are not taken. Values that cannot be merged move to two new branches of `allOf`.
fn merge(into: &mut Schema, mut from: Schema, conflicts: &mut Vec<Conflict>) {
    std::mem::take(&mut from.all_of).into_iter().for_each(|branch| merge(into, branch, conflicts));
    let mut clashes: Option<Box<[Schema; 2]>> = None;
    /// Takes each keyword that `from` alone has. Those that both have clash, unless `$agree`.
    macro_rules! take {
        ($($keyword:ident),+; $is_set:expr; $agree:expr) => {$(
            if $is_set(&from.$keyword) && !$is_set(&into.$keyword) {
                into.$keyword = from.$keyword;
            } else if $is_set(&from.$keyword) && !($agree && from.$keyword == into.$keyword) {
                let [first, second] = &mut **clashes.get_or_insert_default();
                (first.$keyword, second.$keyword) = (std::mem::take(&mut into.$keyword), from.$keyword);
            }
        )+};
    }
    // A default agrees only with itself, as when one struct comes in by two ways.
    take!(default; Option::is_some; from.origin.0 == into.origin.0);
    take!(minimum, maximum, multiple_of, min_length, max_length, min_items, max_items, items; Option::is_some; false);
    take!(any_of; |branches: &Vec<Schema>| !branches.is_empty(); false);
    take!(min_properties, max_properties; Option::is_some; true);
    take!(format, pattern; |text: &String| !text.is_empty(); true);
    into.all_of.extend(clashes.into_iter().flat_map(|pair| *pair));

    let types = into.ty.zip(from.ty).filter(|(first, second)| first != second);
    conflicts.extend(types.map(|types| (types.into(), from.origin)));
    into.ty = into.ty.or(from.ty);
    into.nullable |= from.nullable;
    into.exclusive_minimum |= from.exclusive_minimum;
    into.exclusive_maximum |= from.exclusive_maximum;
    into.unique_items |= from.unique_items;
    into.preserve_unknown_fields |= from.preserve_unknown_fields;
    into.embedded_resource |= from.embedded_resource;
    into.int_or_string |= from.int_or_string;
    if into.enum_values.is_empty() {
        into.enum_values = from.enum_values;
    }

    // The later one, which is the field, wins these, and its rules come first.
    into.list_type = from.list_type.or(into.list_type);
    into.map_type = from.map_type.or(into.map_type);
    if !from.list_map_keys.is_empty() {
        into.list_map_keys = from.list_map_keys;
    }
    into.rules.splice(..0, from.rules);

    into.required.extend(from.required);
    into.required.sort_unstable();
    into.required.dedup();
    if into.properties.is_empty() {
        into.properties = from.properties;
    } else {
        for (name, property) in from.properties {
            match into.properties.entry(name) {
                Entry::Occupied(mut both) => {
                    merge(Arc::make_mut(both.get_mut()), Arc::unwrap_or_clone(property), conflicts)
                }
                Entry::Vacant(free) => drop(free.insert(property)),
            }
        }
    }
    match (&mut into.additional_properties, from.additional_properties) {
        (Some(Additional::Schema(both)), Some(Additional::Schema(values))) => {
            merge(Arc::make_mut(both), Arc::unwrap_or_clone(values), conflicts);
        }
        (slot @ None, values) | (slot, values @ Some(Additional::Schema(_))) => *slot = values,
        _ => {}
    }
}
