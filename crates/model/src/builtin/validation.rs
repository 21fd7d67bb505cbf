//! `+k8s:validation:KEY=JSON` markers, whose keys nest: `items:maxLength`, `cel[0]:rule`.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde_json::{Map, Value};
use typekube_api::{Additional, Schema, SchemaType};
use typekube_syntax::{Diagnostic, MAX_NESTING};

use super::methods::custom_body;
use super::shape::{plain, scalar};
use crate::Type;
use crate::markers::Tags;
use crate::markers::arguments::parse_json;

const PREFIX: &str = "+k8s:validation:";

use SchemaType::{Array, Integer, Number, Object};

/// The keys that are read, and the types that each fits. With none, it fits all.
const KEYS: [(&str, &[SchemaType]); 20] = [
    ("minimum", &[Integer, Number]),
    ("maximum", &[Integer, Number]),
    ("exclusiveMinimum", &[Integer, Number]),
    ("exclusiveMaximum", &[Integer, Number]),
    ("multipleOf", &[Integer, Number]),
    ("minLength", &[SchemaType::String]),
    ("maxLength", &[SchemaType::String]),
    ("pattern", &[SchemaType::String]),
    ("minItems", &[Array]),
    ("maxItems", &[Array]),
    ("uniqueItems", &[Array]),
    ("items", &[Array]),
    ("minProperties", &[Object]),
    ("maxProperties", &[Object]),
    ("properties", &[Object]),
    ("additionalProperties", &[Object]),
    ("cel", &[]),
    ("enum", &[]),
    ("format", &[]),
    ("nullable", &[]),
];

/// What the markers in a comment add to the schema of `ty`. Nested ones go under `allOf`.
pub fn constraints(tags: &Tags, ty: &Type) -> Result<Option<Box<Schema>>, Diagnostic> {
    let mut lines = tags
        .lines()
        .iter()
        .filter_map(|line| line.trim_start_matches(' ').strip_prefix(PREFIX))
        .peekable();
    let Some(&first) = lines.peek() else { return Ok(None) };
    let mut tree = Value::Object(Map::new());
    let mut texts: BTreeMap<&str, String> = BTreeMap::new();
    for line in lines {
        let is_key =
            |character: char| character.is_ascii_alphanumeric() || ":_[]-".contains(character);
        let (key, rest) =
            line.split_at(line.find(|character| !is_key(character)).unwrap_or(line.len()));
        let root = key.split([':', '[']).next().unwrap_or_default();
        let value = match rest.split_at_checked(1) {
            _ if !key.is_empty() && KEYS.iter().all(|(known, _)| *known != root) => continue,
            Some(("=", text)) if text.starts_with("ref(") => continue,
            None | Some(("=", "")) if !key.is_empty() => Ok(Value::Bool(true)),
            Some(("=", text)) if !key.is_empty() => parse_json(text),
            // Each `key>text` adds a line to one string.
            Some((">", text)) => {
                let lines = texts.entry(key).and_modify(|lines| lines.push('\n')).or_default();
                lines.push_str(text.trim_matches(' '));
                Ok(lines.as_str().into())
            }
            _ => Err(format!("expected `{PREFIX}KEY=JSON`")),
        };
        let inserted = value.and_then(|value| insert(&mut tree, key, value, rest.starts_with('>')));
        inserted.and_then(|()| check_fit(root, ty)).map_err(|cause| tags.error(line, cause))?;
    }
    to_schema(tree).map(|schema| Some(Box::new(schema))).map_err(|cause| tags.error(first, cause))
}

