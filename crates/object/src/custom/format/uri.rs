//! What Go takes for the target of a request: a URL with a scheme, or a path from the root.

use super::is_hex;
use super::network::is_ipv6;

pub fn is_absolute(text: &str) -> bool {
    let target = text.split('?').next().unwrap_or_default();
    let is_whole = match target.split_once(':').filter(|(scheme, _)| is_scheme(scheme)) {
        None => {
            text == "*" || target.starts_with('/') && escapes(target).all(|byte| byte.is_some())
        }
        Some((_, rest)) if !rest.starts_with('/') => true,
        Some((_, rest)) => {
            let authority = rest.strip_prefix("//").and_then(|rest| rest.split('/').next());
            authority.is_none_or(is_authority) && escapes(rest).all(|byte| byte.is_some())
        }
    };
    is_whole && !text.contains(|char: char| char.is_ascii_control())
}

fn is_scheme(text: &str) -> bool {
    text.starts_with(|first: char| first.is_ascii_alphabetic()) && is_made_of(text, "+-.")
}

fn is_authority(text: &str) -> bool {
    let (user, host) = text.rsplit_once('@').unwrap_or(("", text));
    let is_port = |port: &str| port.bytes().all(|byte| byte.is_ascii_digit());
    let is_host = match host.rsplit_once('[').map(|(_, rest)| rest.rsplit_once(']')) {
        None => {
            host.rsplit_once(':').is_none_or(|(_, port)| is_port(port))
                && escapes(host).all(|byte| matches!(byte, Some(b'%' | 0x80..)))
        }
        Some(None) => false,
        Some(Some((address, port))) => {
            let (address, zone) = address.split_once("%25").unwrap_or((address, "none"));
            (port.is_empty() || port.strip_prefix(':').is_some_and(is_port))
                && is_ipv6(address)
                && !zone.is_empty()
        }
    };
    let ascii: String = host.chars().filter(char::is_ascii).collect();
    is_host
        && is_made_of(&ascii, "-._~!$&'()*+,;=:%[]<>\"")
        && is_made_of(user, "-._~!$&'()*+,;=:%@")
}

/// The byte that each `%` stands for, if it is followed by two hexadecimal digits.
fn escapes(text: &str) -> impl Iterator<Item = Option<u8>> {
    let byte =
        |rest: &str| u8::from_str_radix(rest.get(..2).filter(|two| is_hex(two, 2))?, 16).ok();
    text.split('%').skip(1).map(byte)
}

fn is_made_of(text: &str, punctuation: &str) -> bool {
    text.chars().all(|char| char.is_ascii_alphanumeric() || punctuation.contains(char))
}
