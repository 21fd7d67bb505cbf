//! Lists and maps, be they in the object or made by the expression.

use serde_json::Value as Json;
use typekube_api::Schema;

use super::heap::Bulk;
use super::{NO_OVERLOAD, Outcome, Reader, Value};
use crate::shape::{escape, unescape};

#[derive(Clone, Copy)]
pub enum List<'a> {
    Stored(&'a Vec<Json>, Reader<'a>),
    /// It has a schema if it continues a stored list.
    Built(&'a Built<'a, Value<'a>>, Option<&'a Schema>),
}

#[derive(Clone, Copy)]
pub enum Map<'a> {
    Stored(&'a serde_json::Map<String, Json>, Reader<'a>),
    /// In the order of its keys.
    Built(&'a Built<'a, (Value<'a>, Value<'a>)>),
}

#[derive(Clone, Copy)]
pub struct Built<'a, T> {
    pub elements: &'a [T],
    pub bulk: Bulk,
}

/// What a scalar is looked up by.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Key<'a> {
    Null,
    Bool(bool),
    Whole(i128),
    Double(u64),
    String(&'a str),
    Bytes(&'a [u8]),
    Duration(i64),
    Timestamp(i128),
    Type(&'a str),
}

impl<'a> Key<'a> {
    /// `1` and `1.0` have different keys.
    pub fn exact(value: Value<'a>) -> Option<Self> {
        Some(match value {
            Value::Null => Self::Null,
            Value::Bool(value) => Self::Bool(value),
            Value::Int(value) => Self::Whole(value.into()),
            Value::Uint(value) => Self::Whole(value.into()),
            Value::Double(value) => Self::Double((value + 0.0).to_bits()),
            Value::String(text) => Self::String(text),
            Value::Bytes(bytes) => Self::Bytes(bytes),
            Value::Duration(length) => Self::Duration(length),
            Value::Timestamp(time) => Self::Timestamp(time.since_epoch()),
            Value::Type(name) => Self::Type(name),
            _ => return None,
        })
    }

    /// Equal numbers have one key.
    pub fn of(value: Value<'a>) -> Option<Self> {
        match value {
            Value::Double(value) if value as i128 as f64 == value => {
                Some(Self::Whole(value as i128))
            }
            other => Self::exact(other),
        }
    }
}

impl<'a> List<'a> {
    pub fn len(self) -> usize {
        match self {
            Self::Stored(items, _) => items.len(),
            Self::Built(built, _) => built.elements.len(),
        }
    }

    pub fn schema(self) -> Option<&'a Schema> {
        match self {
            Self::Stored(_, reader) => reader.shape.map(|shape| shape.schema),
            Self::Built(_, schema) => schema,
        }
    }

    pub fn get(self, index: usize) -> Option<Outcome<'a>> {
        match self {
            Self::Stored(items, reader) => Some(reader.element().read(items.get(index)?)),
            Self::Built(built, _) => built.elements.get(index).copied().map(Ok),
        }
    }

    pub fn items(self) -> impl Iterator<Item = Outcome<'a>> {
        (0..self.len()).filter_map(move |index| self.get(index))
    }
}

impl<'a> Map<'a> {
    pub fn len(self) -> usize {
        match self {
            Self::Stored(entries, _) => entries.len(),
            Self::Built(built) => built.elements.len(),
        }
    }

    pub fn find(self, key: Value<'a>) -> Option<Outcome<'a>> {
        match (self, key) {
            (Self::Stored(entries, reader), Value::String(name)) => {
                if !reader.has_properties() {
                    return Some(reader.member(name)?.read(entries.get(name)?));
                }
                let name = unescape(name)?;
                let value = entries.get(&*name).filter(|value| !value.is_null())?;
                Some(reader.member(&name)?.read(value))
            }
            (Self::Stored(_, reader), _) => reader.shape.map(|_| Err(NO_OVERLOAD)),
            (Self::Built(built), _) => {
                let key = Some(Key::of(key)?);
                let index = built.elements.binary_search_by_key(&key, |entry| Key::of(entry.0));
                Some(Ok(built.elements[index.ok()?].1))
            }
        }
    }

    /// The entries that an expression can see.
    pub fn entries(self) -> Box<dyn Iterator<Item = (Value<'a>, Outcome<'a>)> + 'a> {
        match self {
            Self::Built(built) => Box::new(built.elements.iter().map(|&(key, it)| (key, Ok(it)))),
            Self::Stored(entries, reader) => {
                Box::new(entries.iter().filter_map(move |(name, json)| {
                    let key = match reader.has_properties().then(|| escape(name)).flatten() {
                        Some(escaped) => reader.heap.text(&escaped).ok()?,
                        None => name,
                    };
                    Some((Value::String(key), reader.member(name)?.read(json)))
                }))
            }
        }
    }
}
