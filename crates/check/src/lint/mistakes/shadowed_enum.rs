use crate::lint::rule::{Check, Rule};

pub const RULE: Rule = Rule {
    name: "shadowed-enum",
    summary: "A field and its type both have an enum",
    explanation: "The CRD has the type's values, and the field's are dropped.",
    bad: r#"
type BedSpec struct {
	// +kubebuilder:validation:Enum=Daily
	Watering Cadence `json:"watering"`
}

// +kubebuilder:validation:Enum=Daily;Weekly
type Cadence string
"#,
    good: r#"
type BedSpec struct {
	// +kubebuilder:validation:XValidation:rule="self == 'Daily'"
	Watering Cadence `json:"watering"`
}

// +kubebuilder:validation:Enum=Daily;Weekly
type Cadence string
"#,
    check: Check::Model,
};
