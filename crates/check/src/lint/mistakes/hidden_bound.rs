use crate::lint::rule::{Check, Rule};

pub const RULE: Rule = Rule {
    name: "hidden-bound",
    summary: "A field and its type both have one bound",
    explanation: "Both then go under `allOf`. They still hold, but the server's estimate of what \
        a CEL rule costs sees neither, and takes the value to be as large as a request can be.",
    bad: r#"
type BedSpec struct {
	// +kubebuilder:validation:MaxLength=20
	Keeper Name `json:"keeper"`
}

// +kubebuilder:validation:MaxLength=63
type Name string
"#,
    good: r#"
type BedSpec struct {
	Keeper Name `json:"keeper"`
}

// +kubebuilder:validation:MaxLength=20
type Name string
"#,
    check: Check::Model,
};
