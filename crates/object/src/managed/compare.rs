//! The fields in which two objects differ, and those that one object has.

use std::collections::BTreeMap;
use std::mem::discriminant;

use serde_json::Value;

use super::set::FieldSet;
use super::step::Step;
use super::topology::{Fields, Form, List, Place};
use crate::json::{entries, items};

#[derive(Clone, Default)]
pub struct Changes {
    /// Added or modified.
    pub written: FieldSet,
    pub removed: FieldSet,
}

/// `None` if a list has an item that nothing identifies.
pub fn compare(root: Place, old: &Value, new: &Value) -> Option<Changes> {
    let mut changes = Changes::default();
    changes.within(root, root.form(new), old, new)?;
    Some(changes)
}

impl Changes {
    fn at(
        &mut self,
        step: impl Fn() -> String,
        place: Place,
        old: Option<&Value>,
        new: Option<&Value>,
    ) -> Option<()> {
        let (before, after) = (old.unwrap_or(&Value::Null), new.unwrap_or(&Value::Null));
        let (mut below, form) = (Self::default(), place.form(new.unwrap_or(before)));
        let mut is_leaf = below.within(place, form, before, after)?;
        // Where any type will do, the two may have different ones.
        let former = old.map_or(form, |old| place.form(old));
        if discriminant(&former) != discriminant(&form) {
            is_leaf |= below.within(place, former, before, after)?;
        }
        let is_written = new.is_some() && (old.is_none() || (is_leaf && old != new));
        self.written.put(&step, is_written, below.written);
        self.removed.put(&step, new.is_none(), below.removed);
        Some(())
    }

    /// Notes the changes below two values. Gives whether they can only be compared whole.
    fn within(&mut self, place: Place, form: Form, old: &Value, new: &Value) -> Option<bool> {
        match form {
            Form::Fields(fields)
                if !fields.is_atomic && entries(old).chain(entries(new)).next().is_some() =>
            {
                self.fields(place, fields, old, new)?;
            }
            Form::List(list) if !list.is_atomic && items(old).len() + items(new).len() > 0 => {
                if old != new {
                    self.items(place, list, old, new)?;
                }
            }
            _ => return Some(true),
        }
        Some(false)
    }

    fn fields(&mut self, place: Place, fields: &Fields, old: &Value, new: &Value) -> Option<()> {
        let kept = entries(new).map(|(name, value)| (name, old.get(name), Some(value)));
        let gone = entries(old).filter(|(name, _)| new.get(name).is_none());
        kept.chain(gone.map(|(name, value)| (name, Some(value), None))).try_for_each(
            |(name, old, new)| self.at(|| Step::field(name), place.field(fields, name), old, new),
        )
    }

    /// Items that share a key are one field, with nothing below it.
    fn items(&mut self, place: Place, list: &List, old: &Value, new: &Value) -> Option<()> {
        let mut groups = BTreeMap::<_, [Vec<_>; 2]>::new();
        for (side, value) in [old, new].into_iter().enumerate() {
            for item in items(value) {
                groups.entry(list.identify(item)?).or_default()[side].push(item);
            }
        }
        for (step, [old, new]) in groups.into_iter().filter(|(_, [old, new])| old != new) {
            let step = || step.clone();
            let [before, after] =
                [&old, &new].map(|group| group.first().copied().filter(|_| group.len() == 1));
            if before.or(after).is_some() {
                self.at(step, place.item(list), before, after)?;
            }
            self.written.put(step, new.len() > 1, FieldSet::default());
            self.removed.put(step, old.len() > 1 && new.len() <= 1, FieldSet::default());
        }
        Some(())
    }
}

/// The fields that whoever applies an object owns. A struct is not among them unless it is empty.
pub fn fields_of(root: Place, object: &Value) -> FieldSet {
    owned(root, object).1
}

/// Whether the value is owned whole, and what is owned below it.
fn owned(place: Place, value: &Value) -> (bool, FieldSet) {
    let mut set = FieldSet::default();
    match place.form(value) {
        Form::Fields(fields) if !fields.is_atomic => {
            for (name, value) in entries(value) {
                let (is_whole, below) = owned(place.field(fields, name), value);
                let is_empty =
                    value.is_null() || value.as_object().is_some_and(|map| map.is_empty());
                set.put(|| Step::field(name), is_whole || is_empty || !fields.names(name), below);
            }
        }
        Form::List(list) if !list.is_atomic => {
            let mut groups = BTreeMap::new();
            for (step, item) in
                items(value).iter().filter_map(|item| Some((list.identify(item)?, item)))
            {
                groups.entry(step).and_modify(|only| *only = None).or_insert(Some(item));
            }
            for (step, only) in groups {
                let below = only.map(|item| owned(place.item(list), item).1);
                set.put(|| step, true, below.unwrap_or_default());
            }
        }
        _ => return (true, set),
    }
    (false, set)
}