fn insert(tree: &mut Value, key: &str, value: Value, may_replace: bool) -> Result<(), String> {
    let clash = || format!("`{key}` clashes with a marker above");
    let mut node = tree;
    for (depth, part) in key.split(':').enumerate() {
        let (name, index) = part
            .strip_suffix(']')
            .and_then(|part| part.split_once('['))
            .map_or((part, None), |(name, index)| (name, Some(index)));
        if node.is_null() {
            *node = Map::new().into();
        }
        node = node
            .as_object_mut()
            .filter(|_| depth < MAX_NESTING)
            .ok_or_else(clash)?
            .entry(name)
            .or_insert(Value::Null);
        if let Some(index) = index {
            if node.is_null() {
                *node = Value::Array(Vec::new());
            }
            let items = node.as_array_mut().ok_or_else(clash)?;
            let index = index.parse().ok().filter(|&index: &usize| index <= items.len());
            let index =
                index.ok_or_else(|| format!("the indices of `{name}` must count up from 0"))?;
            items.resize(items.len().max(index + 1), Value::Null);
            node = &mut items[index];
        }
    }
    (node.is_null() || may_replace).then(|| *node = value).ok_or_else(clash)
}

fn check_fit(key: &str, ty: &Type) -> Result<(), String> {
    // A type that does not resolve is reported for itself, and one with its own schema can be anything.
    let Ok(plain) = plain(ty) else { return Ok(()) };
    if plain.as_named().is_some_and(|named| !matches!(custom_body(named.decl), Ok(None))) {
        return Ok(());
    }
    let is_list = matches!(plain, Type::Slice(_) | Type::Array(..));
    let actual = [
        scalar(&plain).map(|(kind, _)| kind).or((!is_list).then_some(Object)),
        is_list.then_some(Array),
    ];
    match KEYS.iter().find(|(known, _)| *known == key) {
        Some((_, fits @ [wanted, ..]))
            if !actual.iter().flatten().any(|kind| fits.contains(kind)) =>
        {
            Err(format!("`{key}` is for a value of type {}, and this is `{ty}`", wanted.name()))
        }
        _ => Ok(()),
    }
}

fn to_schema(tree: Value) -> Result<Schema, String> {
    let Value::Object(mut keys) = tree else {
        return Err(format!("expected more keys, found {tree}"));
    };
    keys.retain(|key, _| KEYS.iter().any(|(known, _)| known == key));
    let child = |tree| to_schema(tree).map(Arc::new);
    let properties = keys.remove("properties").map_or(Ok(Map::new()), serde_json::from_value);
    let properties = properties.map_err(|cause| cause.to_string())?.into_iter();
    let nested = Schema {
        items: keys.remove("items").map(child).transpose()?,
        additional_properties: keys
            .remove("additionalProperties")
            .map(child)
            .transpose()?
            .map(Additional::Schema),
        properties: properties
            .map(|(name, tree)| Ok((name, child(tree)?)))
            .collect::<Result<_, String>>()?,
        ..Schema::default()
    };
    let rules = keys.remove("cel").map(|rules| ("x-kubernetes-validations".to_owned(), rules));
    keys.extend(rules);
    let mut schema: Schema =
        serde_json::from_value(keys.into()).map_err(|cause| cause.to_string())?;
    schema.all_of.extend(Some(nested).filter(|nested| *nested != Schema::default()));
    check_sense(&schema).map(|()| schema)
}

fn check_sense(schema: &Schema) -> Result<(), String> {
    let counts = [
        (schema.min_length, schema.max_length),
        (schema.min_items, schema.max_items),
        (schema.min_properties, schema.max_properties),
    ];
    let float =
        |bound: &Option<serde_json::Number>| bound.as_ref().and_then(serde_json::Number::as_f64);
    let is_open = schema.exclusive_minimum || schema.exclusive_maximum;
    let problem =
        if counts.iter().flat_map(|&(least, most)| [least, most]).flatten().any(i64::is_negative) {
            "a length or count cannot be negative"
        } else if counts
            .iter()
            .any(|&(least, most)| least.zip(most).is_some_and(|(least, most)| least > most))
            || float(&schema.minimum)
                .zip(float(&schema.maximum))
                .is_some_and(|(least, most)| least > most || is_open && least == most)
        {
            "no value lies between these bounds"
        } else if float(&schema.multiple_of) == Some(0.0) {
            "`multipleOf` cannot be 0"
        } else if schema.rules.iter().any(|rule| {
            rule.rule.is_empty() || rule.message.is_empty() == rule.message_expression.is_empty()
        }) {
            "each `cel[N]` needs a `rule`, and one of `message` and `messageExpression`"
        } else {
            return Ok(());
        };
    Err(problem.to_owned())
}
