// Package v1 declares the one core kind that no server can do without.
package v1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

const GroupName = ""

// A scope for the names of objects.
// +genclient
// +genclient:nonNamespaced
// +genclient:skipVerbs=deleteCollection
type Namespace struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty" protobuf:"bytes,1"`
	Spec              NamespaceSpec   `json:"spec,omitempty" protobuf:"bytes,2"`
	Status            NamespaceStatus `json:"status,omitempty" protobuf:"bytes,3"`
}

// What is asked of a namespace.
type NamespaceSpec struct {
	// The namespace outlives a delete until this list is empty.
	Finalizers []string `json:"finalizers,omitempty" protobuf:"bytes,1"`
}

// The state of a namespace.
type NamespaceStatus struct {
	// Active or Terminating.
	Phase string `json:"phase,omitempty" protobuf:"bytes,1"`
	// +patchStrategy=merge
	// +patchMergeKey=type
	// +listType=map
	// +listMapKey=type
	Conditions []NamespaceCondition `json:"conditions,omitempty" patchStrategy:"merge" patchMergeKey:"type" protobuf:"bytes,2"`
}

// One aspect of a namespace's state.
type NamespaceCondition struct {
	Type               string      `json:"type" protobuf:"bytes,1"`
	Status             string      `json:"status" protobuf:"bytes,2"`
	LastTransitionTime metav1.Time `json:"lastTransitionTime,omitempty" protobuf:"bytes,4"`
	Reason             string      `json:"reason,omitempty" protobuf:"bytes,5"`
	Message            string      `json:"message,omitempty" protobuf:"bytes,6"`
}
