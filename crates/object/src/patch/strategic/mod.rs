//! Strategic merge patch: how objects merge, and the directives that stand among their fields.

mod list;
mod order;
mod tags;

use std::collections::HashSet;
use std::mem::{discriminant, take};

use serde_json::{Map, Value};
use typekube_api::Catalog;

use super::Error;
use super::merge::drop_nulls;
use crate::field::Path;
use crate::json::{go_type, printed};
use tags::{Node, Tags};

type Fields = Map<String, Value>;

const PATCH: &str = "$patch";
const RETAIN_KEYS: &str = "$retainKeys";
const SET_ORDER: &str = "$setElementOrder";
const DELETE_FROM: &str = "$deleteFromPrimitiveList";

/// What became of one list.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ListMerge {
    /// Where it is, with items named by their merge key: `spec.containers[name=web].env`.
    pub path: String,
    /// How the patch's items and the object's came together.
    pub strategy: ListStrategy,
}

/// The ways in which a patch changes a list.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ListStrategy {
    /// The object had no such list.
    Added,
    /// Its field has no `patchStrategy:"merge"`.
    Replaced,
    /// The patch said `$patch: replace`.
    ReplacedOnRequest,
    /// Items with the same value in this field were merged.
    MergedByKey(String),
    /// It holds scalars, and gained those that it lacked.
    MergedAsSet,
    /// It lost what `$deleteFromPrimitiveList` names.
    Subtracted,
    /// It was sorted by `$setElementOrder`.
    Ordered,
}

pub fn apply(
    object: &mut Value,
    patch: Fields,
    catalog: &Catalog,
    definition: &str,
    lists: Option<&mut Vec<ListMerge>>,
) -> Result<(), Error> {
    let mut fields = object.as_object_mut().map(take).unwrap_or_default();
    Merger { lists }.object(&mut fields, patch, Node::named(catalog, definition), &Path::Root)?;
    *object = fields.into();
    Ok(())
}

struct Merger<'a> {
    /// Present if an explanation is wanted.
    lists: Option<&'a mut Vec<ListMerge>>,
}

impl Merger<'_> {
    fn object(
        &mut self,
        target: &mut Fields,
        mut patch: Fields,
        node: Node,
        path: &Path,
    ) -> Result<(), Error> {
        if let Some(directive) = patch.get(PATCH) {
            match directive.as_str() {
                Some("replace") => drop(patch.remove(PATCH)),
                Some("delete") => patch.clear(),
                _ => return Err(unknown_directive(&patch.into())),
            }
            *target = patch;
            return Ok(());
        }
        retain_keys(target, &mut patch)?;
        let orders: Vec<String> =
            patch.keys().filter(|key| key.starts_with(SET_ORDER)).cloned().collect();
        for key in orders {
            let order = into_list(patch.remove(&key).unwrap_or_default())?;
            let name = subject(&key, SET_ORDER, "setElementOrder list")?;
            let own = target.remove(name).map(into_list).transpose()?;
            let change = patch.remove(name).map(into_list).transpose()?;
            let list =
                self.ordered_list(own, change, &order, &node.field(name)?, &path.child(name))?;
            target.extend(list.map(|list| (name.to_owned(), list.into())));
        }
        for (key, change) in patch {
            let subtracts = key.starts_with(DELETE_FROM);
            let name = if subtracts { subject(&key, DELETE_FROM, "primitive list")? } else { &key };
            let path = &path.child(name);
            match (target.get_mut(name), change) {
                (_, Value::Null) => drop(target.remove(name)),
                (Some(Value::Object(own)), Value::Object(change)) => match node.field(name)? {
                    Tags { replaces: true, .. } => *own = change,
                    tags => self.object(own, change, tags.node, path)?,
                },
                (Some(Value::Array(own)), Value::Array(change)) => {
                    self.list(own, change, &node.field(name)?, subtracts, path)?;
                }
                (own, change)
                    if subtracts
                        && own.as_deref().map(discriminant) != Some(discriminant(&change)) => {}
                (_, mut change) => {
                    if change.is_array() {
                        self.note(path, ListStrategy::Added);
                    }
                    drop_nulls(&mut change);
                    match drop_directives(&mut change) {
                        true => target.insert(name.to_owned(), change),
                        false => target.remove(name),
                    };
                }
            }
        }
        Ok(())
    }

    fn note(&mut self, path: &Path, strategy: ListStrategy) {
        if let Some(lists) = &mut self.lists {
            lists.push(ListMerge { path: path.to_string(), strategy });
        }
    }
}

/// Clears the fields that `$retainKeys` does not list. The patch may set no such field.
fn retain_keys(target: &mut Fields, patch: &mut Fields) -> Result<(), Error> {
    let Some(listed) = patch.remove(RETAIN_KEYS) else { return Ok(()) };
    let listed = listed.as_array().ok_or_else(|| bad_format("retainKeys"))?;
    let retained: HashSet<&str> = listed.iter().filter_map(Value::as_str).collect();
    let is_allowed = |(key, value): (&String, &Value)| {
        value.is_null()
            || key.starts_with(DELETE_FROM)
            || key.starts_with(SET_ORDER)
            || retained.contains(key.as_str())
    };
    if !patch.iter().all(is_allowed) {
        return Err(bad_format("retainKeys"));
    }
    target.retain(|key, _| retained.contains(key.as_str()));
    Ok(())
}

/// Removes the objects that have a `$patch` from a value that has nothing to merge with, and says
/// whether the value itself stays.
fn drop_directives(value: &mut Value) -> bool {
    match value {
        Value::Object(fields) if fields.contains_key(PATCH) => return false,
        Value::Object(fields) => fields.retain(|_, field| drop_directives(field)),
        Value::Array(items) => items.retain_mut(drop_directives),
        _ => {}
    }
    true
}

/// The field that a key such as `$setElementOrder/ports` is about.
fn subject<'a>(key: &'a str, directive: &str, what: &str) -> Result<&'a str, Error> {
    key.strip_prefix(directive)
        .and_then(|rest| rest.strip_prefix('/'))
        .ok_or_else(|| bad_format(what))
}

fn into_list(value: Value) -> Result<Vec<Value>, Error> {
    match value {
        Value::Array(items) => Ok(items),
        other => Err(wrong_type("[]interface {}", &other)),
    }
}

fn bad_format(what: &str) -> Error {
    Error::Malformed(format!("invalid patch format of {what}"))
}

fn wrong_type(expected: &str, found: &Value) -> Error {
    Error::Unmergeable(format!("expected a {expected}, but received a {}", go_type(found)))
}

fn unknown_directive(object: &Value) -> Error {
    let (directive, object) = (printed(&object[PATCH]), printed(object));
    Error::Unmergeable(format!("unknown patch type: {directive} in map: {object}"))
}
