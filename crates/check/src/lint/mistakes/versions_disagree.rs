use crate::lint::rule::{Check, Rule};

pub const RULE: Rule = Rule {
    name: "versions-disagree",
    summary: "The versions of a kind differ in their names or scope",
    explanation: "`+kubebuilder:resource` is about the whole CRD, so only one version's can \
        hold.",
    bad: r#"
// +kubebuilder:object:root=true
// +kubebuilder:resource:scope=Cluster
// +kubebuilder:storageversion
type Bed struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`
}

// In v2:

// +kubebuilder:object:root=true
// +kubebuilder:resource:scope=Namespaced
type Bed struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`
}
"#,
    good: r#"
// +kubebuilder:object:root=true
// +kubebuilder:resource:scope=Cluster
// +kubebuilder:storageversion
type Bed struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`
}

// In v2:

// +kubebuilder:object:root=true
// +kubebuilder:resource:scope=Cluster
type Bed struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`
}
"#,
    check: Check::Model,
};
