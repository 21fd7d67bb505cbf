//! Built-in kinds. The real server reads an object into Go structs and writes it out again; this
//! leaves the same JSON.

mod compile;
mod scalar;

use rustc_hash::FxHashMap;
use serde_json::{Map, Value};

use crate::decode::complain;
use crate::field::Path;
use scalar::{Refusal, Scalar};

/// A definition and all that it reaches, with references resolved. The first node is the root.
pub struct Type {
    nodes: Vec<Node>,
}

/// An index into the nodes.
type Id = usize;

enum Node {
    Any,
    Scalar(Scalar),
    List(Id),
    Map(Id),
    Struct(Struct),
    /// A struct or anything else, as `additionalProperties` is in a CRD.
    StructOrAny(Id),
}

struct Struct {
    /// With its package: `v1.PodSpec`.
    name: String,
    fields: FxHashMap<String, (Id, Presence)>,
    /// The fields that are never absent, and what they start as.
    implied: Vec<(String, Value)>,
}

/// When Go's encoder writes a field.
#[derive(Clone, Copy, PartialEq)]
enum Presence {
    /// If it is set, even to zero.
    IfSet,
    /// Unless it is zero or empty.
    IfNotEmpty,
    /// Always, as its type's zero if it is unset.
    Always,
    /// Always, as null if it is unset.
    OrNull,
}

impl Type {
    /// Checks types, drops unknown and empty fields, adds those that Go always sends, and makes
    /// scalars canonical. The error is in the words of Go's decoder.
    pub fn conform(
        &self,
        value: &mut Value,
        path: Path,
        complaints: &mut Vec<String>,
    ) -> Result<(), String> {
        Walk { ty: self, complaints, depth: 0 }
            .value(0, value, path, "")
            .map_err(|misfit| misfit.message)
    }

    /// The field that [`Self::conform`] would fail on, which Go's words do not tell in full.
    pub fn misfit(&self, mut value: Value, path: Path) -> Option<String> {
        let mut walk = Walk { ty: self, complaints: &mut Vec::new(), depth: 0 };
        walk.value(0, &mut value, path, "").err().map(|misfit| misfit.field)
    }

    /// What Go writes for a struct in which nothing is set, and nothing is defaulted.
    pub fn zero(&self) -> Value {
        self.zero_of(0, 0)
    }

    fn zero_of(&self, id: Id, depth: usize) -> Value {
        let sent = |(name, &(id, presence)): (&String, _)| match presence {
            Presence::Always => Some((name.clone(), self.zero_of(id, depth + 1))),
            Presence::OrNull => Some((name.clone(), Value::Null)),
            Presence::IfSet | Presence::IfNotEmpty => None,
        };
        match &self.nodes[id] {
            Node::Scalar(scalar) => scalar.zero(),
            Node::Struct(known) if depth < crate::decode::MAX_DEPTH => {
                known.fields.iter().filter_map(sent).collect()
            }
            _ => Value::Null,
        }
    }

    /// Copies from `old` the fields that this type does not have.
    pub fn keep_unknown(&self, object: &mut Value, old: &Value) {
        crate::versions::keep_unknown(object, old, (self, 0));
    }

    fn go_name(&self, id: Id) -> String {
        match &self.nodes[id] {
            Node::Any | Node::StructOrAny(_) => "interface {}".to_owned(),
            Node::Scalar(scalar) => scalar.go_name().to_owned(),
            Node::List(item) => format!("[]{}", self.go_name(*item)),
            Node::Map(value) => format!("map[string]{}", self.go_name(*value)),
            Node::Struct(fields) => fields.name.clone(),
        }
    }

    fn is_empty(&self, id: Id, value: &Value) -> bool {
        match value {
            Value::Null => true,
            _ if matches!(self.nodes[id], Node::Any) => false,
            Value::Bool(flag) => !flag,
            Value::Number(number) => number.as_f64() == Some(0.0),
            Value::String(text) => text.is_empty(),
            Value::Array(items) => items.is_empty(),
            Value::Object(fields) => fields.is_empty(),
        }
    }
}

impl crate::versions::View for (&Type, Id) {
    fn field(self, name: &str) -> Option<Self> {
        match &self.0.nodes[self.1] {
            Node::Struct(known) => known.fields.get(name).map(|&(id, _)| (self.0, id)),
            Node::Map(value) => Some((self.0, *value)),
            _ => Some(self),
        }
    }

    fn item(self) -> Self {
        match self.0.nodes[self.1] {
            Node::List(item) => (self.0, item),
            _ => self,
        }
    }
}

struct Misfit {
    field: String,
    message: String,
}

struct Walk<'a> {
    ty: &'a Type,
    complaints: &'a mut Vec<String>,
    depth: usize,
}

