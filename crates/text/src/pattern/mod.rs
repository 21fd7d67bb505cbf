//! Go's regular expressions, on an engine whose syntax is nearly theirs.
//!
//! In Go, `\d` and its like are ASCII, classes do not nest, and a stray brace is a brace. A pattern is
//! read by Go's rules, refused in Go's words, and written out so that it can mean only one thing.

mod class;

use std::collections::VecDeque;
use std::sync::{Mutex, PoisonError};

use regex::{Regex, RegexBuilder};

/// The most times that anything may be repeated, counting the repetitions around it.
const MOST_REPEATS: u32 = 1000;
const DEEPEST: usize = 250;
/// In bytes, once compiled.
const LARGEST: usize = 128 << 20;
/// How many compiled patterns are remembered, and up to what size.
const KEPT: usize = 32;
const LARGEST_KEPT: usize = 256 << 10;

/// Compiles a `pattern`.
pub fn compile(pattern: &str) -> Result<Regex, String> {
    // The kinds of an API share their types' patterns, which are slow to compile.
    static RECENT: Mutex<VecDeque<(String, Regex)>> = Mutex::new(VecDeque::new());
    let recent = || RECENT.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some((_, regex)) = recent().iter().find(|(source, _)| source == pattern) {
        return Ok(regex.clone());
    }
    let mut builder = RegexBuilder::new(&translate(pattern)?);
    let mut build = |limit| builder.size_limit(limit).nest_limit(4 * DEEPEST as u32).build();
    let Ok(small) = build(LARGEST_KEPT) else {
        return build(LARGEST).map_err(|_| fault("expression too large", pattern));
    };
    if pattern.len() <= LARGEST_KEPT {
        let mut recent = recent();
        recent.truncate(KEPT - 1);
        recent.push_front((pattern.to_owned(), small.clone()));
    }
    Ok(small)
}

/// Checks its syntax alone, which takes far less time.
pub fn check(pattern: &str) -> Result<(), String> {
    translate(pattern).map(drop)
}

struct Translator<'a> {
    whole: &'a str,
    rest: &'a str,
    out: String,
    /// For each group that is open, how often its most repeated part is.
    groups: Vec<u32>,
    /// The same for what a `*` would apply to, if there is anything.
    operand: Option<u32>,
}

fn translate(pattern: &str) -> Result<String, String> {
    let out = String::with_capacity(2 * pattern.len());
    let mut translator =
        Translator { whole: pattern, rest: pattern, out, groups: Vec::new(), operand: None };
    while let Some(first) = translator.rest.chars().next() {
        match first {
            '(' => translator.open()?,
            ')' => translator.close()?,
            '|' => translator.copy(1).operand = None,
            _ if repetition(translator.rest).is_some() => translator.repeat()?,
            _ => translator.atom(first)?,
        }
    }
    if translator.groups.is_empty() {
        Ok(translator.out)
    } else {
        Err(fault("missing closing )", pattern))
    }
}

impl<'a> Translator<'a> {
    fn atom(&mut self, first: char) -> Result<(), String> {
        match self.rest.as_bytes() {
            [b'^' | b'$' | b'.', ..] | [b'\\', b'A' | b'z', ..] => {
                self.copy(if first == '\\' { 2 } else { 1 });
            }
            [b'\\', b'b', ..] => self.replace(2, r"(?-u:\b)"),
            [b'\\', b'B', ..] => self.replace(2, r"(?-u:\B)"),
            [b'\\', b'Q', ..] => {
                let quoted;
                (quoted, self.rest) =
                    self.rest[2..].split_once(r"\E").unwrap_or((&self.rest[2..], ""));
                quoted.chars().for_each(|char| self.literal(char));
                if quoted.is_empty() {
                    return Ok(());
                }
            }
            [b'[', ..] => self.class()?,
            _ if self.named_class()? => {}
            _ => {
                let char = self.character(first)?;
                self.literal(char);
            }
        }
        self.operand = Some(1);
        Ok(())
    }

    fn open(&mut self) -> Result<(), String> {
        let rest = self.rest;
        if let Some(named) =
            rest.strip_prefix("(?P<").or(rest.strip_prefix("(?<")).filter(|it| !it.is_empty())
        {
            let (name, after) = named.split_once('>').unwrap_or_default();
            let length = rest.len() - after.len();
            if name.is_empty()
                || !name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
            {
                return Err(fault("invalid named capture", &rest[..length]));
            }
            self.replace(length, "(?:");
        } else if !rest.starts_with("(?") {
            self.replace(1, "(?:");
        } else if !self.flags()? {
            return Ok(());
        }
        self.groups.push(1);
        self.operand = None;
        if self.groups.len() > DEEPEST {
            Err(fault("expression nests too deeply", self.whole))
        } else {
            Ok(())
        }
    }

