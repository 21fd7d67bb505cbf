//! From a checked tree to nodes: variables get slots, and what is constant is worked out.

use typekube_text::pattern;

use super::Machine;
use super::node::{Access, Call, Constant, Element, Loop, Node, Start};
use crate::cost::Price;
use crate::library::{Callee, Pattern};
use crate::syntax::{self, Expr, Fold, Kind, Meaning, Selection};
use crate::value::{Heap, Value};

const CONVERSIONS: [&str; 10] =
    ["bool", "bytes", "double", "duration", "dyn", "int", "string", "timestamp", "type", "uint"];

pub struct Plan {
    pub root: Node,
    pub slots: usize,
}

struct Planner<'a> {
    /// Names with their slots. The innermost comes last.
    scope: Vec<(&'a str, usize)>,
    slots: usize,
    /// The first constant that could not be worked out.
    fault: Option<String>,
}

impl Plan {
    pub fn new<'a>(expr: &Expr<'a>, given: impl Iterator<Item = &'a str>) -> Result<Self, String> {
        let scope: Vec<_> = given.zip(0..).collect();
        let mut planner = Planner { slots: scope.len(), scope, fault: None };
        let root = planner.plan(expr);
        planner.fault.map_or(Ok(Self { root, slots: planner.slots }), Err)
    }
}

impl<'a> Planner<'a> {
    fn plan(&mut self, expr: &Expr<'a>) -> Node {
        match (expr.kind, expr.meaning.get()) {
            (_, Meaning::Type(name)) => Node::Constant(Constant::Type(name)),
            (Kind::Literal(literal), _) => Node::of(literal.into()),
            (Kind::Name(name), _) => self.variable(name),
            (Kind::Select(operand, field, how), _) => {
                self.plan(operand).then(Node::of(Value::String(field)), how)
            }
            (Kind::Call { arguments, .. }, Meaning::Function(callee)) => {
                let mut planned = Vec::with_capacity(arguments.len());
                for argument in arguments {
                    planned.push(self.plan(argument));
                }
                self.call(callee, planned)
            }
            (Kind::List(items), _) => self.list(items),
            (Kind::Map(entries), _) => self.map(entries),
            (Kind::Fold(fold), _) => self.fold(fold),
            (Kind::Bind(name, value, body), _) => self.bind(name, value, body),
            // The checker has refused these.
            (Kind::Call { .. } | Kind::Message(_), _) => Node::of(Value::Null),
        }
    }

    fn variable(&self, name: &str) -> Node {
        let slot = self.scope.iter().rev().find(|(known, _)| *known == name).map_or(0, |it| it.1);
        let start = Start::Variable(slot);
        Node::Access(Access { start, steps: Vec::new(), is_presence_test: false })
    }

    fn call(&mut self, callee: Callee, arguments: Vec<Node>) -> Node {
        let name = callee.function.name;
        let special = match name {
            "_?_:_" => arguments.try_into().map(Node::Choice),
            "_&&_" | "_||_" => arguments
                .try_into()
                .map(|operands| Node::Logic { decisive: name == "_||_", operands }),
            "or" | "orValue" => arguments
                .try_into()
                .map(|operands| Node::Fallback { unwraps: name != "or", operands }),
            "_[_]" | "_[?_]" => arguments.try_into().map(|[owner, key]: [Node; 2]| {
                self.check_key(&key);
                owner.then(key, if name == "_[_]" { Selection::Plain } else { Selection::Optional })
            }),
            "@in" if callee.price() == Price::Membership => one_of(arguments),
            _ => Err(arguments),
        };
        special.unwrap_or_else(|arguments| self.ordinary_call(callee, arguments))
    }

    fn check_key(&mut self, key: &Node) {
        let name = match key {
            Node::Constant(Constant::Null) => "types.Null",
            Node::Constant(Constant::Bytes(_)) => "types.Bytes",
            Node::Constant(Constant::Duration(_)) => "types.Duration",
            Node::Constant(Constant::Timestamp(_)) => "types.Timestamp",
            Node::Constant(Constant::Type(_)) => "*types.Type",
            Node::List { is_constant: true, .. } => "*types.baseList",
            Node::Map { is_constant: true, .. } => "*types.baseMap",
            _ => return,
        };
        self.fault.get_or_insert_with(|| format!("invalid qualifier type: {name}"));
    }

