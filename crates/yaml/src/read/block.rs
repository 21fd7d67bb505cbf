//! A quick way through the YAML that most manifests are: block maps and lists of one-line scalars.
//!
//! It has no errors of its own. Whatever else a document holds, it declines, and the parser reads it.

use std::str::Lines;

use serde_json::{Map, Value};

use crate::implicit;

/// YAML has a limit of its own for a key on one line.
const LONGEST_KEY: usize = 512;

pub fn document(text: &str, max_depth: usize) -> Option<Value> {
    let is_plain = |byte| matches!(byte, b' '..=b'~' | b'\n' | b'\r');
    let has_bare_return = || text.split('\r').skip(1).any(|rest| !rest.starts_with('\n'));
    // Without a way out early, this loop is vectorized.
    if !text.bytes().fold(true, |all, byte| all & is_plain(byte)) || has_bare_return() {
        return None;
    }
    let mut cursor = Cursor { lines: text.lines(), line: None };
    cursor.advance();
    let value = cursor.collection(max_depth)?;
    cursor.line.is_none().then_some(value)
}

struct Cursor<'a> {
    lines: Lines<'a>,
    /// The column and the text of what is to be read next.
    line: Option<(usize, &'a str)>,
}

impl<'a> Cursor<'a> {
    fn advance(&mut self) {
        let split = |line: &'a str| (line.len() - line.trim_ascii_start().len(), line.trim_ascii());
        self.line = self.lines.by_ref().map(split).find(|(_, text)| !is_nothing(text));
    }

    /// The text of the next line, if it begins in this column.
    fn at(&self, column: usize) -> Option<&'a str> {
        self.line.filter(|(own, _)| *own == column).map(|(_, text)| text)
    }

    fn is_beyond(&self, column: usize) -> bool {
        self.line.is_some_and(|(own, _)| own > column)
    }

    fn collection(&mut self, room: usize) -> Option<Value> {
        let ((column, first), room) = (self.line?, room.checked_sub(1)?);
        let value = if is_item(first) { self.list(column, room)? } else { self.map(column, room)? };
        (!self.is_beyond(column)).then_some(value)
    }

    fn list(&mut self, column: usize, room: usize) -> Option<Value> {
        let mut items = Vec::new();
        while let Some(line) = self.at(column).filter(|line| is_item(line)) {
            let rest = line[1..].trim_ascii_start();
            items.push(if is_item(rest) || entry(rest).is_some() {
                self.line = Some((column + line.len() - rest.len(), rest));
                self.collection(room)?
            } else {
                self.value(rest, column, false, room)?
            });
        }
        Some(items.into())
    }

    fn map(&mut self, column: usize, room: usize) -> Option<Value> {
        let mut fields = Map::new();
        while let Some(line) = self.at(column) {
            let (key, rest) = entry(line)?;
            let value = self.value(rest, column, true, room)?;
            fields.insert(key.to_owned(), value).is_none().then_some(())?;
        }
        Some(fields.into())
    }

    /// What follows a key or a dash. The list of a key need not be indented.
    fn value(&mut self, rest: &str, column: usize, is_of_key: bool, room: usize) -> Option<Value> {
        self.advance();
        if !is_nothing(rest) {
            scalar(rest).filter(|value| room > 0 || !value.is_array() && !value.is_object())
        } else if self.is_beyond(column) || is_of_key && self.at(column).is_some_and(is_item) {
            self.collection(room)
        } else {
            Some(Value::Null)
        }
    }
}

fn is_nothing(text: &str) -> bool {
    text.is_empty() || text.starts_with('#')
}

fn is_item(text: &str) -> bool {
    text == "-" || text.starts_with("- ")
}

/// A key that is a simple word, and what follows its colon.
fn entry(line: &str) -> Option<(&str, &str)> {
    let is_word =
        |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'.' | b'/' | b'_');
    let (key, rest) = line.split_at(line.bytes().take_while(is_word).count());
    let rest = rest.strip_prefix(':').filter(|rest| rest.is_empty() || rest.starts_with(' '))?;
    let is_text = key.starts_with(|first: char| first.is_ascii_alphabetic())
        && implicit::value(key).is_none();
    (is_text && key.len() <= LONGEST_KEY).then(|| (key, rest.trim_ascii_start()))
}

fn scalar(text: &str) -> Option<Value> {
    match *text.as_bytes() {
        [quote @ (b'"' | b'\''), ..] => {
            let (inner, rest) = text[1..].split_once(char::from(quote))?;
            let is_whole =
                rest.is_empty() || rest.starts_with(' ') && is_nothing(rest.trim_ascii_start());
            (is_whole && !inner.contains('\\')).then(|| inner.into())
        }
        [b'[', b']'] => Some(Vec::<Value>::new().into()),
        [b'{', b'}'] => Some(Map::new().into()),
        [b'-'] | [b'-', b' ', ..] => None,
        [first, ..] if first.is_ascii_alphanumeric() || b"-./_~+$(".contains(&first) => {
            let comment = text.as_bytes().windows(2).position(|pair| pair == b" #");
            let text = text[..comment.unwrap_or(text.len())].trim_ascii_end();
            let has_key =
                text.ends_with(':') || text.as_bytes().windows(2).any(|pair| pair == b": ");
            (!has_key && !implicit::is_not_finite(text))
                .then(|| implicit::value(text).unwrap_or_else(|| text.into()))
        }
        _ => None,
    }
}
