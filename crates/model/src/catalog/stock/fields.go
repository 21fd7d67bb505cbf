package v1

// One aspect of an object's state.
type Condition struct {
	// +kubebuilder:validation:MaxLength=316
	Type string `json:"type" protobuf:"bytes,1"`
	// +kubebuilder:validation:Enum=True;False;Unknown
	Status ConditionStatus `json:"status" protobuf:"bytes,2"`
	// +kubebuilder:validation:Minimum=0
	ObservedGeneration int64 `json:"observedGeneration,omitempty" protobuf:"varint,3"`
	LastTransitionTime Time  `json:"lastTransitionTime" protobuf:"bytes,4"`
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=1024
	Reason string `json:"reason" protobuf:"bytes,5"`
	// +kubebuilder:validation:MaxLength=32768
	Message string `json:"message" protobuf:"bytes,6"`
}

type ConditionStatus string

// Picks the objects whose labels meet all of its terms.
// +structType=atomic
type LabelSelector struct {
	MatchLabels map[string]string `json:"matchLabels,omitempty" protobuf:"bytes,1"`
	// +listType=atomic
	MatchExpressions []LabelSelectorRequirement `json:"matchExpressions,omitempty" protobuf:"bytes,2"`
}

// A term of a selector.
type LabelSelectorRequirement struct {
	Key      string `json:"key" protobuf:"bytes,1"`
	Operator string `json:"operator" protobuf:"bytes,2"`
	// +listType=atomic
	Values []string `json:"values,omitempty" protobuf:"bytes,3"`
}

// A length of time, such as 1h30m.
type Duration struct{}

func (Duration) OpenAPISchemaType() []string { return []string{"string"} }
func (Duration) OpenAPISchemaFormat() string { return "" }
func (*Duration) UnmarshalJSON([]byte) error

// A moment, to the microsecond, in RFC 3339.
type MicroTime struct{}

func (MicroTime) OpenAPISchemaType() []string { return []string{"string"} }
func (MicroTime) OpenAPISchemaFormat() string { return "date-time" }
func (*MicroTime) UnmarshalJSON([]byte) error
