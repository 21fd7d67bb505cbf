//! One address of RFC 5322, as Go reads it: bare, or after a name, or alone in a group.
//!
//! Each function passes over one production and gives the rest of the text.

use std::net::IpAddr;

pub fn is_address(text: &str) -> bool {
    let group = || {
        let member = blank(phrase(text)?).strip_prefix(':')?;
        comments(mailbox(member)?)?.strip_prefix(';')
    };
    mailbox(text).or_else(group).and_then(comments) == Some("")
}

fn mailbox(text: &str) -> Option<&str> {
    let named = || {
        let bracket = if blank(text).starts_with('<') { text } else { phrase(text)? };
        address(blank(bracket).strip_prefix('<')?)?.strip_prefix('>')
    };
    address(text).or_else(named)
}

fn address(text: &str) -> Option<&str> {
    let text = blank(text);
    let after_name = quoted(text).filter(|_| !text.starts_with("\"\"")).or_else(|| dotted(text))?;
    let domain = blank(after_name.strip_prefix('@')?);
    match domain.strip_prefix('[') {
        Some(literal) => {
            let (address, rest) = literal.split_once(']')?;
            address.parse::<IpAddr>().ok().map(|_| rest)
        }
        None => dotted(domain),
    }
}

fn phrase(text: &str) -> Option<&str> {
    let word = |text| quoted(text).or_else(|| atom(text));
    let mut rest = comments(word(blank(text))?)?;
    while let Some(after) = word(rest) {
        rest = comments(after)?;
    }
    Some(rest)
}

/// An atom whose dots stand between other characters.
fn dotted(text: &str) -> Option<&str> {
    atom(text)
        .filter(|rest| text[..text.len() - rest.len()].split('.').all(|part| !part.is_empty()))
}

fn atom(text: &str) -> Option<&str> {
    let rest = text.trim_start_matches(|char| is_visible(char) && !"()<>[]:;@\\,\"".contains(char));
    (rest.len() < text.len()).then_some(rest)
}

fn quoted(text: &str) -> Option<&str> {
    let mut chars = text.strip_prefix('"')?.chars();
    loop {
        let char = match chars.next()? {
            '"' => return Some(chars.as_str()),
            '\\' => chars.next()?,
            char => char,
        };
        (is_visible(char) || matches!(char, ' ' | '\t')).then_some(())?;
    }
}

/// Any number of them, nested or not, and the blanks around them.
fn comments(text: &str) -> Option<&str> {
    let (mut chars, mut depth) = (blank(text).chars(), 0_usize);
    while depth > 0 || chars.as_str().starts_with(['(', ' ', '\t']) {
        match chars.next()? {
            '(' => depth += 1,
            ')' => depth -= 1,
            '\\' => drop(chars.next()),
            _ => {}
        }
    }
    Some(chars.as_str())
}

fn blank(text: &str) -> &str {
    text.trim_start_matches([' ', '\t'])
}

fn is_visible(char: char) -> bool {
    char.is_ascii_graphic() || !char.is_ascii()
}
