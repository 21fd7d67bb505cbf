//! What changed on the wire between two versions of an API, and whom that breaks.
//!
//! Only catalogs are compared, so Go names and comments cannot count.

mod cel;
mod change;
mod fields;
mod keywords;
mod node;
mod patterns;
mod protobuf;
mod resources;
mod rule;
#[cfg(test)]
mod tests;
mod validation;

use rustc_hash::FxHashMap;
use typekube_api::Catalog;

pub use change::{Change, Place};
pub use rule::Rule;

/// Every change, the safe ones too. A Go line that several kinds or paths share makes one.
pub fn compare(old: &Catalog, new: &Catalog) -> Vec<Change> {
    let (mut changes, mut seen) = (Vec::<Change>::new(), FxHashMap::default());
    for change in resources::compare(old, new) {
        let line =
            (change.old.0, change.new.0.filter(|_| !change.is_removal() || change.old.0.is_none()));
        let name = change.places.first().map(Place::last_name).map(str::to_owned);
        let at = match line {
            (None, None) => changes.len(),
            _ => {
                *seen.entry((change.rule, change.what.clone(), name, line)).or_insert(changes.len())
            }
        };
        match changes.get_mut(at) {
            Some(first) => first.places.extend(change.places),
            None => changes.push(change),
        }
    }
    for change in &mut changes {
        change.places.sort_by_key(Place::is_alpha);
    }
    changes
}
