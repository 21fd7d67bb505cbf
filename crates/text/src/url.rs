//! URLs as the server reads them, which is not as a browser does.

use crate::{Quoted, address};

/// What needs no escape anywhere, besides letters and digits.
const UNRESERVED: &str = "-._~";

/// The parts of a URL, still escaped.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Url<'a> {
    scheme: &'a str,
    /// What follows the scheme, if that is no path: `mailto:ann`.
    opaque: &'a str,
    user: Option<&'a str>,
    host: Option<&'a str>,
    path: &'a str,
    query: Option<&'a str>,
    fragment: &'a str,
}

impl<'a> Url<'a> {
    /// Reads the target of a request: a URL with a scheme, or a path from the root. `#` is not special.
    pub fn of_request(text: &'a str) -> Result<Self, String> {
        Self::read(text, true).map_err(|fault| failure(text, &fault))
    }

    /// Reads a link.
    pub fn parse(text: &'a str) -> Result<Self, String> {
        let (target, fragment) = text.split_once('#').unwrap_or((text, ""));
        let url = Self::read(target, false).map_err(|fault| failure(target, &fault))?;
        unescape(fragment).map_err(|fault| failure(text, &fault))?;
        Ok(Self { fragment, ..url })
    }

    fn read(text: &'a str, is_request: bool) -> Result<Self, String> {
        let is_scheme = |text: &str| {
            text.starts_with(|first: char| first.is_ascii_alphabetic()) && is_made_of(text, "+-.")
        };
        let (scheme, rest) =
            text.split_once(':').filter(|it| is_scheme(it.0)).unwrap_or(("", text));
        let (path, query) =
            rest.split_once('?').map_or((rest, None), |(path, it)| (path, Some(it)));
        let url = Self { scheme, path, query, ..Self::default() };
        let has_authority = !scheme.is_empty() || !is_request && !path.starts_with("///");
        let url = match path.strip_prefix("//").filter(|_| has_authority) {
            _ if text.contains(|char: char| char.is_ascii_control()) => {
                return Err("net/url: invalid control character in URL".into());
            }
            _ if text.is_empty() && is_request => return Err("empty url".into()),
            _ if text.starts_with(':') => return Err("missing protocol scheme".into()),
            Some(rest) => {
                let (authority, path) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
                Self { path, ..url }.with_authority(authority)?
            }
            None if path.starts_with('/') || text == "*" => url,
            None if !scheme.is_empty() => Self { opaque: path, path: "", ..url },
            None if is_request => return Err("invalid URI for request".into()),
            None => url,
        };
        unescape(url.path).map(|_| url)
    }

    fn with_authority(self, authority: &'a str) -> Result<Self, String> {
        let (user, host) =
            authority.rsplit_once('@').map_or((None, authority), |it| (Some(it.0), it.1));
        check_host(host)?;
        if user.is_some_and(|user| !is_made_of(user, "-._~!$&'()*+,;=:%@")) {
            return Err("net/url: invalid userinfo".into());
        }
        unescape(user.unwrap_or_default())?;
        Ok(Self { user, host: Some(host), ..self })
    }

    /// In lower case.
    pub fn scheme(&self) -> String {
        self.scheme.to_ascii_lowercase()
    }

    /// With its port, and with the brackets around an IPv6 address.
    pub fn host(&self) -> String {
        decoded(self.host.unwrap_or_default()).unwrap_or_default()
    }

    /// The two parts of the host, without brackets.
    pub fn name_and_port(&self) -> (String, String) {
        let host = self.host();
        let (name, port) = host.rsplit_once(':').filter(|it| is_port(it.1)).unwrap_or((&host, ""));
        let bare = name.strip_prefix('[').and_then(|name| name.strip_suffix(']'));
        (bare.unwrap_or(name).to_owned(), port.to_owned())
    }

