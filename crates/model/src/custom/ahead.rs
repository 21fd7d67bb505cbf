//! Deriving types ahead of their turn, on other threads.
//!
//! Kinds are derived in order, since that decides what a fault is reported on and where a cycle is cut.
//! But most types meet neither, and come out the same whoever derives them. Scouts take kinds from the
//! far end, keep those types, and drop all else that they find.

use std::collections::VecDeque;

use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use super::Options;
use super::deriver::{Derived, Deriver};
use super::flatten::Flats;
use crate::{Named, Package, TypeDecl};

/// More would mostly meet each other in the same types.
const MOST_SCOUTS: usize = 3;

/// What the derivers of one run share.
#[derive(Default)]
pub struct Ahead<'a> {
    /// The versions of each kind that no thread has begun.
    pub kinds: Mutex<VecDeque<Vec<TypeDecl<'a>>>>,
    /// The types that are the same for all.
    pub settled: Mutex<FxHashMap<Named<'a>, Derived<'a>>>,
    pub flats: Flats,
}

impl<'a> Ahead<'a> {
    /// Runs `in_order` while idle threads scout. It has to take each kind from the front.
    pub fn during<T>(
        &self,
        roots: &[&'a Package<'a>],
        options: &Options,
        in_order: impl FnOnce() -> T,
    ) -> T {
        rayon::in_place_scope(|scope| {
            for _ in 0..MOST_SCOUTS.min(rayon::current_num_threads() - 1) {
                scope.spawn(|_| {
                    let mut scout = Deriver::new(roots, options, self);
                    for decl in std::iter::from_fn(|| self.kinds.lock().pop_back()).flatten() {
                        scout.root(decl);
                    }
                });
            }
            in_order()
        })
    }

    /// Leaves the schemas to the model, since freeing them is slow.
    pub fn leave_to(self, package: &'a Package<'a>) {
        let targets = self.settled.into_inner().into_values().map(|derived| derived.target);
        package.model().free_later((self.flats, Vec::from_iter(targets)));
    }
}
