//! `'%s of %d'.format([…])`

use typekube_text::Quoted;

use super::convert;
use crate::types::Type;
use crate::value::{Heap, List, Outcome, Value};

/// The pieces of a format string, in order.
pub struct Template<'a> {
    rest: &'a str,
    used: usize,
    available: usize,
}

pub struct Piece<'a> {
    text: &'a str,
    /// What follows the text: how to show a value, and which.
    pub clause: Option<(Verb, usize)>,
}

#[derive(Clone, Copy)]
pub struct Verb {
    letter: u8,
    precision: u16,
}

impl<'a> Template<'a> {
    pub fn new(text: &'a str, values: usize) -> Self {
        Self { rest: text, used: 0, available: values }
    }

    /// Reads what follows a `%`.
    fn verb(&mut self, clause: &'a str) -> Result<Verb, String> {
        let unreadable = |why: &str| format!("could not parse formatting clause: {why}");
        let in_precision = |why: &str| unreadable(&format!("error while parsing precision: {why}"));
        let (digits, rest) = match clause.strip_prefix('.') {
            Some(rest) => rest.split_at(rest.bytes().take_while(u8::is_ascii_digit).count()),
            None if clause.is_empty() => return Err("unexpected end of string".to_owned()),
            None => ("6", clause),
        };
        if self.used >= self.available {
            return Err(format!("index {} out of range", self.used));
        }
        let letter = rest.bytes().next();
        let letter =
            letter.ok_or_else(|| in_precision("could not find end of precision specifier"))?;
        let precision = digits.parse().map_err(|_| {
            let why = if digits.is_empty() { "invalid syntax" } else { "value out of range" };
            let cause = format!("strconv.Atoi: parsing \"{digits}\": {why}");
            in_precision(&format!("error while converting precision to integer: {cause}"))
        })?;
        if !b"sdfebxXo".contains(&letter) {
            return Err(unreadable(&format!(
                "unrecognized formatting clause \"{}\"",
                char::from(letter)
            )));
        }
        self.rest = &rest[1..];
        Ok(Verb { letter, precision })
    }
}

impl<'a> Iterator for Template<'a> {
    type Item = Result<Piece<'a>, String>;

    fn next(&mut self) -> Option<Self::Item> {
        let whole = Some(std::mem::take(&mut self.rest)).filter(|rest| !rest.is_empty())?;
        let Some((text, clause)) = whole.split_once('%') else {
            return Some(Ok(Piece { text: whole, clause: None }));
        };
        if let Some(rest) = clause.strip_prefix('%') {
            self.rest = rest;
            return Some(Ok(Piece { text: &whole[..=text.len()], clause: None }));
        }
        let piece = self.verb(clause).map(|verb| Piece { text, clause: Some((verb, self.used)) });
        self.used += 1;
        Some(piece)
    }
}

impl Verb {
    pub fn accepts(self, ty: Type) -> bool {
        use Type::*;
        match (self.letter, ty) {
            (b's', Optional(_) | Ip | Cidr) => false,
            (b's', _) => !ty.is_struct(),
            (b'f' | b'e', _) => matches!(ty, Dyn | Double | String),
            _ => matches!(
                (self.letter, ty),
                (_, Dyn | Int | Uint) | (b'b', Bool) | (b'x' | b'X', String | Bytes)
            ),
        }
    }

    pub fn refusal(self, ty: &str) -> String {
        let rule = match self.letter {
            b'd' => "decimal clause can only be used on integers",
            b'o' => "octal clause can only be used on integers",
            b'f' => "fixed-point clause can only be used on doubles",
            b'e' => "scientific clause can only be used on doubles",
            b'b' => "only integers and bools can be formatted as binary",
            b'x' | b'X' => "only integers, byte buffers, and strings can be formatted as hex",
            _ => {
                "string clause can only be used on strings, bools, bytes, ints, doubles, maps, \
                 lists, types, durations, and timestamps"
            }
        };
        format!("error during formatting: {rule}, was given {ty}")
    }

