use typekube_object::crd::{Objection, UnboundedField};

use crate::lint::finding::Findings;
use crate::lint::refusal::Cause;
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
    for (refusal, at) in definition.refusals(Cause::Cost) {
        let Objection { error, unbounded, .. } = &refusal.objection;
        let fault = if refusal.keyword().is_empty() {
            "the rules of this kind could together cost more than the server allows"
        } else if error.detail.starts_with("contributed") {
            "this rule and others could together cost more than the server allows"
        } else {
            "this rule could cost more than the server allows"
        };
        let (message, help) = match unbounded {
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
        // Plain items and a map's values have no declaration of their own.
        None if field.path.ends_with("[*]") => {
            format!(
                "give them a type with `+kubebuilder:validation:{marker}`; a list may have `items:{marker}` instead"
            )
        }
        None => format!("it needs `{marker}`; if its type is not yours, bound what holds it"),
    }
}
