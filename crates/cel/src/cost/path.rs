//! Where in the schema a value is, which is how its size is found.

use std::cell::Cell;
use std::ptr;

use bumpalo::Bump;

use super::{Estimator, Size};
use crate::syntax::is_keyword;

/// A variable, then fields and steps such as `@items`.
///
/// The server keeps these in Go slices, and appends to them without copying. So two paths with one
/// beginning share their next step while there is room, and the later overwrites the earlier. That
/// changes the estimates of nested loops, and is done here too.
#[derive(Clone, Copy, Default)]
pub struct Path<'a> {
    room: &'a [Cell<&'a str>],
    length: usize,
}

impl<'a> Path<'a> {
    pub fn to(self, step: &'a str, arena: &'a Bump) -> Self {
        let copy = |at| self.room.get(at).cloned().unwrap_or_default();
        let room = match self.length < self.room.len() {
            true => self.room,
            false => arena.alloc_slice_fill_with((2 * self.length).max(1), copy),
        };
        room[self.length].set(step);
        Self { room, length: self.length + 1 }
    }

    /// The same for a list's items, leaving other paths alone.
    pub fn to_items(self, arena: &'a Bump) -> Self {
        match self.length {
            0 => self,
            length => Self { room: &self.room[..length], length }.to("@items", arena),
        }
    }
}

impl<'a> Estimator<'a, '_> {
    /// Whatever a path begins with is taken for the expression's own value.
    pub(super) fn size_at(&mut self, path: Path<'a>) -> Option<Size> {
        let steps = path.room.get(1..path.length)?;
        let mut shape = self.root?;
        for (index, step) in steps.iter().enumerate() {
            shape = match step.get() {
                "@items" | "@values" => shape.element()?,
                "@keys" => {
                    let is_key = shape.schema.values().is_some() && index + 1 == steps.len();
                    return is_key.then_some(Size::exactly(0));
                }
                // `self.namespace` has a type, but only `self.__namespace__` has a size.
                field if is_keyword(field) => return None,
                field => shape.field(field)?,
            };
        }
        if let Some(most) = shape.stated_size() {
            return Some(Size::up_to(most));
        }
        if self.supposed_small.is_some_and(|small| ptr::eq(small, shape.schema)) {
            return Some(Size::up_to(16));
        }
        if !self.unbounded.iter().any(|(_, known)| ptr::eq(*known, shape.schema)) {
            self.unbounded.push((steps.iter().map(Cell::get).collect(), shape.schema));
        }
        Some(Size::up_to(shape.size_in_request()))
    }
}
