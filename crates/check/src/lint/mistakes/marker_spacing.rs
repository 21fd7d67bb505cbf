use crate::lint::rule::{Check, Rule};

pub const RULE: Rule = Rule {
    name: "marker-spacing",
    summary: "A space drops a word from the value of a marker",
    explanation: "controller-gen loses a bare word that has a space between it and the `,`, `;` \
        or `}` after it.",
    bad: r#"
// +kubebuilder:validation:Enum=Daily ;Weekly
Watering string `json:"watering"`
"#,
    good: r#"
// +kubebuilder:validation:Enum=Daily;Weekly
Watering string `json:"watering"`
"#,
    check: Check::Model,
};