    fn ordinary_call(&mut self, callee: Callee, mut arguments: Vec<Node>) -> Node {
        let (name, price) = (callee.function.name, callee.price());
        let mut stops_at_error = arguments.len() > 2;
        if let ("matches" | "find" | "findAll", [_, Node::Constant(constant), ..]) =
            (name, &mut arguments[..])
            && let Constant::String(text) = constant
        {
            // The checker has looked at that of the method `matches`.
            if price != Price::Matching && self.fault.is_none() {
                self.fault = pattern::check(text).err();
            }
            *constant = Constant::Pattern(Box::new(Pattern::new(text)));
            stops_at_error = true;
        }
        let is_known =
            matches!(&arguments[..], [only] if only.is_constant()) && CONVERSIONS.contains(&name);
        let call = Node::Call(Call { callee, price, arguments, stops_at_error });
        if is_known { self.work_out(call) } else { call }
    }

    fn work_out(&mut self, conversion: Node) -> Node {
        let conversion = match conversion {
            Node::Call(mut call) if call.callee.function.name == "dyn" => {
                return call.arguments.remove(0);
            }
            other => other,
        };
        let (heap, plan) = (Heap::default(), Plan { root: conversion, slots: 0 });
        let outcome = Machine::new(&heap, &plan, [].into_iter()).evaluate(&plan.root);
        self.fault = self.fault.take().or(outcome.err().map(str::to_owned));
        Node::of(outcome.unwrap_or(Value::Null))
    }

    fn list(&mut self, items: &[syntax::Element<'a>]) -> Node {
        let items: Vec<_> = items.iter().map(|item| self.element(item)).collect();
        Node::List { is_constant: items.iter().all(|item| item.value.is_constant()), items }
    }

    fn map(&mut self, entries: &[(&Expr<'a>, syntax::Element<'a>)]) -> Node {
        let entries: Vec<_> =
            entries.iter().map(|(key, it)| (self.plan(key), self.element(it))).collect();
        let is_constant =
            entries.iter().all(|(key, it)| key.is_constant() && it.value.is_constant());
        Node::Map { entries, is_constant }
    }

    fn element(&mut self, element: &syntax::Element<'a>) -> Element {
        Element { value: self.plan(element.value), is_optional: element.is_optional }
    }

    fn fold(&mut self, fold: &Fold<'a>) -> Node {
        let (range, outer) = (self.plan(fold.range), self.scope.len());
        let slot = self.declare(fold.variables.0);
        let has_two_variables = fold.variables.1.map(|name| self.declare(name)).is_some();
        let (filter, body) = (fold.filter.map(|filter| self.plan(filter)), self.plan(fold.body));
        self.scope.truncate(outer);
        Node::Loop(Box::new(Loop {
            purpose: fold.purpose,
            range,
            slot,
            has_two_variables,
            filter,
            body,
        }))
    }

    fn bind(&mut self, name: &'a str, value: &Expr<'a>, body: &Expr<'a>) -> Node {
        let (value, slot) = (self.plan(value), self.declare(name));
        let body = self.plan(body);
        self.scope.pop();
        Node::Bind(slot, Box::new([value, body]))
    }

    fn declare(&mut self, name: &'a str) -> usize {
        self.scope.push((name, self.slots));
        self.slots += 1;
        self.slots - 1
    }
}

/// Gives the operands of `in` back, unless the list is of scalar constants.
fn one_of(operands: Vec<Node>) -> Result<Node, Vec<Node>> {
    let is_scalar = |item: &Element| {
        use Constant::*;
        matches!(item.value, Node::Constant(Bool(_) | Int(_) | Uint(_) | Double(_) | String(_)))
    };
    match <[Node; 2]>::try_from(operands)? {
        [_, Node::List { items, .. }] if items.is_empty() => Ok(Node::of(Value::Bool(false))),
        [wanted, Node::List { items, .. }] if items.iter().all(is_scalar) => {
            let constant = |item: Element| match item.value {
                Node::Constant(constant) => Some(constant),
                _ => None,
            };
            Ok(Node::OneOf(Box::new(wanted), items.into_iter().filter_map(constant).collect()))
        }
        others => Err(others.into()),
    }
}
