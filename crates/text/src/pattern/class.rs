//! Single characters, and sets of them.

use super::{Translator, fault};

const BAD_RANGE: &str = "invalid character class range";
const POSIX: [&str; 14] = [
    "alnum", "alpha", "ascii", "blank", "cntrl", "digit", "graph", "lower", "print", "punct",
    "space", "upper", "word", "xdigit",
];

impl Translator<'_> {
    /// `[…]`
    pub(super) fn class(&mut self) -> Result<(), String> {
        let whole = self.rest;
        let members = self.copy(if whole.starts_with("[^") { 2 } else { 1 }).rest.len();
        while let Some(first) = self.rest.chars().next() {
            if first == ']' && self.rest.len() < members {
                self.copy(1);
                return Ok(());
            }
            if !self.posix_class()? && !self.named_class()? {
                self.range(first)?;
            }
        }
        Err(fault("missing closing ]", whole))
    }

    /// `a` or `a-z`
    fn range(&mut self, first: char) -> Result<(), String> {
        let (start, low) = (self.rest, self.character(first)?);
        self.literal(low);
        let next = self.rest.strip_prefix('-').and_then(|rest| rest.chars().next());
        let Some(next) = next.filter(|&next| next != ']') else { return Ok(()) };
        let high = self.copy(1).character(next)?;
        self.literal(high);
        if high < low {
            Err(fault(BAD_RANGE, &start[..start.len() - self.rest.len()]))
        } else {
            Ok(())
        }
    }

    /// Translates `[:alpha:]`, if that is next.
    fn posix_class(&mut self) -> Result<bool, String> {
        let Some((name, _)) = self.rest.strip_prefix("[:").and_then(|rest| rest.split_once(":]"))
        else {
            return Ok(false);
        };
        if !POSIX.contains(&name.strip_prefix('^').unwrap_or(name)) {
            return Err(fault(BAD_RANGE, &self.rest[..name.len() + 4]));
        }
        self.copy(name.len() + 4);
        Ok(true)
    }

    /// Translates `\d`, `\pL` or the like, if that is next.
    pub(super) fn named_class(&mut self) -> Result<bool, String> {
        let class = match self.rest.as_bytes() {
            [b'\\', b'd', ..] => "[0-9]",
            [b'\\', b'D', ..] => "[^0-9]",
            [b'\\', b'w', ..] => "[0-9A-Za-z_]",
            [b'\\', b'W', ..] => "[^0-9A-Za-z_]",
            [b'\\', b's', ..] => r"[\t\n\f\r ]",
            [b'\\', b'S', ..] => r"[^\t\n\f\r ]",
            [b'\\', letter @ (b'p' | b'P'), ..] => {
                return self.unicode_class(*letter == b'P').map(|()| true);
            }
            _ => return Ok(false),
        };
        self.replace(2, class);
        Ok(true)
    }

    fn unicode_class(&mut self, is_negated: bool) -> Result<(), String> {
        let rest = &self.rest[2..];
        let (name, after) = match rest.strip_prefix('{') {
            Some(braced) => braced.split_once('}').unwrap_or_default(),
            None => rest.split_at(rest.chars().next().map_or(0, char::len_utf8)),
        };
        let letter = if is_negated == name.starts_with('^') { 'p' } else { 'P' };
        let class = format!(r"\{letter}{{{}}}", name.strip_prefix('^').unwrap_or(name));
        let length = self.rest.len() - after.len();
        if name.contains(['=', ':']) || regex_syntax::parse(&class).is_err() {
            return Err(fault(BAD_RANGE, &self.rest[..length]));
        }
        self.replace(length, &class);
        Ok(())
    }

    /// Reads one, which may be escaped, and writes nothing.
    pub(super) fn character(&mut self, first: char) -> Result<char, String> {
        let start = self.rest;
        let mut chars = start[first.len_utf8()..].chars();
        let read = match first {
            '\\' if start.len() == 1 => {
                return Err(fault("trailing backslash at end of expression", ""));
            }
            '\\' => escaped(&mut chars),
            _ => Some(first),
        };
        self.rest = chars.as_str();
        read.ok_or_else(|| {
            fault("invalid escape sequence", &start[..start.len() - self.rest.len()])
        })
    }
}

/// Reads what follows a backslash, or as far as that makes sense.
fn escaped(chars: &mut std::str::Chars) -> Option<char> {
    let octal = |chars: &std::str::Chars| chars.clone().next()?.to_digit(8);
    let code = match chars.next()? {
        '1'..='7' if octal(chars).is_none() => return None,
        first @ '0'..='7' => (0..2).fold(first.to_digit(8)?, |code, _| match octal(chars) {
            Some(digit) if chars.next().is_some() => code * 8 + digit,
            _ => code,
        }),
        'x' => match chars.next()? {
            '{' => {
                let mut code = chars.next()?.to_digit(16)?;
                while let Some(digit) = Some(chars.next()?).filter(|&char| char != '}') {
                    code = code.checked_mul(16)? + digit.to_digit(16)?;
                }
                code
            }
            high => chars.next()?.to_digit(16)? + 16 * high.to_digit(16)?,
        },
        letter @ ('a' | 't' | 'n' | 'v' | 'f' | 'r') => 7 + "a tnvfr".find(letter)? as u32,
        other => return (other.is_ascii() && !other.is_ascii_alphanumeric()).then_some(other),
    };
    char::from_u32(code)
}
