// +groupName=kinds.example.com
package v1

import (
	"net/netip"
	"time"

	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/intstr"
)

// +kubebuilder:storageversion
// +kubebuilder:resource:path=plots,singular=plot,shortName={p,pl},categories=all,scope=Cluster

// Bed has the markers of a kind. Some are in the comment above this one.
// +kubebuilder:subresource:status
// +kubebuilder:subresource:scale:specpath=.spec.rows,statuspath=.status.rows,selectorpath=.status.selector
// +kubebuilder:printcolumn:name=Rows,type=integer,JSONPath=".spec.rows",description="How many, at most.",format=int32,priority=1
// +kubebuilder:selectablefield:JSONPath=`.spec.crop`
// +kubebuilder:metadata:annotations={"a=b=c","d="},labels="on=true"
// +kubebuilder:validation:XValidation:rule="root"
// +kubebuilder:externalDocs:url="https://example.com/beds",description="More."
type Bed struct {
	metav1.TypeMeta `json:""`
	// This is dropped.
	metav1.ObjectMeta `json:"metadata,omitempty"`
	Rules             `json:",inline"`

	Spec Spec `json:"spec"`
}

// +kubebuilder:storageversion
type Index Bed

// +kubebuilder:validation:XValidation:rule="inlined"
type Rules struct {
	// Twice, from the inlined struct.
	// +kubebuilder:validation:MaxItems=2
	Twice []Name `json:"twice"`
	Key   Key    `json:"key"`
}

// Key comes in by two ways, so that its markers meet themselves.
type Key struct {
	// +kubebuilder:default=a
	// +kubebuilder:validation:MaxLength=3
	Name string `json:"name"`
	// +kubebuilder:default={a}
	Names []Name `json:"names"`
}

// +kubebuilder:validation:AtLeastOneOf=a;b
// +kubebuilder:validation:ExactlyOneOf=a;b
// +kubebuilder:validation:AtMostOneOf=a;b
// +kubebuilder:validation:XValidation:rule="own"
type Spec struct {
	// +required
	*Rules `json:",omitempty"`
	// Twice, from the outer struct.
	Twice []Name `json:"twice"`
	Key   Key    `json:"key"`

	// +k8s:immutable
	A *Name `json:"a,omitempty"`
	/* B has
	   a block comment.
	   +optional
	*/
	B int `json:"b,omitempty"`
	// +k8s:minimum=1 # with a comment
	// +k8s:maximum=9
	C, Ignored int `json:"-,"`
	// +kubebuilder:validation:Minimum=0.5
	// +kubebuilder:default=1.50
	Float float64 `json:"float"`
	// +kubebuilder:validation:XIntOrString
	// +kubebuilder:validation:Pattern="^1"
	Quantity resource.Quantity `json:"quantity"`
	// +k8s:required
	Port intstr.IntOrString `json:"port"`
	// +kubebuilder:validation:EmbeddedResource
	// +kubebuilder:pruning:PreserveUnknownFields
	Raw runtime.RawExtension `json:"raw"`
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:validation:Type=object
	Loose func() `json:"loose"`
	// +kubebuilder:validation:Type=string
	// +kubebuilder:validation:Format=duration
	Every      metav1.Duration       `json:"every"`
	Nanos      []time.Duration       `json:"nanos"`
	Meta       metav1.ObjectMeta     `json:"meta"`
	Conditions []metav1.Condition    `json:"conditions"`
	Selector   *metav1.LabelSelector `json:"selector"`
	Addresses  map[netip.Addr]Text   `json:"addresses"`
	Bytes      [][]byte              `json:"bytes"`
	Octets     [4]byte               `json:"octets"`
	Own        Own                   `json:"own"`
	Season     Season                `json:"season"`
	// +k8s:required
	Alias Alias `json:"alias"`
	// +kubebuilder:validation:Enum=a ;b
	Spaced string `json:"spaced"`
}

type (
	// Name is in a group. これは説明です。And more.
	// +kubebuilder:validation:MaxLength=5
	Name string

	// Alias is of a basic type, so its markers count.
	// +kubebuilder:validation:Format=hostname
	Alias = string
)

// Text has no description.
type Text struct{ netip.Addr }

// Own has none either.
// +kubebuilder:validation:Type=string
type Own struct{ n int }

func (*Own) MarshalJSON() ([]byte, error) { return nil, nil }

// +k8s:enum
type Season string

const (
	Winter Season = "winter"
	less   Season = "<"
	Upper  Season = `A`
	Again  Season = "winter"
	Lost          = Season("lost")
)
