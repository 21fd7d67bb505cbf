//! The values of literals.

use bumpalo::Bump;

use super::Literal;
use super::lexer::{Sort, Token};

const BAD_ESCAPE: &str = "unable to unescape string";

pub fn read<'a>(
    token: Token<'a>,
    is_negative: bool,
    arena: &'a Bump,
) -> Result<Literal<'a>, &'static str> {
    let whole = |text: &str| match text.strip_prefix("0x") {
        Some(digits) => u64::from_str_radix(digits, 16).ok(),
        None => text.parse().ok(),
    };
    let text = token.text;
    match token.sort {
        Sort::Int => whole(text)
            .map(|size| if is_negative { -i128::from(size) } else { size.into() })
            .and_then(|number| number.try_into().ok())
            .map(Literal::Int)
            .ok_or("invalid int literal"),
        Sort::Uint => {
            whole(&text[..text.len() - 1]).map(Literal::Uint).ok_or("invalid uint literal")
        }
        Sort::Double => match text.parse::<f64>() {
            Ok(size) if size.is_finite() => {
                Ok(Literal::Double(if is_negative { -size } else { size }))
            }
            _ => Err("invalid double literal"),
        },
        Sort::String => {
            str::from_utf8(unquote(text, false, arena)?).map(Literal::String).or(Err(BAD_ESCAPE))
        }
        Sort::Bytes => unquote(&text[1..], true, arena).map(Literal::Bytes),
        _ if text == "null" => Ok(Literal::Null),
        _ => Ok(Literal::Bool(text == "true")),
    }
}

/// The length of the escape that a text starts with, or else how many of its bytes are right.
pub fn escape_length(text: &[u8]) -> Result<usize, usize> {
    let (length, radix) = match text.get(1) {
        Some(b'x' | b'X') => (4, 16),
        Some(b'u') => (6, 16),
        Some(b'U') => (10, 16),
        Some(b'0'..=b'3') => (4, 8),
        Some(letter) if b"abfnrtv\"'\\?`".contains(letter) => return Ok(2),
        _ => return Err(1),
    };
    let is_digit = |&at: &usize| text.get(at).is_some_and(|&byte| char::from(byte).is_digit(radix));
    (2..length).find(|at| !is_digit(at)).map_or(Ok(length), Err)
}

fn unquote<'a>(text: &'a str, is_bytes: bool, arena: &'a Bump) -> Result<&'a [u8], &'static str> {
    let quoted = text.trim_start_matches(['r', 'R']);
    let is_raw = quoted.len() < text.len();
    let is_triple = quoted.starts_with("'''") || quoted.starts_with("\"\"\"");
    let quotes = if is_triple { 3 } else { 1 };
    let inner = &quoted[quotes..quoted.len() - quotes];
    if !inner.bytes().any(|byte| byte == b'\\' || byte == b'\r') {
        return Ok(inner.as_bytes());
    }
    let inner = inner.replace("\r\n", "\n").replace('\r', "\n");
    let (mut value, mut rest) = (Vec::new(), inner.as_str());
    while let Some(start) = rest.find('\\').filter(|_| !is_raw) {
        value.extend(rest[..start].bytes());
        let escape;
        let length = escape_length(&rest.as_bytes()[start..]).or(Err(BAD_ESCAPE))?;
        (escape, rest) = rest[start..].split_at(length);
        let code = match escape.as_bytes()[1] {
            b'u' | b'U' if is_bytes => return Err(BAD_ESCAPE),
            b'x' | b'X' | b'u' | b'U' => {
                u32::from_str_radix(&escape[2..], 16).or(Err(BAD_ESCAPE))?
            }
            b'0'..=b'3' => u32::from_str_radix(&escape[1..], 8).or(Err(BAD_ESCAPE))?,
            other => "abtnvfr".find(char::from(other)).map_or(other.into(), |at| 7 + at as u32),
        };
        match char::from_u32(code) {
            _ if is_bytes => value.push(code as u8),
            Some(char) => value.extend(char.encode_utf8(&mut [0; 4]).bytes()),
            None => return Err("invalid unicode code point"),
        }
    }
    value.extend(rest.bytes());
    Ok(arena.alloc_slice_copy(&value))
}
