use crate::lint::finding::Findings;
use crate::lint::rule::{Check, Rule};
use crate::lint::subject::ApiField;
use crate::lint::zero;

pub const RULE: Rule = Rule {
    name: "required-fields",
    summary: "A Go client sends a required field that its user never set",
    explanation: "The server can only say that a field is missing if the client leaves it out, \
        which takes `omitempty`. If the zero value is valid the field must be a pointer too, so \
        that this value can still be sent. If the markers rule the zero value out it needs no \
        pointer, and a struct then needs `omitzero`.",
    bad: r#"
// +required
Keeper string `json:"keeper"`
"#,
    good: r#"
// +required
// +kubebuilder:validation:MinLength=1
Keeper string `json:"keeper,omitempty"`
"#,
    check: Check::Field(check),
};

fn check(field: &ApiField, findings: &mut Findings) {
    if field.is_marked_required() && !field.is_marked_optional() {
        zero::check_declaration(field, findings);
    }
}
