//! CEL rules. A new one breaks, unless its shape shows that every old object satisfies it.

mod expression;
mod known;

use super::Rule;
use super::change::{Found, code, missing};
use super::node::Node;
use super::validation::enum_of;
use expression::{compact, operands};
use known::Known;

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
