//! Dates, times and durations.

use super::{SPACES, fits};

pub fn is_date(text: &str) -> bool {
    fits(text, "0000-00-00") && text.parse::<jiff::civil::Date>().is_ok()
}

/// The server reads no further than a second `T`, and takes any character for the decimal point.
pub fn is_date_time(text: &str) -> bool {
    let mut parts = text.split(['T', 't']);
    let (Some(date), Some(time)) = (parts.next(), parts.next()) else { return false };
    let Some((clock, rest)) = time.split_at_checked(8) else { return false };
    let is_clock = fits(clock, "00:00:00")
        && clock.split(':').zip(["23", "59", "59"]).all(|(part, most)| part <= most);
    let is_zone = |zone: &str| {
        zone.eq_ignore_ascii_case("z")
            || zone.strip_prefix(['+', '-']).is_some_and(|zone| fits(zone, "00:00"))
    };
    let fraction = rest.strip_prefix(|point| point != '\n').map(split_digits);
    let ends_well =
        is_zone(rest) || fraction.is_some_and(|(digits, zone)| !digits.is_empty() && is_zone(zone));
    is_date(date) && is_clock && ends_well
}

const SECOND: i64 = 1_000_000_000;

/// In nanoseconds. It is in Go's syntax, such as `1h30m`, or has words, such as `3 days`.
pub fn duration(text: &str) -> Option<i64> {
    go_duration(text).or_else(|| spoken_duration(text))
}

/// In nanoseconds. It is in Go's syntax alone.
pub fn go_duration(text: &str) -> Option<i64> {
    let mut rest = text.strip_prefix(['+', '-']).unwrap_or(text);
    let mut total = 0_i128;
    if rest == "0" {
        return Some(0);
    }
    loop {
        let (whole, after) = split_digits(rest);
        let (fraction, after) = after.strip_prefix('.').map_or(("", after), split_digits);
        let end = after.find(|char: char| char == '.' || char.is_ascii_digit());
        let (unit, after) = after.split_at(end.unwrap_or(after.len()));
        let unit = match unit {
            _ if whole.is_empty() && fraction.is_empty() => return None,
            "ns" => 1,
            "us" | "µs" | "μs" => 1_000,
            "ms" => 1_000_000,
            "s" => SECOND,
            "m" => 60 * SECOND,
            "h" => 3_600 * SECOND,
            _ => return None,
        };
        let whole: u64 = format!("0{whole}").parse().ok()?;
        let fraction: f64 = format!("0.{fraction}").parse().ok()?;
        total += i128::from(whole) * i128::from(unit) + (fraction * unit as f64) as i128;
        if after.is_empty() || total > 1 << 63 {
            return i64::try_from(if text.starts_with('-') { -total } else { total }).ok();
        }
        rest = after;
    }
}

/// Adds up each number that is followed by a unit, and passes over all else.
fn spoken_duration(mut text: &str) -> Option<i64> {
    /// Abbreviations, the beginning of the word, and nanoseconds.
    const UNITS: [(&[&str], &str, i64); 8] = [
        (&["ns"], "nano", 1),
        (&["us", "µs"], "micro", 1_000),
        (&["ms"], "milli", 1_000_000),
        (&["s"], "sec", SECOND),
        (&["m"], "min", 60 * SECOND),
        (&["h", "hr"], "hour", 3_600 * SECOND),
        (&["d"], "day", 86_400 * SECOND),
        (&["w", "wk"], "week", 604_800 * SECOND),
    ];
    let mut total = None;
    while let Some(start) = text.find(|char: char| char.is_ascii_digit()) {
        let (number, rest) = split_digits(&text[start..]);
        let rest = rest.trim_start_matches(SPACES);
        text = rest.trim_start_matches(|char: char| char.is_ascii_alphabetic() || char == 'µ');
        let word = rest[..rest.len() - text.len()].to_ascii_lowercase();
        if word.is_empty() {
            continue;
        }
        let number: i64 = number.parse().ok()?;
        let unit =
            UNITS.iter().find(|(short, stem, _)| short.contains(&&*word) || word.starts_with(stem));
        if let Some((.., unit)) = unit {
            total = Some(number.wrapping_mul(*unit).wrapping_add(total.unwrap_or(0)));
        }
    }
    total
}

fn split_digits(text: &str) -> (&str, &str) {
    text.split_at(text.bytes().take_while(u8::is_ascii_digit).count())
}
