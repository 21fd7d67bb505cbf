//! Strings, whose places are counted in characters.

use super::{Code, Library, code, position, template, truth};
use crate::cost::Price;
use crate::types::Type;
use crate::value::Value::{Int, List, String};
use crate::value::{self, Heap, NO_OVERLOAD, Outcome, Value};

const TEXT: Type = Type::String;
const TEXTS: Type = Type::List(&TEXT);

pub fn declare(library: &mut Library) {
    let tests: [(_, _, Code); 3] = [
        (
            "contains",
            Price::Substring,
            code!(|_, [String(it), String(part)]| truth(it.contains(part))),
        ),
        (
            "startsWith",
            Price::Affix,
            code!(|_, [String(it), String(part)]| truth(it.starts_with(part))),
        ),
        (
            "endsWith",
            Price::Affix,
            code!(|_, [String(it), String(part)]| truth(it.ends_with(part))),
        ),
    ];
    for (name, price, code) in tests {
        library.method(name, &[TEXT, TEXT], Type::Bool, code).priced(price).unguarded();
    }
    let rewritings: [(_, Code); 3] = [
        ("lowerAscii", code!(|heap, [String(it)]| heap.string(it.to_ascii_lowercase()))),
        ("upperAscii", code!(|heap, [String(it)]| heap.string(it.to_ascii_uppercase()))),
        ("trim", code!(|_, [String(it)]| Ok(String(it.trim())))),
    ];
    for (name, code) in rewritings {
        library.method(name, &[TEXT], TEXT, code).priced(Price::Rewriting);
    }
    // The last parameter of each may be left out.
    let others: [(_, &[_], _, _, Code); 6] = [
        ("indexOf", &[TEXT, TEXT, Type::Int], Type::Int, Price::Traversal, |heap, it| {
            search(heap, it, false)
        }),
        ("lastIndexOf", &[TEXT, TEXT, Type::Int], Type::Int, Price::Traversal, |heap, it| {
            search(heap, it, true)
        }),
        ("replace", &[TEXT, TEXT, TEXT, Type::Int], TEXT, Price::Replacing, replace),
        ("split", &[TEXT, TEXT, Type::Int], TEXTS, Price::Splitting, split),
        ("substring", &[TEXT, Type::Int, Type::Int], TEXT, Price::Rewriting, substring),
        ("join", &[TEXTS, TEXT], TEXT, Price::Joining, join),
    ];
    for (name, parameters, result, price, code) in others {
        library.method(name, &parameters[..parameters.len() - 1], result, code).priced(price);
        library.method(name, parameters, result, code).priced(price);
    }
    let format: Code = code!(|heap, [String(it), List(values)]| template::fill(heap, it, values));
    let quote: Code = code!(|heap, [String(it)]| heap.string(quoted(it)));
    library.method(
        "charAt",
        &[TEXT, Type::Int],
        TEXT,
        code!(|heap, [String(it), Int(at)]| char_at(heap, it, at)),
    );
    library
        .method("format", &[TEXT, Type::List(&Type::Dyn)], TEXT, format)
        .priced(Price::Formatting);
    library.function("strings.quote", &[TEXT], TEXT, quote).priced(Price::Quoting);
}

/// How many times to do something, given a last argument in which any negative number means always.
pub fn limit(last: &[Value]) -> usize {
    match *last {
        [Int(limit)] => limit.try_into().unwrap_or(usize::MAX),
        _ => usize::MAX,
    }
}

/// The byte at which a character begins, or the text's length for the one after the last.
fn offset<'a>(heap: &'a Heap, text: &str, index: i64) -> Outcome<'a, usize> {
    let mut offsets = text.char_indices().map(|(at, _)| at).chain([text.len()]);
    let found = usize::try_from(index).ok().and_then(|index| offsets.nth(index));
    found.map_or_else(|| heap.fail(format_args!("index out of range: {index}")), Ok)
}

