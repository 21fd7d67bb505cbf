//! controller-gen's syntax for arguments, in markers and on its command line.

use serde_json::{Map, Number, Value};
use typekube_syntax::{MAX_NESTING, literal};

use super::scanner::{Scanner, float};
use crate::suggest;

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
        let mut parser = Parser { scanner: Scanner { rest: text }, lost_word: None, depth: 0 };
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

/// A [`Kind`], or what an untyped value is guessed to be.
#[derive(PartialEq)]
enum Shape {
    Bool,
    Int,
    Number,
    String,
    List(Box<Shape>),
    Map,
    /// To be guessed. `a;b` makes a list of it only outside a list.
    Any {
        may_be_list: bool,
    },
}

impl From<Kind> for Shape {
    fn from(kind: Kind) -> Self {
        match kind {
            Kind::Bool => Self::Bool,
            Kind::Int => Self::Int,
            Kind::Number => Self::Number,
            Kind::String => Self::String,
            Kind::Strings => Self::List(Box::new(Self::String)),
            Kind::Any => Self::Any { may_be_list: true },
            Kind::List => Self::List(Box::new(Self::Any { may_be_list: false })),
        }
    }
}

struct Parser<'a> {
    scanner: Scanner<'a>,
    lost_word: Option<String>,
    depth: usize,
}

impl Parser<'_> {
    fn named(&mut self, arguments: &[Argument]) -> Result<Value, String> {
        let mut values = Map::new();
        while self.scanner.peek().is_some() && (values.is_empty() || self.scanner.eat(',')) {
            let name = self.scanner.token()?;
            let Some(argument) = arguments.iter().find(|argument| argument.name == name) else {
                let nearest = suggest(name, arguments.iter().map(|argument| argument.name));
                let hint = nearest
                    .map(|nearest| format!("; did you mean `{nearest}`?"))
                    .unwrap_or_default();
                return Err(format!("there is no argument `{name}`{hint}"));
            };
            self.scanner.expect('=')?;
            values.insert(name.to_owned(), self.value(&argument.kind.into())?);
        }
        match arguments
            .iter()
            .find(|argument| argument.is_required && !values.contains_key(argument.name))
        {
            Some(missing) if self.scanner.peek().is_none() => {
                Err(format!("the argument `{}` is missing", missing.name))
            }
            _ => Ok(values.into()),
        }
    }

    fn value(&mut self, shape: &Shape) -> Result<Value, String> {
        let before = self.scanner;
        let value = match shape {
            Shape::Bool => self.scanner.token()?.parse::<bool>().ok().map(Value::from),
            Shape::Int => {
                self.scanner.number().and_then(|text| text.parse::<i64>().ok()).map(Value::from)
            }
            Shape::Number => {
                self.scanner.number().and_then(|text| json_number(float(text)?)).map(Value::from)
            }
            Shape::String => Some(self.string(&[',', ';', '}'])?.into()),
            Shape::List(item) => Some(self.list(item)?.into()),
            Shape::Map => Some(self.map()?.into()),
            Shape::Any { may_be_list } => {
                let item = guess(self.scanner, self.depth)?;
                let is_list = *may_be_list && semicolon_comes_first(self.scanner);
                Some(self.value(&if is_list { Shape::List(Box::new(item)) } else { item })?)
            }
        };
        value.ok_or_else(|| {
            before.unexpected(match shape {
                Shape::Bool => "`true` or `false`",
                Shape::Int => "a whole number",
                _ => "a number",
            })
        })
    }

    /// A quoted string, or the bare text up to a delimiter.
    fn string(&mut self, delimiters: &[char]) -> Result<String, String> {
        let start = self.scanner.rest.trim_ascii_start();
        let mut last = self.scanner.token()?;
        if last.starts_with(['"', '`']) {
            let unknown_escape =
                || format!("{last} has an escape that Go does not know; use backquotes");
            return Ok(literal::unquote(last).ok_or_else(unknown_escape)?.into_owned());
        }
        while self.scanner.peek().is_some_and(|next| !delimiters.contains(&next)) {
            last = self.scanner.token()?;
        }
        let mut length = start.len() - self.scanner.rest.len();
        if self.scanner.rest.starts_with([' ', '\t']) {
            length -= last.len();
            self.lost_word = Some(last.to_owned());
        }
        Ok(start[..length].to_owned())
    }

    /// `{a, b}` or `a;b`.
    fn list(&mut self, item: &Shape) -> Result<Vec<Value>, String> {
        let mut items = Vec::new();
        if self.scanner.peek() == Some('{') {
            self.braced(|parser| parser.value(item).map(|value| items.push(value)))?;
            return Ok(items);
        }
        while !matches!(self.scanner.peek(), None | Some(',' | '}')) {
            items.push(self.value(item)?);
            if !matches!(self.scanner.peek(), None | Some(',' | '}')) {
                self.scanner.expect(';')?;
            }
        }
        Ok(items)
    }

    fn map(&mut self) -> Result<Map<String, Value>, String> {
        let mut entries = Map::new();
        self.braced(|parser| {
            let key = parser.string(&[',', ';', '}', ':'])?;
            parser.scanner.expect(':')?;
            entries.insert(key, parser.value(&Shape::Any { may_be_list: true })?);
            Ok(())
        })?;
        Ok(entries)
    }

    fn braced(
        &mut self,
        mut entry: impl FnMut(&mut Self) -> Result<(), String>,
    ) -> Result<(), String> {
        self.scanner.expect('{')?;
        self.depth += 1;
        while !matches!(self.scanner.peek(), None | Some('}')) {
            entry(self)?;
            if !matches!(self.scanner.peek(), None | Some('}')) {
                self.scanner.expect(',')?;
            }
        }
        self.depth -= 1;
        self.scanner.expect('}')
    }
}

/// The shape of the value that starts here. A list takes the shape of its first item.
fn guess(mut scanner: Scanner, depth: usize) -> Result<Shape, String> {
    if depth > MAX_NESTING {
        return Err(format!("this value is nested more than {MAX_NESTING} levels deep"));
    }
    if scanner.eat('{') {
        let first = guess(scanner, depth + 1)?;
        let mut key = Parser { scanner, lost_word: None, depth };
        let is_key = first == Shape::String
            && key.string(&[',', ';', '}', ':']).is_ok()
            && key.scanner.eat(':');
        return Ok(if is_key || scanner.eat('}') {
            Shape::Map
        } else {
            Shape::List(Box::new(first))
        });
    }
    let Some(number) = scanner.number() else {
        return Ok(if matches!(scanner.token()?, "true" | "false") {
            Shape::Bool
        } else {
            Shape::String
        });
    };
    let digits = number.trim_start_matches('-');
    let is_whole = digits.bytes().all(|byte| byte.is_ascii_digit());
    let is_bad_octal = is_whole && digits.starts_with('0') && digits.contains(['8', '9']);
    Ok(match scanner.peek() {
        None | Some(',' | ';' | '}')
            if !is_bad_octal && !number.starts_with('+') && !number.contains('_') =>
        {
            if is_whole {
                Shape::Int
            } else {
                Shape::Number
            }
        }
        _ => Shape::String,
    })
}

fn semicolon_comes_first(mut scanner: Scanner) -> bool {
    let mut tokens = std::iter::from_fn(|| scanner.token().ok());
    tokens.find(|token| matches!(*token, "," | ";" | "")) == Some(";")
}