    /// Reads `(?i-s:` or `(?i-s)`, and says whether that opens a group.
    fn flags(&mut self) -> Result<bool, String> {
        let split = |text: &'a str| {
            text.split_at(text.bytes().take_while(|it| b"imsU".contains(it)).count())
        };
        let (set, rest) = split(&self.rest[2..]);
        let (cleared, after) = rest.strip_prefix('-').map_or(("", rest), split);
        let last = after.chars().next();
        let length = self.rest.len() - after.len() + last.map_or(0, char::len_utf8);
        if !matches!(last, Some(':' | ')')) || rest.starts_with('-') && cleared.is_empty() {
            return Err(fault("invalid or unsupported Perl syntax", &self.rest[..length]));
        }
        let on: String =
            "imsU".chars().filter(|&flag| set.contains(flag) && !cleared.contains(flag)).collect();
        let off: String = "imsU".chars().filter(|&flag| cleared.contains(flag)).collect();
        // Go has no `x`, so it is always off, and the list is never empty.
        self.replace(length - 1, &format!("(?{on}-x{off}"));
        self.copy(1);
        // Go lets `a(?i)*` pass, and this engine needs something to repeat.
        if last == Some(')') && self.operand.is_some() && repetition(self.rest).is_some() {
            self.out.push_str("(?:)");
        }
        Ok(last == Some(':'))
    }

    fn close(&mut self) -> Result<(), String> {
        let repeats = self.groups.pop().ok_or_else(|| fault("unexpected )", self.whole))?;
        self.copy(1).note(repeats);
        Ok(())
    }

    fn repeat(&mut self) -> Result<(), String> {
        let Some((length, least, most)) = repetition(self.rest) else { return Ok(()) };
        let (operator, after) = self.rest.split_at(length);
        let repeats = self.operand.unwrap_or(1).saturating_mul(most.unwrap_or(least).max(1));
        if most.is_some_and(|most| most < least) || repeats > MOST_REPEATS {
            return Err(fault("invalid repeat count", operator));
        }
        if self.operand.is_none() {
            return Err(fault("missing argument to repetition operator", operator));
        }
        if let Some((more, ..)) = repetition(after) {
            return Err(fault("invalid nested repetition operator", &self.rest[..length + more]));
        }
        self.copy(length).note(repeats);
        Ok(())
    }

    /// Takes what was just written for the operand.
    fn note(&mut self, repeats: u32) {
        self.operand = Some(repeats);
        if let Some(group) = self.groups.last_mut() {
            *group = repeats.max(*group);
        }
    }

    fn literal(&mut self, char: char) {
        self.out.extend(regex_syntax::is_meta_character(char).then_some('\\'));
        self.out.push(char);
    }

    fn copy(&mut self, length: usize) -> &mut Self {
        let rest = self.rest;
        self.replace(length, &rest[..length]);
        self
    }

    fn replace(&mut self, length: usize, text: &str) {
        self.out.push_str(text);
        self.rest = &self.rest[length..];
    }
}

/// The length and the bounds of the operator that a text starts with: `*`, `+?`, `{2,5}`.
fn repetition(text: &str) -> Option<(usize, u32, Option<u32>)> {
    let number = |digits: &str| {
        let is_plain = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
        (is_plain && (digits == "0" || !digits.starts_with('0')))
            .then(|| digits.parse().unwrap_or(u32::MAX))
    };
    let (least, most, rest) = match text.as_bytes().first()? {
        b'*' | b'+' | b'?' => (0, None, &text[1..]),
        b'{' => {
            let length =
                text[1..].bytes().take_while(|byte| byte.is_ascii_digit() || *byte == b',').count();
            let (bounds, rest) = text[1..].split_at(length);
            let (least, most) = bounds.split_once(',').unwrap_or((bounds, bounds));
            let most = if most.is_empty() { None } else { Some(number(most)?) };
            (number(least)?, most, rest.strip_prefix('}')?)
        }
        _ => return None,
    };
    Some((text.len() - rest.strip_prefix('?').unwrap_or(rest).len(), least, most))
}

fn fault(what: &str, part: &str) -> String {
    format!("error parsing regexp: {what}: `{part}`")
}
