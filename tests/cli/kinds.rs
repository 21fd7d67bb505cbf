//! Small APIs for the tests of the commands that work on kinds.

use crate::project::Project;

/// The fields that make a struct a kind.
pub const META: &str =
    "metav1.TypeMeta `json:\",inline\"`; metav1.ObjectMeta `json:\"metadata,omitempty\"`";

/// A file of the group `garden.example.com`. Its declarations start on line 5, and `META` in them
/// stands for [`META`].
pub fn file(version: &str, declarations: &str) -> String {
    let imports =
        r#"metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"; "k8s.io/apimachinery/pkg/util/intstr""#;
    let header =
        format!("// +groupName=garden.example.com\npackage {version}\nimport ({imports})\n");
    format!("{header}\n{}\n", declarations.trim().replace("META", META))
}

/// A module with these declarations in `v1/types.go`.
pub fn api(declarations: &str) -> Project {
    Project::with_apimachinery(&[("v1/types.go", &file("v1", declarations))])
}

/// A built-in kind, with a recursive type.
pub const TREE: &str = r#"
// Tree is a woody plant.
// +genclient
type Tree struct {
	META
	// What it should be.
	Spec TreeSpec `json:"spec"`
	Status TreeStatus `json:"status,omitempty"`
}
// TreeSpec is a plan.
type TreeSpec struct {
	// How many metres.
	// +default=3
	Height *int32 `json:"height,omitempty"`
	Fruit Fruit `json:"fruit"`
	Pruned *intstr.IntOrString `json:"pruned,omitempty"`
	// +listType=map
	// +listMapKey=name
	Branches []Branch `json:"branches,omitempty"`
}
type Branch struct {
	Name string `json:"name"`
	Twigs []Branch `json:"twigs,omitempty"`
}
type TreeStatus struct{}
// +enum
type Fruit string
const (
	Apple Fruit = "Apple"
	Pear Fruit = "Pear"
)"#;

/// A custom kind.
pub const BED: &str = r#"
// +kubebuilder:object:root=true
// +kubebuilder:resource:shortName=bd
// +kubebuilder:subresource:scale:specpath=.spec.rows,statuspath=.status.rows
type Bed struct {
	META
	Spec BedSpec `json:"spec"`
	Status struct{} `json:"status,omitempty"`
}
type BedSpec struct {
	// +kubebuilder:default=1
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:ExclusiveMinimum=true
	// +kubebuilder:validation:XValidation:rule="self != 13",message="unlucky"
	Rows int32 `json:"rows"`
	// +nullable
	// +kubebuilder:validation:items:MaxLength=9
	Tools []string `json:"tools"`
	// +openshift:enable:FeatureGate=Glass
	Cover *string `json:"cover,omitempty"`
}"#;
