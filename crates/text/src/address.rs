//! IP addresses in their strict form, with the server's words for what is not one.

use std::net::IpAddr;

use crate::Quoted;

/// An address and its zone, which is empty unless it follows a `%`.
pub fn parse(text: &str) -> Result<(IpAddr, &str), String> {
    let (address, zone) = text.split_once('%').unwrap_or((text, ""));
    let fault = match (address.parse(), text.chars().find(|char| ".:%".contains(*char))) {
        (Ok(IpAddr::V6(_)), _) if zone.is_empty() && address != text => {
            "zone must be a non-empty string".to_owned()
        }
        (Ok(parsed), Some(first)) if first == ':' || address == text => return Ok((parsed, zone)),
        (_, Some('.')) => dotted_fault(text).unwrap_or_default(),
        (_, Some(':')) => grouped_fault(address),
        (_, Some(_)) => "missing IPv6 address".to_owned(),
        (_, None) => "unable to parse IP".to_owned(),
    };
    Err(format!("ParseAddr({}): {fault}", Quoted(text)))
}

fn at(fault: &str, rest: &str) -> String {
    format!("{fault} (at {})", Quoted(rest))
}

fn dotted_fault(text: &str) -> Option<String> {
    let (mut dots, mut field) = (0, None);
    for (index, char) in text.char_indices() {
        let rest = &text[index..];
        match (char.to_digit(10), field) {
            (Some(_), Some(0)) => return Some("IPv4 field has octet with leading zero".into()),
            (Some(digit), _) => field = Some(field.unwrap_or(0) * 10 + digit),
            _ if char != '.' => return Some(at("unexpected character", rest)),
            _ if field.is_none() || rest == "." => {
                return Some(at("IPv4 field must have at least one digit", rest));
            }
            _ if dots == 3 => return Some("IPv4 address too long".into()),
            _ => (dots, field) = (dots + 1, None),
        }
        if field > Some(255) {
            return Some("IPv4 field has value >255".into());
        }
    }
    (dots < 3).then(|| "IPv4 address too short".into())
}

fn grouped_fault(text: &str) -> String {
    let (mut has_gap, mut groups) = (text.starts_with("::"), 0);
    let mut rest = text.strip_prefix("::").unwrap_or(text);
    while groups < 8 && !rest.is_empty() {
        let (digits, after) = rest.split_at(rest.bytes().take_while(u8::is_ascii_hexdigit).count());
        match (digits.len(), after.as_bytes()) {
            (0, _) => return at("each colon-separated field must have at least one digit", rest),
            (5.., _) => return at("each group must have 4 or less digits", rest),
            (_, [b'.', ..]) if !has_gap && groups != 6 => {
                return at(
                    "embedded IPv4 address must replace the final 2 fields of the address",
                    rest,
                );
            }
            (_, [b'.', ..]) if groups > 6 => {
                return at(
                    "too many hex fields to fit an embedded IPv4 at the end of the address",
                    rest,
                );
            }
            (_, [b'.', ..]) => match dotted_fault(rest) {
                Some(fault) => return fault,
                None => (rest, groups) = ("", groups + 1),
            },
            (_, []) => rest = "",
            (_, [b':']) => return at("colon must be followed by more characters", after),
            (_, [b':', b':', ..]) if has_gap => return at("multiple :: in address", &after[1..]),
            (_, [b':', b':', ..]) => (rest, has_gap) = (&after[2..], true),
            (_, [b':', ..]) => rest = &after[1..],
            _ => return at("unexpected character, want colon", after),
        }
        groups += 1;
    }
    match groups {
        _ if !rest.is_empty() => at("trailing garbage after address", rest),
        8 => "the :: must expand to at least one field of zeros".into(),
        _ => "address string too short".into(),
    }
}
