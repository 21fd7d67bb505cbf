//! Columns and cells that the tables of several kinds share.

use serde_json::Value;

use crate::json::Json;
use crate::rules::{Column, Field};

pub const NAME: Column = text("Name", |object| object.text("/metadata/name").into());
pub const AGE: Column =
    text("Age", |object| since(object.at("/metadata/creationTimestamp")).into());

pub const CONTAINERS: Column = wide("Containers", |object| of_containers(object, "/name"));
pub const IMAGES: Column = wide("Images", |object| of_containers(object, "/image"));
pub const SELECTOR: Column = wide("Selector", |object| selector(object.at("/spec/selector")));

pub const fn text(name: &'static str, cell: fn(&Value) -> Value) -> Column {
    Column { name, ty: "string", priority: 0, cell }
}

pub const fn integer(name: &'static str, cell: fn(&Value) -> Value) -> Column {
    Column { ty: "integer", ..text(name, cell) }
}

/// A column that only `-o wide` shows.
pub const fn wide(name: &'static str, cell: fn(&Value) -> Value) -> Column {
    Column { priority: 1, ..text(name, cell) }
}

pub const fn field(label: &'static str, pointer: &'static str) -> Field {
    Field { label, pointer, absent: "" }
}

/// The time from a timestamp until now, as kubectl shows an age.
pub fn since(timestamp: &Value) -> String {
    crate::time::age(timestamp.text(""))
}

/// A text, or what stands for it if it is empty.
pub fn or(text: impl Into<String>, absent: &str) -> Value {
    Some(text.into()).filter(|text| !text.is_empty()).unwrap_or_else(|| absent.to_owned()).into()
}

/// A scalar without quotes, and null as nothing.
pub fn plain(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}

pub fn joined(texts: impl IntoIterator<Item = impl Into<String>>) -> String {
    texts.into_iter().map(Into::into).collect::<Vec<String>>().join(",")
}

/// The first three texts, and how many more there are.
pub fn first_few(texts: Vec<String>) -> String {
    joined(texts.iter().take(3)) + &and_more(texts.len(), 3)
}

/// What follows a list of which only some items are shown.
pub fn and_more(count: usize, shown: usize) -> String {
    if count > shown { format!(" + {} more...", count - shown) } else { String::new() }
}

/// A map of labels as `a=b,c=d`.
pub fn labels(labels: &Value) -> Value {
    or(joined(labels.entries("").map(|(key, value)| format!("{key}={}", plain(value)))), "<none>")
}

/// A LabelSelector in the syntax of `-l`.
pub fn selector(selector: &Value) -> Value {
    or(crate::selector::spell(selector), "<none>")
}

/// `ready/wanted`, by two pointers.
pub fn fraction(object: &Value, ready: &str, wanted: &str) -> Value {
    format!("{}/{}", object.number(ready), object.number(wanted)).into()
}

/// The addresses of a load balancer.
pub fn load_balancer(object: &Value) -> Vec<String> {
    let points = object.items("/status/loadBalancer/ingress").iter();
    let mut addresses: Vec<_> = points
        .map(|point| plain(if point.has("/ip") { &point["ip"] } else { &point["hostname"] }))
        .collect();
    addresses.sort_unstable();
    addresses.dedup();
    addresses
}

/// Whether the status has a true condition of this type.
pub fn has_condition(object: &Value, ty: &str) -> bool {
    object
        .items("/status/conditions")
        .iter()
        .any(|condition| condition["type"] == ty && condition["status"] == "True")
}

fn of_containers(object: &Value, pointer: &str) -> Value {
    let templates = [
        "/spec/template/spec/containers",
        "/spec/jobTemplate/spec/template/spec/containers",
        "/template/spec/containers",
    ];
    joined(
        templates
            .iter()
            .flat_map(|list| object.items(list))
            .map(|container| container.text(pointer)),
    )
    .into()
}
