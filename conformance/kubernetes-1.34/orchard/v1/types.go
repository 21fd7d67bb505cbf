// Package v1 has custom kinds with all that changes how a server publishes them.
// +groupName=old-orchard.example.com
package v1

import (
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/intstr"
)

// Grove is a stand of trees.
// +kubebuilder:object:root=true
// +kubebuilder:storageversion
// +kubebuilder:subresource:status
// +kubebuilder:subresource:scale:specpath=.spec.trees,statuspath=.status.trees
// +kubebuilder:selectablefield:JSONPath=.spec.fruit
type Grove struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec   GroveSpec   `json:"spec"`
	Status GroveStatus `json:"status,omitempty"`
}

// +kubebuilder:validation:XValidation:rule="self.trees < 100 || has(self.water)",message="a large grove needs water"
type GroveSpec struct {
	// +kubebuilder:validation:Enum=Apple;Pear
	// +kubebuilder:default=Apple
	Fruit string `json:"fruit"`
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:ExclusiveMinimum=true
	// +kubebuilder:example=12
	Trees int32 `json:"trees"`
	// +nullable
	Pickers []string `json:"pickers"`
	// +listType=set
	Tools   []string            `json:"tools,omitempty"`
	Water   *resource.Quantity  `json:"water,omitempty"`
	Thinned *intstr.IntOrString `json:"thinned,omitempty"`
	Planted *metav1.Time        `json:"planted,omitempty"`
	// +kubebuilder:validation:EmbeddedResource
	// +kubebuilder:pruning:PreserveUnknownFields
	Shed *runtime.RawExtension `json:"shed,omitempty"`
}

type GroveStatus struct {
	Trees int32 `json:"trees,omitempty"`
}

// Almanac holds anything.
// +kubebuilder:object:root=true
// +kubebuilder:resource:scope=Cluster
// +kubebuilder:pruning:PreserveUnknownFields
type Almanac struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Year int32 `json:"year,omitempty"`
}
