use typekube_model::markers::MarkerId as Id;

use crate::lint::finding::Findings;
use crate::lint::rule::{Check, Rule};
use crate::lint::subject::ApiField;

pub const RULE: Rule = Rule {
    name: "default-or-required",
    summary: "A field has a default and is required",
    explanation: "The default is filled in before the field is looked for, so it is never \
        missing, but clients that validate by the schema still demand it.",
    bad: r#"
// +required
// +default=4
Rows int32 `json:"rows,omitempty"`
"#,
    good: r#"
// +optional
// +default=4
Rows int32 `json:"rows,omitempty"`
"#,
    check: Check::Field(check),
};

fn check(field: &ApiField, findings: &mut Findings) {
    if field.is_marked_required() && field.marker(&[Id::Default, Id::KubebuilderDefault]).is_some()
    {
        let help = "mark it `+optional`, or remove the default";
        findings.add(field.location(), format!("{field} has a default and is required"), help);
    }
}
