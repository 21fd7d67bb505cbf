// +groupName=kinds.example.com
package v1beta1

import (
	v1 "example.com/garden/kinds/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

type Arbor struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`

	Name  Name     `json:"name"`
	Alias v1.Alias `json:"alias"`
}

// This comment is not used.
type Name = v1.Name

// +kubebuilder:deprecatedversion
type Bed struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`
}
