use crate::lint::finding::Findings;
use crate::lint::refusal::{Cause, markers_above};
use crate::lint::rule::{Check, Rule};
use crate::lint::subject::Definition;

pub const RULE: Rule = Rule {
    name: "invalid-default",
    summary: "A default is outside its own schema",
    explanation: "The server refuses a CRD with a default that has the wrong type, breaks a \
        bound, an enum or a rule, lacks a required field or has an unknown one.",
    bad: r#"
// +kubebuilder:validation:Minimum=1
// +default=0
Rows int32 `json:"rows,omitempty"`
"#,
    good: r#"
// +kubebuilder:validation:Minimum=1
// +default=1
Rows int32 `json:"rows,omitempty"`
"#,
    check: Check::Crd(check),
};

fn check(definition: &Definition, findings: &mut Findings) {
    for (refusal, field) in definition.refusals(Cause::Default) {
        let within = refusal.keyword().trim_start_matches("default").trim_start_matches('.');
        let within = if within.is_empty() { String::new() } else { format!(" at `{within}`") };
        let (name, why) = (
            field.source.slice(field.span),
            refusal.objection.error.body().replace(":  in body", ":").replace(" in body", ""),
        );
        let message = format!("the default of `{name}` is not valid{within}: {why}");
        let marker = |name| markers_above(&field, name).pop();
        let at = marker("+kubebuilder:default").or_else(|| marker("+default="));
        findings.add(at.unwrap_or(field.clone()), message, "change the default, or what it breaks");
    }
}
