//! CEL rules. A new one breaks, unless its shape shows that every old object satisfies it.

use super::Rule;
use super::change::{Found, code, missing};
use super::node::Node;
use super::validation::enum_of;

/// Deeper logic is compared as text.
const MAX_DEPTH: usize = 16;

pub fn compare(old: &Node, new: &Node, found: &mut Found) {
    let [was, is] = [old, new].map(|node| {
        let rules = node.parts.iter().flat_map(|part| &part.rules);
        Vec::from_iter(
            rules.map(|rule| ((compact(&rule.rule), rule.optional_old_self == Some(true)), rule)),
        )
    });
    let shown = |rule: &typekube_api::Rule| {
        code(rule.rule.split_whitespace().collect::<Vec<_>>().join(" "))
    };
    let origin = found.new;
    for ((expression, runs_on_create), rule) in
        is.iter().filter(|(key, _)| !was.iter().any(|(old, _)| old == key))
    {
        // A rule about `oldSelf` is not run on a create, so it vouches only for its like.
        let is_transition = |text: &str| text.contains("oldSelf");
        let held = was.iter().map(|(key, _)| key).filter(|(old, on_create)| {
            !is_transition(old) || is_transition(expression) && on_create >= runs_on_create
        });
        let known = Known {
            rules: held.flat_map(|(old, _)| operands(old, "&&")).collect(),
            absent: absent_fields(old, new).into_iter().chain(absent_values(old, new)).collect(),
        };
        found.new = if rule.origin.0.is_some() { rule.origin } else { origin };
        found.add(
            (!known.implies(expression, 0)).then_some(Rule::TighterRule),
            format!("has the new rule {}", shown(rule)),
        );
    }
    found.new = origin;
    for (_, rule) in was.iter().filter(|(key, _)| !is.iter().any(|(new, _)| new == key)) {
        found.safe(format!("no longer has the rule {}", shown(rule)));
    }
}

/// The tests for fields that no old object has: new ones without a default.
fn absent_fields(old: &Node, new: &Node) -> Vec<String> {
    let had = old.field_names();
    let added = new
        .field_names()
        .into_iter()
        .filter(|name| !had.contains(name) && new.field(name).default().is_none());
    added.flat_map(|name| [format!("has(self.{name})"), format!("has(oldSelf.{name})")]).collect()
}

/// The tests for values that no old object has: those that a field's enum has gained.
fn absent_values(old: &Node, new: &Node) -> Vec<String> {
    let mut tests = Vec::new();
    for name in old.field_names() {
        if let [Some(was), Some(is)] = [old, new].map(|node| enum_of(&node.field(name))) {
            for value in missing(&is, &was).into_iter().filter_map(|value| value.as_str()) {
                tests
                    .extend(["'", "\""].map(|quote| format!("self.{name}=={quote}{value}{quote}")));
            }
        }
    }
    tests
}

/// What holds for every old object.
struct Known<'a> {
    rules: Vec<&'a str>,
    /// Tests that are false.
    absent: Vec<String>,
}

impl Known<'_> {
    fn implies(&self, expression: &str, depth: usize) -> bool {
        let expression = bare(expression);
        // "At most one of" stays true when it counts a field that is never there.
        let uncounted = self.absent.iter().fold(expression.to_owned(), |rest, test| {
            rest.replace(&format!("+({test}?1:0)"), "").replace(&format!("({test}?1:0)+"), "")
        });
        if expression == "true" || self.rules.iter().any(|old| entails(old, &uncounted)) {
            return true;
        } else if depth == MAX_DEPTH {
            return false;
        }
        let implies = |part: &&str| self.implies(part, depth + 1);
        let is_absent = |test: &str| self.absent.iter().any(|absent| absent == bare(test));
        let is_false = |test: &str| operands(test, "&&").into_iter().any(is_absent);
        let (either, both) = (operands(expression, "||"), operands(expression, "&&"));
        if let [condition, rest] = split(expression, "?")[..] {
            is_false(condition)
                && matches!(split(rest, ":")[..], [_, otherwise] if implies(&otherwise))
        } else if either.len() > 1 {
            let is_weaker = |old: &&str| {
                operands(old, "||").iter().all(|part| either.iter().any(|new| entails(part, new)))
            };
            either.iter().any(implies) || self.rules.iter().any(is_weaker)
        } else if both.len() > 1 {
            both.iter().all(implies)
        } else if expression.starts_with("self.") {
            expression.contains("!=") && is_absent(&expression.replacen("!=", "==", 1))
        } else {
            expression.strip_prefix('!').is_some_and(|negated| {
                is_absent(negated) || bare(negated) != negated && is_false(negated)
            })
        }
    }
}