    /// The path as it was written, unless that lacks an escape.
    pub fn escaped_path(&self) -> String {
        if is_made_of(self.path, "-._~!$&'()*+,;=:@[]%/") {
            return self.path.to_owned();
        }
        let show = |byte: u8| match char::from(byte) {
            char if char.is_ascii_alphanumeric() || UNRESERVED.contains(char) => char.to_string(),
            char if "$&+,/:;=@".contains(char) => char.to_string(),
            _ => format!("%{byte:02X}"),
        };
        unescape(self.path).unwrap_or_default().into_iter().map(show).collect()
    }

    /// Each parameter's name and value. Those that are malformed are left out.
    pub fn query(&self) -> impl Iterator<Item = (String, String)> {
        let pairs = self.query.unwrap_or_default().split('&');
        pairs.filter(|pair| !pair.is_empty() && !pair.contains(';')).filter_map(|pair| {
            let pair = pair.replace('+', " ");
            let (name, value) = pair.split_once('=').unwrap_or((&pair, ""));
            decoded(name).zip(decoded(value))
        })
    }

    /// Whether both would be written alike.
    pub fn is_same(&self, other: &Self) -> bool {
        let parts = |url: &Self| {
            let rest = Self { scheme: "", path: "", fragment: "", ..*url };
            (url.scheme(), url.escaped_path(), decoded(url.fragment), rest)
        };
        parts(self) == parts(other)
    }
}

fn check_host(host: &str) -> Result<(), String> {
    let (name, port) = match host.rsplit_once('[') {
        Some((_, rest)) => rest.rsplit_once(']').ok_or("missing ']' in host")?,
        None => host.split_at(host.rfind(':').unwrap_or(host.len())),
    };
    if !port.is_empty() && !port.strip_prefix(':').is_some_and(is_port) {
        return Err(format!("invalid port {} after host", Quoted(port)));
    }
    let zone = name.find("%25").filter(|_| host.contains('[')).unwrap_or(name.len());
    for (index, char) in name.char_indices().filter(|(_, char)| char.is_ascii()) {
        // Only what is not ASCII may be escaped, but for the percent sign itself.
        if char == '%'
            && escaped(&name[index..])? < 0x80
            && index < zone
            && !name[index..].starts_with("%25")
        {
            return Err(format!("invalid URL escape {}", Quoted(&name[index..index + 3])));
        }
        if !is_made_of(&name[index..=index], "-._~!$&'()*+,;=:%[]<>\"") {
            return Err(format!("invalid character {} in host name", Quoted(&name[index..=index])));
        }
    }
    match host
        .contains('[')
        .then(|| address::parse(&decoded(name).unwrap_or_default()).map(|it| it.0))
    {
        Some(Err(fault)) => Err(format!("invalid host: {fault}")),
        Some(Ok(address)) if address.is_ipv4() => Err("invalid IP-literal".into()),
        _ => Ok(()),
    }
}

fn failure(text: &str, fault: &str) -> String {
    format!("parse {}: {fault}", Quoted(text))
}

fn decoded(text: &str) -> Option<String> {
    Some(String::from_utf8_lossy(&unescape(text).ok()?).into_owned())
}

fn unescape(mut text: &str) -> Result<Vec<u8>, String> {
    let mut bytes = Vec::new();
    while let Some(start) = text.find('%') {
        bytes.extend(text[..start].bytes().chain([escaped(&text[start..])?]));
        text = &text[start + 3..];
    }
    bytes.extend(text.bytes());
    Ok(bytes)
}

/// The byte that the `%` at the start of a text stands for.
fn escaped(text: &str) -> Result<u8, String> {
    let digits = text.get(1..3).filter(|digits| !digits.starts_with('+'));
    digits.and_then(|digits| u8::from_str_radix(digits, 16).ok()).ok_or_else(|| {
        format!("invalid URL escape {}", Quoted(&text.chars().take(3).collect::<String>()))
    })
}

fn is_port(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}

fn is_made_of(text: &str, punctuation: &str) -> bool {
    text.chars().all(|char| char.is_ascii_alphanumeric() || punctuation.contains(char))
}
