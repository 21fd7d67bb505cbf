use crate::lint::rule::{Check, Rule};

pub const RULE: Rule = Rule {
    name: "invalid-marker",
    summary: "A marker does not parse, or does not fit its type",
    explanation: "No CRD can be made until it is mended.",
    bad: r#"
// +kubebuilder:validation:MaxLength=20
Rows int32 `json:"rows"`
"#,
    good: r#"
// +kubebuilder:validation:Maximum=20
Rows int32 `json:"rows"`
"#,
    check: Check::Model,
};