impl Walk<'_> {
    /// `owner` is the struct that the value lies in. Null becomes the type's zero.
    fn value(&mut self, id: Id, value: &mut Value, path: Path, owner: &str) -> Result<(), Misfit> {
        let (ty, misfit) = (self.ty, |message| Misfit { field: path.to_string(), message });
        match (&ty.nodes[id], &mut *value) {
            (Node::Scalar(scalar), _) => {
                conform_scalar(*scalar, value, owner, path).map_err(misfit)
            }
            (Node::Struct(known), Value::Object(fields)) => self.fields(known, fields, path),
            // Go refuses a struct that holds itself, but nobody has compiled these.
            (Node::Struct(_), Value::Null) if self.depth < crate::decode::MAX_DEPTH => {
                *value = Map::new().into();
                self.value(id, value, path, owner)
            }
            (Node::List(item), Value::Array(items)) => (items.iter_mut().enumerate())
                .try_for_each(|(index, value)| self.value(*item, value, path.index(index), owner)),
            (Node::Map(entry), Value::Object(entries)) => (entries.iter_mut())
                .try_for_each(|(key, value)| self.value(*entry, value, path.key(key), owner)),
            (Node::StructOrAny(id), Value::Object(_)) => {
                // Such a type decodes itself, and not strictly.
                Walk { complaints: &mut Vec::new(), ..*self }.value(*id, value, path, owner)
            }
            (Node::Any | Node::StructOrAny(_), _) | (_, Value::Null) => Ok(()),
            _ => Err(misfit(mismatch(crate::json::type_name(value), owner, path, &ty.go_name(id)))),
        }
    }

    fn fields(
        &mut self,
        known: &Struct,
        fields: &mut Map<String, Value>,
        path: Path,
    ) -> Result<(), Misfit> {
        for (name, initial) in &known.implied {
            match fields.get_mut(name) {
                None => drop(fields.insert(name.clone(), initial.clone())),
                Some(value) if value.is_null() || (value == "" && initial.is_string()) => {
                    value.clone_from(initial);
                }
                Some(_) => {}
            }
        }
        let mut outcome = Ok(());
        self.depth += 1;
        fields.retain(|name, value| {
            let Some(&(id, presence)) = known.fields.get(name) else {
                complain(self.complaints, "unknown", spell(path.child(name), true));
                return false;
            };
            if outcome.is_ok() && (!value.is_null() || presence == Presence::Always) {
                outcome = self.value(id, value, path.child(name), &known.name);
            }
            if outcome.is_err() {
                return true;
            }
            // Storage is protobuf, which cannot tell an empty list from none.
            let is_collection = matches!(self.ty.nodes[id], Node::List(_) | Node::Map(_));
            if is_collection && self.ty.is_empty(id, value) {
                *value = Value::Null;
            }
            match presence {
                Presence::IfSet => !value.is_null(),
                Presence::IfNotEmpty => !self.ty.is_empty(id, value),
                Presence::Always | Presence::OrNull => true,
            }
        });
        self.depth -= 1;
        outcome
    }
}

/// Reads one field of a struct for which there is no [`Type`].
pub fn int32(value: &Value, owner: &str, path: Path) -> Result<i64, String> {
    conform_scalar(Scalar::Int32, &mut value.clone(), owner, path)?;
    Ok(value.as_i64().unwrap_or_default())
}

fn conform_scalar(
    scalar: Scalar,
    value: &mut Value,
    owner: &str,
    path: Path,
) -> Result<(), String> {
    scalar.conform(value).map_err(|refusal| match refusal {
        Refusal::Type(found) => mismatch(&found, owner, path, scalar.go_name()),
        Refusal::Content(message) => message,
    })
}

fn mismatch(found: &str, owner: &str, path: Path, wanted: &str) -> String {
    let place = match owner.rsplit('.').next().filter(|owner| !owner.is_empty()) {
        Some(owner) => format!("struct field {owner}.{}", spell(path, false)),
        None => "value".to_owned(),
    };
    format!("json: cannot unmarshal {found} into Go {place} of type {wanted}")
}

/// A path as Go's decoder spells it: a key like a field, and sometimes with no keys or indices.
fn spell(path: Path, with_items: bool) -> String {
    match path {
        Path::Root => String::new(),
        Path::Index(parent, _) | Path::Key(parent, _) if !with_items => spell(*parent, false),
        Path::Index(parent, index) => format!("{}[{index}]", spell(*parent, true)),
        Path::Child(Path::Root, name) => name.to_owned(),
        Path::Child(parent, name) | Path::Key(parent, name) => {
            format!("{}.{name}", spell(*parent, with_items))
        }
    }
}
