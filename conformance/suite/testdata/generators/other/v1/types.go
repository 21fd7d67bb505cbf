// +k8s:deepcopy-gen=package,register
package v1

import "k8s.io/apimachinery/pkg/apis/meta/v1"

type Crop string

type Soil struct {
	Layers []string
	Since  *v1.Time
}

// +k8s:deepcopy-gen=false
type Skipped struct{ Any any }

// +k8s:deepcopy-gen:interfaces=k8s.io/apimachinery/pkg/runtime.Object
type Legacy struct {
	v1.TypeMeta
	Selector *v1.LabelSelector
}
