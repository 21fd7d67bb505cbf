//! Runs a plan, and counts its cost as the server does.

mod access;
mod loops;
mod node;
mod plan;

use std::collections::BTreeMap;

use node::{Call, Constant, Element, Node};
pub use plan::Plan;
use smallvec::SmallVec;

use crate::cost::{NEW_LIST, NEW_MAP};
use crate::value::{Heap, Key, NO_OVERLOAD, Outcome, Value, equal};

/// The most that one run may cost.
pub const LIMIT: u64 = 1_000_000;

pub struct Machine<'a> {
    heap: &'a Heap,
    /// One for each variable of the expression, those that it is given first.
    slots: SmallVec<[Slot<'a>; 6]>,
    pub cost: u64,
}

#[derive(Clone, Copy)]
enum Slot<'a> {
    Ready(Outcome<'a>),
    /// It costs nothing unless it is used.
    Pending(&'a Node),
}

impl<'a> Machine<'a> {
    pub fn new(heap: &'a Heap, plan: &Plan, given: impl Iterator<Item = Outcome<'a>>) -> Self {
        let mut slots: SmallVec<_> = given.map(Slot::Ready).collect();
        slots.resize(plan.slots, Slot::Ready(Ok(Value::Null)));
        Self { heap, slots, cost: 0 }
    }

    pub fn is_spent(&self) -> bool {
        self.cost > LIMIT || self.heap.is_exhausted()
    }

    /// Once this has failed it always will, so it does no harm that `||` can pass over the error.
    fn charge(&mut self, cost: u64) -> Outcome<'a, ()> {
        self.cost = self.cost.saturating_add(cost);
        if self.is_spent() { Err("cost limit exceeded") } else { Ok(()) }
    }

    pub fn evaluate(&mut self, node: &'a Node) -> Outcome<'a> {
        match node {
            Node::Constant(constant) => Ok(constant.value()),
            Node::Access(access) => {
                let outcome = self.access(access);
                self.charge(access.own_cost()).and(outcome)
            }
            Node::Call(call) => self.call(call),
            Node::Logic { decisive, operands } => self.logic(*decisive, operands),
            Node::Choice(parts) => self.choose(parts),
            Node::Fallback { unwraps, operands } => self.fall_back(*unwraps, operands),
            Node::OneOf(wanted, choices) => self.is_one_of(wanted, choices),
            Node::List { items, is_constant } => {
                let list = self.list(items);
                self.charge(if *is_constant { 0 } else { NEW_LIST }).and(list)
            }
            Node::Map { entries, is_constant } => {
                let map = self.map(entries);
                self.charge(if *is_constant { 0 } else { NEW_MAP }).and(map)
            }
            Node::Loop(fold) => self.fold(fold),
            Node::Bind(slot, parts) => {
                self.slots[*slot] = Slot::Pending(&parts[0]);
                self.evaluate(&parts[1])
            }
        }
    }

    /// A call is paid for before it is made, and even if an argument is an error.
    fn call(&mut self, call: &'a Call) -> Outcome<'a> {
        let (mut arguments, mut fault) = (SmallVec::<[_; 4]>::new(), None);
        for (index, argument) in call.arguments.iter().enumerate() {
            match self.evaluate(argument) {
                Ok(value) => arguments.push(value),
                Err(error) if call.stops_at_error && index + 1 < call.arguments.len() => {
                    return Err(error);
                }
                Err(error) => {
                    fault = fault.or(Some(error));
                    arguments.push(Value::Null);
                }
            }
        }
        self.charge(call.price.of(&arguments))?;
        fault.map_or_else(|| call.callee.call(self.heap, &arguments), Err)
    }

    /// One operand with the decisive value settles it, even if the other is an error.
    fn logic(&mut self, decisive: bool, [left, right]: &'a [Node; 2]) -> Outcome<'a> {
        let left = self.test(left);
        if left == Ok(decisive) {
            return Ok(Value::Bool(decisive));
        }
        let right = self.test(right);
        if right == Ok(decisive) { right } else { left.and(right) }.map(Value::Bool)
    }

    fn test(&mut self, node: &'a Node) -> Outcome<'a, bool> {
        match self.evaluate(node)? {
            Value::Bool(truth) => Ok(truth),
            _ => Err(NO_OVERLOAD),
        }
    }

    fn fall_back(&mut self, unwraps: bool, [first, second]: &'a [Node; 2]) -> Outcome<'a> {
        match self.evaluate(first)? {
            Value::Optional(None) => self.evaluate(second),
            Value::Optional(Some(value)) if unwraps => Ok(*value),
            other => Ok(other),
        }
    }

    fn is_one_of(&mut self, wanted: &'a Node, choices: &'a [Constant]) -> Outcome<'a> {
        let wanted = self.evaluate(wanted)?;
        Ok(Value::Bool(choices.iter().any(|choice| equal(choice.value(), wanted) == Ok(true))))
    }

    fn list(&mut self, items: &'a [Element]) -> Outcome<'a> {
        let mut values = SmallVec::<[_; 4]>::new();
        for item in items {
            values.extend(self.element(item)?);
        }
        self.heap.list(&values, None)
    }

    fn map(&mut self, entries: &'a [(Node, Element)]) -> Outcome<'a> {
        let mut map = BTreeMap::new();
        for (key, element) in entries {
            let key = self.evaluate(key)?;
            match self.element(element)? {
                Some(value) => map.insert(self.key(key)?, (key, value)),
                None => map.remove(&self.key(key)?),
            };
        }
        self.heap.map(map)
    }

    fn element(&mut self, element: &'a Element) -> Outcome<'a, Option<Value<'a>>> {
        match self.evaluate(&element.value)? {
            value if !element.is_optional => Ok(Some(value)),
            Value::Optional(value) => Ok(value.copied()),
            other => self.heap.fail(format_args!(
                "cannot initialize optional list element from non-optional value {other}"
            )),
        }
    }

    fn key(&self, value: Value<'a>) -> Outcome<'a, Key<'a>> {
        let refuse = || self.heap.fail(format_args!("unsupported key type: {}", value.ty().name()));
        Key::of(value).map_or_else(refuse, Ok)
    }
}
