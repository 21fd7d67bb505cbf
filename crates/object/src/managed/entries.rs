//! The list `metadata.managedFields`.

use serde_json::{Map, Value, json};

use super::set::FieldSet;
use crate::decode;
use crate::field::Quoted;
use crate::json::{self, text};

pub const KEY: &str = "managedFields";

/// The list and an entry come before a set, in which even a scalar is a map.
pub const MAX_DEPTH: usize = decode::MAX_DEPTH + 3;

/// How many entries of plain updates an object keeps. The oldest are merged into one.
const MAX_UPDATERS: usize = 10;
const MERGED_UPDATERS: &str = "ancient-changes";

/// What one manager owns, through one operation and one subresource.
#[derive(Clone, Default)]
pub struct Entry {
    pub manager: String,
    pub is_applied: bool,
    pub api_version: String,
    pub subresource: String,
    /// Of the last change. It is in UTC, so it sorts as text, and it may be empty.
    pub time: String,
    pub fields: FieldSet,
}

impl Entry {
    /// An applier is the same in every version, and an updater is not.
    pub fn is_same_manager(&self, other: &Self) -> bool {
        self.identity() == other.identity()
    }

    /// Upstream's name for the manager, by which it orders conflicts and entries of one age.
    pub fn sort_key(&self) -> String {
        let (manager, is_update, version, subresource) = self.identity();
        let operation = if is_update { "Update" } else { "Apply" };
        let parts = [
            ("manager", manager),
            ("operation", operation),
            ("apiVersion", version),
            ("subresource", subresource),
        ];
        let parts = parts.iter().filter(|(_, text)| !text.is_empty());
        let parts = parts.map(|(name, text)| format!("{name}:{}", json::as_go_writes(text)));
        parts.collect::<Vec<_>>().join(",") + "}"
    }

    fn identity(&self) -> (&str, bool, &str, &str) {
        let version = if self.is_applied { "" } else { &self.api_version };
        (&self.manager, !self.is_applied, version, &self.subresource)
    }

    /// As a conflict names it.
    pub fn describe(&self) -> String {
        let mut name = Quoted(&self.manager).to_string();
        if !self.subresource.is_empty() {
            name = format!("{name} with subresource {}", Quoted(&self.subresource));
        }
        if self.is_applied { name } else { format!("{name} using {}", self.api_version) }
    }

    fn read(mut entry: Value, fields: fn(Value) -> Option<FieldSet>) -> Option<Self> {
        let is_known = matches!(text(&entry["operation"]), "Apply" | "Update")
            && entry["fieldsType"] == "FieldsV1"
            && !text(&entry["apiVersion"]).is_empty();
        let is_applied = entry["operation"] == "Apply";
        let mut take = |name| entry.get_mut(name).map(Value::take).unwrap_or_default();
        let [manager, api_version, subresource, time] =
            ["manager", "apiVersion", "subresource", "time"].map(|name| match take(name) {
                Value::String(text) => text,
                _ => String::new(),
            });
        let fields = fields(take("fieldsV1")).filter(|_| is_known)?;
        Some(Self { manager, is_applied, api_version, subresource, time, fields })
    }

    fn into_value(self) -> Value {
        let operation = if self.is_applied { "Apply" } else { "Update" };
        let texts = [
            ("apiVersion", self.api_version),
            ("fieldsType", "FieldsV1".to_owned()),
            ("manager", self.manager),
            ("operation", operation.to_owned()),
            ("subresource", self.subresource),
            ("time", self.time),
        ];
        let mut entry = Map::new();
        for (name, text) in texts.into_iter().filter(|(_, text)| !text.is_empty()) {
            entry.insert(name.to_owned(), text.into());
        }
        entry.insert("fieldsV1".to_owned(), self.fields.into_value());
        entry.into()
    }
}

/// Takes the list out of an object, as it is.
pub fn detach(object: &mut Value) -> Option<Value> {
    json::remove(object.get_mut("metadata")?, KEY)
}

