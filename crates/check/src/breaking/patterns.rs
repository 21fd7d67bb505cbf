//! Whether a new pattern accepts all that was accepted, decided by running both automata in step.

use std::collections::VecDeque;

use regex_automata::hybrid::dfa::DFA;
use regex_automata::util::start;
use regex_automata::{Anchored, MatchKind};
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::Value;
use typekube_text::pattern;

/// The search gives up after so many pairs of states.
const MAX_STATES: usize = 20_000;

#[derive(Clone, Debug, PartialEq)]
pub enum Verdict {
    AcceptsAll,
    /// A shortest string that the old pattern matched.
    Refuses(String),
    /// A pattern is too large, or is not valid.
    Unknown,
}

/// The verdicts so far, since one type is often used at many paths.
#[derive(Default)]
pub struct Patterns<'a>(FxHashMap<[&'a str; 2], Verdict>);

impl<'a> Patterns<'a> {
    /// What was accepted is an enum's values, or else what matched each of the old patterns.
    pub fn judge(&mut self, old: &[&'a str], allowed: Option<&[&Value]>, new: &'a str) -> Verdict {
        if let Some((values, regex)) =
            allowed.and_then(|values| Some((values, pattern::compile(new).ok()?)))
        {
            let refused =
                values.iter().filter_map(|value| value.as_str()).find(|text| !regex.is_match(text));
            return refused.map_or(Verdict::AcceptsAll, |text| Verdict::Refuses(text.to_owned()));
        }
        let mut verdict = |old| {
            self.0
                .entry([old, new])
                .or_insert_with(|| search(old, new).unwrap_or(Verdict::Unknown))
                .clone()
        };
        match old {
            [] => verdict(""),
            [only] => verdict(only),
            _ if old.iter().any(|each| verdict(each) == Verdict::AcceptsAll) => Verdict::AcceptsAll,
            _ => Verdict::Unknown,
        }
    }
}

fn search(old: &str, new: &str) -> Option<Verdict> {
    let (old, new) = (automaton(old)?, automaton(new)?);
    let (mut old_cache, mut new_cache) = (old.create_cache(), new.create_cache());
    let anchored = start::Config::new().anchored(Anchored::Yes);
    let first = (
        old.start_state(&mut old_cache, &anchored).ok()?,
        new.start_state(&mut new_cache, &anchored).ok()?,
    );
    let (mut pending, mut seen) =
        (VecDeque::from([(first, Vec::new())]), FxHashSet::from_iter([first]));
    while let Some(((was, is), text)) = pending.pop_front() {
        if old.next_eoi_state(&mut old_cache, was).ok()?.is_match()
            && !new.next_eoi_state(&mut new_cache, is).ok()?.is_match()
        {
            return String::from_utf8(text).ok().map(Verdict::Refuses);
        } else if seen.len() > MAX_STATES {
            return None;
        }
        // Letters first, so that the example is easy to read.
        for byte in (b'a'..=b'~').chain(b' '..b'a').chain(0..b' ').chain(0x7f..=0xff) {
            let next = (
                old.next_state(&mut old_cache, was, byte).ok()?,
                new.next_state(&mut new_cache, is, byte).ok()?,
            );
            if !next.0.is_dead() && seen.insert(next) {
                pending.push_back((next, [&text[..], &[byte]].concat()));
            }
        }
    }
    Some(Verdict::AcceptsAll)
}

/// It accepts the whole strings in which a pattern is found. Its states are made on demand, and it
/// fails when its cache is full, since emptying that would renumber them.
fn automaton(written: &str) -> Option<DFA> {
    let whole = format!(r"\A(?s:.*)(?:{})(?s:.*)\z", pattern::compile(written).ok()?.as_str());
    let config = DFA::config()
        .match_kind(MatchKind::All)
        .cache_capacity(16 << 20)
        .minimum_cache_clear_count(Some(0));
    DFA::builder().configure(config).build(&whole).ok()
}