    fn show<'a>(self, heap: &'a Heap, value: Value<'a>) -> Outcome<'a, String> {
        let hex = |bytes: &[u8]| bytes.iter().map(|byte| format!("{byte:02x}")).collect();
        let shown = match (self.letter, value) {
            _ if !self.accepts(value.ty()) => return heap.fail(self.refusal(value.ty().name())),
            (b's' | b'd', _) => plain(heap, value)?,
            (b'f' | b'e', Value::Double(number)) => self.real(number),
            (b'f' | b'e', Value::String(name @ ("NaN" | "Infinity" | "-Infinity"))) => {
                self.real(name.parse().unwrap_or(f64::NAN))
            }
            (b'x' | b'X', Value::String(text)) => hex(text.as_bytes()),
            (_, Value::Bytes(bytes)) => hex(bytes),
            (_, Value::Bool(value)) => u8::from(value).to_string(),
            (_, Value::Int(number)) => self.whole(number < 0, number.unsigned_abs()),
            (_, Value::Uint(number)) => self.whole(false, number),
            _ => return heap.fail(self.refusal(value.ty().name())),
        };
        Ok(if self.letter == b'X' { shown.to_ascii_uppercase() } else { shown })
    }

    fn whole(self, is_negative: bool, size: u64) -> String {
        let sign = if is_negative { "-" } else { "" };
        match self.letter {
            b'b' => format!("{sign}{size:b}"),
            b'o' => format!("{sign}{size:o}"),
            _ => format!("{sign}{size:x}"),
        }
    }

    /// As American prose has it. For `%e`, the server takes the precision for a width.
    fn real(self, number: f64) -> String {
        let (sign, size) = (if number < 0.0 { "-" } else { "" }, number.abs());
        let precision = usize::from(self.precision);
        let shown = if !size.is_finite() {
            if size.is_nan() { "NaN" } else { "∞" }.to_owned()
        } else if self.letter == b'f' {
            let mut digits = format!("{size:.precision$}");
            let whole = digits.find('.').unwrap_or(digits.len());
            (1..whole).rev().skip(2).step_by(3).for_each(|at| digits.insert(at, ','));
            digits
        } else {
            let text = format!("{size:.6e}");
            let (digits, power) = text.split_once('e').unwrap_or_default();
            let raise = |digit: u8| "⁰¹²³⁴⁵⁶⁷⁸⁹".chars().nth(usize::from(digit - b'0'));
            let minus = if power.starts_with('-') { "⁻" } else { "" };
            let power = format!("{:0>2}", power.trim_start_matches('-'));
            let raised: String = power.bytes().filter_map(raise).collect();
            format!("{digits}×10{minus}{raised}")
        };
        let width = if self.letter == b'e' { precision } else { 0 };
        format!("{:>width$}", format!("{sign}{shown}"))
    }
}

pub fn fill<'a>(heap: &'a Heap, template: &str, values: List<'a>) -> Outcome<'a> {
    let mut filled = String::new();
    for piece in Template::new(template, values.len()) {
        let piece = piece.or_else(|fault| heap.fail(fault))?;
        filled.push_str(piece.text);
        if let Some((verb, index)) = piece.clause
            && let Some(value) = values.get(index)
        {
            filled.push_str(&verb.show(heap, value?)?);
            heap.make_room(filled.len())?;
        }
    }
    heap.text(&filled).map(Value::String)
}

fn plain<'a>(heap: &'a Heap, value: Value<'a>) -> Outcome<'a, String> {
    let mut length = 0;
    let mut inner = |value: Outcome<'a>| {
        let text = literal(heap, value?)?;
        length += text.len();
        heap.make_room(length).map(|()| text)
    };
    Ok(match value {
        Value::Null => "null".to_owned(),
        Value::List(list) => {
            format!("[{}]", list.items().map(inner).collect::<Outcome<Vec<_>>>()?.join(", "))
        }
        Value::Map(map) => {
            let pairs = map.entries().map(|(key, value)| Ok([inner(Ok(key))?, inner(value)?]));
            let mut pairs = pairs.collect::<Outcome<Vec<_>>>()?;
            pairs.sort();
            format!(
                "{{{}}}",
                pairs.iter().map(|pair| pair.join(":")).collect::<Vec<_>>().join(", ")
            )
        }
        _ => convert(heap, value, Type::String)?.to_string(),
    })
}

/// A value inside a list or a map.
fn literal<'a>(heap: &'a Heap, value: Value<'a>) -> Outcome<'a, String> {
    let quoted = |before, after| Ok(format!("{before}{}{after}", Quoted(&plain(heap, value)?)));
    match value {
        Value::Double(number) if number.is_finite() => Ok(format!("{number:.6}")),
        Value::String(_) | Value::Double(_) => quoted("", ""),
        Value::Bytes(_) => quoted("b", ""),
        Value::Timestamp(_) => quoted("timestamp(", ")"),
        Value::Duration(_) => quoted("duration(", ")"),
        _ if (Verb { letter: b's', precision: 0 }).accepts(value.ty()) => plain(heap, value),
        _ => heap.fail(format_args!(
            "error during formatting: no formatting function for {}",
            value.ty().name()
        )),
    }
}
