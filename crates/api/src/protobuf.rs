//! How built-in kinds are laid out in protobuf. Schemas cannot say: the nesting differs from JSON's.

use crate::Encoding;

/// The fields of one message.
pub type Message = Vec<Field>;

/// A field of a message.
#[derive(Clone, Debug, PartialEq)]
pub struct Field {
    /// What it is known by on the wire.
    pub number: u32,
    /// Its name in JSON. With none, it is a message whose fields JSON shows in its place.
    pub name: Option<String>,
    /// What it holds.
    pub ty: Type,
    /// Protobuf sends zero values that JSON leaves out.
    pub encoding: Encoding,
}

/// What a field holds.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs)]
pub enum Type {
    Bool,
    Int32,
    Int64,
    Unsigned,
    Float,
    Double,
    String,
    Bytes,
    List(Box<Type>),
    /// From strings.
    Map(Box<Type>),
    /// By the name of its definition.
    Message(String),
    /// A message that is something else in JSON.
    Special(Special),
    /// A message that is in JSON the value of its last field that is set.
    Choice(String),
}

/// The types of apimachinery that write their own protobuf and JSON.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Special {
    Time,
    MicroTime,
    Duration,
    Quantity,
    IntOrString,
    /// JSON text in the first field.
    Json,
}
