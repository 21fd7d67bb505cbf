//! Laying a configuration over an object, and taking fields out of one.

use std::collections::HashMap;

use serde_json::{Map, Value};

use super::set::Branch;
use super::step::Step;
use super::topology::{Form, List, Place};
use crate::json::{self, entries, items};

/// Both have been checked. An empty or null collection in the configuration leaves a full one alone.
pub fn merge(place: Place, live: &mut Value, configured: &Value) {
    match place.form(configured) {
        Form::Fields(fields)
            if !fields.is_atomic && entries(live).chain(entries(configured)).next().is_some() =>
        {
            for (name, value) in entries(configured) {
                merge(place.field(fields, name), json::field(live, name), value);
            }
        }
        Form::List(list) if !list.is_atomic && items(live).len() + items(configured).len() > 0 => {
            let old = live.as_array_mut().map(std::mem::take).unwrap_or_default();
            *live = merge_items(place.item(list), list, old, items(configured)).into();
        }
        _ => live.clone_from(configured),
    }
}

/// The configured items come in their own order, each as late as it can among the others.
fn merge_items(place: Place, list: &List, live: Vec<Value>, configured: &[Value]) -> Vec<Value> {
    let positions: HashMap<_, _> =
        configured.iter().map(|item| list.identify(item)).zip(0..).collect();
    let position = |item: &Value| positions.get(&list.identify(item)).copied();
    let live: Vec<(Option<usize>, _)> =
        live.into_iter().map(|item| (position(&item), item)).collect();
    let mut occurrences = vec![0; configured.len()];
    live.iter().filter_map(|(position, _)| *position).for_each(|at| occurrences[at] += 1);
    let mut shared = (0..configured.len()).filter(|&at| occurrences[at] > 0).peekable();

    let mut merged = Vec::with_capacity(live.len().max(configured.len()));
    let mut bases = vec![Value::Null; configured.len()];
    let mut pending = 0..configured.len();
    let laid_over = |mut base: Value, at: usize| {
        merge(place, &mut base, &configured[at]);
        base
    };
    for (position, item) in live {
        let Some(at) = position else {
            merged.push(item);
            continue;
        };
        // Items that share a key are replaced by the configured one.
        if occurrences[at] == 1 {
            bases[at] = item;
        }
        let due = match shared.next_if_eq(&at) {
            Some(_) => at + 1 - pending.start,
            None => usize::from(shared.peek().is_none()),
        };
        merged.extend(pending.by_ref().take(due).map(|at| laid_over(bases[at].take(), at)));
    }
    merged.extend(pending.map(|at| laid_over(bases[at].take(), at)));
    merged
}

/// Removes a set's members. A collection that this empties becomes null.
pub fn remove(place: Place, value: &mut Value, set: Branch) {
    // Gives whether the value stays.
    let thin = |place, value: &mut Value, set: Branch| {
        if !set.is_member() {
            remove(place, value, set);
        }
        !set.is_member()
    };
    match (place.form(value), &mut *value) {
        (Form::Scalar(_), _) => return,
        (Form::Fields(fields), Value::Object(entries)) if !fields.is_atomic => {
            for (name, set) in
                set.steps().filter_map(|(step, set)| Some((Step::name_in(step)?, set)))
            {
                let place = place.field(fields, name);
                if entries.get_mut(name).is_some_and(|value| !thin(place, value, set)) {
                    entries.remove(name);
                }
            }
        }
        (Form::List(list), Value::Array(items)) if !list.is_atomic => items.retain_mut(|item| {
            let set = list.identify(item).and_then(|step| set.get(&step));
            set.is_none_or(|set| thin(place.item(list), item, set))
        }),
        _ => *value = Value::Null,
    }
    if value.as_object().is_some_and(Map::is_empty) || value.as_array().is_some_and(Vec::is_empty) {
        *value = Value::Null;
    }
}