/// Whether one test is the other, or bounds the same value as tightly.
fn entails(old: &str, new: &str) -> bool {
    old == new
        || ["<", ">"].into_iter().any(|side| match (bound(old, side), bound(new, side)) {
            (Some((value, was)), Some((same, is))) => value == same && was <= is,
            _ => false,
        })
}

/// The value that a test compares with a number, and the room that it leaves: how far, and whether
/// the number itself passes.
fn bound<'a>(test: &'a str, side: &str) -> Option<(&'a str, (f64, bool))> {
    let [value, rest] = split(test, side)[..] else { return None };
    let is_one_test = ["?", "||", "&&"].iter().all(|weaker| split(value, weaker).len() == 1);
    let number: f64 = rest.trim_start_matches('=').parse().ok().filter(|_| is_one_test)?;
    let reach = if side == "<" { number } else { -number };
    // Past this, two integers can be one float.
    (reach.abs() < 2_f64.powi(53)).then_some((value, (reach, rest.starts_with('='))))
}

/// The operands of `||` or `&&`, unless a weaker operator has the expression.
fn operands<'a>(expression: &'a str, operator: &str) -> Vec<&'a str> {
    let expression = bare(expression);
    let mut weaker = ["?", "||"].into_iter().take_while(|other| *other != operator);
    match weaker.any(|other| split(expression, other).len() > 1) {
        true => vec![expression],
        false => split(expression, operator).into_iter().map(bare).collect(),
    }
}

/// Parts an expression at an operator, outside brackets and strings. `.?` is no operator.
fn split<'a>(expression: &'a str, operator: &str) -> Vec<&'a str> {
    let (mut parts, mut start) = (Vec::new(), 0);
    for (at, _, depth) in scan(expression) {
        if depth == Some(0)
            && at >= start
            && expression[at..].starts_with(operator)
            && !expression[..at].ends_with('.')
        {
            parts.push(&expression[start..at]);
            start = at + operator.len();
        }
    }
    parts.push(&expression[start..]);
    parts
}

/// Without the brackets that stand around all of it.
fn bare(mut expression: &str) -> &str {
    for _ in 0..MAX_DEPTH {
        match expression.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')) {
            Some(inner) if scan(inner).all(|(.., depth)| depth.is_none_or(|depth| depth >= 0)) => {
                expression = inner
            }
            _ => break,
        }
    }
    expression
}

/// Without the spacing outside strings, but for that between two words.
fn compact(expression: &str) -> String {
    let (mut out, mut is_spaced) = (String::with_capacity(expression.len()), false);
    for (_, letter, depth) in scan(expression) {
        if depth.is_some() && letter.is_whitespace() {
            is_spaced = true;
            continue;
        }
        if std::mem::take(&mut is_spaced)
            && letter.is_alphanumeric()
            && out.ends_with(char::is_alphanumeric)
        {
            out.push(' ');
        }
        out.push(letter);
    }
    out
}

/// Each character, with its offset and how many brackets are open after it. In a string, `None`.
fn scan(expression: &str) -> impl Iterator<Item = (usize, char, Option<i32>)> {
    let (mut depth, mut quote, mut is_escaped) = (0, None, false);
    expression.char_indices().map(move |(at, letter)| {
        match (quote, letter) {
            (Some(_), _) if is_escaped => is_escaped = false,
            (Some(_), '\\') => is_escaped = true,
            (Some(open), _) if open == letter => quote = None,
            (None, '\'' | '"') => quote = Some(letter),
            (None, '(' | '[' | '{') => depth += 1,
            (None, ')' | ']' | '}') => depth -= 1,
            _ => {}
        }
        (at, letter, quote.is_none().then_some(depth))
    })
}
