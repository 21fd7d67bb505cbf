//! What expressions compute with. A value borrows from the object, the program or the run's heap.

mod collections;
mod compare;
mod heap;
mod json;
mod time;

use std::fmt::{self, Display};
use std::net::IpAddr;

pub use collections::{Key, List, Map};
pub use compare::{compare, equal};
pub use heap::Heap;
pub use json::Reader;
pub use time::Timestamp;
use typekube_text::url::Url;
use typekube_text::{Float, Quantity};

use crate::library::{NamedFormat, Network, Pattern, Version};
use crate::syntax::Literal;
use crate::types::Type;

/// An error is a result like any other, which `&&` and `||` may pass over.
pub type Outcome<'a, T = Value<'a>> = Result<T, &'a str>;

pub const NO_OVERLOAD: &str = "no such overload";

#[derive(Clone, Copy)]
pub enum Value<'a> {
    Null,
    Bool(bool),
    Int(i64),
    Uint(u64),
    Double(f64),
    String(&'a str),
    Bytes(&'a [u8]),
    /// In nanoseconds.
    Duration(i64),
    Timestamp(Timestamp),
    Type(&'static str),
    Optional(Option<&'a Value<'a>>),
    List(List<'a>),
    Map(Map<'a>),
    /// A string that is written where a regular expression goes, and so is compiled once.
    Pattern(&'a Pattern),
    Ip(IpAddr),
    Cidr(Network),
    Url(&'a Url<'a>),
    /// The server cannot test equality with the result of `add` or `sub` on the right.
    Quantity {
        amount: &'a Quantity,
        is_sum: bool,
    },
    Semver(&'a Version<'a>),
    Format(&'static NamedFormat),
}

impl<'a> Value<'a> {
    /// Its type, with `dyn` for whatever is inside it.
    pub fn ty(self) -> Type<'static> {
        match self {
            Self::Null => Type::Null,
            Self::Bool(_) => Type::Bool,
            Self::Int(_) => Type::Int,
            Self::Uint(_) => Type::Uint,
            Self::Double(_) => Type::Double,
            Self::String(_) | Self::Pattern(_) => Type::String,
            Self::Bytes(_) => Type::Bytes,
            Self::Duration(_) => Type::Duration,
            Self::Timestamp(_) => Type::Timestamp,
            Self::Type(_) => Type::Meta(None),
            Self::Optional(_) => Type::Optional(&Type::Dyn),
            Self::List(_) => Type::List(&Type::Dyn),
            Self::Map(_) => Type::Map(&Type::Dyn, &Type::Dyn),
            Self::Ip(_) => Type::Ip,
            Self::Cidr(_) => Type::Cidr,
            Self::Url(_) => Type::Url,
            Self::Quantity { .. } => Type::Quantity,
            Self::Semver(_) => Type::Semver,
            Self::Format(_) => Type::Format,
        }
    }

    /// What `size` gives, if it applies.
    pub fn length(self) -> Option<usize> {
        Some(match self {
            Self::String(text) => text.chars().count(),
            Self::Pattern(pattern) => pattern.text().chars().count(),
            Self::Bytes(bytes) => bytes.len(),
            Self::List(list) => list.len(),
            Self::Map(map) => map.len(),
            _ => return None,
        })
    }

    /// The size by which calls are priced.
    pub fn size(self) -> u64 {
        match self {
            Self::Optional(Some(inner)) => inner.size(),
            Self::Ip(address) => {
                if address.is_ipv4() {
                    4
                } else {
                    16
                }
            }
            Self::Cidr(network) => network.bits.div_ceil(8).into(),
            _ => self.length().unwrap_or(1) as u64,
        }
    }

    /// The same data as plain JSON would give it.
    pub fn without_schema(self) -> Self {
        match self {
            Self::List(List::Stored(items, reader)) => {
                Self::List(List::Stored(items, Reader { shape: None, ..reader }))
            }
            Self::Map(Map::Stored(entries, reader)) => {
                Self::Map(Map::Stored(entries, Reader { shape: None, ..reader }))
            }
            other => other,
        }
    }
}

impl<'a> From<Literal<'a>> for Value<'a> {
    fn from(literal: Literal<'a>) -> Self {
        match literal {
            Literal::Null => Self::Null,
            Literal::Bool(value) => Self::Bool(value),
            Literal::Int(value) => Self::Int(value),
            Literal::Uint(value) => Self::Uint(value),
            Literal::Double(value) => Self::Double(value),
            Literal::String(value) => Self::String(value),
            Literal::Bytes(value) => Self::Bytes(value),
        }
    }
}

/// As an error's message shows it.
impl Display for Value<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Null => formatter.write_str("NULL_VALUE"),
            Self::Bool(value) => value.fmt(formatter),
            Self::Int(value) => value.fmt(formatter),
            Self::Uint(value) => value.fmt(formatter),
            Self::Double(f64::INFINITY) => formatter.write_str("+Inf"),
            Self::Double(f64::NEG_INFINITY) => formatter.write_str("-Inf"),
            Self::Double(value) => Float(value).fmt(formatter),
            Self::String(text) | Self::Type(text) => text.fmt(formatter),
            Self::Ip(address) => address.fmt(formatter),
            Self::Cidr(network) => write!(formatter, "{}/{}", network.address, network.bits),
            other => other.ty().name().fmt(formatter),
        }
    }
}
