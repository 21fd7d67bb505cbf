//! Sets of fields, kept as the very JSON of `fieldsV1`. So a write neither parses nor prints the
//! sets that it leaves alone, and an operation costs what its smaller operand does.

use serde_json::{Map, Value};

use super::step::Step;

/// In a node that has others below it, says that the node is in the set too. A leaf always is.
const ITSELF: &str = ".";

/// A tree of [`Step`]s. Its root is never a member.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct FieldSet(Map<String, Value>);

/// A place in a set that is being read.
#[derive(Clone, Copy)]
pub struct Branch<'a>(&'a Map<String, Value>);

impl FieldSet {
    /// Takes a set that this module has written.
    pub fn from_stored(value: Value) -> Self {
        match value {
            Value::Object(steps) => Self(steps),
            _ => Self::default(),
        }
    }

    /// Reads a set that a client has written, unless it is malformed.
    pub fn parse(value: &Value) -> Option<Self> {
        let mut set = Self::default();
        if value.is_null() {
            return Some(set);
        }
        for (text, node) in value.as_object()?.iter().filter(|(text, _)| *text != ITSELF) {
            // A later release may have other sorts of step.
            if matches!(text.as_bytes(), [sort, b':', ..] if !b"fkvi".contains(sort)) {
                continue;
            }
            let (step, below) = (Step::parse(text)?, Self::parse(node)?);
            let is_member = below.is_empty() || node.get(ITSELF).is_some();
            set.put(|| step.encode(), is_member, below);
        }
        Some(set)
    }

    /// The set of one field, given as its names.
    pub fn of_path<'a>(names: impl DoubleEndedIterator<Item = &'a str>) -> Self {
        names.rev().fold(Self::default(), |below, name| {
            let mut set = Self::default();
            set.put(|| Step::field(name), below.is_empty(), below);
            set
        })
    }

    pub fn into_value(self) -> Value {
        self.0.into()
    }

    pub fn root(&self) -> Branch<'_> {
        Branch(&self.0)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Adds a step that the set does not have yet, unless there is nothing to say of it.
    pub fn put(&mut self, step: impl FnOnce() -> String, is_member: bool, mut below: Self) {
        if settle(&mut below.0, is_member) {
            self.0.insert(step(), below.0.into());
        }
    }

    pub fn add(&mut self, other: Self) {
        for (step, theirs) in other.0 {
            if !self.0.contains_key(&step) {
                self.0.insert(step, theirs);
                continue;
            }
            let mut theirs = Self::from_stored(theirs);
            let is_theirs = theirs.root().is_member();
            theirs.0.remove(ITSELF);
            self.edit(&step, |is_member, below| {
                below.add(theirs);
                is_member || is_theirs
            });
        }
    }

    /// Removes the other's members, and not what lies below them.
    pub fn subtract(&mut self, other: Branch) {
        let cut = |theirs: Branch, is_member: bool, below: &mut Self| {
            below.subtract(theirs);
            is_member && !theirs.is_member()
        };
        if self.0.len() < other.0.len() {
            return self.edit_each(|step, is_member, below| {
                other.get(step).map_or(is_member, |theirs| cut(theirs, is_member, below))
            });
        }
        for (step, theirs) in other.steps() {
            self.edit(step, |is_member, below| cut(theirs, is_member, below));
        }
    }

    /// Changes what is at a step, if anything is. `edit` says whether it is a member afterwards.
    pub fn edit(&mut self, step: &str, edit: impl FnOnce(bool, &mut Self) -> bool) {
        if self.0.get_mut(step).is_some_and(|node| !edit_node(node, edit)) {
            self.0.remove(step);
        }
    }

    /// The same for each step.
    pub fn edit_each(&mut self, mut edit: impl FnMut(&str, bool, &mut Self) -> bool) {
        self.0
            .retain(|step, node| edit_node(node, |is_member, below| edit(step, is_member, below)));
    }
}

impl<'a> Branch<'a> {
    pub fn is_member(self) -> bool {
        self.0.is_empty() || self.0.contains_key(ITSELF)
    }

    pub fn is_leaf(self) -> bool {
        self.0.is_empty()
    }

    pub fn get(self, step: &str) -> Option<Self> {
        self.0.get(step)?.as_object().map(Self)
    }

    pub fn steps(self) -> impl Iterator<Item = (&'a str, Self)> {
        let steps = self.0.iter().filter(|(step, _)| *step != ITSELF);
        steps.filter_map(|(step, node)| Some((step.as_str(), Self(node.as_object()?))))
    }

    /// The members below both.
    pub fn intersection(self, other: Branch) -> FieldSet {
        if self.0.len() < other.0.len() {
            return other.intersection(self);
        }
        let mut both = FieldSet::default();
        for (step, theirs) in other.steps() {
            if let Some(ours) = self.get(step) {
                let is_member = ours.is_member() && theirs.is_member();
                both.put(|| step.to_owned(), is_member, ours.intersection(theirs));
            }
        }
        both
    }

    /// Whether each member below the other is below this one.
    pub fn includes(self, other: Branch) -> bool {
        other.steps().all(|(step, theirs)| {
            self.get(step).is_some_and(|ours| {
                (ours.is_member() || !theirs.is_member()) && ours.includes(theirs)
            })
        })
    }

    /// How many members lie below.
    pub fn count(self) -> usize {
        self.steps().map(|(_, below)| usize::from(below.is_member()) + below.count()).sum()
    }
}

/// Gives whether the node is still needed.
fn edit_node(node: &mut Value, edit: impl FnOnce(bool, &mut FieldSet) -> bool) -> bool {
    let mut below = FieldSet::from_stored(node.take());
    let was_member = below.is_empty() || below.0.remove(ITSELF).is_some();
    let is_member = edit(was_member, &mut below);
    let is_needed = settle(&mut below.0, is_member);
    *node = below.0.into();
    is_needed
}

fn settle(below: &mut Map<String, Value>, is_member: bool) -> bool {
    if is_member && !below.is_empty() {
        below.insert(ITSELF.to_owned(), Map::new().into());
    }
    is_member || !below.is_empty()
}
