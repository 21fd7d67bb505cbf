// Package v2beta1 has a second version of a kind, with no subresources.
// +groupName=old-orchard.example.com
package v2beta1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// Grove is a stand of trees.
// +kubebuilder:object:root=true
type Grove struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Status map[string]string `json:"status,omitempty"`
}
