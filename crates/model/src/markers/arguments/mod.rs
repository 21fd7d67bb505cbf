//! controller-gen's syntax for arguments, in markers and on its command line.

mod parser;
mod scanner;

use serde_json::{Number, Value};

use parser::Parser;

/// What follows a marker's name.
#[derive(Clone, Copy, Debug)]
pub enum Arguments {
    /// Nothing: `+optional`.
    None,
    /// One value: `+listType=map`.
    One(Kind),
    /// One value that may be left out: `+groupName=`.
    Optional(Kind),
    /// `+name:first=value,second=value`.
    Named(&'static [Argument]),
    /// Any text, kept as it is.
    Text,
    /// A JSON value, or `ref(…)`, which reads as null.
    Json,
}

/// One of [`Arguments::Named`].
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub struct Argument {
    pub name: &'static str,
    pub kind: Kind,
    pub is_required: bool,
}

/// The type of a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Kind {
    Bool,
    Int,
    Number,
    String,
    Strings,
    /// Whatever the text looks like.
    Any,
    /// A list in which each item is whatever it looks like.
    List,
}

/// A marker's arguments.
pub struct Parsed {
    /// Its one value, or an object of its named arguments, or null.
    pub value: Value,
    /// A word that upstream drops because a space parts it from the delimiter. We drop it too.
    pub lost_word: Option<String>,
}

/// An argument that must be given.
pub const fn required(name: &'static str, kind: Kind) -> Argument {
    Argument { name, kind, is_required: true }
}

/// An argument that may be left out.
pub const fn optional(name: &'static str, kind: Kind) -> Argument {
    Argument { name, kind, is_required: false }
}

/// A float as it reads after Go has written it as JSON, where a whole number has no point.
pub fn json_number(value: f64) -> Option<Number> {
    value.to_string().parse::<i64>().ok().map(Number::from).or_else(|| Number::from_f64(value))
}

/// Parses JSON as Go does into `any`: every number passes through a float.
pub fn parse_json(text: &str) -> Result<Value, String> {
    fn round(value: &mut Value) {
        match value {
            Value::Number(number) => {
                *number = number.as_f64().and_then(json_number).unwrap_or(number.clone())
            }
            Value::Array(items) => items.iter_mut().for_each(round),
            Value::Object(entries) => entries.values_mut().for_each(round),
            _ => {}
        }
    }
    let mut value = serde_json::from_str(text)
        .map_err(|_| format!("`{text}` is not JSON; a string needs quotes"))?;
    round(&mut value);
    Ok(value)
}

impl Arguments {
    /// How they are written, with placeholders and with optional parts in brackets.
    pub fn usage(self) -> String {
        match self {
            Self::None => String::new(),
            Self::One(kind) | Self::Optional(kind) => format!("={}", kind.placeholder()),
            Self::Text => "[=TEXT]".into(),
            Self::Json => "=JSON".into(),
            Self::Named(arguments) => (arguments.iter().enumerate())
                .map(|(index, argument)| {
                    let (before, value) =
                        (if index == 0 { ':' } else { ',' }, argument.kind.placeholder());
                    let text = format!("{before}{}={value}", argument.name);
                    if argument.is_required { text } else { format!("[{text}]") }
                })
                .collect(),
        }
    }

    /// Parses what follows the name: `=value`, `:=value`, `:first=value,…` or nothing.
    pub fn parse(self, after_name: &str) -> Result<Parsed, String> {
        let text = match self {
            Self::Named(_) => after_name.strip_prefix(':').unwrap_or(after_name),
            _ => after_name.split_once('=').map_or("", |(_, value)| value),
        };
        let mut parser = Parser::new(text);
        let value = match self {
            Self::None => Value::Null,
            Self::Text => return Ok(Parsed { value: text.into(), lost_word: None }),
            Self::Json if text.trim_start().starts_with("ref(") => {
                return Ok(Parsed { value: Value::Null, lost_word: None });
            }
            Self::Json => return Ok(Parsed { value: parse_json(text)?, lost_word: None }),
            Self::One(_) if text.is_empty() => return Err("this marker needs a value".into()),
            Self::One(kind) | Self::Optional(kind) => parser.value(&kind.into())?,
            Self::Named(arguments) => parser.named(arguments)?,
        };
        match parser.scanner.peek() {
            None => Ok(Parsed { value, lost_word: parser.lost_word }),
            Some(_) if matches!(self, Self::None) => Err("this marker takes no value".into()),
            Some(_) => Err(parser.scanner.unexpected("the end of the marker")
                + "; a value that holds `,`, `;` or `}` needs quotes"),
        }
    }
}

impl Kind {
    /// How documentation shows a value of this kind.
    pub fn placeholder(self) -> &'static str {
        match self {
            Self::Bool => "BOOL",
            Self::Int => "INT",
            Self::Number => "NUMBER",
            Self::String => "STRING",
            Self::Strings => "STRING;…",
            Self::Any => "VALUE",
            Self::List => "VALUE;…",
        }
    }
}
