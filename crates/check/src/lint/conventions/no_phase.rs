use crate::lint::finding::Findings;
use crate::lint::rule::{Check, Rule};
use crate::lint::subject::ApiField;

pub const RULE: Rule = Rule {
    name: "no-phase",
    summary: "A field is named after a phase",
    explanation: "Clients come to rely on the set of phases, so that adding one breaks them. \
        Conditions can be added freely.",
    bad: r#"
Phase string `json:"phase"`
"#,
    good: r#"
Conditions []metav1.Condition `json:"conditions,omitempty"`
"#,
    check: Check::Field(check),
};

fn check(field: &ApiField, findings: &mut Findings) {
    if field.has_in_name("phase") {
        let help = "report the state in `conditions`";
        findings.add(field.location(), format!("{field} is a phase"), help);
    }
}
