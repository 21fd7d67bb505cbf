// +groupName=kinds.example.com
// +versionName=v10
// +kubebuilder:validation:Optional
package v2

import . "k8s.io/apimachinery/pkg/apis/meta/v1"

// +kubebuilder:unservedversion
// +kubebuilder:deprecatedversion:warning="Use v1."
// +kubebuilder:printcolumn:name=Age,type=date,JSONPath=.metadata.creationTimestamp
type Bed struct {
	TypeMeta   `json:",inline"`
	ObjectMeta `json:"metadata"`

	Rows int `json:"rows"`
	// +kubebuilder:validation:Required
	// +optional
	At Time `json:"at"`
}

// +kubebuilder:skipversion
type Index struct {
	TypeMeta   `json:",inline"`
	ObjectMeta `json:"metadata"`
}
