//! What go-yaml v2 reads a text as when it has no quotes.

use serde_json::Value;

/// Whether `text` is still a string without quotes, to any reader of YAML 1.1.
pub fn is_string(text: &str) -> bool {
    let is_special = text.starts_with(|first| matches!(first, '+' | '-' | '.' | '0'..='9'))
        && (is_not_finite(text) || is_sexagesimal(text) || timestamp(text).is_some());
    !is_special && value(text).is_none()
}

/// What JSON gets for a bare text, unless that is the text itself.
pub fn value(text: &str) -> Option<Value> {
    match text {
        "" | "~" | "null" | "Null" | "NULL" => Some(Value::Null),
        "y" | "Y" | "yes" | "Yes" | "YES" | "true" | "True" | "TRUE" | "on" | "On" | "ON" => {
            Some(true.into())
        }
        "n" | "N" | "no" | "No" | "NO" | "false" | "False" | "FALSE" | "off" | "Off" | "OFF" => {
            Some(false.into())
        }
        _ if text.starts_with('.') => fraction(text),
        _ if text.starts_with(|first| matches!(first, '+' | '-' | '0'..='9')) => {
            let number = text.replace('_', "");
            integer(&number).or_else(|| float(&number))
        }
        _ => None,
    }
}

pub fn is_not_finite(text: &str) -> bool {
    matches!(unsigned(text), ".inf" | ".Inf" | ".INF") || matches!(text, ".nan" | ".NaN" | ".NAN")
}

fn unsigned(text: &str) -> &str {
    text.strip_prefix(['+', '-']).unwrap_or(text)
}

/// One of 64 bits, in any of Go's bases. Only one without a sign may use the last bit.
fn integer(text: &str) -> Option<Value> {
    if let Some(number) = text.strip_prefix("0b").and_then(|bits| i64::from_str_radix(bits, 2).ok())
    {
        return Some(number.into());
    }
    let (radix, digits) = match unsigned(text).split_at_checked(2) {
        Some(("0x" | "0X", digits)) => (16, digits),
        Some(("0o" | "0O", digits)) => (8, digits),
        Some(("0b" | "0B", digits)) => (2, digits),
        _ if unsigned(text).starts_with('0') => (8, unsigned(text)),
        _ => (10, unsigned(text)),
    };
    let size = u64::from_str_radix(digits, radix).ok().filter(|_| !digits.starts_with('+'))?;
    Some(match text.as_bytes()[0] {
        b'+' => i64::try_from(size).ok()?.into(),
        b'-' => 0_i64.checked_sub_unsigned(size)?.into(),
        _ => size.into(),
    })
}

fn float(text: &str) -> Option<Value> {
    text.parse().ok().filter(|float: &f64| float.is_finite()).map(Value::from)
}

/// A float that starts with a dot. Here Go allows `_` only between digits.
fn fraction(text: &str) -> Option<Value> {
    let is_digit = |character: char| character.is_ascii_digit();
    let is_inner = |(at, _)| text[..at].ends_with(is_digit) && text[at + 1..].starts_with(is_digit);
    text.match_indices('_').all(is_inner).then(|| float(&text.replace('_', "")))?
}

/// YAML 1.1's base 60, such as `12:30`.
fn is_sexagesimal(text: &str) -> bool {
    let are_digits = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit() || byte == b'_');
    let text = unsigned(text);
    let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
    let Some((first, rest)) = whole.split_once(':') else { return false };
    first.starts_with(|character: char| character.is_ascii_digit())
        && are_digits(first)
        && are_digits(fraction)
        && rest
            .split(':')
            .all(|part| matches!(part.as_bytes(), [b'0'..=b'9'] | [b'0'..=b'5', b'0'..=b'9']))
}

/// Matches a real date, perhaps with a time: after `T` with a zone, or after spaces without one.
fn timestamp(mut text: &str) -> Option<()> {
    let year = field(&mut text, "", 4, 9999)?;
    let month = field(&mut text, "-", 1, 12)?;
    let days = match month {
        2 if year % 4 == 0 && (year % 100 != 0 || year % 400 == 0) => 29,
        2 => 28,
        4 | 6 | 9 | 11 => 30,
        _ => 31,
    };
    let day = field(&mut text, "-", 1, days)?;
    (month > 0 && day > 0).then_some(())?;
    if text.is_empty() {
        return Some(());
    }

    let zoned = text.starts_with(['T', 't']);
    text = if zoned { &text[1..] } else { text.strip_prefix(' ')?.trim_start_matches(' ') };
    field(&mut text, "", 1, 23)?;
    field(&mut text, ":", 1, 59)?;
    field(&mut text, ":", 1, 59)?;
    if let [b'.' | b',', b'0'..=b'9', ..] = text.as_bytes() {
        text = text[1..].trim_start_matches(|character: char| character.is_ascii_digit());
    }
    if zoned && text != "Z" {
        text = text.strip_prefix(['+', '-'])?;
        field(&mut text, "", 2, 24)?;
        field(&mut text, ":", 2, 60)?;
    } else if zoned {
        text = "";
    }
    text.is_empty().then_some(())
}

/// Takes `separator` and a number of at least `width` digits from the front of `text`.
fn field(text: &mut &str, separator: &str, width: usize, largest: u32) -> Option<u32> {
    let rest = text.strip_prefix(separator)?;
    let length = rest.bytes().take(width.max(2)).take_while(u8::is_ascii_digit).count();
    *text = &rest[length..];
    rest[..length].parse().ok().filter(|&value| length >= width && value <= largest)
}