/// Reads a list that this module has written.
pub fn stored(list: Value) -> Vec<Entry> {
    read(list, |fields| Some(FieldSet::from_stored(fields))).unwrap_or_default()
}

/// Reads a list that a client has written, unless it is malformed. One empty entry stands for none.
pub fn given(list: Value) -> Option<Vec<Entry>> {
    if list == json!([{}]) {
        return Some(Vec::new());
    }
    read(list, |fields| FieldSet::parse(&fields))
}

/// Of two entries for one manager, the later counts.
fn read(list: Value, fields: fn(Value) -> Option<FieldSet>) -> Option<Vec<Entry>> {
    let Value::Array(list) = list else { return None };
    let entries = list.into_iter().rev().map(|entry| Entry::read(entry, fields));
    let mut entries: Vec<_> = entries.collect::<Option<_>>()?;
    entries.sort_by(|a, b| a.identity().cmp(&b.identity()));
    entries.dedup_by(|a, b| a.is_same_manager(b));
    Some(entries)
}

/// Gives an object a list, or none if there are no entries.
pub fn attach(object: &mut Value, mut entries: Vec<Entry>) {
    fn order(entry: &Entry) -> (bool, &str, &str, &str, &str) {
        (!entry.is_applied, &entry.time, &entry.manager, &entry.api_version, &entry.subresource)
    }
    if entries.is_empty() {
        return drop(detach(object));
    }
    entries.sort_by(|a, b| order(a).cmp(&order(b)));
    *json::field(json::field(object, "metadata"), KEY) =
        entries.into_iter().map(Entry::into_value).collect();
}

/// Merges the oldest updaters of each version, until few enough are left.
pub fn cap_updaters(entries: &mut Vec<Entry>) {
    let mut excess = entries.iter().filter(|entry| !entry.is_applied).count();
    excess = excess.saturating_sub(MAX_UPDATERS);
    if excess == 0 {
        return;
    }
    entries.sort_by_cached_key(|entry| (entry.time.clone(), entry.sort_key()));
    // For each version, where its updaters are merged: at the oldest, unless some have been before.
    let mut homes = Vec::<usize>::new();
    for index in 0..entries.len() {
        if excess == 0 || entries[index].is_applied {
            continue;
        }
        let Entry { api_version, time, .. } = &entries[index];
        let (manager, api_version, time) =
            (MERGED_UPDATERS.to_owned(), api_version.clone(), time.clone());
        let mut merged = Entry { manager, api_version, time, ..Entry::default() };
        let Some(&home) =
            homes.iter().find(|&&home| entries[home].api_version == merged.api_version)
        else {
            homes.push(
                entries.iter().position(|entry| entry.is_same_manager(&merged)).unwrap_or(index),
            );
            continue;
        };
        for part in [home, index] {
            merged.fields.add(std::mem::take(&mut entries[part].fields));
        }
        // If the merged entry's own turn comes, upstream forgets it, and so do we.
        if home != index {
            entries[home] = merged;
        }
        excess -= 1;
    }
    entries.retain(|entry| !entry.fields.is_empty());
}

/// Makes a write that changes nothing but the times of its entries change nothing at all.
pub fn ignore_times(object: &mut Value, old: &Value) {
    let former = json::items(&old["metadata"][KEY]);
    let swap_times = |times: &mut [Option<Value>], object: &mut Value| {
        let entries = object["metadata"][KEY].as_array_mut().into_iter().flatten();
        for (entry, time) in entries.zip(times) {
            let own = json::remove(entry, "time");
            if let Some(time) = std::mem::replace(time, own) {
                *json::field(entry, "time") = time;
            }
        }
    };
    let entries = json::items(&object["metadata"][KEY]);
    if entries.len() != former.len()
        || entries.iter().zip(former).all(|(new, old)| new["time"] == old["time"])
    {
        return;
    }
    let mut times: Vec<_> = former.iter().map(|entry| entry.get("time").cloned()).collect();
    swap_times(&mut times, object);
    if object != old {
        swap_times(&mut times, object);
    }
}
