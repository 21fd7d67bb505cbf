//! The string formats that are checked. Any other is a mere remark.

use std::net::{IpAddr, Ipv6Addr};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use crate::time::fits;

/// The test of a format, if it has one.
pub fn test(format: &str) -> Option<fn(&str) -> bool> {
    Some(match format {
        "byte" => |text| !text.is_empty() && STANDARD.decode(text).is_ok(),
        "cidr" => is_cidr,
        "date" => is_date,
        "date-time" | "datetime" => is_date_time,
        "ipv4" => |text| text.contains('.') && address_bits(text).is_some(),
        "ipv6" => |text| text.parse::<Ipv6Addr>().is_ok(),
        "mac" => is_mac,
        "uuid" => is_uuid,
        _ => return None,
    })
}

fn is_date(text: &str) -> bool {
    fits(text, "0000-00-00") && text.parse::<jiff::civil::Date>().is_ok()
}

fn is_date_time(text: &str) -> bool {
    let Some((date, time)) = text.split_once(['T', 't']) else { return false };
    let Some((clock, rest)) = time.split_at_checked(8) else { return false };
    let is_digit = |char: char| char.is_ascii_digit();
    let fraction = rest.strip_prefix('.').filter(|fraction| fraction.starts_with(is_digit));
    let zone = fraction.map_or(rest, |fraction| fraction.trim_start_matches(is_digit));
    let has_zone = zone.eq_ignore_ascii_case("z")
        || zone.strip_prefix(['+', '-']).is_some_and(|zone| fits(zone, "00:00"));
    let is_clock = fits(clock, "00:00:00")
        && clock.split(':').zip(["23", "59", "59"]).all(|(part, most)| part <= most);
    is_date(date) && is_clock && has_zone
}

/// The width of an IP address. Unlike Rust, the server lets the numbers of IPv4 begin with zeros.
fn address_bits(text: &str) -> Option<u8> {
    let is_byte = |part: &str| !part.starts_with('+') && part.parse::<u8>().is_ok();
    if text.split('.').count() == 4 && text.split('.').all(is_byte) {
        return Some(32);
    }
    text.parse::<IpAddr>().ok().map(|_| 128)
}

fn is_cidr(text: &str) -> bool {
    let Some((address, prefix)) = text.split_once('/') else { return false };
    let prefix = prefix.parse::<u8>().ok().filter(|_| !prefix.starts_with('+'));
    address_bits(address).zip(prefix).is_some_and(|(bits, prefix)| prefix <= bits)
}

fn is_mac(text: &str) -> bool {
    [(':', 2), ('-', 2), ('.', 4)].into_iter().any(|(separator, width)| {
        text.split(separator).all(|group| is_hex(group, width))
            && [6, 8, 20].contains(&(text.split(separator).count() * width / 2))
    })
}

/// Each of the dashes may be missing.
fn is_uuid(text: &str) -> bool {
    let after_group = |rest, width| {
        let (group, rest) = str::split_at_checked(rest, width)?;
        is_hex(group, width).then(|| rest.strip_prefix('-').unwrap_or(rest))
    };
    [8, 4, 4, 4].into_iter().try_fold(text, after_group).is_some_and(|last| is_hex(last, 12))
}

fn is_hex(text: &str, width: usize) -> bool {
    text.len() == width && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}
