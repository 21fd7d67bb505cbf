//! The order of a merged list.

use std::collections::HashMap;

use serde_json::Value;

use super::tags::Tags;
use super::{PATCH, SET_ORDER};
use crate::json::printed_list;
use crate::patch::Error;

/// Where each identity first occurs in some list.
#[derive(Default)]
pub struct Positions {
    first: HashMap<Value, usize>,
    length: usize,
}

impl Positions {
    pub fn of<'a>(items: impl IntoIterator<Item = &'a Value>, tags: &Tags) -> Result<Self, Error> {
        let mut positions = Self::default();
        for item in items {
            positions.push(tags.identity(item)?);
        }
        Ok(positions)
    }

    pub fn push(&mut self, identity: &Value) {
        self.first.entry(identity.clone()).or_insert(self.length);
        self.length += 1;
    }

    pub fn get(&self, identity: &Value) -> Option<usize> {
        self.first.get(identity).copied()
    }
}

/// Puts the items that the patch names in its order. Each other item comes before the first of
/// those that it used to precede, so new items lead unless the patch places them.
pub fn arrange(
    items: &mut Vec<Value>,
    wanted: &Positions,
    before: &Positions,
    tags: &Tags,
) -> Result<(), Error> {
    let (mut named, mut others) = (Vec::new(), Vec::new());
    for item in items.drain(..) {
        let identity = tags.identity(&item)?;
        let old = before.get(identity);
        match wanted.get(identity) {
            Some(new) => named.push((new, old, item)),
            None => others.push((old.unwrap_or(usize::MAX), item)),
        }
    }
    // A directive is left in a list that came whole with a new item.
    let is_deletion = |item: &Value| item[PATCH] == "delete";
    named.sort_by_key(|(new, _, item)| if is_deletion(item) { usize::MAX } else { *new });
    others.sort_by_key(|(old, item)| if is_deletion(item) { usize::MAX } else { *old });
    let mut others = others.into_iter().peekable();
    for (_, old, item) in named {
        while let Some((_, other)) = others.next_if(|(other, _)| Some(*other) < old) {
            items.push(other);
        }
        items.push(item);
    }
    items.extend(others.map(|(_, other)| other));
    Ok(())
}

/// The patch's own items must occur in `$setElementOrder`, and in the same order.
pub fn check(change: &[Value], order: &[Value], tags: &Tags) -> Result<(), Error> {
    if order.is_empty() {
        return Ok(());
    }
    let mismatch = || {
        let (change, order) = (printed_list(change), printed_list(order));
        Error::Unmergeable(format!(
            "The order in patch list:\n{change}\n doesn't match {SET_ORDER} list:\n{order}\n"
        ))
    };
    let mut rest = order.iter();
    for item in change.iter().filter(|item| item[PATCH] != "delete") {
        // Kubernetes passes over other directives too, but only while some of the order is left.
        if item.get(PATCH).is_some() && rest.len() > 0 {
            continue;
        }
        loop {
            let listed = rest.next().ok_or_else(mismatch)?;
            if tags.identity(item)? == tags.identity(listed)? {
                break;
            }
        }
    }
    Ok(())
}
