//! Which text, left bare, go-yaml v2 would read back as something other than a string.

const KEYWORDS: &[&str] = &[
    "~", "null", "Null", "NULL", "y", "Y", "yes", "Yes", "YES", "n", "N", "no", "No", "NO", "true",
    "True", "TRUE", "false", "False", "FALSE", "on", "On", "ON", "off", "Off", "OFF",
];

/// Whether `text` is still a string without quotes.
pub fn is_string(text: &str) -> bool {
    let is_infinite = || matches!(unsigned(text), ".inf" | ".Inf" | ".INF");
    match text.as_bytes().first() {
        None => false,
        Some(b'.') => {
            !(is_infinite() || matches!(text, ".nan" | ".NaN" | ".NAN") || is_fraction(text))
        }
        Some(b'+' | b'-' | b'0'..=b'9') => {
            let number = text.replace('_', "");
            !(is_infinite()
                || is_integer(&number)
                || is_float(&number)
                || is_sexagesimal(text)
                || timestamp(text).is_some())
        }
        Some(_) => text.len() > "false".len() || !KEYWORDS.contains(&text),
    }
}

fn unsigned(text: &str) -> &str {
    text.strip_prefix(['+', '-']).unwrap_or(text)
}

/// A 64-bit integer with a prefix for its base. Decimal ones pass as floats.
fn is_integer(text: &str) -> bool {
    if text.strip_prefix("0b").is_some_and(|digits| i64::from_str_radix(digits, 2).is_ok()) {
        return true;
    }
    let (radix, digits) = match unsigned(text).split_at_checked(2) {
        Some(("0x" | "0X", digits)) => (16, digits),
        Some(("0o" | "0O", digits)) => (8, digits),
        Some(("0b" | "0B", digits)) => (2, digits),
        _ => return false,
    };
    let largest = match text.as_bytes()[0] {
        b'+' => i64::MAX.unsigned_abs(),
        b'-' => i64::MIN.unsigned_abs(),
        _ => u64::MAX,
    };
    !digits.starts_with('+') && u64::from_str_radix(digits, radix).is_ok_and(|n| n <= largest)
}

fn is_float(text: &str) -> bool {
    text.parse().is_ok_and(f64::is_finite)
}

/// A float that starts with a dot. Here Go allows `_` only between digits.
fn is_fraction(text: &str) -> bool {
    let is_digit = |character: char| character.is_ascii_digit();
    text.match_indices('_')
        .all(|(at, _)| text[..at].ends_with(is_digit) && text[at + 1..].starts_with(is_digit))
        && is_float(&text.replace('_', ""))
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
