//! How lists merge.

use std::collections::HashSet;

use serde_json::Value;

use super::order::{self, Positions};
use super::tags::Tags;
use super::{ListStrategy, Merger, PATCH, drop_directives, unknown_directive};
use crate::field::Path;
use crate::json::{go_type, printed, printed_list};
use crate::patch::Error;

impl Merger<'_> {
    /// Merges a list of the patch into the object's. Returns the order that `$setElementOrder`
    /// takes the object's to have had.
    pub(super) fn list(
        &mut self,
        own: &mut Vec<Value>,
        change: Vec<Value>,
        tags: &Tags,
        subtracts: bool,
        path: &Path,
    ) -> Result<Option<Positions>, Error> {
        if !tags.merges && !subtracts {
            self.note(path, ListStrategy::Replaced);
            *own = change;
        } else if sample(own, &change)?.is_some_and(Value::is_object) {
            return self.objects(own, change, tags, path).map(Some);
        } else if subtracts {
            self.note(path, ListStrategy::Subtracted);
            let unwanted: HashSet<&Value> = change.iter().collect();
            own.retain(|item| !unwanted.contains(item));
        } else {
            self.note(path, ListStrategy::MergedAsSet);
            let (wanted, before) = (Positions::of(&change, tags)?, Positions::of(&*own, tags)?);
            let mut seen = HashSet::new();
            own.extend(change);
            own.retain(|item| seen.insert(item.clone()));
            order::arrange(own, &wanted, &before, tags)?;
        }
        Ok(None)
    }

    /// The list that has a `$setElementOrder`, unless neither the object nor the patch has it.
    pub(super) fn ordered_list(
        &mut self,
        own: Option<Vec<Value>>,
        change: Option<Vec<Value>>,
        order: &[Value],
        tags: &Tags,
        path: &Path,
    ) -> Result<Option<Vec<Value>>, Error> {
        if own.is_none() && change.is_none() {
            return Ok(None);
        }
        let (own_items, new_items) =
            (own.as_deref().unwrap_or(&[]), change.as_deref().unwrap_or(&[]));
        order::check(new_items, order, tags)?;
        if sample(own_items, new_items)?.is_none() {
            return Err(Error::Unmergeable("no elements in any of the given slices".to_owned()));
        }
        let mut before = Positions::of(own_items, tags)?;
        let mut items = match (own, change) {
            (Some(mut own), Some(change)) => {
                before = self.list(&mut own, change, tags, false, path)?.unwrap_or(before);
                own
            }
            (None, Some(mut change)) => {
                self.note(path, ListStrategy::Added);
                change.retain_mut(drop_directives);
                change
            }
            (own, None) => own.unwrap_or_default(),
        };
        self.note(path, ListStrategy::Ordered);
        order::arrange(&mut items, &Positions::of(order, tags)?, &before, tags)?;
        Ok(Some(items))
    }

    fn objects(
        &mut self,
        own: &mut Vec<Value>,
        change: Vec<Value>,
        tags: &Tags,
        path: &Path,
    ) -> Result<Positions, Error> {
        if tags.key.is_empty() {
            return Err(Error::Unmergeable(
                "cannot merge lists without merge key for struct".to_owned(),
            ));
        }
        let (directives, change): (Vec<_>, Vec<_>) =
            change.into_iter().partition(|item| item.get(PATCH).is_some());
        let (mut deleted, mut replaces) = (HashSet::new(), false);
        for directive in &directives {
            match directive[PATCH].as_str() {
                Some("delete") => drop(deleted.insert(tags.identity(directive)?)),
                Some("replace") => replaces = true,
                Some("merge") => {
                    let message = "merging lists cannot yet be specified in the patch";
                    return Err(Error::Unmergeable(message.to_owned()));
                }
                _ => return Err(unknown_directive(directive)),
            }
        }
        let length = own.len();
        own.retain(|item| item.get(tags.key).is_none_or(|identity| !deleted.contains(identity)));
        if replaces {
            self.note(path, ListStrategy::ReplacedOnRequest);
            let before =
                Positions::of(own.iter().filter(|item| item.get(tags.key).is_some()), tags)?;
            *own = change;
            let given = Positions::of(&*own, tags)?;
            order::arrange(own, &Positions::default(), &given, tags)?;
            return Ok(before);
        }

        self.note(path, ListStrategy::MergedByKey(tags.key.to_owned()));
        let (wanted, before) = (Positions::of(&change, tags)?, Positions::of(&*own, tags)?);
        let mut present = Positions::of(&*own, tags)?;
        for item in change {
            let identity = tags.identity(&item)?;
            let Some(index) = present.get(identity) else {
                present.push(identity);
                own.push(item);
                continue;
            };
            let name = format!("{}={}", tags.key, printed(identity));
            if let (Some(Value::Object(target)), Value::Object(patch)) = (own.get_mut(index), item)
            {
                self.object(target, patch, tags.node, &path.key(&name))?;
            }
        }
        // Kubernetes edits the list in place and then reads the old order from it, so new items
        // that took the room of deleted ones count as old.
        let seeming = Positions::of(own.iter().take(length), tags)?;
        order::arrange(own, &wanted, &before, tags)?;
        Ok(seeming)
    }
}

/// Any item of two lists, all of whose items must be of one type.
fn sample<'a>(own: &'a [Value], change: &'a [Value]) -> Result<Option<&'a Value>, Error> {
    let mut items = own.iter().chain(change);
    match items.next() {
        Some(Value::Array(_)) => {
            Err(Error::Inapplicable("lists of lists are not supported".to_owned()))
        }
        Some(first) if first.is_null() || items.any(|item| go_type(item) != go_type(first)) => {
            let (own, change) = (printed_list(own), printed_list(change));
            Err(Error::Unmergeable(format!(
                "list element types are not identical: [{own} {change}]"
            )))
        }
        first => Ok(first),
    }
}
