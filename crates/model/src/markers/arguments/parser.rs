//! The values of arguments, read with controller-gen's guesses.

use serde_json::{Map, Value};
use typekube_syntax::{MAX_NESTING, literal};

use super::scanner::{Scanner, float};
use super::{Argument, Kind, json_number};
use crate::suggest;

/// A [`Kind`], or what an untyped value is guessed to be.
#[derive(PartialEq)]
pub enum Shape {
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

pub struct Parser<'a> {
    pub scanner: Scanner<'a>,
    pub lost_word: Option<String>,
    depth: usize,
}

impl<'a> Parser<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { scanner: Scanner { rest: text }, lost_word: None, depth: 0 }
    }

    pub fn named(&mut self, arguments: &[Argument]) -> Result<Value, String> {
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

    pub fn value(&mut self, shape: &Shape) -> Result<Value, String> {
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
