// Package v1 is as much of Kubernetes' meta types as the tests need.
package v1

import "k8s.io/apimachinery/pkg/runtime"

const GroupName = "meta.k8s.io"

type TypeMeta struct {
	// What it is.
	Kind string `json:"kind,omitempty"`
	// Its group and version.
	APIVersion string `json:"apiVersion,omitempty"`
}

// What every object has.
type ObjectMeta struct {
	Name              string            `json:"name,omitempty"`
	Labels            map[string]string `json:"labels,omitempty"`
	CreationTimestamp Time              `json:"creationTimestamp,omitempty"`
}

type ListMeta struct {
	Continue string `json:"continue,omitempty"`
}

type PartialObjectMetadata struct {
	TypeMeta `json:",inline"`
	// Its name and labels.
	ObjectMeta `json:"metadata,omitempty"`
}

type PartialObjectMetadataList struct {
	TypeMeta `json:",inline"`
	// Where the page ends.
	ListMeta `json:"metadata,omitempty"`
}

type Time struct{}

func (Time) OpenAPISchemaType() []string { return []string{"string"} }
func (Time) OpenAPISchemaFormat() string { return "date-time" }
func (*Time) UnmarshalJSON([]byte) error { return nil }

type Status struct {
	TypeMeta `json:",inline"`
	Code     int32 `json:"code,omitempty"`
}

type Patch struct{}

type WatchEvent struct {
	Object runtime.RawExtension `json:"object"`
}

type APIResourceList struct {
	TypeMeta     `json:",inline"`
	GroupVersion string `json:"groupVersion"`
}

type ListOptions struct {
	TypeMeta `json:",inline"`
	// At most this many --- or so we hope.
	Limit int64 `json:"limit,omitempty"`
	Watch bool  `json:"watch,omitempty"`
}

type GetOptions struct {
	ResourceVersion string `json:"resourceVersion,omitempty"`
}

type CreateOptions struct {
	DryRun []string `json:"dryRun,omitempty"`
}

type UpdateOptions CreateOptions

type PatchOptions struct {
	Force *bool `json:"force,omitempty"`
}

type DeleteOptions struct {
	TypeMeta           `json:",inline"`
	GracePeriodSeconds *int64 `json:"gracePeriodSeconds,omitempty"`
	Before             *Time  `json:"before,omitempty"`
}
