use typekube_model::markers::MarkerId as Id;

use crate::lint::finding::Findings;
use crate::lint::rule::{Check, Rule};
use crate::lint::subject::ApiField;

pub const RULE: Rule = Rule {
    name: "no-nullable",
    summary: "A field is `+nullable`",
    explanation: "Protobuf and most typed clients cannot tell `null` from an absent field, and a \
        merge patch takes `null` to mean removal.",
    bad: r#"
// +nullable
Keeper *string `json:"keeper"`
"#,
    good: r#"
// +optional
Keeper *string `json:"keeper,omitempty"`
"#,
    check: Check::Field(check),
};

fn check(field: &ApiField, findings: &mut Findings) {
    if field.markers.has(Id::Nullable) {
        let help = "remove `+nullable`, and leave the field out when it is unset";
        findings.add(field.location(), format!("{field} may be `null`"), help);
    }
}
