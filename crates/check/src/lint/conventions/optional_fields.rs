use crate::lint::finding::Findings;
use crate::lint::rule::{Check, Rule};
use crate::lint::subject::ApiField;
use crate::lint::zero;

pub const RULE: Rule = Rule {
    name: "optional-fields",
    summary: "A Go client cannot both leave an optional field out and set it to any valid value",
    explanation: "An optional field needs `omitempty`, so that it is left out when unset. If its \
        zero value is valid it must be a pointer too, or that value is left out as well. If the \
        markers rule the zero value out it needs no pointer, and a struct then needs `omitzero`.",
    bad: r#"
// +optional
Rows int32 `json:"rows,omitempty"`
"#,
    good: r#"
// +optional
// +kubebuilder:validation:Minimum=1
Rows int32 `json:"rows,omitempty"`

// +optional
IsShaded *bool `json:"isShaded,omitempty"`
"#,
    check: Check::Field(check),
};

fn check(field: &ApiField, findings: &mut Findings) {
    if field.is_marked_optional() {
        zero::check_declaration(field, findings);
    }
}
