//! Who owns which fields of an object: `managedFields` on every write, and server-side apply.

mod check;
mod compare;
mod conflict;
pub mod entries;
mod last_applied;
mod manager;
mod merge;
mod omission;
mod reset;
mod scale;
mod set;
mod step;
mod topology;
mod version;

use std::borrow::Cow;

use serde_json::Value;

pub use manager::{Manager, Operation};
pub use reset::Reset;
pub use scale::Scaling;
pub use version::{Source, Version};

use self::check::{Repeats, check};
use self::compare::{Changes, compare, fields_of};
use self::entries::Entry;
use self::set::{Branch, FieldSet};
use self::step::Step;
use self::topology::Place;
use crate::json::text;
use crate::{Reason, Status, time};

/// Owns what an object had when its `managedFields` were empty.
const BEFORE_FIRST_APPLY: &str = "before-first-apply";

/// The fields of `metadata` that have no owner.
const UNOWNED: [&str; 9] = [
    "clusterName",
    "creationTimestamp",
    "generation",
    "managedFields",
    "name",
    "namespace",
    "resourceVersion",
    "selfLink",
    "uid",
];

/// Keeps the books of one write.
pub struct Tracker<'a> {
    /// The version that the write is in.
    pub own: &'a Version,
    /// Every version of the kind.
    pub versions: &'a [Version],
    pub subresource: &'a str,
    pub reset: Reset,
    /// What a create starts from.
    pub blank: &'a Value,
    pub convert: Option<Convert<'a>>,
}

/// Gives an object in the `apiVersion` that is named.
pub type Convert<'a> = &'a dyn Fn(&Value, &str) -> Value;

impl Tracker<'_> {
    /// The entries after a write of the whole object. Once they are cleared, only an apply brings
    /// them back.
    pub fn update(
        &self,
        manager: &str,
        old: Option<&Value>,
        new: &Value,
        mut entries: Vec<Entry>,
    ) -> Vec<Entry> {
        if old.is_some() && entries.is_empty() {
            return entries;
        }
        self.reconcile(&mut entries);
        let old = old.unwrap_or(self.blank);
        let Some((mut written, _)) = self.take_fields(old, new, &mut entries) else {
            return Vec::new();
        };
        disown_identity(&mut written);
        if !written.is_empty() {
            let mut entry = Entry { time: time::now(), ..self.entry(manager, false) };
            entry.fields = withdraw(&mut entries, &entry).unwrap_or_default().fields;
            entry.fields.add(written);
            entries.push(entry);
        }
        entries::cap_updaters(&mut entries);
        entries
    }

    /// What a configuration makes of an object and of its entries, which it does not hold itself.
    pub fn apply(
        &self,
        manager: &str,
        force: bool,
        live: &Value,
        configuration: Value,
        mut entries: Vec<Entry>,
    ) -> Result<(Value, Vec<Entry>), Status> {
        let root = self.own.root();
        check(root, &configuration, Repeats::Refused)
            .map_err(|why| failure("create typed patch object", &configuration, "", &why))?;
        check(root, live, Repeats::Allowed)
            .map_err(|why| failure("create typed live object", live, "", &why))?;
        if entries.is_empty() {
            entries = self.update(BEFORE_FIRST_APPLY, None, live, entries);
        }
        self.reconcile(&mut entries);

        let mut entry =
            Entry { fields: fields_of(root, &configuration), ..self.entry(manager, true) };
        self.reset.remove_from(&mut entry.fields);
        let last = withdraw(&mut entries, &entry).unwrap_or_default();
        let mut merged = live.clone();
        merge::merge(root, &mut merged, &configuration);
        if last.api_version != entry.api_version
            || !entry.fields.root().includes(last.fields.root())
        {
            entries.push(entry);
            merged = self.remove_omitted(merged, &last, &entries);
            entry = entries.pop().unwrap_or_default();
        }

        let (_, mut rivals) = self.take_fields(live, &merged, &mut entries).ok_or_else(|| {
            failure("compare objects", live, "", "a list has an item without a key")
        })?;
        let is_kubectl = manager == last_applied::KUBECTL;
        if !force
            && is_kubectl
            && !rivals.is_empty()
            && let Some(own) = last_applied::unchanged(root, live)
        {
            rivals.iter_mut().for_each(|rival| rival.fields.subtract(own.root()));
            rivals.retain(|rival| !rival.fields.is_empty());
        }
        if !force && !rivals.is_empty() {
            return Err(conflict::refusal(rivals));
        }

        entry.time = if merged == *live { last.time } else { time::now() };
        disown_identity(&mut entry.fields);
        entries.extend(Some(entry).filter(|entry| !entry.fields.is_empty()));
        if is_kubectl {
            last_applied::refresh(&mut merged, configuration);
        }
        Ok((merged, entries))
    }

    /// Takes from the entries what a write changes or removes. Gives what it wrote, and what each
    /// entry had of that.
    fn take_fields(
        &self,
        old: &Value,
        new: &Value,
        entries: &mut Vec<Entry>,
    ) -> Option<(FieldSet, Vec<Entry>)> {
        let mut known = vec![(self.own.api_version.clone(), self.changes(old, new, self.own)?)];
        let mut rivals = Vec::new();
        for entry in entries.iter_mut() {
            let index = known.iter().position(|(version, _)| *version == entry.api_version);
            let index = index.unwrap_or(known.len());
            if index == known.len() {
                let changes = self.changes(old, new, self.version(&entry.api_version)?)?;
                known.push((entry.api_version.clone(), changes));
            }
            let Changes { written, removed } = &known[index].1;
            let mut kept = std::mem::take(&mut entry.fields);
            let contested = kept.root().intersection(written.root());
            if !contested.is_empty() {
                kept.subtract(contested.root());
                rivals.push(Entry { fields: contested, ..entry.clone() });
            }
            kept.subtract(removed.root());
            entry.fields = kept;
        }
        entries.retain(|entry| !entry.fields.is_empty());
        Some((known.swap_remove(0).1.written, rivals))
    }

    fn changes(&self, old: &Value, new: &Value, version: &Version) -> Option<Changes> {
        let [old, new] =
            [old, new].map(|object| self.convert(Cow::Borrowed(object), self.own, version));
        let mut changes = compare(version.root(), &old, &new)?;
        // Upstream knows what a write to a custom kind resets in the write's own version alone.
        if !version.is_custom() || version.api_version == self.own.api_version {
            self.reset.remove_from(&mut changes.written);
            self.reset.remove_from(&mut changes.removed);
        }
        Some(changes)
    }

    /// Follows changes of the schemas: a version may have gone, or a field may have become atomic.
    fn reconcile(&self, entries: &mut Vec<Entry>) {
        entries.retain_mut(|entry| {
            let Some(version) = self.version(&entry.api_version) else { return false };
            if splits_atomic(version.root(), entry.fields.root()) {
                collapse_atomic(version.root(), &mut entry.fields);
            }
            true
        });
    }

    fn convert<'a>(&self, object: Cow<'a, Value>, from: &Version, to: &Version) -> Cow<'a, Value> {
        match self.convert.filter(|_| from.api_version != to.api_version) {
            Some(convert) => Cow::Owned(convert(&object, &to.api_version)),
            None => from.convert(object, to),
        }
    }

    fn version(&self, api_version: &str) -> Option<&Version> {
        self.versions.iter().find(|version| version.api_version == api_version)
    }

    fn entry(&self, manager: &str, is_applied: bool) -> Entry {
        Entry {
            manager: manager.to_owned(),
            is_applied,
            api_version: self.own.api_version.clone(),
            subresource: self.subresource.to_owned(),
            ..Entry::default()
        }
    }
}

