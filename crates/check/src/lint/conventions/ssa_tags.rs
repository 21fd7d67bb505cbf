use typekube_model::markers::MarkerId as Id;
use typekube_model::{Type, suggest};

use crate::lint::finding::Findings;
use crate::lint::rule::{Check, Rule};
use crate::lint::subject::ApiField;
use crate::lint::types::Resolved;

pub const RULE: Rule = Rule {
    name: "ssa-tags",
    summary: "A list does not say how it merges, or says what cannot be",
    explanation: "Server-side apply replaces an `atomic` list whole, merges a `set` of scalars \
        by value, and merges a `map` of objects by its keys. A list without a `+listType` is \
        atomic, so two managers cannot share it, and that is hard to change later.",
    bad: r#"
Tools []string `json:"tools"`
"#,
    good: r#"
// +listType=set
Tools []string `json:"tools"`
"#,
    check: Check::Field(check),
};

fn check(field: &ApiField, findings: &mut Findings) {
    let Some(item) = field.value.item().map(|item| field.types.resolve(item)) else { return };
    let mut add = |problem: &str, help: &str| {
        findings.add(field.location(), format!("{field} {problem}"), help);
    };
    let Some(marker) = field.marker_or_types(&[Id::ListType, Id::K8sListType]) else {
        if !field.value.is_bytes() && field.value.is_local_to(field) {
            add("has no list type", "add `+listType=atomic`, `set` or `map`");
        }
        return;
    };
    let is_scalar = matches!(item.underlying, Type::Basic(_) | Type::Named(_)) || item.is_bytes();
    match marker.value.as_str().unwrap_or_default() {
        _ if field.value.is_bytes() => {
            let message = format!("{field} is a string in JSON, and no list");
            findings.add(marker.location(), message, "remove the marker");
        }
        "atomic" => {}
        "set" if is_scalar => {}
        "set" => add("is a set of values that are no scalars", "use `+listType=map` or `atomic`"),
        "map" if is_scalar => add("is a map list of scalars", "use `+listType=set` or `atomic`"),
        "map" => check_keys(field, &item, findings),
        other => {
            let message = format!("there is no list type `{other}`");
            findings.add(marker.location(), message, "use `atomic`, `set` or `map`");
        }
    }
}

fn check_keys<'a>(field: &ApiField<'_, 'a>, item: &Resolved<'a>, findings: &mut Findings) {
    let markers = field.markers.iter().chain(field.value.markers());
    let keys = markers.filter(|marker| matches!(marker.id, Id::ListMapKey | Id::K8sListMapKey));
    let keys: Vec<&str> = keys.filter_map(|marker| marker.value.as_str()).collect();
    if keys.is_empty() {
        let help = "name the field that identifies an item, as in `+listMapKey=name`";
        findings.add(field.location(), format!("{field} is a map list without a key"), help);
    }
    let Type::Struct(fields) = &item.underlying else { return };
    let properties = field.types.properties(fields);
    let names = || properties.iter().map(|member| member.json_name());
    for key in keys.into_iter().filter(|&key| names().all(|name| name != key)) {
        let help = match suggest(key, names()) {
            Some(meant) => format!("did you mean `+listMapKey={meant}`?"),
            None => "a key is the JSON name of one of an item's fields".to_owned(),
        };
        findings.add(field.location(), format!("the items of {field} have no key `{key}`"), help);
    }
}
