//! Go's string and rune literals, in both directions.

use std::borrow::Cow;
use std::fmt::Write;

use unicode_general_category::{GeneralCategory, get_general_category};

/// The value of a `"…"` or raw string literal, or `None` if it is no such literal. Escapes that
/// spell bytes which are not UTF-8 give U+FFFD.
pub fn unquote(literal: &str) -> Option<Cow<'_, str>> {
    if let Some(raw) = literal.strip_prefix('`') {
        let raw = raw.strip_suffix('`')?;
        return match memchr::memchr2(b'`', b'\r', raw.as_bytes()) {
            None => Some(raw.into()),
            Some(_) => (!raw.contains('`')).then(|| raw.replace('\r', "").into()),
        };
    }
    unescape(literal.strip_prefix('"')?.strip_suffix('"')?)
}

/// The value of what stands between a string's double quotes, or `None` if Go would refuse it.
pub fn unescape(mut body: &str) -> Option<Cow<'_, str>> {
    let mut bytes = Vec::new();
    while let Some(at) = memchr::memchr3(b'\\', b'"', b'\n', body.as_bytes()) {
        bytes.extend_from_slice(&body.as_bytes()[..at]);
        let (escape, rest) = escape(body[at..].strip_prefix('\\')?, '"')?;
        match escape {
            Escape::Byte(byte) => bytes.push(byte),
            Escape::Rune(rune) => bytes.extend_from_slice(rune.encode_utf8(&mut [0; 4]).as_bytes()),
        }
        body = rest;
    }
    if bytes.is_empty() {
        return Some(body.into());
    }
    bytes.extend_from_slice(body.as_bytes());
    Some(String::from_utf8_lossy(&bytes).into_owned().into())
}

/// The value of a `'…'` literal.
pub fn rune(literal: &str) -> Option<char> {
    let mut body = literal.strip_prefix('\'')?.strip_suffix('\'')?.chars();
    match body.next()? {
        '\\' => match escape(body.as_str(), '\'')? {
            (Escape::Byte(byte), "") => Some(byte.into()),
            (Escape::Rune(rune), "") => Some(rune),
            _ => None,
        },
        '\'' | '\n' => None,
        rune => body.next().is_none().then_some(rune),
    }
}

/// The length of the `"…"` literal that `text` starts with, quotes included.
pub fn quoted_length(text: &str) -> Option<usize> {
    let bytes = text.strip_prefix('"')?.as_bytes();
    let mut at = 0;
    loop {
        match bytes.get(at)? {
            b'"' => return Some(at + 2),
            b'\\' => at += 2,
            _ => at += 1,
        }
    }
}

/// The literal that `strconv.Quote` writes for `text`.
pub fn quote(text: &str) -> String {
    let mut literal = String::with_capacity(text.len() + 2);
    push_quoted(&mut literal, text);
    literal
}

/// Appends what [`quote`] returns.
pub fn push_quoted(literal: &mut String, text: &str) {
    literal.push('"');
    let mut rest = text;
    while let Some(at) =
        rest.bytes().position(|byte| matches!(byte, 0..b' ' | b'"' | b'\\' | 0x7f..))
    {
        literal.push_str(&rest[..at]);
        let mut characters = rest[at..].chars();
        if let Some(character) = characters.next() {
            push_escaped(literal, character);
        }
        rest = characters.as_str();
    }
    literal.push_str(rest);
    literal.push('"');
}

/// The letters after a backslash that stand for a control character.
const NAMED_ESCAPES: [(char, char); 7] = [
    ('a', '\x07'),
    ('b', '\x08'),
    ('f', '\x0c'),
    ('n', '\n'),
    ('r', '\r'),
    ('t', '\t'),
    ('v', '\x0b'),
];

enum Escape {
    Byte(u8),
    Rune(char),
}

/// Reads the escape whose backslash came just before `text`, and returns what follows it too.
fn escape(text: &str, quote: char) -> Option<(Escape, &str)> {
    let number = |from: usize, to: usize, radix: u32| {
        let digits = text.get(from..to).filter(|digits| !digits.starts_with('+'))?;
        Some((u32::from_str_radix(digits, radix).ok()?, &text[to..]))
    };
    let byte = |(value, rest)| Some((Escape::Byte(u8::try_from(value).ok()?), rest));
    let rune = |(value, rest)| Some((Escape::Rune(char::from_u32(value)?), rest));
    match text.chars().next()? {
        '0'..='7' => byte(number(0, 3, 8)?),
        'x' => byte(number(1, 3, 16)?),
        'u' => rune(number(1, 5, 16)?),
        'U' => rune(number(1, 9, 16)?),
        first if first == quote || first == '\\' => Some((Escape::Rune(first), &text[1..])),
        first => {
            let (_, control) = NAMED_ESCAPES.iter().find(|(letter, _)| *letter == first)?;
            Some((Escape::Rune(*control), &text[1..]))
        }
    }
}

fn push_escaped(literal: &mut String, character: char) {
    let named = NAMED_ESCAPES.iter().find(|(_, control)| *control == character);
    // Writing to a `String` cannot fail.
    let _ = match (named, character as u32) {
        (Some((letter, _)), _) => write!(literal, "\\{letter}"),
        _ if character == '"' || character == '\\' => write!(literal, "\\{character}"),
        _ if is_printable(character) => write!(literal, "{character}"),
        (_, code @ ..0x80) => write!(literal, "\\x{code:02x}"),
        (_, code @ ..0x1_0000) => write!(literal, "\\u{code:04x}"),
        (_, code) => write!(literal, "\\U{code:08x}"),
    };
}

fn is_printable(character: char) -> bool {
    use GeneralCategory::*;
    !matches!(
        get_general_category(character),
        Control
            | Format
            | PrivateUse
            | Surrogate
            | Unassigned
            | LineSeparator
            | ParagraphSeparator
            | SpaceSeparator
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_form_of_escape_is_read() {
        assert_eq!(unquote(r#""\t\\\"\101\x42\u00e9\U0001F331""#).unwrap(), "\t\\\"ABé🌱");
        assert_eq!(unquote(r#""\xc3\xa9""#).unwrap(), "é");
        assert_eq!(unquote("`a\\n\r\nb`").unwrap(), "a\\n\nb");
        assert_eq!(rune(r"'\''"), Some('\''));
    }

    #[test]
    fn what_go_refuses_is_refused() {
        for body in [r"\d", r"\'", r"\400", r"\x4", r"\x+4", r"\ud800", r"\", "\"", "\n"] {
            assert_eq!(unescape(body), None, "{body}");
        }
        assert_eq!(rune("'ab'"), None);
    }

    #[test]
    fn quoting_keeps_printable_unicode() {
        assert_eq!(quote("é \"x\"\n\u{a0}\x7f\u{e0001}"), r#""é \"x\"\n\u00a0\x7f\U000e0001""#);
    }
}
