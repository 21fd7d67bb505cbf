//! Equality, order, and the joining of lists, on which a list's `x-kubernetes-list-type` bears.
//!
//! What comes from the object is stricter than what an expression makes: comparing it with a value
//! of another type is an error.

use std::cmp::Ordering;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;
use typekube_api::{ListType, Schema};

use super::json::decoded_name;
use super::{Heap, Key, List, Map, NO_OVERLOAD, Outcome, Reader, Value};
use crate::shape::escape;

/// `==`
pub fn equal<'a>(one: Value<'a>, other: Value<'a>) -> Outcome<'a, bool> {
    match other {
        Value::Null => Ok(matches!(one, Value::Null)),
        _ => same(one, other),
    }
}

fn same<'a>(one: Value<'a>, other: Value<'a>) -> Outcome<'a, bool> {
    use Value::*;
    Ok(match (one, other) {
        (String(one), String(other)) | (Type(one), Type(other)) => one == other,
        (Null, Null) | (Optional(None), Optional(None)) => true,
        (Optional(Some(one)), Optional(Some(other))) => same(*one, *other)?,
        (List(one), List(other)) => one.len() == other.len() && same_items(one, other)?,
        (Map(one), Map(other)) => one.len() == other.len() && same_entries(one, other)?,
        (Ip(one), Ip(other)) => one == other,
        (Cidr(one), Cidr(other)) => one == other,
        (Url(one), Url(other)) => one.is_same(other),
        (Quantity { amount, .. }, Quantity { amount: other, is_sum: false }) => {
            amount.compare(*other).is_eq()
        }
        (Semver(one), Semver(other)) => one.compare(other).is_eq(),
        (Format(one), Format(other)) => one.name == other.name,
        (List(list), _) if list.schema().is_some() => return Err(NO_OVERLOAD),
        (Map(self::Map::Stored(_, Reader { shape: Some(_), .. })), _)
        | (Ip(_) | Cidr(_) | Url(_) | Quantity { .. } | Semver(_) | Format(_), _) => {
            return Err(NO_OVERLOAD);
        }
        _ => compare(one, other).is_ok_and(Ordering::is_eq),
    })
}

/// `<` and its like. Numbers of all types are on one line.
pub fn compare<'a>(one: Value<'a>, other: Value<'a>) -> Outcome<'a, Ordering> {
    use Value::*;
    let real = |value| match value {
        Int(number) => Ok(number as f64),
        Uint(number) => Ok(number as f64),
        Double(number) => Ok(number),
        _ => Err(NO_OVERLOAD),
    };
    Ok(match (one, other) {
        (Int(one), Int(other)) | (Duration(one), Duration(other)) => one.cmp(&other),
        (Int(_) | Uint(_), Int(_) | Uint(_)) => Key::exact(one).cmp(&Key::exact(other)),
        (Bool(one), Bool(other)) => one.cmp(&other),
        (String(one), String(other)) => one.cmp(other),
        (Bytes(one), Bytes(other)) => one.cmp(other),
        (Timestamp(one), Timestamp(other)) => one.since_epoch().cmp(&other.since_epoch()),
        _ => real(one)?.partial_cmp(&real(other)?).ok_or("NaN values cannot be ordered")?,
    })
}

/// Stops at the first that is false or an error.
fn all<'a>(mut tests: impl Iterator<Item = Outcome<'a, bool>>) -> Outcome<'a, bool> {
    tests.find(|test| *test != Ok(true)).unwrap_or(Ok(true))
}

fn same_items<'a>(one: List<'a>, other: List<'a>) -> Outcome<'a, bool> {
    let mut pairs = one.items().zip(other.items());
    let Some(schema) = one.schema() else {
        return Ok(pairs.all(|(one, other)| one.and_then(|one| equal(one, other?)) != Ok(false)));
    };
    match schema.list_type {
        Some(ListType::Set) => {
            let members = members(one)?;
            all(other.items().map(|item| Ok(members.contains(&member(item?)?))))
        }
        Some(ListType::Map) => {
            let by_key = one.items().map(|item| Ok((identity(schema, item?), item?)));
            let by_key: FxHashMap<_, _> = by_key.collect::<Outcome<_>>()?;
            all(other.items().map(|item| {
                by_key.get(&identity(schema, item?)).map_or(Ok(false), |&own| same(own, item?))
            }))
        }
        _ => all(pairs.map(|(one, other)| same(one?, other?))),
    }
}

