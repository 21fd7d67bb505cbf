//! What a value is, and what the server does with it: its type, default, pruning and merging.

use typekube_api::{ListType, MapType, SchemaType};

use super::Rule;
use super::change::{Found, code, codes};
use super::fields::keeps_unknown_fields;
use super::node::Node;

/// False if the type changed, after which nothing else is worth saying.
pub fn compare(old: &Node, new: &Node, found: &mut Found) -> bool {
    let (was, is) = (type_name(old), type_name(new));
    if was != is {
        found.breaks(Rule::ChangedType, format!("went from {was} to {is}"));
        return false;
    }
    let shown = [old, new].map(|node| node.default().map(number_blind));
    match &shown {
        [was, is] if was == is => {}
        [Some(was), Some(is)] => found.breaks(
            Rule::ChangedDefault,
            format!("has the default {}, which was {}", code(is), code(was)),
        ),
        [Some(was), None] => {
            found.breaks(Rule::ChangedDefault, format!("lost the default {}", code(was)))
        }
        [None, is] => {
            found.breaks(Rule::ChangedDefault, format!("has the new default {}", codes(is)))
        }
    }
    for (describe, what) in [
        (applied as fn(&Node) -> String, "server-side apply"),
        (patched, "a strategic merge patch"),
    ] {
        let (was, is) = (describe(old), describe(new));
        if was != is {
            found.breaks(Rule::ChangedMerge, format!("is now {is} by {what}, and was {was}"));
        }
    }
    match [old, new].map(keeps_unknown_fields) {
        [true, false] => found.breaks(Rule::NewPruning, "no longer keeps unknown fields"),
        [false, true] => found.safe("now keeps unknown fields"),
        _ => {}
    }
    match [old, new].map(|node| node.has(|part| part.embedded_resource)) {
        [false, true] => found.breaks(
            Rule::NewRequirement,
            "is now an embedded object, which needs `apiVersion` and `kind`",
        ),
        [true, false] => {
            let loses_metadata = !keeps_unknown_fields(new);
            found
                .add(loses_metadata.then_some(Rule::NewPruning), "is no longer an embedded object");
        }
        _ => {}
    }
    match [old, new].map(|node| node.has(|part| part.nullable)) {
        [true, false] => found.breaks(Rule::ChangedType, "can no longer be `null`"),
        [false, true] => found.safe("can now be `null`"),
        _ => {}
    }
    true
}

/// All that a typed client needs to decode it. A wider type breaks readers as a narrower does writers.
pub fn type_name(node: &Node) -> String {
    let formats = node.texts(|part| &part.format);
    let name = |ty: SchemaType| match (ty, formats.first().copied()) {
        (SchemaType::Integer, Some("int32")) => "int32",
        (SchemaType::Integer, _) => "int64",
        (SchemaType::String, Some("byte")) => "base64",
        (SchemaType::Object, _) if node.has(|part| part.values().is_some()) => "map",
        (SchemaType::Array, _) => "list",
        (other, _) => other.name(),
    };
    let mut names: Vec<&str> = node.types().into_iter().map(name).collect();
    names.sort_unstable();
    if names.is_empty() { "any value".to_owned() } else { names.join(" or ") }
}

/// JSON in which `1.0` and `1` are the same, as they are to a server.
pub fn number_blind(value: &serde_json::Value) -> String {
    match value.as_f64() {
        Some(number) if value.is_f64() => number.to_string(),
        _ => value.to_string(),
    }
}

/// Without a list type, a built-in kind's patch strategy speaks for server-side apply too.
fn applied(node: &Node) -> String {
    let mut keys: Vec<&str> =
        node.parts.iter().flat_map(|part| &part.list_map_keys).map(String::as_str).collect();
    let patch_key = node.texts(|part| &part.patch_merge_key);
    let implied = match strategies(node).contains(&"merge") {
        true if patch_key.is_empty() => ListType::Set,
        true => ListType::Map,
        false => ListType::Atomic,
    };
    if keys.is_empty() {
        keys = patch_key;
    }
    keys.sort_unstable();
    match node.find(|part| part.list_type).unwrap_or(implied) {
        _ if node.find(|part| part.map_type) == Some(MapType::Atomic) => "replaced".to_owned(),
        _ if node.types() != [SchemaType::Array] => "merged".to_owned(),
        ListType::Atomic => "replaced".to_owned(),
        ListType::Set => "merged as a set".to_owned(),
        ListType::Map => format!("merged on {}", codes(keys)),
    }
}

fn patched(node: &Node) -> String {
    let (strategies, key) = (strategies(node), node.texts(|part| &part.patch_merge_key));
    let is_list = node.types() == [SchemaType::Array];
    let how = match strategies.contains(&if is_list { "merge" } else { "replace" }) == is_list {
        true if is_list && !key.is_empty() => format!("merged on {}", codes(key)),
        true => "merged".to_owned(),
        false => "replaced".to_owned(),
    };
    if strategies.contains(&"retainKeys") { how + " with `retainKeys`" } else { how }
}

fn strategies<'a>(node: &Node<'a>) -> Vec<&'a str> {
    node.texts(|part| &part.patch_strategy)
        .into_iter()
        .flat_map(|all| all.split([',', '|']))
        .collect()
}
