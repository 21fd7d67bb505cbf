//! What a schema asks of a value, a line for each demand.

use serde_json::{Value, json};
use typekube_api::Schema;

use super::node::Node;

/// The keywords that are shown as they stand, in this order.
const KEYWORDS: [&str; 26] = [
    "format",
    "enum",
    "nullable",
    "minimum",
    "exclusiveMinimum",
    "maximum",
    "exclusiveMaximum",
    "multipleOf",
    "minLength",
    "maxLength",
    "pattern",
    "minItems",
    "maxItems",
    "uniqueItems",
    "minProperties",
    "maxProperties",
    "allOf",
    "anyOf",
    "oneOf",
    "not",
    "x-kubernetes-preserve-unknown-fields",
    "x-kubernetes-list-type",
    "x-kubernetes-list-map-keys",
    "x-kubernetes-map-type",
    "x-kubernetes-patch-strategy",
    "x-kubernetes-patch-merge-key",
];

/// The demands on a field, and then those on its elements.
pub fn of(node: &Node) -> Vec<String> {
    let default = node.schema.applied_default(node.is_custom);
    let mut lines: Vec<String> = default.iter().map(|value| format!("default: {value}")).collect();
    for (depth, layer) in node.layers().enumerate() {
        let prefix = "each element's ".repeat(depth);
        let demands = [layer].into_iter().chain(node.target(layer)).flat_map(demands);
        lines.extend(demands.map(|line| format!("{prefix}{line}")));
    }
    lines
}

fn demands(schema: &Schema) -> Vec<String> {
    let mut own = Schema {
        properties: Default::default(),
        items: None,
        additional_properties: None,
        ..schema.clone()
    };
    let mut lines = Vec::new();
    for choice in [&mut own.any_of, &mut own.one_of] {
        choice.retain(|branch| !branch.is_bare_type());
    }
    // In the heading, a named type hides what it is made of.
    if !schema.int_or_string && schema.types().len() > 1 {
        lines.push(format!("type: {}", plain(&json!(schema.types()))));
    }
    let keys = json!(own);
    lines.extend(KEYWORDS.iter().filter_map(|keyword| {
        Some(format!(
            "{}: {}",
            keyword.trim_start_matches("x-kubernetes-"),
            plain(keys.get(keyword)?)
        ))
    }));
    lines.extend(schema.rules.iter().map(|rule| {
        let expression = rule.rule.split_whitespace().collect::<Vec<_>>().join(" ");
        match rule.message.as_str() {
            "" => format!("rule: {expression}"),
            message => format!("rule: {expression} ({message})"),
        }
    }));
    lines
}

/// JSON, less the quotes and brackets that a reader can do without.
fn plain(value: &Value) -> String {
    match value {
        Value::String(text) if !text.is_empty() => text.clone(),
        Value::Array(values) => values.iter().map(plain).collect::<Vec<_>>().join(", "),
        other => other.to_string(),
    }
}
