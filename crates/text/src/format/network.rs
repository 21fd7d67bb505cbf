//! Addresses and names of hosts.

use std::net::Ipv6Addr;
use std::sync::LazyLock;

use regex::Regex;

use super::is_hex;

/// An IPv6 address that ends in the dotted form counts too.
pub fn is_ipv4(text: &str) -> bool {
    text.contains('.') && address_bits(text).is_some()
}

pub fn is_ipv6(text: &str) -> bool {
    text.parse::<Ipv6Addr>().is_ok()
}

pub fn is_cidr(text: &str) -> bool {
    let Some((address, prefix)) = text.split_once('/') else { return false };
    address_bits(address).zip(padded_byte(prefix)).is_some_and(|(bits, prefix)| prefix <= bits)
}

/// The width of an IP address. Unlike Rust, the server lets its numbers begin with zeros.
fn address_bits(text: &str) -> Option<u8> {
    let is_dotted = |text: &str| {
        text.split('.').count() == 4 && text.split('.').all(|part| padded_byte(part).is_some())
    };
    if is_dotted(text) {
        return Some(32);
    }
    let plain = |group| match group {
        _ if is_dotted(group) => "0.0.0.0",
        _ if u16::from_str_radix(group, 16).is_ok() && !group.starts_with('+') => "0",
        _ => group,
    };
    is_ipv6(&text.split(':').map(plain).collect::<Vec<_>>().join(":")).then_some(128)
}

fn padded_byte(digits: &str) -> Option<u8> {
    digits.parse().ok().filter(|_| !digits.starts_with('+'))
}

pub fn is_mac(text: &str) -> bool {
    [(':', 2), ('-', 2), ('.', 4)].into_iter().any(|(separator, width)| {
        text.split(separator).all(|group| is_hex(group, width))
            && [6, 8, 20].contains(&(text.split(separator).count() * width / 2))
    })
}

/// Letters and symbols of any script may stand in it. A name without dots may have a dash in second
/// place alone, and one with dots ends in two letters or more.
pub fn is_hostname(text: &str) -> bool {
    static SHAPE: LazyLock<Option<Regex>> = LazyLock::new(|| {
        let one = r"[0-9\p{L}\p{S}]";
        Regex::new(&format!(r"^(?:{one}-?{one}*|(?:{one}(?:-*{one})*\.)+\p{{L}}{{2,}})$")).ok()
    });
    text.len() <= 255
        && text.split('.').all(|label| label.len() <= 63)
        && SHAPE.as_ref().is_some_and(|shape| shape.is_match(text))
}
