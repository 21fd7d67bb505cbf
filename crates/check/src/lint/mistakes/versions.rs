use crate::lint::rule::{Check, Rule};

pub const RULE: Rule = Rule {
    name: "versions",
    summary: "A kind has no single storage version, or no served one",
    explanation: "The server stores all objects of a kind in one version, and refuses a CRD that \
        does not say which.",
    bad: r#"
// +kubebuilder:object:root=true
type Bed struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`
}

// In v2:

// +kubebuilder:object:root=true
type Bed struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`
}
"#,
    good: r#"
// +kubebuilder:object:root=true
// +kubebuilder:storageversion
type Bed struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`
}

// In v2:

// +kubebuilder:object:root=true
type Bed struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`
}
"#,
    check: Check::Model,
};
