use crate::lint::rule::{Check, Rule};

pub const RULE: Rule = Rule {
    name: "recursive-type",
    summary: "A type contains itself",
    explanation: "A CRD writes each type out where it is used, so its schema would have no end.",
    bad: r#"
type BedSpec struct {
	Parts []BedSpec `json:"parts"`
}
"#,
    good: r#"
type BedSpec struct {
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:pruning:PreserveUnknownFields
	Parts []BedSpec `json:"parts"`
}
"#,
    check: Check::Model,
};