fn same_entries<'a>(one: Map<'a>, other: Map<'a>) -> Outcome<'a, bool> {
    let Map::Stored(entries, reader @ Reader { shape: Some(_), .. }) = one else {
        return Ok(one.entries().all(|(key, own)| {
            other.find(key).is_some_and(|found| own.and_then(|own| equal(own, found?)) != Ok(false))
        }));
    };
    all(entries.iter().map(|(name, json)| {
        let key = Value::String(name);
        match (one.find(key), other.find(key), other) {
            (Some(own), Some(found), _) => same(own?, found?),
            (own, found, _) if reader.member(name).is_some() => {
                Ok(own.is_none() && found.is_none())
            }
            (.., Map::Stored(others, Reader { shape: Some(_), .. })) => {
                Ok(others.get(name).is_none_or(|found| found == json))
            }
            _ => Err(NO_OVERLOAD),
        }
    }))
}

/// The server keeps a set's members as they were decoded, so a date in one never equals a date.
fn members<'a>(set: List<'a>) -> Outcome<'a, FxHashSet<Key<'a>>> {
    let Value::List(set) = Value::List(set).without_schema() else { return Err(NO_OVERLOAD) };
    set.items().map(|item| member(item?)).collect()
}

fn member<'a>(item: Value<'a>) -> Outcome<'a, Key<'a>> {
    Key::exact(item).ok_or_else(|| match decoded_name(item) {
        "[]interface {}" => "internal error: runtime error: hash of unhashable type []interface {}",
        _ => "internal error: runtime error: hash of unhashable type map[string]interface {}",
    })
}

/// The keys of an item in a `map` list. The server looks for them by their escaped names.
fn identity<'a>(list: &Schema, item: Value<'a>) -> SmallVec<[Option<Key<'a>>; 2]> {
    let key = |name: &String| {
        let Value::Map(Map::Stored(entries, reader)) = item else { return None };
        let json = entries.get(escape(name).as_deref().unwrap_or(name))?;
        Key::exact(Reader { shape: None, ..reader }.read(json).ok()?)
    };
    list.list_map_keys.iter().map(key).collect()
}

impl<'a> List<'a> {
    /// `in`
    pub fn contains(self, wanted: Value<'a>) -> Outcome<'a, bool> {
        if self.schema().is_none() {
            return Ok(self.items().flatten().any(|item| same(wanted, item) == Ok(true)));
        }
        let mut answer = Ok(false);
        for test in self.items().map(|item| same(item?, wanted)) {
            if test == Ok(true) {
                return test;
            }
            answer = answer.and(test);
        }
        answer
    }

    /// `+`, which is the union of sets, and replaces the items of a `map` list by their keys.
    pub fn joined(self, other: Self, heap: &'a Heap) -> Outcome<'a> {
        if self.schema().is_none() && self.len() == 0 {
            return Ok(Value::List(other));
        }
        heap.make_room((self.len() + other.len()) * size_of::<Value>())?;
        let mut items = self.items().collect::<Outcome<Vec<_>>>()?;
        let more = other.items().collect::<Outcome<Vec<_>>>()?;
        match self.schema().map(|schema| (schema, schema.list_type)) {
            Some((_, Some(ListType::Set))) => {
                let mut members = members(self)?;
                for item in more {
                    items.extend(members.insert(member(item)?).then_some(item));
                }
            }
            Some((schema, Some(ListType::Map))) => {
                let places =
                    items.iter().enumerate().map(|(at, &item)| (identity(schema, item), at));
                let places: FxHashMap<_, _> = places.collect();
                for item in more {
                    match places.get(&identity(schema, item)) {
                        Some(&at) => items[at] = item,
                        None => items.push(item),
                    }
                }
            }
            _ => items.extend(more),
        }
        heap.list(&items, self.schema())
    }
}
