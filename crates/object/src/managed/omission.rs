//! Removal by omission: what an applier no longer mentions goes, unless another manager owns it.

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde_json::Value;

use super::compare::fields_of;
use super::entries::Entry;
use super::merge::remove;
use super::set::FieldSet;
use super::topology::Place;
use super::{Tracker, Version};

impl Tracker<'_> {
    /// `last` is what the applier owned before, and `entries` has what it owns now.
    pub(super) fn remove_omitted(&self, merged: Value, last: &Entry, entries: &[Entry]) -> Value {
        let Some(home) = self.version(&last.api_version) else { return merged };
        let mut merged = self.convert(Cow::Owned(merged), self.own, home).into_owned();
        let formerly_owned = with_structs(home.root(), last.fields.clone());
        let mut remains = merged.clone();
        remove(home.root(), &mut remains, formerly_owned.root());

        // The applier's own version comes first.
        let mut owned = BTreeMap::<_, FieldSet>::new();
        for entry in entries {
            let version = (entry.api_version != last.api_version, &entry.api_version);
            owned.entry(version).or_default().add(entry.fields.clone());
        }
        for ((_, name), owned) in owned {
            if let Some(version) = self.version(name) {
                let whole = self.convert(Cow::Borrowed(&merged), home, version);
                let part = self.convert(Cow::Owned(remains), home, version);
                let restored = restore(version, whole.into_owned(), &part, owned);
                remains = self.convert(Cow::Owned(restored), version, home).into_owned();
            }
        }

        // Below a struct that stays, what nobody owns stays too.
        let gone =
            missing(home.root(), &merged, &remains).root().intersection(formerly_owned.root());
        remove(home.root(), &mut merged, gone.root());
        self.convert(Cow::Owned(merged), home, self.own).into_owned()
    }
}

/// A part of an object, and those fields of the whole that are owned.
fn restore(version: &Version, mut whole: Value, part: &Value, owned: FieldSet) -> Value {
    let root = version.root();
    let mut unowned = missing(root, &whole, part);
    unowned.subtract(with_structs(root, owned).root());
    remove(root, &mut whole, unowned.root());
    whole
}

fn missing(root: Place, whole: &Value, part: &Value) -> FieldSet {
    let mut missing = with_structs(root, fields_of(root, whole));
    missing.subtract(with_structs(root, fields_of(root, part)).root());
    missing
}

/// Adds the named fields that have a member below them, so that a struct goes with its last field.
fn with_structs(place: Place, mut set: FieldSet) -> FieldSet {
    set.edit_each(|step, is_member, below| {
        let Some((place, is_named)) = place.follow(step) else { return is_member };
        *below = with_structs(place, std::mem::take(below));
        is_member || is_named
    });
    set
}
