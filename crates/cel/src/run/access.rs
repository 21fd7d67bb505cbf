//! Variables, and the fields and indexes that follow a value.

use super::node::{Access, Node, Start, Step};
use super::{Machine, Slot};
use crate::value::{Key, Outcome, Value};

impl Access {
    /// What it costs beyond its steps.
    pub fn own_cost(&self) -> u64 {
        let is_choice =
            matches!(&self.start, Start::Value(node) if matches!(**node, Node::Choice(_)));
        (!self.is_presence_test && !is_choice).into()
    }
}

impl<'a> Machine<'a> {
    /// After an optional step, or from an optional value, what is missing gives none.
    pub(super) fn access(&mut self, access: &'a Access) -> Outcome<'a> {
        let absent =
            if access.is_presence_test { Value::Bool(false) } else { Value::Optional(None) };
        let (mut value, mut is_optional) = match self.start(&access.start)? {
            Value::Optional(None) => return Ok(absent),
            // The server takes the data out and wraps it anew, which loses the schema.
            Value::Optional(Some(inner)) => (inner.without_schema(), true),
            value => (value, false),
        };
        for (index, step) in access.steps.iter().enumerate() {
            is_optional |= step.is_optional;
            let is_tested = access.is_presence_test && index + 1 == access.steps.len();
            let found = self.step(value, step, is_optional || is_tested);
            self.cost += u64::from(!is_optional || matches!(found, Ok(Some(_))));
            let Some(found) = found? else { return Ok(absent) };
            value = found;
        }
        match (access.is_presence_test, is_optional) {
            (true, _) => Ok(Value::Bool(true)),
            (_, true) => self.heap.some(value),
            _ => Ok(value),
        }
    }

    fn start(&mut self, start: &'a Start) -> Outcome<'a> {
        match *start {
            Start::Value(ref node) => self.evaluate(node),
            Start::Variable(slot) => match self.slots[slot] {
                Slot::Ready(outcome) => outcome,
                Slot::Pending(node) => {
                    let outcome = self.evaluate(node);
                    self.slots[slot] = Slot::Ready(outcome);
                    outcome
                }
            },
        }
    }

    fn step(
        &mut self,
        owner: Value<'a>,
        step: &'a Step,
        may_lack: bool,
    ) -> Outcome<'a, Option<Value<'a>>> {
        let key = self.resolve(&step.key)?;
        let (found, lack) = match (owner, key) {
            (Value::Map(map), _) => (map.find(key), "no such key"),
            (Value::List(list), _) => {
                (self.index(key)?.and_then(|at| list.get(at)), "index out of bounds")
            }
            _ => (None, "no such key"),
        };
        match found {
            Some(_)
                if !matches!(key, Value::Int(_))
                    && matches!(owner, Value::List(it) if it.schema().is_some()) =>
            {
                self.heap.fail(format_args!("unsupported index: {key}"))
            }
            None if !may_lack => self.heap.fail(format_args!("{lack}: {key}")),
            found => found.transpose(),
        }
    }

    fn index(&self, key: Value<'a>) -> Outcome<'a, Option<usize>> {
        match (Key::of(key), key) {
            (Some(Key::Whole(index)), _) => Ok(index.try_into().ok()),
            (_, Value::Double(_)) => {
                self.heap.fail(format_args!("unsupported index value {key} in list"))
            }
            _ => {
                self.heap.fail(format_args!("unsupported index type '{}' in list", key.ty().name()))
            }
        }
    }

    pub(super) fn choose(&mut self, [condition, then, otherwise]: &'a [Node; 3]) -> Outcome<'a> {
        let branch = if self.test(condition)? { then } else { otherwise };
        self.resolve(branch)
    }

    /// As an index or a branch, an access costs only its steps.
    fn resolve(&mut self, node: &'a Node) -> Outcome<'a> {
        match node {
            Node::Constant(constant) => Ok(constant.value()),
            Node::Access(access) => self.access(access),
            _ => self.evaluate(node),
        }
    }
}
