//! The string formats that are checked. Any other is a mere remark.

mod email;
mod identifier;
mod network;
#[cfg(test)]
mod tests;
mod time;

pub use time::{duration, go_duration};

use crate::url::Url;

/// The test of a format, if it has one. Dashes in its name do not count.
pub fn test(format: &str) -> Option<fn(&str) -> bool> {
    if format.is_empty() {
        return None;
    }
    let is_called = |name: &str| format.bytes().filter(|&byte| byte != b'-').eq(name.bytes());
    FORMATS.iter().find(|(name, _)| is_called(name)).map(|&(_, test)| test)
}

type Test = fn(&str) -> bool;

const FORMATS: [(&str, Test); 24] = [
    ("datetime", time::is_date_time),
    ("bsonobjectid", |text| is_hex(text, 24)),
    ("byte", identifier::is_base64),
    ("cidr", network::is_cidr),
    ("creditcard", identifier::is_credit_card),
    ("date", time::is_date),
    ("duration", |text| time::duration(text).is_some()),
    ("email", email::is_address),
    ("hexcolor", identifier::is_hex_color),
    ("hostname", network::is_hostname),
    ("ipv4", network::is_ipv4),
    ("ipv6", network::is_ipv6),
    ("isbn", |text| identifier::is_isbn_10(text) || identifier::is_isbn_13(text)),
    ("isbn10", identifier::is_isbn_10),
    ("isbn13", identifier::is_isbn_13),
    ("mac", network::is_mac),
    ("password", |_| true),
    ("rgbcolor", identifier::is_rgb_color),
    ("ssn", identifier::is_social_security_number),
    ("uri", |text| Url::of_request(text).is_ok()),
    ("uuid", |text| identifier::is_uuid(text, "", "")),
    ("uuid3", |text| identifier::is_uuid(text, "3", "")),
    ("uuid4", |text| identifier::is_uuid(text, "4", "89abAB")),
    ("uuid5", |text| identifier::is_uuid(text, "5", "89abAB")),
];

/// Whether a text is like a mask, in which a zero stands for any digit.
pub fn fits(text: &str, mask: &str) -> bool {
    let agree = |(byte, wanted): (u8, u8)| match wanted {
        b'0' => byte.is_ascii_digit(),
        _ => byte == wanted,
    };
    text.len() == mask.len() && text.bytes().zip(mask.bytes()).all(agree)
}

fn is_hex(text: &str, width: usize) -> bool {
    text.len() == width && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

/// What `\s` means in Go.
const SPACES: [char; 5] = [' ', '\t', '\n', '\x0c', '\r'];