/// The error of an object that cannot be merged, which upstream takes for a fault of its own.
pub fn failure(attempt: &str, object: &Value, aim: &str, why: &str) -> Status {
    let [namespace, name] = ["namespace", "name"].map(|key| text(&object["metadata"][key]));
    let kind = spell_kind(object);
    Status::new(
        Reason::Unknown,
        format_args!("failed to {attempt} ({namespace}/{name}; {kind}){aim}: {why}"),
    )
}

/// Such as `/v1, Kind=Pod`.
pub fn spell_kind(object: &Value) -> String {
    let (version, kind) = (text(&object["apiVersion"]), text(&object["kind"]));
    match version.matches('/').count() {
        0 => format!("/{version}, Kind={kind}"),
        1 => format!("{version}, Kind={kind}"),
        _ => "/, Kind=".to_owned(),
    }
}

/// Takes out the entry of the same manager.
fn withdraw(entries: &mut Vec<Entry>, like: &Entry) -> Option<Entry> {
    entries.iter().position(|entry| entry.is_same_manager(like)).map(|at| entries.swap_remove(at))
}

/// Nobody owns what says which object it is.
fn disown_identity(fields: &mut FieldSet) {
    fields.edit("f:apiVersion", |_, _| false);
    fields.edit("f:kind", |_, _| false);
    fields.edit("f:metadata", |_, metadata| {
        metadata.edit_each(|step, is_member, _| {
            is_member && !Step::name_in(step).is_some_and(|name| UNOWNED.contains(&name))
        });
        false
    });
}

fn splits_atomic(place: Place, set: Branch) -> bool {
    set.steps().filter(|(_, below)| !below.is_leaf()).any(|(step, below)| {
        place
            .follow(step)
            .is_some_and(|(place, _)| place.is_atomic() || splits_atomic(place, below))
    })
}

/// Whoever owns a part of what is atomic owns the whole.
fn collapse_atomic(place: Place, fields: &mut FieldSet) {
    fields.edit_each(|step, is_member, below| match place.follow(step) {
        Some((place, _)) if !below.is_empty() && place.is_atomic() => {
            *below = FieldSet::default();
            true
        }
        Some((place, _)) => {
            collapse_atomic(place, below);
            is_member
        }
        None => is_member,
    });
}
