use std::cell::LazyCell;

use typekube_object::crd::{CostlyRule, UnboundedField, costly_rules};

use crate::lint::finding::Findings;
use crate::lint::refusal::{Cause, Refusal};
use crate::lint::rule::{Check, Rule};
use crate::lint::subject::Definition;

pub const RULE: Rule = Rule {
    name: "cel-cost",
    summary: "A CEL rule could cost more than the server allows",
    explanation: "The server estimates the worst case of each rule, and of all together. It \
        takes a list, map or string without a maximum to fill a whole request, and a rule inside \
        a list to run for every item. The finding names the field that needs a bound.",
    bad: r#"
// +kubebuilder:validation:XValidation:rule="self.all(tool, tool.matches('^[a-z]+$'))"
Tools []string `json:"tools"`
"#,
    good: r#"
// +kubebuilder:validation:MaxItems=20
// +kubebuilder:validation:items:MaxLength=40
// +kubebuilder:validation:XValidation:rule="self.all(tool, tool.matches('^[a-z]+$'))"
Tools []string `json:"tools"`
"#,
    check: Check::Crd(check),
};

fn check(definition: &Definition, findings: &mut Findings) {
    let refusals: Vec<_> = definition.refusals(Cause::Cost).collect();
    let costly: LazyCell<Vec<CostlyRule>, _> = LazyCell::new(|| {
        definition.crd.spec.versions.iter().flat_map(|it| costly_rules(&it.schema.root)).collect()
    });
    // One rule that costs too much makes the total do so, and the total blames the costliest rules.
    let rank = |refusal: &Refusal| match &refusal.objection.error.detail {
        _ if refusal.keyword().is_empty() => 2,
        detail => usize::from(detail.starts_with("contributed")),
    };
    let nearest = refusals.iter().map(|(refusal, _)| rank(refusal)).min();
    for (refusal, at) in refusals.into_iter().filter(|(it, _)| Some(rank(it)) == nearest) {
        let (error, origin) = (&refusal.objection.error, refusal.objection.origin);
        let is_it =
            |rule: &&CostlyRule| rule.origin.0 == origin.0 && error.field.ends_with(&rule.field);
        let cause = costly.iter().find(is_it).and_then(|rule| rule.cause.as_ref());
        let fault = match rank(refusal) {
            0 => "this rule could cost more than the server allows",
            1 => "this rule and others could together cost more than the server allows",
            _ => "the rules of this kind could together cost more than the server allows",
        };
        let (message, help) = match cause {
            Some(field) => {
                (format!("{fault}, as `{}` has no bound", field.path), advice(definition, field))
            }
            None => (
                fault.to_owned(),
                "simplify it, or lower the bounds of what it reads and is in".into(),
            ),
        };
        findings
            .add(at, message, help)
            .note(error.detail.split(" (try ").next().unwrap_or_default());
    }
}

fn advice(definition: &Definition, field: &UnboundedField) -> String {
    let marker = field.keyword.replacen('m', "M", 1);
    match definition.locate_own(field.origin) {
        Some(at) => {
            format!("add `+kubebuilder:validation:{marker}` to `{}`", at.source.slice(at.span))
        }
        // The items of a list of plain values have no declaration of their own.
        None if field.path.ends_with("[*]") => {
            format!(
                "add `+kubebuilder:validation:items:{marker}` to their list, or `{marker}` to their type"
            )
        }
        None => format!("it needs `{marker}`; if its type is not yours, bound what holds it"),
    }
}
