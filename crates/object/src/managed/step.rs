//! One step of the way to a field: as `fieldsV1` spells it, and as messages do.

use std::cmp::Ordering;
use std::fmt::{self, Display};

use serde_json::{Map, Value};

use crate::decode::settle_numbers;
use crate::field::Quoted;
use crate::json;

pub enum Step<'a> {
    /// `f:name`
    Field(&'a str),
    /// `k:{"name":"a"}`: the item of a map list that has these keys.
    Key(Map<String, Value>),
    /// `v:"a"`: an item of a set.
    Value(Value),
    /// `i:3`, which only a client writes.
    Index(i64),
}

impl<'a> Step<'a> {
    pub fn parse(text: &'a str) -> Option<Self> {
        let value = |json| {
            let mut value = serde_json::from_str(json).ok()?;
            settle_numbers(&mut value);
            Some(value)
        };
        match text.split_once(':')? {
            ("f", name) => Some(Self::Field(name)),
            ("k", json) => match value(json)? {
                Value::Object(keys) => Some(Self::Key(keys)),
                _ => None,
            },
            ("v", json) => value(json).map(Self::Value),
            ("i", number) => number.parse().ok().map(Self::Index),
            _ => None,
        }
    }

    /// The encoded step to a field.
    pub fn field(name: &str) -> String {
        ["f:", name].concat()
    }

    /// The name in an encoded step, if it leads to a field.
    pub fn name_in(step: &str) -> Option<&str> {
        step.strip_prefix("f:")
    }

    pub fn encode(&self) -> String {
        match self {
            Self::Field(name) => Self::field(name),
            Self::Key(keys) => ["k:", &json::as_go_writes(keys)].concat(),
            Self::Value(value) => ["v:", &json::as_go_writes(value)].concat(),
            Self::Index(index) => format!("i:{index}"),
        }
    }

    /// The order in which conflicts are listed: port 80 comes before port 443.
    pub fn compare(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Self::Field(ours), Self::Field(theirs)) => ours.cmp(theirs),
            (Self::Key(ours), Self::Key(theirs)) => (ours.iter().zip(theirs))
                .map(|(ours, theirs)| ours.0.cmp(theirs.0).then_with(|| order(ours.1, theirs.1)))
                .find(|order| order.is_ne())
                .unwrap_or(ours.len().cmp(&theirs.len())),
            (Self::Value(ours), Self::Value(theirs)) => order(ours, theirs),
            (Self::Index(ours), Self::Index(theirs)) => ours.cmp(theirs),
            _ => self.rank().cmp(&other.rank()),
        }
    }

    fn rank(&self) -> u8 {
        match self {
            Self::Field(_) => 0,
            Self::Key(_) => 1,
            Self::Value(_) => 2,
            Self::Index(_) => 3,
        }
    }
}

fn order(ours: &Value, theirs: &Value) -> Ordering {
    let rank = |value: &Value| (!value.is_number(), !value.is_string(), value.as_bool());
    let number = |value: &Value| value.as_f64().unwrap_or_default();
    (rank(ours).cmp(&rank(theirs)))
        .then_with(|| number(ours).total_cmp(&number(theirs)))
        .then_with(|| ours.as_str().cmp(&theirs.as_str()))
}

impl Display for Step<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Field(name) => write!(formatter, ".{name}"),
            Self::Key(keys) => write!(formatter, "[{}]", pairs(keys, ",")),
            Self::Value(value) => write!(formatter, "[={}]", spell(value)),
            Self::Index(index) => write!(formatter, "[{index}]"),
        }
    }
}

fn pairs(fields: &Map<String, Value>, separator: &str) -> String {
    let pairs = fields.iter().map(|(name, value)| format!("{name}={}", spell(value)));
    pairs.collect::<Vec<_>>().join(separator)
}

fn spell(value: &Value) -> String {
    match value {
        Value::String(text) => Quoted(text).to_string(),
        Value::Number(_) => json::printed(value),
        Value::Array(items) => {
            format!("[{}]", items.iter().map(spell).collect::<Vec<_>>().join(","))
        }
        Value::Object(fields) => pairs(fields, ""),
        other => other.to_string(),
    }
}
