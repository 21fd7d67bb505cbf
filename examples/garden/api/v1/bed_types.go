package v1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Bed is a patch of ground that one keeper looks after.
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:shortName=bd
// +kubebuilder:printcolumn:name="Keeper",type=string,JSONPath=`.spec.keeper`
// +kubebuilder:printcolumn:name="Watering",type=string,JSONPath=`.spec.watering`
type Bed struct {
	metav1.TypeMeta `json:",inline"`

	// metadata is the standard object metadata.
	// +optional
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// spec is what should grow in the bed.
	// +required
	Spec BedSpec `json:"spec,omitzero"`

	// status is what the garden's controller last saw.
	// +optional
	Status *BedStatus `json:"status,omitempty"`
}

// BedSpec is the plan for a bed.
// +kubebuilder:validation:XValidation:rule="!has(self.crops) || self.crops.all(c, c.row <= self.rows)",message="each crop must be in one of the bed's rows"
type BedSpec struct {
	// keeper is the member who looks after the bed.
	// +required
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=63
	Keeper string `json:"keeper,omitempty"`

	// rows is how many rows the bed has.
	// +required
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=20
	Rows int32 `json:"rows,omitempty"`

	// watering is how often the sprinkler runs.
	// +optional
	// +default="Daily"
	Watering Cadence `json:"watering,omitempty"`

	// crops are what grows in the bed, at most one in each row.
	// +optional
	// +listType=map
	// +listMapKey=row
	// +kubebuilder:validation:MaxItems=20
	Crops []Crop `json:"crops,omitempty"`
}

// Cadence is how often a chore is done.
// +kubebuilder:validation:Enum=Daily;Weekly;Never
type Cadence string

const (
	// CadenceDaily is every morning.
	CadenceDaily Cadence = "Daily"
	// CadenceWeekly is every Saturday.
	CadenceWeekly Cadence = "Weekly"
	// CadenceNever leaves it to the weather.
	CadenceNever Cadence = "Never"
)

// Crop is one row of plants.
type Crop struct {
	// row is its place in the bed, counted from the path.
	// +required
	// +kubebuilder:validation:Minimum=1
	Row int32 `json:"row,omitempty"`

	// plant is what is sown, such as "peas".
	// +required
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=40
	Plant string `json:"plant,omitempty"`
}

// BedStatus is the observed state of a bed.
type BedStatus struct {
	// conditions say whether the bed is Sown and Watered.
	// +optional
	// +listType=map
	// +listMapKey=type
	// +patchStrategy=merge
	// +patchMergeKey=type
	Conditions []metav1.Condition `json:"conditions,omitempty" patchStrategy:"merge" patchMergeKey:"type" protobuf:"bytes,1,rep,name=conditions"`
}

// BedList is a list of beds.
// +kubebuilder:object:root=true
type BedList struct {
	metav1.TypeMeta `json:",inline"`

	// metadata is the standard list metadata.
	// +optional
	metav1.ListMeta `json:"metadata,omitempty"`

	// items are the beds.
	Items []Bed `json:"items"`
}
