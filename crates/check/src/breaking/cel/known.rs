//! Whether a rule follows from what is known, as far as its shape shows.

use super::expression::{MAX_DEPTH, bare, operands, split};

/// What holds for every old object.
pub struct Known<'a> {
    pub rules: Vec<&'a str>,
    /// Tests that are false.
    pub absent: Vec<String>,
}

impl Known<'_> {
    pub fn implies(&self, expression: &str, depth: usize) -> bool {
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
