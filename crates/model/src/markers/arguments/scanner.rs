//! The tokens of a marker's arguments, as Go's text/scanner cuts them.

use typekube_syntax::literal;

/// A place in a marker's arguments. Copy it to look ahead.
#[derive(Clone, Copy)]
pub struct Scanner<'a> {
    pub rest: &'a str,
}

impl<'a> Scanner<'a> {
    /// The next character that is not a space.
    pub fn peek(&self) -> Option<char> {
        self.rest.trim_ascii_start().chars().next()
    }

    pub fn eat(&mut self, wanted: char) -> bool {
        self.rest.trim_ascii_start().strip_prefix(wanted).map(|rest| self.rest = rest).is_some()
    }

    pub fn expect(&mut self, wanted: char) -> Result<(), String> {
        if self.eat(wanted) { Ok(()) } else { Err(self.unexpected(&format!("`{wanted}`"))) }
    }

    pub fn unexpected(&self, wanted: &str) -> String {
        match self.rest.trim().chars().take(30).collect::<String>() {
            rest if rest.is_empty() => format!("expected {wanted} at the end of this marker"),
            rest => format!("expected {wanted}, found `{rest}`"),
        }
    }

    /// A word, a quoted string or any one character; empty at the end.
    pub fn token(&mut self) -> Result<&'a str, String> {
        let text = self.rest.trim_ascii_start();
        let is_word = |character: char| character.is_alphanumeric() || character == '_';
        let length = match text.chars().next() {
            None => Some(0),
            Some('"') => literal::quoted_length(text),
            Some('`') => text[1..].find('`').map(|length| length + 2),
            Some(first) if is_word(first) && !first.is_numeric() => {
                text.find(|c| !is_word(c)).or(Some(text.len()))
            }
            Some(first) => Some(first.len_utf8()),
        };
        let (token, rest) = text.split_at(length.ok_or("a quote in this marker is never closed")?);
        self.rest = rest;
        Ok(token)
    }

    /// A decimal number with its sign, if one is next.
    pub fn number(&mut self) -> Option<&'a str> {
        let digits = |text: &'a str| match text.starts_with('_') {
            true => text,
            false => text.trim_start_matches(|next: char| next.is_ascii_digit() || next == '_'),
        };
        let text = self.rest.trim_ascii_start();
        let unsigned = text.strip_prefix(['-', '+']).unwrap_or(text);
        let mut rest = digits(unsigned);
        rest = rest.strip_prefix('.').map_or(rest, digits);
        if let Some(exponent) = rest.strip_prefix(['e', 'E']) {
            rest = digits(exponent.strip_prefix(['-', '+']).unwrap_or(exponent));
        }
        let number = &text[..text.len() - rest.len()];
        float(number).map(|_| {
            self.rest = rest;
            number
        })
    }
}

/// The value of a number. Go lets `_` part the digits of a float, but not those of an int.
pub fn float(number: &str) -> Option<f64> {
    let value = if number.contains('_') { number.replace('_', "").parse() } else { number.parse() };
    value.ok().filter(|value: &f64| value.is_finite())
}
