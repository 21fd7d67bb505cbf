use crate::lint::rule::{Check, Rule};

pub const RULE: Rule = Rule {
    name: "dropped-enum-value",
    summary: "A constant is left out of a `+k8s:enum`",
    explanation: "controller-gen lists only the constants that are plain string literals, so the \
        server refuses the others.",
    bad: r#"
type BedSpec struct {
	Watering Cadence `json:"watering"`
}

// +k8s:enum
type Cadence string

const (
	Daily  Cadence = "Daily"
	Weekly		 = Cadence("Weekly")
)
"#,
    good: r#"
type BedSpec struct {
	Watering Cadence `json:"watering"`
}

// +k8s:enum
type Cadence string

const (
	Daily  Cadence = "Daily"
	Weekly Cadence = "Weekly"
)
"#,
    check: Check::Model,
};
