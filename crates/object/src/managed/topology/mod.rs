//! What a schema says about ownership: which parts of an object are owned whole, and what tells a
//! list's items apart.

mod compile;

use rustc_hash::FxHashMap;
use serde_json::{Map, Value};

use super::step::Step;
use crate::field::Quoted;

/// A kind's schema and all that it reaches, with references resolved.
pub struct Topology {
    nodes: Vec<Node>,
    root: Id,
}

/// An index into the nodes.
type Id = usize;

/// Any value, owned whole.
const OPAQUE: Id = 0;
/// Any value. Its maps are owned key by key, and its lists whole.
const DEDUCED: Id = 1;

/// What a value may be. With no type in its schema, it may be all three.
#[derive(Default)]
struct Node {
    scalar: Option<Scalar>,
    list: Option<List>,
    fields: Option<Fields>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Scalar {
    Number,
    String,
    Boolean,
    Any,
}

pub struct List {
    item: Id,
    pub is_atomic: bool,
    /// Each with its default. A set has none.
    keys: Vec<(String, Option<Value>)>,
}

/// Those of a struct or of a map.
pub struct Fields {
    named: FxHashMap<String, Id>,
    others: Option<Id>,
    pub is_atomic: bool,
}

/// A node, in its topology.
#[derive(Clone, Copy)]
pub struct Place<'a> {
    nodes: &'a [Node],
    id: Id,
}

/// The way to treat one value.
#[derive(Clone, Copy)]
pub enum Form<'a> {
    Scalar(Scalar),
    List(&'a List),
    Fields(&'a Fields),
}

impl Topology {
    pub fn root(&self) -> Place<'_> {
        Place { nodes: &self.nodes, id: self.root }
    }
}

impl<'a> Place<'a> {
    /// What the value is, if the schema allows that, and otherwise what the schema asks for.
    pub fn form(self, value: &Value) -> Form<'a> {
        let node = &self.nodes[self.id];
        let (scalar, list) = (node.scalar.map(Form::Scalar), node.list.as_ref().map(Form::List));
        let fields = node.fields.as_ref().map(Form::Fields);
        let own = match value {
            Value::Null | Value::Object(_) => fields,
            Value::Array(_) => list,
            _ => scalar,
        };
        own.or(fields).or(scalar).or(list).unwrap_or(Form::Scalar(Scalar::Any))
    }

    /// The place of a field. One that is not declared can only be another version's.
    pub fn field(self, fields: &Fields, name: &str) -> Self {
        Self { id: fields.named.get(name).copied().or(fields.others).unwrap_or(DEDUCED), ..self }
    }

    pub fn item(self, list: &List) -> Self {
        Self { id: list.item, ..self }
    }

    /// Where an encoded step leads, and whether it is to a field that the schema names.
    pub fn follow(self, step: &str) -> Option<(Self, bool)> {
        let node = &self.nodes[self.id];
        match Step::name_in(step) {
            Some(name) => {
                node.fields.as_ref().map(|fields| (self.field(fields, name), fields.names(name)))
            }
            None => node.list.as_ref().map(|list| (self.item(list), false)),
        }
    }

    /// Whether the schema has a type for it that can only be owned whole.
    pub fn is_atomic(self) -> bool {
        match self.form(&Value::Null) {
            Form::Scalar(_) => false,
            Form::List(list) => list.is_atomic,
            Form::Fields(fields) => {
                fields.is_atomic && !(fields.named.is_empty() && fields.others == Some(DEDUCED))
            }
        }
    }
}

impl Fields {
    pub fn names(&self, name: &str) -> bool {
        self.named.contains_key(name)
    }

    pub fn allows(&self, name: &str) -> bool {
        self.others.is_some() || self.names(name)
    }
}

impl List {
    /// What tells an item from the others, or why nothing does.
    pub fn step(&self, item: &Value) -> Result<Step<'static>, String> {
        let fault = match item {
            Value::Object(fields) if !self.keys.is_empty() => return self.key(fields),
            Value::Null if !self.keys.is_empty() => "with keys may not have a null element",
            _ if !self.keys.is_empty() => "with keys may not have non-map elements",
            Value::Object(_) => "without keys has an element that's a map type",
            Value::Null => "without keys has an element that's an explicit null",
            Value::Array(_) => {
                return Err("not supported: associative list with lists as elements".to_owned());
            }
            scalar => return Ok(Step::Value(scalar.clone())),
        };
        Err(format!("associative list {fault}"))
    }

    /// The same, encoded.
    pub fn identify(&self, item: &Value) -> Option<String> {
        self.step(item).ok().map(|step| step.encode())
    }

    fn key(&self, fields: &Map<String, Value>) -> Result<Step<'static>, String> {
        let given = |(name, default): &(String, Option<Value>)| {
            Some((name.clone(), fields.get(name).or(default.as_ref())?.clone()))
        };
        let keys: Map<_, _> = self.keys.iter().filter_map(given).collect();
        if !keys.is_empty() {
            return Ok(Step::Key(keys));
        }
        let names: Vec<_> = self.keys.iter().map(|(name, _)| Quoted(name).to_string()).collect();
        Err(format!(
            "associative list with keys has an element that omits all key fields [{}] (and doesn't \
             have default values for any key fields)",
            names.join(" ")
        ))
    }
}
