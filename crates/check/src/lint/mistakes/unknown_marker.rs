use crate::lint::rule::{Check, Rule};

pub const RULE: Rule = Rule {
    name: "unknown-marker",
    summary: "No generator knows a marker",
    explanation: "Generators pass over a name that they do not know, so the constraint is \
        missing from the API. Other tools' markers are left alone.",
    bad: r#"
// +kubebuilder:validation:maxLength=63
Keeper string `json:"keeper"`
"#,
    good: r#"
// +kubebuilder:validation:MaxLength=63
Keeper string `json:"keeper"`
"#,
    check: Check::Model,
};
