//! The types that the checker gives to expressions.

use std::fmt::{self, Display};

use crate::Shape;

#[derive(Clone, Copy, PartialEq)]
pub enum Type<'a> {
    /// Known only when the expression runs.
    Dyn,
    /// That of an expression with a fault, which fits anywhere so that the fault is reported once.
    Error,
    Null,
    Bool,
    Int,
    Uint,
    Double,
    String,
    Bytes,
    Duration,
    Timestamp,
    Ip,
    Cidr,
    Url,
    Quantity,
    Semver,
    Format,
    List(&'a Type<'a>),
    Map(&'a Type<'a>, &'a Type<'a>),
    Optional(&'a Type<'a>),
    /// That of a type which is used as a value.
    Meta(Option<&'a Type<'a>>),
    Object(&'a Object<'a>),
    /// Not inferred yet. In a signature, one of its parameters.
    Unknown(usize),
}

/// An object with properties. Two of them have the same type only if they are at the same path.
pub struct Object<'a> {
    pub shape: Shape<'a>,
    pub place: Place<'a>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Place<'a> {
    Root,
    Below(&'a Place<'a>, &'a str),
}

impl PartialEq for Object<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.place == other.place
    }
}

impl<'a> Type<'a> {
    /// The type that a name stands for, in an expression such as `type(self) == string`.
    pub fn named(name: &str) -> Option<Type<'static>> {
        Some(match name {
            "bool" => Type::Bool,
            "bytes" => Type::Bytes,
            "double" => Type::Double,
            "google.protobuf.Duration" => Type::Duration,
            "google.protobuf.Timestamp" => Type::Timestamp,
            "int" => Type::Int,
            "list" => Type::List(&Type::Dyn),
            "map" => Type::Map(&Type::Dyn, &Type::Dyn),
            "net.CIDR" => Type::Cidr,
            "net.IP" => Type::Ip,
            "null_type" => Type::Null,
            "optional_type" => Type::Optional(&Type::Dyn),
            "string" => Type::String,
            "type" => Type::Meta(None),
            "uint" => Type::Uint,
            _ => return None,
        })
    }

    /// Its name without parameters, which is all that a running expression knows of it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Dyn | Self::Unknown(_) => "dyn",
            Self::Error => "!error!",
            Self::Null => "null_type",
            Self::Bool => "bool",
            Self::Int => "int",
            Self::Uint => "uint",
            Self::Double => "double",
            Self::String => "string",
            Self::Bytes => "bytes",
            Self::Duration => "google.protobuf.Duration",
            Self::Timestamp => "google.protobuf.Timestamp",
            Self::Ip => "net.IP",
            Self::Cidr => "net.CIDR",
            Self::Url => "kubernetes.URL",
            Self::Quantity => "kubernetes.Quantity",
            Self::Semver => "kubernetes.Semver",
            Self::Format => "kubernetes.NamedFormat",
            Self::List(_) => "list",
            Self::Map(..) | Self::Object(_) => "map",
            Self::Optional(_) => "optional_type",
            Self::Meta(_) => "type",
        }
    }

    /// Whether the server takes it for a message, whose fields are declared.
    pub fn is_struct(self) -> bool {
        matches!(self, Self::Object(_) | Self::Url | Self::Quantity | Self::Semver | Self::Format)
    }

    /// Whether any of its parts, itself included, passes a test.
    pub fn has(self, test: &impl Fn(Self) -> bool) -> bool {
        test(self)
            || match self {
                Self::List(part) | Self::Optional(part) | Self::Meta(Some(part)) => part.has(test),
                Self::Map(key, value) => key.has(test) || value.has(test),
                _ => false,
            }
    }
}

impl Display for Type<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Null => formatter.write_str("null"),
            Self::Duration => formatter.write_str("duration"),
            Self::Timestamp => formatter.write_str("timestamp"),
            Self::List(part) | Self::Optional(part) | Self::Meta(Some(part)) => {
                write!(formatter, "{}({part})", self.name())
            }
            Self::Map(key, value) => write!(formatter, "map({key}, {value})"),
            Self::Object(object) => object.place.fmt(formatter),
            Self::Unknown(number) => write!(formatter, "_var{number}"),
            _ => formatter.write_str(self.name()),
        }
    }
}

impl Display for Place<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            // The server's number comes from its clock.
            Self::Root => formatter.write_str("selfType0"),
            Self::Below(parent, step) => write!(formatter, "{parent}.{step}"),
        }
    }
}
