//! Formats that are a fixed run of digits, some with a check digit.

use super::{SPACES, is_hex};

/// Unlike a decoder, it does not mind stray bits in the last character.
pub fn is_base64(text: &str) -> bool {
    let data = text.trim_end_matches('=');
    !text.is_empty()
        && text.len().is_multiple_of(4)
        && text.len() - data.len() <= 2
        && data.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+/".contains(&byte))
}

/// Each of the dashes may be missing. The third and the fourth group begin with one of `versions`
/// and `variants`, unless those are empty.
pub fn is_uuid(text: &str, versions: &str, variants: &str) -> bool {
    let after_group = |rest, (width, firsts): (usize, &str)| {
        let (group, rest) = str::split_at_checked(rest, width)?;
        let fits = is_hex(group, width) && (firsts.is_empty() || firsts.contains(&group[..1]));
        fits.then(|| rest.strip_prefix('-').unwrap_or(rest))
    };
    let groups = [(8, ""), (4, ""), (4, versions), (4, variants)];
    groups.into_iter().try_fold(text, after_group).is_some_and(|last| is_hex(last, 12))
}

pub fn is_isbn_10(text: &str) -> bool {
    let digit = |(place, char): (u32, char)| match char {
        'X' if place == 10 => Some(place * 10),
        _ => Some(place * char.to_digit(10)?),
    };
    isbn_characters(text).count() == 10
        && (1..)
            .zip(isbn_characters(text))
            .map(digit)
            .sum::<Option<u32>>()
            .is_some_and(|sum| sum % 11 == 0)
}

pub fn is_isbn_13(text: &str) -> bool {
    let weights = [1, 3].into_iter().cycle();
    let digits =
        isbn_characters(text).zip(weights).map(|(char, weight)| Some(weight * char.to_digit(10)?));
    isbn_characters(text).count() == 13
        && digits.sum::<Option<u32>>().is_some_and(|sum| sum % 10 == 0)
}

fn isbn_characters(text: &str) -> impl Iterator<Item = char> {
    text.chars().filter(|char| *char != '-' && !SPACES.contains(char))
}

/// Whatever is no digit is passed over.
pub fn is_credit_card(text: &str) -> bool {
    /// The first and last prefix of an issuer's range, and the length of its numbers.
    const ISSUERS: [(&str, &str, usize); 13] = [
        ("4", "4", 13),
        ("4", "4", 16),
        ("51", "55", 16),
        ("6011", "6011", 16),
        ("65", "65", 16),
        ("34", "34", 15),
        ("37", "37", 15),
        ("300", "305", 14),
        ("36", "36", 14),
        ("38", "38", 14),
        ("2131", "2131", 15),
        ("1800", "1800", 15),
        ("35", "35", 16),
    ];
    let number: String = text.chars().filter(char::is_ascii_digit).collect();
    let is_issued = ISSUERS.iter().any(|&(first, last, length)| {
        number.len() == length && (first..=last).contains(&&number[..first.len()])
    });
    let luhn = |(byte, weight): (u8, u8)| (byte - b'0') * weight % 10 + (byte - b'0') * weight / 10;
    is_issued
        && number.bytes().rev().zip([1, 2].into_iter().cycle()).map(luhn).sum::<u8>() % 10 == 0
}

pub fn is_social_security_number(text: &str) -> bool {
    super::fits(&text.replace(' ', "-"), "000-00-0000")
}

pub fn is_hex_color(text: &str) -> bool {
    let digits = text.strip_prefix('#').unwrap_or(text);
    is_hex(digits, 3) || is_hex(digits, 6)
}

pub fn is_rgb_color(text: &str) -> bool {
    let is_byte = |part: &str| part.parse::<u8>().is_ok_and(|byte| byte.to_string() == part);
    let list = text.strip_prefix("rgb(").and_then(|rest| rest.strip_suffix(')')).unwrap_or("");
    list.split(',').count() == 3 && list.split(',').all(|part| is_byte(part.trim_matches(SPACES)))
}
