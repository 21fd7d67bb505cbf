//! The Go for bounds, patterns and extensions.

use serde_json::json;
use typekube_api::Schema;
use typekube_model::builtin::{Extension, Union};
use typekube_syntax::literal::{quote, unescape};

use super::imports::Imports;
use crate::go::{Elements, Expr, float, value};

const RULES: &str = "x-kubernetes-validations";

/// Adds the fields of `spec.SchemaProps` that `+k8s:validation:` markers set.
pub fn push_bounds<'a>(props: &mut Elements<'a>, schema: &Schema, imports: &mut Imports) {
    let mut pointer = |ty: &str, number: Option<String>| {
        number
            .map(|number| format!("{}[{ty}]({number})", imports.qualify("k8s.io/utils/ptr", "To")))
    };
    let (count, flag) = (
        |count: Option<i64>| count.map(|count| count.to_string()),
        |flag: bool| flag.then(|| "true".to_owned()),
    );
    let fields = [
        ("Minimum", pointer("float64", schema.minimum.as_ref().map(float))),
        ("Maximum", pointer("float64", schema.maximum.as_ref().map(float))),
        ("ExclusiveMinimum", flag(schema.exclusive_minimum)),
        ("ExclusiveMaximum", flag(schema.exclusive_maximum)),
        ("MinLength", pointer("int64", count(schema.min_length))),
        ("MaxLength", pointer("int64", count(schema.max_length))),
        ("MinProperties", pointer("int64", count(schema.min_properties))),
        ("MaxProperties", pointer("int64", count(schema.max_properties))),
        (
            "Pattern",
            Some(&schema.pattern)
                .filter(|pattern| !pattern.is_empty())
                .map(|pattern| json_string(pattern)),
        ),
        ("MultipleOf", pointer("float64", schema.multiple_of.as_ref().map(float))),
        ("MinItems", pointer("int64", count(schema.min_items))),
        ("MaxItems", pointer("int64", count(schema.max_items))),
        ("UniqueItems", flag(schema.unique_items)),
    ];
    for (key, text) in fields {
        text.into_iter().for_each(|text| props.push(key, text));
    }
    if !schema.all_of.is_empty() {
        let branches = schema.all_of.iter().map(|branch| nested(branch, imports).of(""));
        props.push("AllOf", branches.collect::<Elements>().of("[]spec.Schema"));
    }
}

/// The fields of a `spec.Schema` that holds constraints alone.
fn nested<'a>(schema: &Schema, imports: &mut Imports) -> Elements<'a> {
    let mut props = Elements::default();
    push_bounds(&mut props, schema, imports);
    let mut properties = Elements::default();
    for (name, property) in &schema.properties {
        properties.push(quote(name), nested(property, imports).of(""));
    }
    if !properties.is_empty() {
        props.push("Properties", properties.of("map[string]spec.Schema"));
    }
    schema.values().into_iter().for_each(|values| push_values(&mut props, nested(values, imports)));
    schema.items.iter().for_each(|items| push_items(&mut props, nested(items, imports)));
    let mut fields = Elements::default();
    if !props.is_empty()
        || schema.nullable
        || !schema.format.is_empty()
        || !schema.enum_values.is_empty()
    {
        fields.push("SchemaProps", props.of("spec.SchemaProps"));
    }
    push_extensions(&mut fields, &[], &[], Some(schema));
    fields
}

pub fn push_items<'a>(props: &mut Elements<'a>, items: Elements<'a>) {
    props.push(
        "Items",
        Elements::default().with("Schema", items.of("&spec.Schema")).of("&spec.SchemaOrArray"),
    );
}

pub fn push_values<'a>(props: &mut Elements<'a>, values: Elements<'a>) {
    let allowed =
        Elements::default().with("Allows", "true").with("Schema", values.of("&spec.Schema"));
    props.push("AdditionalProperties", allowed.of("&spec.SchemaOrBool"));
}

/// Adds the field `VendorExtensible` of a `spec.Schema`, unless it would be empty.
pub fn push_extensions(
    fields: &mut Elements,
    extensions: &[Extension],
    unions: &[Union],
    constraints: Option<&Schema>,
) {
    let rules = constraints.map(|schema| &schema.rules).filter(|rules| !rules.is_empty());
    let mut entries = Elements::default();
    for Extension { name, values, is_list } in
        extensions.iter().filter(|given| rules.is_none() || given.name != RULES)
    {
        let mut values = values.iter().map(|text| Expr::from(as_written(text)));
        match is_list {
            true => {
                entries.push(as_written(name), values.collect::<Elements>().of("[]interface{}"))
            }
            false => {
                values.next().into_iter().for_each(|only| entries.push(as_written(name), only))
            }
        }
    }
    if !unions.is_empty() {
        entries.push(
            "\"x-kubernetes-unions\"",
            unions.iter().map(union).collect::<Elements>().of("[]interface{}"),
        );
    }
    rules.into_iter().for_each(|rules| entries.push(quote(RULES), value(&json!(rules))));
    if !entries.is_empty() {
        let extensible = Elements::default().with("Extensions", entries.of("spec.Extensions"));
        fields.push("VendorExtensible", extensible.of("spec.VendorExtensible"));
    }
}

fn union<'a>(union: &Union) -> Expr<'a> {
    let (mut entries, mut members) = (Elements::default(), Elements::default());
    union.discriminator.iter().for_each(|name| entries.push("\"discriminator\"", quote(name)));
    union
        .members
        .iter()
        .for_each(|(json_name, go_name)| members.push(quote(json_name), quote(go_name)));
    entries
        .with("\"fields-to-discriminateBy\"", members.of("map[string]interface{}"))
        .of("map[string]interface{}")
}

/// Upstream puts a marker's text between quotes as it is. That is kept wherever it compiles.
fn as_written(text: &str) -> String {
    if unescape(text).is_some() { format!("\"{text}\"") } else { quote(text) }
}

/// A string as encoding/json writes it, which Go reads as the same string.
fn json_string(text: &str) -> String {
    let escape = |json: String, unsafe_in_html: char| {
        json.replace(unsafe_in_html, &format!("\\u{:04x}", unsafe_in_html as u32))
    };
    ['<', '>', '&', '\u{2028}', '\u{2029}'].into_iter().fold(json!(text).to_string(), escape)
}
