//! What a schema asks of a value, in plain sentences.

use serde_json::Value;
use typekube_api::{ListType, MapType, Schema};

use super::Format;

/// The sentences for one node, less its enum and its rules.
pub fn of(schema: &Schema, format: Format) -> Vec<String> {
    let code = |text: &str| format.code(text);
    let mut facts: Vec<String> = [
        number_range(schema),
        schema.multiple_of.as_ref().map(|factor| format!("A multiple of {factor}.")),
        count(schema.min_length, schema.max_length, ["character", "characters"]),
        count(schema.min_items, schema.max_items, ["item", "items"]),
        count(schema.min_properties, schema.max_properties, ["key", "keys"]),
        string_format(&schema.format, format),
        (!schema.pattern.is_empty()).then(|| format!("Matches {}.", code(&schema.pattern))),
        schema.unique_items.then(|| "No item may be repeated.".to_owned()),
        schema.nullable.then(|| format!("May be {}.", code("null"))),
        schema.embedded_resource.then(|| "Holds a whole Kubernetes object.".to_owned()),
        schema.preserve_unknown_fields.then(|| "Unknown fields are kept.".to_owned()),
        applied(schema, format),
        patched(schema, format),
        schema
            .example
            .as_ref()
            .map(|example| format!("For example, {}.", code(&example.to_string()))),
    ]
    .into_iter()
    .flatten()
    .collect();
    facts.extend(schema.all_of.iter().flat_map(|branch| of(branch, format)));
    let not = schema.not.as_deref().map_or(&[][..], std::slice::from_ref);
    for (amount, branches) in
        [("at least one", &schema.any_of[..]), ("exactly one", &schema.one_of), ("none", not)]
    {
        if !branches.iter().all(Schema::is_bare_type) {
            let schemas =
                branches.iter().map(|branch| code(&serde_json::json!(branch).to_string()));
            facts.push(format!("Fits {amount} of {}.", schemas.collect::<Vec<_>>().join(", ")));
        }
    }
    facts
}

/// A value as it would be typed into a manifest, where quotes are mostly not needed.
pub fn value(value: &Value) -> String {
    match value {
        Value::String(text)
            if !text.is_empty()
                && !text.contains(char::is_whitespace)
                && crate::yaml::is_string(text) =>
        {
            text.clone()
        }
        other => other.to_string(),
    }
}

fn number_range(schema: &Schema) -> Option<String> {
    let above = if schema.exclusive_minimum { "More than" } else { "At least" };
    let below = if schema.exclusive_maximum { "Less than" } else { "At most" };
    Some(match (&schema.minimum, &schema.maximum) {
        (Some(least), Some(most)) if !schema.exclusive_minimum && !schema.exclusive_maximum => {
            format!("From {least} to {most}.")
        }
        (Some(least), Some(most)) => {
            format!("{above} {least} and {} {most}.", below.to_lowercase())
        }
        (Some(least), None) => format!("{above} {least}."),
        (None, Some(most)) => format!("{below} {most}."),
        (None, None) => return None,
    })
}

fn count(least: Option<i64>, most: Option<i64>, [one, many]: [&str; 2]) -> Option<String> {
    let amount = |number| format!("{number} {}", if number == 1 { one } else { many });
    Some(match (least.filter(|&least| least > 0), most) {
        (Some(least), Some(most)) if least == most => format!("Exactly {}.", amount(most)),
        (Some(least), Some(most)) => format!("From {least} to {}.", amount(most)),
        (Some(least), None) => format!("At least {}.", amount(least)),
        (None, Some(most)) => format!("At most {}.", amount(most)),
        (None, None) => return None,
    })
}

fn string_format(name: &str, format: Format) -> Option<String> {
    Some(match name {
        // A number's width is part of its type's name.
        "" | "int32" | "int64" | "float" | "double" | "int-or-string" => return None,
        "byte" => "Encoded in base64.".to_owned(),
        "date-time" => format!("A time such as {}.", format.code("2026-01-31T12:00:00Z")),
        _ => format!("In the format {}.", format.code(name)),
    })
}

/// What server-side apply does with it.
fn applied(schema: &Schema, format: Format) -> Option<String> {
    Some(match (schema.list_type, schema.map_type) {
        (Some(ListType::Map), _) => {
            let keys: Vec<String> =
                schema.list_map_keys.iter().map(|key| format.code(key)).collect();
            format!(
                "Items are unique by {}, and server-side apply merges them.",
                keys.join(" and ")
            )
        }
        (Some(ListType::Set), _) => {
            "Items are unique, and server-side apply merges them.".to_owned()
        }
        (Some(ListType::Atomic), _) | (_, Some(MapType::Atomic)) => {
            "Server-side apply replaces it as a whole.".to_owned()
        }
        _ => return None,
    })
}

fn patched(schema: &Schema, format: Format) -> Option<String> {
    let effect = |strategy| match strategy {
        "" => None,
        "merge" if schema.patch_merge_key.is_empty() => Some("merges the items".to_owned()),
        "merge" => Some(format!("merges the items by {}", format.code(&schema.patch_merge_key))),
        "replace" => Some("replaces it as a whole".to_owned()),
        "retainKeys" => Some(format!("can clear other fields with {}", format.code("$retainKeys"))),
        other => Some(format!("has the strategy {}", format.code(other))),
    };
    let effects: Vec<String> = schema.patch_strategy.split([',', '|']).filter_map(effect).collect();
    (!effects.is_empty()).then(|| format!("A strategic merge patch {}.", effects.join(" and ")))
}
