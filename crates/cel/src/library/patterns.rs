//! Regular expressions.

use std::sync::OnceLock;

use regex::Regex;
use typekube_text::pattern;

use super::strings::limit;
use super::{Library, truth, unsupported};
use crate::cost::Price;
use crate::types::Type;
use crate::value::{Heap, NO_OVERLOAD, Outcome, Value};

/// How many of those that come from an object stay compiled during a run.
const MOST_KEPT: usize = 64;

/// One that is written in the expression. It is compiled when it is first used.
pub struct Pattern {
    text: Box<str>,
    compiled: OnceLock<Result<Regex, String>>,
}

impl Pattern {
    pub fn new(text: &str) -> Self {
        Self { text: text.into(), compiled: OnceLock::new() }
    }

    pub fn text(&self) -> &str {
        &self.text
    }
}

pub fn declare(library: &mut Library) {
    use Type::{Bool, Int, List, String};
    // The server prices only the method by its arguments.
    library.function("matches", &[String, String], Bool, matches).unguarded();
    library.method("matches", &[String, String], Bool, matches).priced(Price::Matching).unguarded();
    library.method("find", &[String, String], String, find).priced(Price::Finding).unguarded();
    for parameters in [&[String, String][..], &[String, String, Int]] {
        library
            .method("findAll", parameters, List(&String), find_all)
            .priced(Price::Finding)
            .unguarded();
    }
}

fn matches<'a>(heap: &'a Heap, arguments: &[Value<'a>]) -> Outcome<'a> {
    match *arguments {
        [Value::String(text), pattern] => with(heap, pattern, "", |it| truth(it.is_match(text))),
        [_, Value::Pattern(_)] => Err(NO_OVERLOAD),
        _ => unsupported(heap, "matches", arguments),
    }
}

fn find<'a>(heap: &'a Heap, arguments: &[Value<'a>]) -> Outcome<'a> {
    let [Value::String(text), pattern] = *arguments else { return Err(NO_OVERLOAD) };
    with(heap, pattern, "Illegal regex: ", |regex| {
        Ok(Value::String(regex.find(text).map_or("", |found| found.as_str())))
    })
}

fn find_all<'a>(heap: &'a Heap, arguments: &[Value<'a>]) -> Outcome<'a> {
    let [Value::String(text), pattern, ref last @ ..] = *arguments else { return Err(NO_OVERLOAD) };
    with(heap, pattern, "Illegal regex: ", |regex| {
        heap.strings(regex.find_iter(text).take(limit(last)).map(|found| found.as_str()))
    })
}

fn with<'a>(
    heap: &'a Heap,
    pattern: Value<'a>,
    blame: &str,
    search: impl Fn(&Regex) -> Outcome<'a>,
) -> Outcome<'a> {
    let refuse = |fault: &String| heap.fail(format_args!("{blame}{fault}"));
    match pattern {
        Value::Pattern(Pattern { text, compiled }) => {
            compiled.get_or_init(|| pattern::compile(text)).as_ref().map_or_else(refuse, search)
        }
        Value::String(text) => {
            let mut kept = heap.patterns.borrow_mut();
            if let Some(regex) = kept.get(text) {
                return search(regex);
            }
            if kept.len() == MOST_KEPT {
                kept.clear();
            }
            match pattern::compile(text) {
                Ok(regex) => search(kept.entry(text.to_owned()).or_insert(regex)),
                Err(fault) => refuse(&fault),
            }
        }
        _ => Err(NO_OVERLOAD),
    }
}
