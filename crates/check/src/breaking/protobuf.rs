//! The protobuf numbers and types of a built-in kind's fields.

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};
use typekube_api::Catalog;
use typekube_api::protobuf::Type;

use super::Rule;
use super::change::{Found, code};
use super::node::Node;

/// By JSON name: the numbers that lead to the field through inlined messages, such as `2.1`, and its type.
type Layout<'a> = IndexMap<&'a str, (String, &'a Type)>;

pub fn compare([old, new]: [&Node; 2], definitions: &[String; 2], found: &mut Found) {
    let (was, is) = (layout(old.catalog, &definitions[0]), layout(new.catalog, &definitions[1]));
    let owners: FxHashMap<&str, &str> =
        was.iter().map(|(name, (number, _))| (number.as_str(), *name)).collect();
    for name in new.field_names() {
        let what = match (was.get(name), is.get(name)) {
            (Some((before, _)), Some((after, _))) if before != after => {
                format!("has the protobuf number {after}, which was {before}")
            }
            // A change that JSON shows too has been reported.
            (Some((_, before)), Some((_, after)))
                if !is_same_wire(before, after)
                    && json_types(old, name) == json_types(new, name) =>
            {
                "has another protobuf type".to_owned()
            }
            (Some((before, _)), None) => format!("lost the protobuf number {before}"),
            (None, Some((number, _))) => match owners.get(number.as_str()) {
                Some(owner) => {
                    format!("takes the protobuf number {number}, which {} had", code(owner))
                }
                None => continue,
            },
            _ => continue,
        };
        let path = &format!("{}.{name}", found.path);
        let old = if was.contains_key(name) { old.field(name).origin } else { Default::default() };
        found.at(path, old, new.field(name).origin).breaks(Rule::ChangedProtobuf, what);
    }
}

fn layout<'a>(catalog: &'a Catalog, definition: &'a str) -> Layout<'a> {
    let (mut layout, mut seen) = (Layout::new(), FxHashSet::default());
    let mut pending = vec![(definition, String::new())];
    while let Some((definition, prefix)) = pending.pop() {
        for field in
            catalog.message(definition).filter(|_| seen.insert(definition)).into_iter().flatten()
        {
            let number = format!("{prefix}{}", field.number);
            match (&field.name, &field.ty) {
                (Some(name), ty) => drop(layout.entry(name).or_insert((number, ty))),
                (None, Type::Message(inlined)) => pending.push((inlined, number + ".")),
                (None, _) => {}
            }
        }
    }
    layout
}

/// Messages are compared field by field, whatever they are called. Integers share one encoding.
fn is_same_wire(old: &Type, new: &Type) -> bool {
    match (old, new) {
        (Type::List(old), Type::List(new)) | (Type::Map(old), Type::Map(new)) => {
            is_same_wire(old, new)
        }
        (Type::Message(_), Type::Message(_)) | (Type::Choice(_), Type::Choice(_)) => true,
        (
            Type::Int32 | Type::Int64 | Type::Unsigned,
            Type::Int32 | Type::Int64 | Type::Unsigned,
        ) => true,
        _ => old == new,
    }
}

/// The JSON types of a field, and of its elements inwards.
fn json_types(parent: &Node, name: &str) -> Vec<String> {
    let layers = std::iter::successors(Some(parent.field(name)), |outer| {
        Some(outer.element()).filter(|inner| !inner.parts.is_empty())
    });
    layers.map(|layer| super::keywords::type_name(&layer)).collect()
}
