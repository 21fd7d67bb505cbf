//! The macros that loop. Each charges what the server's spelling of it would cost.
//!
//! There, the result so far is a variable, which costs 1 to read, and each call on it costs 1.

use std::collections::BTreeMap;

use super::node::Loop;
use super::{Machine, Slot};
use crate::cost::NEW_LIST;
use crate::syntax::Purpose;
use crate::value::{Key, List, NO_OVERLOAD, Outcome, Value};

type Entries<'a> = BTreeMap<Key<'a>, (Value<'a>, Value<'a>)>;

/// What is left of a loop's range.
enum Turns<'a> {
    Items(List<'a>, usize),
    Entries(Box<dyn Iterator<Item = (Value<'a>, Outcome<'a>)> + 'a>),
}

impl<'a> Machine<'a> {
    pub(super) fn fold(&mut self, fold: &'a Loop) -> Outcome<'a> {
        let range = self.evaluate(&fold.range)?;
        let turns = &mut self.turns(range, fold)?;
        let outcome = match fold.purpose {
            Purpose::All => self.search(fold, turns, false),
            Purpose::Exists => self.search(fold, turns, true),
            Purpose::ExistsOne => self.count(fold, turns),
            Purpose::List => self.gather_items(fold, turns),
            Purpose::Map | Purpose::Entries => self.gather_entries(fold, turns),
        };
        self.charge(1).and(outcome)
    }

    fn turns(&self, range: Value<'a>, fold: &Loop) -> Outcome<'a, Turns<'a>> {
        let name = match range {
            Value::List(list) => return Ok(Turns::Items(list, 0)),
            Value::Map(map) => return Ok(Turns::Entries(map.entries())),
            Value::Null => "Null",
            Value::Bool(_) => "Bool",
            Value::Int(_) => "Int",
            Value::Double(_) => "Double",
            Value::String(_) => "String",
            other => other.ty().name(),
        };
        match fold.has_two_variables {
            true => {
                self.heap.fail(format_args!("unsupported comprehension range type: types.{name}"))
            }
            false => self.heap.fail(format_args!("got 'types.{name}', expected iterable type")),
        }
    }

    /// Gives the variables their next values, and returns the index or the key.
    fn turn(&mut self, fold: &Loop, turns: &mut Turns<'a>) -> Option<Value<'a>> {
        let (key, value, only) = match turns {
            _ if self.is_spent() => return None,
            Turns::Items(list, next) => {
                let (index, item) = (Value::Int(*next as i64), list.get(*next)?);
                *next += 1;
                (index, item, item)
            }
            Turns::Entries(entries) => entries.next().map(|(key, value)| (key, value, Ok(key)))?,
        };
        self.slots[fold.slot] = Slot::Ready(if fold.has_two_variables { Ok(key) } else { only });
        if fold.has_two_variables {
            self.slots[fold.slot + 1] = Slot::Ready(value);
        }
        Some(key)
    }

    /// Looks for a turn with the decisive value. Errors count only if there is none.
    fn search(&mut self, fold: &'a Loop, turns: &mut Turns<'a>, decisive: bool) -> Outcome<'a> {
        let mut so_far = Ok(!decisive);
        while self.turn(fold, turns).is_some() {
            self.cost += 2 + u64::from(decisive);
            if so_far == Ok(decisive) {
                break;
            }
            self.cost += 1;
            let test = self.test(&fold.body);
            so_far = if test == Ok(decisive) { test } else { so_far.and(test) };
        }
        so_far.map(Value::Bool)
    }

    fn count(&mut self, fold: &'a Loop, turns: &mut Turns<'a>) -> Outcome<'a> {
        let mut count = Ok(0);
        while self.turn(fold, turns).is_some() {
            let test = self.test(&fold.body);
            self.cost += if test == Ok(true) { 2 } else { 0 };
            count = test.and_then(|holds| Ok(count? + usize::from(holds)));
        }
        self.cost += 1;
        Ok(Value::Bool(count? == 1))
    }

    fn gather_items(&mut self, fold: &'a Loop, turns: &mut Turns<'a>) -> Outcome<'a> {
        let (mut items, mut fault) = (Vec::new(), None);
        while self.turn(fold, turns).is_some() {
            if self.passes(fold, &mut fault) {
                self.cost += if fold.body.is_constant() { 2 } else { 2 + NEW_LIST };
                match self.evaluate(&fold.body) {
                    Ok(item) => items.push(item),
                    Err(error) => fault = fault.or(Some(error)),
                }
            }
        }
        fault.map_or_else(|| self.heap.list(&items, None), Err)
    }

    fn gather_entries(&mut self, fold: &'a Loop, turns: &mut Turns<'a>) -> Outcome<'a> {
        let (mut entries, mut fault) = (Entries::new(), None);
        while let Some(key) = self.turn(fold, turns) {
            if self.passes(fold, &mut fault) {
                self.cost += 1;
                // After an error, only `transformMapEntry` goes on evaluating its body.
                if fault.is_none() || fold.purpose == Purpose::Entries {
                    fault = fault.or(self.add_entries(fold, key, &mut entries).err());
                }
            }
        }
        fault.map_or_else(|| self.heap.map(entries), Err)
    }

    fn add_entries(
        &mut self,
        fold: &'a Loop,
        key: Value<'a>,
        entries: &mut Entries<'a>,
    ) -> Outcome<'a, ()> {
        self.cost += if fold.purpose == Purpose::Map { 2 } else { 1 };
        let body = self.evaluate(&fold.body)?;
        let mut insert = |key, value| match entries.insert(self.key(key)?, (key, value)) {
            Some(_) => self.heap.fail(format_args!("insert failed: key {key} already exists")),
            None => Ok(()),
        };
        match (fold.purpose, body) {
            (Purpose::Map, _) => insert(key, body),
            (_, Value::Map(more)) => {
                more.entries().try_for_each(|(key, value)| insert(key, value?))
            }
            _ => Err(NO_OVERLOAD),
        }
    }

    /// An error in the filter takes the place of any before it.
    fn passes(&mut self, fold: &'a Loop, fault: &mut Option<&'a str>) -> bool {
        let test = fold.filter.as_ref().map_or(Ok(true), |filter| self.test(filter));
        *fault = test.err().or(*fault);
        test == Ok(true)
    }
}
