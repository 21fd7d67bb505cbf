//! Where the values that one run makes are kept, until it ends.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::fmt::Display;

use bumpalo::Bump;
use regex::Regex;
use rustc_hash::FxHashMap;
use typekube_api::Schema;

use super::collections::Built;
use super::{Key, List, Map, Outcome, Value};

/// Some calls double a value at a cost of one, so the budget alone does not bound these.
const MOST_BYTES: usize = 256 << 20;
const MOST: Bulk = Bulk { height: 256, parts: 1 << 24 };

#[derive(Default)]
pub struct Heap {
    arena: Bump,
    is_exhausted: Cell<bool>,
    /// The regular expressions that came from the object.
    pub patterns: RefCell<FxHashMap<String, Regex>>,
}

/// How much there is to a value, counting a shared part each time it occurs.
#[derive(Clone, Copy)]
pub struct Bulk {
    height: usize,
    parts: usize,
}

impl Heap {
    /// What to say of a run that has exhausted its heap.
    pub fn limits() -> String {
        let (mebibytes, Bulk { height, parts }) = (MOST_BYTES >> 20, MOST);
        format!("its values exceed the limit of {mebibytes} MiB, {parts} parts or {height} levels")
    }

    pub fn is_exhausted(&self) -> bool {
        self.is_exhausted.get()
    }

    /// To be called before something large is made.
    pub fn make_room(&self, bytes: usize) -> Outcome<'static, ()> {
        // The arena grows by doubling, so up to half of it is still free.
        let used = self.arena.allocated_bytes() - self.arena.chunk_capacity();
        self.allow(used.saturating_add(bytes) <= MOST_BYTES)
    }

    fn allow(&self, is_within_limits: bool) -> Outcome<'static, ()> {
        self.is_exhausted.set(self.is_exhausted() || !is_within_limits);
        if self.is_exhausted() { Err("out of memory") } else { Ok(()) }
    }

    pub fn keep<T: Copy>(&self, value: T) -> &T {
        self.arena.alloc(value)
    }

    pub fn text(&self, text: &str) -> Outcome<'_, &str> {
        self.make_room(text.len()).map(|()| &*self.arena.alloc_str(text))
    }

    pub fn string(&self, text: impl Display) -> Outcome<'_> {
        self.text(&text.to_string()).map(Value::String)
    }

    pub fn bytes(&self, bytes: &[u8]) -> Outcome<'_> {
        self.make_room(bytes.len()).map(|()| Value::Bytes(self.arena.alloc_slice_copy(bytes)))
    }

    pub fn fail<T>(&self, message: impl Display) -> Outcome<'_, T> {
        Err(self.text(&message.to_string())?)
    }

    pub fn some<'a>(&'a self, value: Value<'a>) -> Outcome<'a> {
        self.measure([value].into_iter()).map(|_| Value::Optional(Some(self.keep(value))))
    }

    /// With a schema, it has that list's kind of equality.
    pub fn list<'a>(&'a self, items: &[Value<'a>], schema: Option<&'a Schema>) -> Outcome<'a> {
        self.make_room(size_of_val(items))?;
        let bulk = self.measure(items.iter().copied())?;
        let elements = &*self.arena.alloc_slice_copy(items);
        Ok(Value::List(List::Built(self.keep(Built { elements, bulk }), schema)))
    }

    pub fn strings<'a>(&'a self, texts: impl IntoIterator<Item = &'a str>) -> Outcome<'a> {
        self.list(&texts.into_iter().map(Value::String).collect::<Vec<_>>(), None)
    }

    pub fn map<'a>(&'a self, entries: BTreeMap<Key<'a>, (Value<'a>, Value<'a>)>) -> Outcome<'a> {
        self.make_room(entries.len() * 2 * size_of::<Value>())?;
        let bulk = self.measure(entries.values().flat_map(|&(key, value)| [key, value]))?;
        let elements = &*self.arena.alloc_slice_fill_iter(entries.into_values());
        Ok(Value::Map(Map::Built(self.keep(Built { elements, bulk }))))
    }

    fn measure<'a>(&self, parts: impl Iterator<Item = Value<'a>>) -> Outcome<'static, Bulk> {
        let bulk = parts.map(bulk).fold(Bulk { height: 0, parts: 1 }, Bulk::holding);
        self.allow(bulk.height <= MOST.height && bulk.parts <= MOST.parts).map(|()| bulk)
    }
}

impl Bulk {
    fn holding(self, part: Self) -> Self {
        Self { height: self.height.max(part.height + 1), parts: self.parts + part.parts }
    }
}

fn bulk(value: Value) -> Bulk {
    let single = Bulk { height: 0, parts: 1 };
    match value {
        Value::List(List::Built(built, _)) => built.bulk,
        Value::Map(Map::Built(built)) => built.bulk,
        Value::Optional(Some(inner)) => single.holding(bulk(*inner)),
        _ => single,
    }
}
