//! A string that has a schema's format, matches its pattern and fits its length.

use regex_syntax::hir::{Class, Hir, HirKind};
use typekube_api::Schema;

use super::tightest;

const WORD: &str = "example";

/// No sample is made longer, whatever a schema asks for.
const MAX_LENGTH: usize = 1024;

const FORMATS: [(&str, &str); 14] = [
    ("byte", "ZXhhbXBsZQ=="),
    ("cidr", "192.0.2.0/24"),
    ("date", "2026-01-31"),
    ("date-time", "2026-01-31T12:00:00Z"),
    ("datetime", "2026-01-31T12:00:00Z"),
    ("duration", "1m"),
    ("email", "user@example.com"),
    ("hostname", "example.com"),
    ("ipv4", "192.0.2.1"),
    ("ipv6", "2001:db8::1"),
    ("mac", "00:00:5e:00:53:01"),
    ("uri", "https://example.com"),
    ("uuid", "123e4567-e89b-42d3-a456-426614174000"),
    ("uuid4", "123e4567-e89b-42d3-a456-426614174000"),
];

/// The CEL functions that ask for a format, and a string that each accepts.
const TESTS: [(&str, &str); 4] = [
    ("isURL(self)", "https://example.com"),
    ("isCIDR(self)", "192.0.2.0/24"),
    ("isIP(self)", "192.0.2.1"),
    ("duration(self)", "1m"),
];

pub fn sample(schema: &Schema, variant: usize) -> String {
    let by_format = FORMATS.iter().find(|(format, _)| *format == schema.format);
    let by_rule =
        TESTS.iter().find(|(test, _)| schema.rules.iter().any(|rule| rule.rule.contains(test)));
    if let Some((_, text)) = by_format.or(by_rule) {
        return (*text).to_owned();
    }
    let (least, most) = tightest(schema, |node| node.min_length, |node| node.max_length);
    let wanted = WORD.len().max(least).min(most.unwrap_or(MAX_LENGTH)).min(MAX_LENGTH);
    let patterns = [schema].into_iter().chain(&schema.all_of).map(|node| node.pattern.as_str());
    let mut patterns = patterns.chain(schema.rules.iter().filter_map(|rule| matched(&rule.rule)));
    let pattern = patterns.find(|pattern| !pattern.is_empty()).unwrap_or(".*");
    let Ok(pattern) = regex_syntax::parse(pattern) else { return WORD.to_owned() };
    let attempts = (wanted.saturating_sub(WORD.len())..=wanted).map(|length| {
        let mut maker = Maker { text: Vec::new(), length, variant };
        maker.add(&pattern);
        maker.text
    });
    let best = attempts.min_by_key(|text| {
        (
            text.len() < least || most.is_some_and(|most| text.len() > most),
            text.len().abs_diff(wanted),
        )
    });
    String::from_iter(best.unwrap_or_default())
}

/// The pattern of a rule that is `self.matches('…')`, unless it has escapes.
fn matched(rule: &str) -> Option<&str> {
    let literal = rule.trim().strip_prefix("self.matches(")?.strip_suffix(')')?;
    let pattern = literal.trim_start_matches('r').trim_matches(['\'', '"']);
    (literal.starts_with('r') || !pattern.contains('\\')).then_some(pattern)
}

struct Maker {
    text: Vec<char>,
    /// What may repeat does so until the text is this long.
    length: usize,
    variant: usize,
}

impl Maker {
    fn add(&mut self, pattern: &Hir) {
        match pattern.kind() {
            HirKind::Empty | HirKind::Look(_) => {}
            HirKind::Literal(literal) => {
                self.text.extend(String::from_utf8_lossy(&literal.0).chars())
            }
            HirKind::Class(class) => self.text.extend(self.member(class)),
            HirKind::Capture(group) => self.add(&group.sub),
            HirKind::Concat(parts) => parts.iter().for_each(|part| self.add(part)),
            HirKind::Alternation(branches) => {
                let has_text = |branch: &&Hir| branch.properties().maximum_len() != Some(0);
                branches.iter().find(has_text).into_iter().for_each(|branch| self.add(branch));
            }
            HirKind::Repetition(repetition) => {
                // What is optional and has punctuation at an end, such as `(\*\.)?`, is left out.
                let is_wanted = has_plain_ends(&repetition.sub) || self.length > WORD.len();
                for count in 0..repetition.max.unwrap_or(u32::MAX) {
                    let before = self.text.len();
                    if before > MAX_LENGTH
                        || count >= repetition.min && (before >= self.length || !is_wanted)
                    {
                        break;
                    }
                    self.add(&repetition.sub);
                    if self.text.len() == before {
                        break;
                    }
                }
            }
        }
    }

    /// The next letter of [`WORD`] if the class has it, or else the plainest that it has.
    fn member(&self, class: &Class) -> Option<char> {
        let Class::Unicode(class) = class else { return None };
        let letter = match self.variant {
            variant if variant > 0 && self.text.len() + 1 >= self.length => {
                char::from_digit((variant % 36) as u32, 36)?
            }
            _ => WORD.chars().cycle().nth(self.text.len() % WORD.len())?,
        };
        let liked = [letter, letter.to_ascii_uppercase()]
            .into_iter()
            .chain('1'..='9')
            .chain('a'..='z')
            .chain('!'..='~');
        let mut candidates = liked.chain(class.iter().map(|range| range.start()));
        candidates
            .find(|letter| class.iter().any(|range| (range.start()..=range.end()).contains(letter)))
    }
}

fn has_plain_ends(pattern: &Hir) -> bool {
    match pattern.kind() {
        HirKind::Literal(literal) => literal.0.iter().all(u8::is_ascii_alphanumeric),
        HirKind::Concat(parts) => parts.first().into_iter().chain(parts.last()).all(has_plain_ends),
        HirKind::Capture(group) => has_plain_ends(&group.sub),
        _ => true,
    }
}
