//! Semantic versions, with the server's words for what is not one.

use std::cmp::Ordering;

use typekube_text::Quoted;

use super::{Code, Library, code, truth};
use crate::cost::Price;
use crate::types::Type;
use crate::value::Value::{Bool, Int, Semver};
use crate::value::{Heap, NO_OVERLOAD, Outcome, Value};

#[derive(Clone, Copy)]
pub struct Version<'a> {
    numbers: [u64; 3],
    prerelease: Option<&'a str>,
}

pub fn declare(library: &mut Library) {
    for parameters in [&[Type::String][..], &[Type::String, Type::Bool]] {
        let parse: Code = |heap, arguments| Ok(Semver(heap.keep(read(heap, arguments)?)));
        let is_one: Code = |heap, arguments| truth(read(heap, arguments).is_ok());
        library.function("semver", parameters, Type::Semver, parse).priced(Price::Parsing(1));
        library.function("isSemver", parameters, Type::Bool, is_one).priced(Price::Parsing(1));
    }
    let numbers: [(_, Code); 3] = [
        ("major", code!(|_, [Semver(it)]| Ok(Int(it.numbers[0] as i64)))),
        ("minor", code!(|_, [Semver(it)]| Ok(Int(it.numbers[1] as i64)))),
        ("patch", code!(|_, [Semver(it)]| Ok(Int(it.numbers[2] as i64)))),
    ];
    for (name, code) in numbers {
        library.method(name, &[Type::Semver], Type::Int, code);
    }
}

impl<'a> Version<'a> {
    fn parse(text: &'a str) -> Result<Self, String> {
        let [major, minor, rest] = text.splitn(3, '.').collect::<Vec<_>>()[..] else {
            let fault = if text.is_empty() {
                "Version string empty"
            } else {
                "No Major.Minor.Patch elements found"
            };
            return Err(fault.to_owned());
        };
        let cut = |text: &'a str, at| {
            text.split_once(at).map_or((text, None), |(one, two)| (one, Some(two)))
        };
        let (rest, build) = cut(rest, '+');
        let (patch, prerelease) = cut(rest, '-');
        let numbers = [
            number(major, "Major number")?,
            number(minor, "Minor number")?,
            number(patch, "Patch number")?,
        ];
        for word in prerelease.into_iter().flat_map(|words| words.split('.')) {
            check_word(word, "Prerelease")?;
            if is_numeric(word) {
                number(word, "Numeric PreRelease version")?;
            }
        }
        let mut words = build.into_iter().flat_map(|words| words.split('.'));
        words.try_for_each(|word| check_word(word, "Build meta data"))?;
        Ok(Self { numbers, prerelease })
    }

    pub fn compare(&self, other: &Self) -> Ordering {
        // A release follows its prereleases, and a word follows any number.
        let rank = |version: &Self| {
            let word =
                |word: &'a str| if is_numeric(word) { Ok((word.len(), word)) } else { Err(word) };
            let words: Vec<_> =
                version.prerelease.iter().flat_map(|it| it.split('.')).map(word).collect();
            (version.numbers, words.is_empty(), words)
        };
        rank(self).cmp(&rank(other))
    }
}

fn read<'a>(heap: &'a Heap, arguments: &[Value<'a>]) -> Outcome<'a, Version<'a>> {
    let text = match *arguments {
        [Value::String(text), Bool(true)] => heap.text(&normalized(text)?)?,
        [Value::String(text), ..] => text,
        _ => return Err(NO_OVERLOAD),
    };
    Version::parse(text).or_else(|fault| heap.fail(fault))
}

/// Makes `1.2.0` of `v01.2`.
fn normalized(text: &str) -> Result<String, &'static str> {
    let unpadded = |part: &str| match part.trim_start_matches('0') {
        _ if part.len() <= 1 => part.to_owned(),
        rest if rest.starts_with(|first: char| first.is_ascii_digit()) => rest.to_owned(),
        rest => format!("0{rest}"),
    };
    let mut parts: Vec<_> =
        text.strip_prefix('v').unwrap_or(text).splitn(3, '.').map(unpadded).collect();
    if parts.len() < 3 && parts.last().is_some_and(|last| last.contains(['+', '-'])) {
        return Err("short version cannot contain PreRelease/Build meta data");
    }
    parts.resize(3, "0".to_owned());
    Ok(parts.join("."))
}

fn number(digits: &str, what: &str) -> Result<u64, String> {
    let quoted = Quoted(digits);
    if !is_numeric(digits) {
        return Err(format!("Invalid character(s) found in {} {quoted}", what.to_lowercase()));
    }
    if digits.len() > 1 && digits.starts_with('0') {
        return Err(format!("{what} must not contain leading zeroes {quoted}"));
    }
    let why = if digits.is_empty() { "invalid syntax" } else { "value out of range" };
    digits.parse().map_err(|_| format!("strconv.ParseUint: parsing {quoted}: {why}"))
}

fn check_word(word: &str, what: &str) -> Result<(), String> {
    if word.is_empty() {
        return Err(format!("{what} is empty"));
    }
    let is_plain = word.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-');
    let fault =
        || format!("Invalid character(s) found in {} {}", what.to_lowercase(), Quoted(word));
    is_plain.then_some(()).ok_or_else(fault)
}

fn is_numeric(word: &str) -> bool {
    word.bytes().all(|byte| byte.is_ascii_digit())
}