fn char_at<'a>(heap: &'a Heap, text: &'a str, index: i64) -> Outcome<'a> {
    let rest = &text[offset(heap, text, index)?..];
    Ok(String(&rest[..rest.chars().next().map_or(0, char::len_utf8)]))
}

fn substring<'a>(heap: &'a Heap, arguments: &[Value<'a>]) -> Outcome<'a> {
    match *arguments {
        [String(text), Int(start)] => Ok(String(&text[offset(heap, text, start)?..])),
        [_, Int(start), Int(end)] if start > end => {
            heap.fail(format_args!("invalid substring range. start: {start}, end: {end}"))
        }
        [String(text), Int(start), Int(end)] => {
            Ok(String(&text[offset(heap, text, start)?..offset(heap, text, end)?]))
        }
        _ => Err(NO_OVERLOAD),
    }
}

fn search<'a>(heap: &'a Heap, arguments: &[Value<'a>], is_backwards: bool) -> Outcome<'a> {
    let found = match *arguments {
        [_, String(""), Int(from)] => return Ok(Int(from)),
        [String(text), _, Int(from)] if from >= text.chars().count() as i64 => None,
        [String(text), String(part)] if is_backwards => text.rfind(part).map(|at| &text[..at]),
        [String(text), String(part)] => text.find(part).map(|at| &text[..at]),
        [String(text), String(part), Int(from)] => {
            let from = offset(heap, text, from)?;
            let end =
                (0..=text.len().min(from + part.len())).rfind(|&at| text.is_char_boundary(at));
            match is_backwards {
                true => text[..end.unwrap_or(0)].rfind(part).map(|at| &text[..at]),
                false => text[from..].find(part).map(|at| &text[..from + at]),
            }
        }
        _ => return Err(NO_OVERLOAD),
    };
    position(found.map(|before| before.chars().count()))
}

fn replace<'a>(heap: &'a Heap, arguments: &[Value<'a>]) -> Outcome<'a> {
    let [String(text), String(old), String(new), ref last @ ..] = *arguments else {
        return Err(NO_OVERLOAD);
    };
    let count = text.matches(old).take(limit(last)).count();
    heap.make_room(count.saturating_mul(new.len()))?;
    heap.text(&text.replacen(old, new, count)).map(String)
}

fn split<'a>(heap: &'a Heap, arguments: &[Value<'a>]) -> Outcome<'a> {
    let [String(text), String(separator), ref last @ ..] = *arguments else {
        return Err(NO_OVERLOAD);
    };
    let most = limit(last);
    heap.make_room(text.matches(separator).take(most).count() * size_of::<Value>())?;
    if !separator.is_empty() {
        return heap.strings(text.splitn(most, separator));
    }
    let piece = |(index, (at, char)): (usize, (usize, char))| {
        if index + 1 == most { &text[at..] } else { &text[at..at + char.len_utf8()] }
    };
    heap.strings(text.char_indices().take(most).enumerate().map(piece))
}

fn join<'a>(heap: &'a Heap, arguments: &[Value<'a>]) -> Outcome<'a> {
    let (list, separator): (value::List, _) = match *arguments {
        [List(list)] => (list, ""),
        [List(list), String(separator)] => (list, separator),
        _ => return Err(NO_OVERLOAD),
    };
    let text = |item: Outcome<'a>| match item? {
        String(text) => Ok(text),
        other => heap.fail(format_args!("join: invalid input: {other}")),
    };
    heap.text(&list.items().map(text).collect::<Outcome<Vec<_>>>()?.join(separator)).map(String)
}

fn quoted(text: &str) -> std::string::String {
    let mut quoted = std::string::String::from('"');
    for char in text.chars() {
        match char {
            '"' | '\\' => quoted.extend(['\\', char]),
            '\x07'..='\r' => quoted.extend(['\\', b"abtnvfr"[char as usize - 7].into()]),
            _ => quoted.push(char),
        }
    }
    quoted + "\""
}
