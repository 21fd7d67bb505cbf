// Package beyond holds what controller-gen refuses, or copies with code that does not compile.
// +kubebuilder:object:generate=true
package beyond

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

const corners = 2 * 2

type (
	Text    = string
	ToTime  = *metav1.Time
	Row     struct{ Seeds []string }
	Digest  [16]byte
	Corners [corners]Row
	Tree    map[string]Tree
)

type Range[T any] struct {
	Low   T
	High  *T
	Steps []T
	Named map[string]T
}

type List[T any] []T

type Chain[K comparable, V any] struct {
	Values map[K]V
	Next   *Chain[K, V]
}

type Bed struct {
	_         struct{}
	Digest    Digest
	Digests   []Digest
	Fixed     [2]int
	Lists     [2][]int
	ToArray   *[2]*int
	Corners   Corners
	ByCorner  map[string][corners]Row
	ByText    map[Text]Text
	Set       map[string]struct{}
	Times     []*metav1.Time
	Time      ToTime
	Anonymous struct{ Rows []Row }
	Tree      Tree
	Numbers   Range[int32]
	Rows      *Range[Row]
	Pointers  []Range[*Row]
	Slices    Range[[]string]
	List      List[Row]
	Chain     Chain[string, Row]
	Nested    Nested // The test that uses this module writes it.
}
