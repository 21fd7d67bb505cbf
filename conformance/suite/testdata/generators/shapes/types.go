// Package shapes holds what controller-gen can copy, however oddly.
// +kubebuilder:object:generate=true
package shapes

import (
	"encoding/json"
	"net"
	"time"

	maps "example.com/garden/other/2d-maps"
	renamed "example.com/garden/other/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/intstr"
)

// Zone comes first in the source and last in the output, so it takes the alias v1.
type Zone struct {
	Soils []renamed.Soil
	Grid  *maps.Grid
}

// +kubebuilder:object:root=true
type Bed struct {
	metav1.TypeMeta
	metav1.ObjectMeta
	*Plain
	A, B       []metav1.Condition
	hidden     map[renamed.Crop]*Zone
	Timeout    *time.Duration
	Raw        json.RawMessage
	Address    net.IP
	Extension  runtime.RawExtension
	Port       *intstr.IntOrString
	Water      resource.Quantity
	Limits     map[string]resource.Quantity
	Sown       *metav1.Time
	Bytes      []byte
	Runes      []rune
	Small      []uint8
	Nested     map[string]map[string][]*Plain
	Twice      **string
	ToSlice    *[]Zone
	ToNamed    *Names
	NamedLists map[string]Names
	Anonymous  struct{ Rows int }
	Pointer    ToPlain
}

type (
	Plain   struct{ Rows int }
	Empty   struct{}
	Names   []string
	Zones   map[string]Zone
	Again   Zones
	Derived Zone
	ToPlain *Plain
	Scalar  int
	private struct{ Rows []int }
)

type (
	Text       = string
	PlainAlias = Plain
	MapAlias   = map[string]string
)

type Aliases struct {
	Text    Text
	Texts   []Text
	Plain   PlainAlias
	Plains  []PlainAlias
	ByName  map[string]PlainAlias
	Map     MapAlias
	ToMap   *MapAlias
	Maps    map[string]MapAlias
	OnlyOne OnlyAlias
}

type OnlyAlias struct{ Text Text }

type ByValue struct{ Rows []int }

func (in ByValue) DeepCopy() ByValue { return ByValue{append([]int(nil), in.Rows...)} }

type ByPointer struct{ Rows []int }

func (in *ByPointer) DeepCopy() *ByPointer { return &ByPointer{append([]int(nil), in.Rows...)} }

type IntoOnly []int

func (in IntoOnly) DeepCopyInto(out *IntoOnly) { *out = append(IntoOnly(nil), in...) }

type ListByValue []int

func (in ListByValue) DeepCopy() ListByValue { return append(ListByValue(nil), in...) }

type Counter int

func (in *Counter) DeepCopyInto(out *Counter) { *out = *in }

// Promoted has methods of its own generated, since those of a field do not count.
type Promoted struct{ ByPointer }

// +kubebuilder:object:generate=false
type Tool interface {
	DeepCopy() Tool
}

type Manual struct {
	Value      ByValue
	ToValue    *ByValue
	Values     []ByValue
	ValueMap   map[string]ByValue
	ToValueMap map[string]*ByValue
	Pointer    ByPointer
	ToPointer  *ByPointer
	PointerMap map[string]ByPointer
	ToPointers map[string]*ByPointer
	Into       IntoOnly
	ToInto     *IntoOnly
	IntoMap    map[string]IntoOnly
	List       ListByValue
	Counter    Counter
	Counters   []Counter
	Promoted   Promoted
	Tool       Tool
	Tools      map[string]Tool
}
