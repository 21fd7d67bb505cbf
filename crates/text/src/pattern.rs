//! Go's regular expressions, on an engine whose syntax is nearly theirs.

use std::fmt::Write;

use regex::Regex;

/// Compiles a `pattern`.
pub fn compile(pattern: &str) -> Result<Regex, String> {
    Regex::new(&translate(pattern)).map_err(last_line)
}

/// Checks its syntax alone, which takes far less time.
pub fn check(pattern: &str) -> Result<(), String> {
    regex_syntax::parse(&translate(pattern)).map(drop).map_err(last_line)
}

/// The lines before it quote the translation, which the user has never seen.
fn last_line(error: impl ToString) -> String {
    error.to_string().lines().last().unwrap_or_default().trim_start_matches("error: ").to_owned()
}

/// In Go, `\d` and its like are ASCII, classes do not nest, and a stray brace is a brace.
fn translate(pattern: &str) -> String {
    let (mut out, mut rest) = (String::new(), pattern);
    while let Some(first) = rest.chars().next() {
        rest = match first {
            '\\' => escape(rest, false, &mut out),
            '[' => class(&rest[1..], &mut out),
            '{' if !is_repetition(rest) => literal(rest, &mut out),
            _ => copy(rest, first.len_utf8(), &mut out),
        };
    }
    out
}

// Each of the following translates the start of its text, and returns the rest.

fn class<'a>(mut rest: &'a str, out: &mut String) -> &'a str {
    out.push('[');
    if rest.starts_with('^') {
        rest = copy(rest, 1, out);
    }
    let start = rest.len();
    let member = |rest: &'a str, out: &mut String| match rest.starts_with('\\') {
        true => escape(rest, true, out),
        false => literal(rest, out),
    };
    while !rest.is_empty() {
        if rest.starts_with(']') && rest.len() < start {
            return copy(rest, 1, out);
        }
        if let Some(end) = rest.strip_prefix("[:").and_then(|name| name.find(":]")) {
            rest = copy(rest, end + 4, out);
            continue;
        }
        let is_set = matches!(rest.as_bytes(), [b'\\', letter, ..] if b"dDwWsSpP".contains(letter));
        rest = member(rest, out);
        if !is_set && rest.starts_with('-') && !rest.starts_with("-]") {
            rest = member(copy(rest, 1, out), out);
        }
    }
    rest
}

fn escape<'a>(rest: &'a str, is_in_class: bool, out: &mut String) -> &'a str {
    let replacement = match rest.as_bytes().get(1) {
        Some(b'd') => "[0-9]",
        Some(b'D') => "[^0-9]",
        Some(b'w') => "[0-9A-Za-z_]",
        Some(b'W') => "[^0-9A-Za-z_]",
        Some(b's') => r"[\t\n\f\r ]",
        Some(b'S') => r"[^\t\n\f\r ]",
        Some(b'b') if !is_in_class => r"(?-u:\b)",
        Some(b'B') if !is_in_class => r"(?-u:\B)",
        Some(b'Q') => {
            let (quoted, rest) = rest[2..].split_once(r"\E").unwrap_or((&rest[2..], ""));
            out.push_str(&regex::escape(quoted));
            return rest;
        }
        Some(b'p' | b'P' | b'x') => {
            let length = match rest.as_bytes() {
                [_, _, b'{', ..] => rest.find('}').map_or(2, |end| end + 1),
                [_, b'x', ..] => 4,
                _ => 3,
            };
            return copy(rest, if rest.is_char_boundary(length) { length } else { 2 }, out);
        }
        Some(letter) if letter.is_ascii_alphanumeric() => return copy(rest, 2, out),
        Some(_) => return literal(&rest[1..], out),
        None => return copy(rest, 1, out),
    };
    out.push_str(replacement);
    &rest[2..]
}

fn literal<'a>(rest: &'a str, out: &mut String) -> &'a str {
    let mut chars = rest.chars();
    if let Some(char) = chars.next() {
        // Writing to a string cannot fail.
        let _ = write!(out, r"\x{{{:x}}}", char as u32);
    }
    chars.as_str()
}

fn copy<'a>(rest: &'a str, length: usize, out: &mut String) -> &'a str {
    out.push_str(&rest[..length]);
    &rest[length..]
}

/// Whether a text starts with `{2}`, `{2,}` or `{2,5}`.
fn is_repetition(text: &str) -> bool {
    let is_digit = |char: char| char.is_ascii_digit();
    let rest = text[1..].trim_start_matches(is_digit);
    let end = rest.strip_prefix(',').unwrap_or(rest).trim_start_matches(is_digit);
    text[1..].starts_with(is_digit) && end.starts_with('}')
}
