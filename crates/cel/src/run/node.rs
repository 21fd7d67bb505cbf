//! A checked expression in the form that runs. It owns its parts, and threads can share it.

use crate::cost::Price;
use crate::library::{Callee, Pattern};
use crate::syntax::{Purpose, Selection};
use crate::value::{Timestamp, Value};

pub enum Node {
    Constant(Constant),
    Access(Access),
    Call(Call),
    /// `||` if `true` is decisive, and else `&&`.
    Logic {
        decisive: bool,
        operands: Box<[Node; 2]>,
    },
    Choice(Box<[Node; 3]>),
    /// `orValue` if it unwraps, and else `or`.
    Fallback {
        unwraps: bool,
        operands: Box<[Node; 2]>,
    },
    /// `in` a list of scalar constants, which costs nothing.
    OneOf(Box<Node>, Vec<Constant>),
    List {
        items: Vec<Element>,
        is_constant: bool,
    },
    Map {
        entries: Vec<(Node, Element)>,
        is_constant: bool,
    },
    Loop(Box<Loop>),
    /// A slot, its value, and what uses it.
    Bind(usize, Box<[Node; 2]>),
}

pub enum Constant {
    Null,
    Bool(bool),
    Int(i64),
    Uint(u64),
    Double(f64),
    String(Box<str>),
    Bytes(Box<[u8]>),
    Duration(i64),
    Timestamp(Timestamp),
    Type(&'static str),
    Pattern(Box<Pattern>),
}

/// `start.a[b].?c`, or `has` of it.
pub struct Access {
    pub start: Start,
    pub steps: Vec<Step>,
    pub is_presence_test: bool,
}

pub enum Start {
    Variable(usize),
    Value(Box<Node>),
}

pub struct Step {
    pub key: Node,
    pub is_optional: bool,
}

pub struct Call {
    pub callee: Callee,
    pub price: Price,
    pub arguments: Vec<Node>,
    /// Whether an error keeps the later arguments from being evaluated and paid for.
    pub stops_at_error: bool,
}

pub struct Element {
    pub value: Node,
    pub is_optional: bool,
}

pub struct Loop {
    pub purpose: Purpose,
    pub range: Node,
    /// That of the first variable. The second has the next.
    pub slot: usize,
    pub has_two_variables: bool,
    pub filter: Option<Node>,
    pub body: Node,
}

impl Node {
    pub fn of(scalar: Value) -> Self {
        Self::Constant(match scalar {
            Value::Bool(value) => Constant::Bool(value),
            Value::Int(value) => Constant::Int(value),
            Value::Uint(value) => Constant::Uint(value),
            Value::Double(value) => Constant::Double(value),
            Value::String(text) => Constant::String(text.into()),
            Value::Bytes(bytes) => Constant::Bytes(bytes.into()),
            Value::Duration(length) => Constant::Duration(length),
            Value::Timestamp(time) => Constant::Timestamp(time),
            Value::Type(name) => Constant::Type(name),
            _ => Constant::Null,
        })
    }

    /// With one more step.
    pub fn then(self, key: Self, how: Selection) -> Self {
        let (start, mut steps) = match self {
            Self::Access(Access { start, steps, is_presence_test: false }) => (start, steps),
            other => (Start::Value(Box::new(other)), Vec::new()),
        };
        steps.push(Step { key, is_optional: how == Selection::Optional });
        Self::Access(Access { start, steps, is_presence_test: how == Selection::Presence })
    }

    /// Whether the server works it out once, and charges nothing for it.
    pub fn is_constant(&self) -> bool {
        match self {
            Self::List { is_constant, .. } | Self::Map { is_constant, .. } => *is_constant,
            other => matches!(other, Self::Constant(_)),
        }
    }
}

impl Constant {
    pub fn value(&self) -> Value<'_> {
        match self {
            Self::Null => Value::Null,
            Self::Bool(value) => Value::Bool(*value),
            Self::Int(value) => Value::Int(*value),
            Self::Uint(value) => Value::Uint(*value),
            Self::Double(value) => Value::Double(*value),
            Self::String(text) => Value::String(text),
            Self::Bytes(bytes) => Value::Bytes(bytes),
            Self::Duration(length) => Value::Duration(*length),
            Self::Timestamp(time) => Value::Timestamp(*time),
            Self::Type(name) => Value::Type(name),
            Self::Pattern(pattern) => Value::Pattern(pattern),
        }
    }
}
