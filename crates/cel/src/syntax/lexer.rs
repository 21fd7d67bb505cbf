//! Splits an expression into tokens.

use super::literal::escape_length;
use crate::issues::Issues;

#[derive(Clone, Copy)]
pub struct Token<'a> {
    pub sort: Sort,
    pub text: &'a str,
    pub at: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Sort {
    /// Punctuation, an operator, or one of `in`, `true`, `false` and `null`.
    Symbol,
    Name,
    /// A name between backquotes.
    QuotedName,
    Int,
    Uint,
    Double,
    String,
    Bytes,
    End,
}

/// The last token is the end. What is no token is reported, and passed over.
pub fn tokens<'a>(source: &'a str, issues: &mut Issues) -> Vec<Token<'a>> {
    let (mut tokens, mut at) = (Vec::with_capacity(source.len() / 3 + 2), 0);
    while at < source.len() {
        let rest = &source[at..];
        at += match rest.as_bytes() {
            [b' ' | b'\t' | b'\n' | b'\r' | b'\x0c', ..] => 1,
            [b'/', b'/', ..] => rest.find('\n').unwrap_or(rest.len()),
            bytes => match token(bytes) {
                Ok((sort, length)) => {
                    tokens.push(Token { sort, text: &rest[..length], at });
                    length
                }
                Err(good) => {
                    let length = good + rest[good..].chars().next().map_or(0, char::len_utf8);
                    let text = &rest[..length];
                    issues.report(
                        at,
                        format_args!("Syntax error: token recognition error at: '{text}'"),
                    );
                    length
                }
            },
        };
    }
    tokens.push(Token { sort: Sort::End, text: "<EOF>", at });
    tokens
}

/// The first token's sort and length, or else how many bytes could still have begun one.
fn token(text: &[u8]) -> Result<(Sort, usize), usize> {
    match text {
        [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => Ok(number(text)),
        [b'=' | b'!' | b'<' | b'>', b'=', ..] | [b'&', b'&', ..] | [b'|', b'|', ..] => {
            Ok((Sort::Symbol, 2))
        }
        [b'=' | b'&' | b'|', ..] => Err(1),
        [b'"' | b'\'', ..] => Ok((Sort::String, string(text, false)?)),
        [b'`', rest @ ..] => {
            let end = 1 + count(rest, |byte| is_in_name(byte) || b".-/ ".contains(byte));
            let is_closed = end > 1 && text.get(end) == Some(&b'`');
            if is_closed { Ok((Sort::QuotedName, end + 1)) } else { Err(end) }
        }
        [first, ..] if is_in_name(first) => Ok(word(text)),
        [first, ..] if b"()[]{}.,?:+-*/%!<>".contains(first) => Ok((Sort::Symbol, 1)),
        _ => Err(0),
    }
}

fn word(text: &[u8]) -> (Sort, usize) {
    let (word, rest) = text.split_at(count(text, is_in_name));
    let (sort, is_raw) = match word {
        b"in" | b"true" | b"false" | b"null" => return (Sort::Symbol, word.len()),
        [b'r' | b'R'] => (Sort::String, true),
        [b'b' | b'B'] => (Sort::Bytes, false),
        [b'b' | b'B', b'r' | b'R'] => (Sort::Bytes, true),
        _ => return (Sort::Name, word.len()),
    };
    let quoted = matches!(rest, [b'"' | b'\'', ..]).then(|| string(rest, is_raw).ok()).flatten();
    quoted.map_or((Sort::Name, word.len()), |length| (sort, word.len() + length))
}

fn number(text: &[u8]) -> (Sort, usize) {
    let digits = |from: usize| from + count(&text[from..], u8::is_ascii_digit);
    let (whole, end) = match text {
        [b'0', b'x', first, ..] if first.is_ascii_hexdigit() => {
            let end = 2 + count(&text[2..], u8::is_ascii_hexdigit);
            (end, end)
        }
        _ => {
            let whole = digits(0);
            let has_fraction = matches!(text[whole..], [b'.', b'0'..=b'9', ..]);
            let end = if has_fraction { digits(whole + 1) } else { whole };
            match text[end..] {
                [b'e' | b'E', b'0'..=b'9', ..] | [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] => {
                    (whole, digits(end + 2))
                }
                _ => (whole, end),
            }
        }
    };
    match text.get(end) {
        _ if end > whole => (Sort::Double, end),
        Some(b'u' | b'U') => (Sort::Uint, end + 1),
        _ => (Sort::Int, end),
    }
}

/// The length of a text in quotes.
fn string(text: &[u8], is_raw: bool) -> Result<usize, usize> {
    let closed_by = |quote: &[u8]| {
        let mut at = quote.len();
        while !text[at..].starts_with(quote) {
            at += match text.get(at) {
                None => return Err(at),
                Some(b'\n' | b'\r') if quote.len() == 1 => return Err(at),
                Some(b'\\') if !is_raw => escape_length(&text[at..]).map_err(|good| at + good)?,
                Some(_) => 1,
            };
        }
        Ok(at + quote.len())
    };
    match text.get(..3).filter(|three| three.iter().all(|&byte| byte == text[0])) {
        Some(three) => closed_by(three).or(Ok(2)),
        None => closed_by(&text[..1]),
    }
}

fn is_in_name(byte: &u8) -> bool {
    byte.is_ascii_alphanumeric() || *byte == b'_'
}

fn count(text: &[u8], test: impl Fn(&u8) -> bool) -> usize {
    text.iter().take_while(|byte| test(byte)).count()
}
