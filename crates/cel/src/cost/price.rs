//! What calls cost when they run. `calls` has the estimates for the same prices.

use super::total;
use crate::value::Value;

/// How the cost of an overload follows from its arguments, of which a receiver is the first.
#[derive(Clone, Copy, PartialEq)]
pub enum Price {
    Unit,
    /// Only the operands cost.
    Logic,
    Choice,
    Index,
    Equality,
    /// Goes through the shorter of two.
    Comparison,
    Membership,
    ListConcatenation,
    Concatenation,
    ToBytes,
    ToText,
    Quoting,
    Formatting,
    Affix,
    Substring,
    Matching,
    Finding,
    /// Goes through a text so many times.
    Parsing(u8),
    /// Goes through a text once, and makes one no longer.
    Rewriting,
    Replacing,
    Splitting,
    Joining,
    /// Goes through each item of a list, or a text.
    Traversal,
    /// Compares each item of one list with each of another, so many times.
    Pairing(u8),
    Containment {
        of_network: bool,
        is_parsed: bool,
    },
    Validation,
}

/// The cost of going through characters.
pub fn scan(size: u64, times: u8) -> u64 {
    (size as f64 * (f64::from(times) * 0.1)).ceil() as u64
}

pub fn search(text: u64, pattern: u64) -> u64 {
    scan(text.saturating_add(1), 1).saturating_mul((pattern as f64 * 0.25).ceil() as u64)
}

/// That of testing an address or a network against a network of some bytes.
pub fn containment(bytes: u64, of_network: bool, parsed: Option<u64>) -> u64 {
    let masking = if of_network { scan(bytes, 1) + 1 } else { 0 };
    total([scan(2 * bytes, 1), masking, parsed.map_or(0, |text| scan(text, 1))])
}

impl Price {
    /// The price when only the running expression can tell which overload is meant.
    pub fn when_ambiguous(self) -> Self {
        match self {
            Self::Comparison | Self::Membership | Self::Concatenation => Self::Unit,
            Self::ToBytes | Self::ToText => Self::Unit,
            Self::Containment { of_network, .. } => {
                Self::Containment { of_network, is_parsed: false }
            }
            other => other,
        }
    }

    pub fn of(self, arguments: &[Value]) -> u64 {
        let size = |index: usize| arguments.get(index).map_or(1, |argument| argument.size());
        match self {
            Self::Logic | Self::Choice => 0,
            Self::Unit | Self::Index | Self::ListConcatenation => 1,
            Self::Equality if matches!(arguments, [Value::Ip(_) | Value::Cidr(_), ..]) => 1,
            Self::Equality | Self::Comparison => scan(shorter(arguments), 1),
            Self::Membership => size(1),
            Self::Concatenation => scan(size(0) + size(1), 1),
            Self::ToBytes | Self::ToText | Self::Quoting | Self::Formatting => scan(size(0), 1),
            Self::Affix | Self::Rewriting => scan(size(0), 1),
            Self::Substring => scan(size(0), 1) * scan(size(1), 1),
            Self::Matching | Self::Finding => search(size(0), size(1)),
            Self::Parsing(times) => scan(size(0), times),
            Self::Replacing | Self::Splitting => scan(size(0), 2),
            Self::Joining => scan(joined_size(arguments), 2),
            Self::Traversal => arguments.first().map_or(0, |&first| traversal(first)),
            Self::Pairing(times) => 1 + size(0) * size(1) * u64::from(times),
            Self::Containment { of_network, is_parsed } => {
                containment(size(0), of_network, is_parsed.then(|| size(1)))
            }
            Self::Validation => match arguments {
                [Value::Format(format), ..] => search(size(1), format.pattern_length),
                _ => 1,
            },
        }
    }
}

/// Counts no further into a long text than it has to.
fn shorter(arguments: &[Value]) -> u64 {
    if let [Value::String(one), Value::String(other)] = arguments {
        return one.chars().zip(other.chars()).count() as u64;
    }
    arguments.iter().map(|argument| argument.size()).min().unwrap_or(1)
}

fn joined_size(arguments: &[Value]) -> u64 {
    let [Value::List(list), rest @ ..] = arguments else { return 1 };
    let separators = rest.first().map_or(0, |it| it.size() * (list.len() as u64).saturating_sub(1));
    total(list.items().flatten().map(Value::size).chain([separators]))
}

fn traversal(value: Value) -> u64 {
    let of = |part: Result<Value, _>| part.map_or(1, traversal);
    match value {
        Value::String(text) => (text.len() as f64 * 0.1) as u64,
        Value::Bytes(bytes) => (bytes.len() as f64 * 0.1) as u64,
        Value::List(list) => total(list.items().map(of)),
        Value::Map(map) => total(map.entries().map(|(key, value)| traversal(key) + of(value))),
        _ => 1,
    }
}
