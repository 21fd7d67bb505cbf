// Package v1 declares what every object and every request has.
package v1

import (
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
)

type TypeMeta struct {
	// What the object is, in CamelCase.
	Kind string `json:"kind,omitempty" protobuf:"bytes,1"`
	// The group and version that the object is written in.
	APIVersion string `json:"apiVersion,omitempty" protobuf:"bytes,2"`
}

// The name, labels and bookkeeping of a stored object.
type ObjectMeta struct {
	// Unique among the objects of one resource in one namespace.
	Name string `json:"name,omitempty" protobuf:"bytes,1"`
	// A prefix for the server to make a name from, if none is given.
	GenerateName string `json:"generateName,omitempty" protobuf:"bytes,2"`
	// Empty if the resource is cluster-wide.
	Namespace string `json:"namespace,omitempty" protobuf:"bytes,3"`
	// No longer set.
	SelfLink string `json:"selfLink,omitempty" protobuf:"bytes,4"`
	// Tells the object from any other that has had its name.
	UID types.UID `json:"uid,omitempty" protobuf:"bytes,5"`
	// Changes with each write. An update that gives an older one is refused.
	ResourceVersion string `json:"resourceVersion,omitempty" protobuf:"bytes,6"`
	// Counts the changes to the desired state.
	Generation int64 `json:"generation,omitempty" protobuf:"varint,7"`
	// When the server created it.
	CreationTimestamp Time `json:"creationTimestamp,omitempty,omitzero" protobuf:"bytes,8"`
	// Set once it is being deleted.
	DeletionTimestamp *Time `json:"deletionTimestamp,omitempty" protobuf:"bytes,9"`
	// How long it was given to shut down.
	DeletionGracePeriodSeconds *int64 `json:"deletionGracePeriodSeconds,omitempty" protobuf:"varint,10"`
	// What selectors match.
	Labels map[string]string `json:"labels,omitempty" protobuf:"bytes,11"`
	// Notes for tools, which selectors do not see.
	Annotations map[string]string `json:"annotations,omitempty" protobuf:"bytes,12"`
	// The objects that it belongs to.
	// +patchStrategy=merge
	// +patchMergeKey=uid
	// +listType=map
	// +listMapKey=uid
	OwnerReferences []OwnerReference `json:"ownerReferences,omitempty" patchStrategy:"merge" patchMergeKey:"uid" protobuf:"bytes,13"`
	// It outlives a delete until this list is empty.
	// +patchStrategy=merge
	// +listType=set
	Finalizers []string `json:"finalizers,omitempty" patchStrategy:"merge" protobuf:"bytes,14"`
	// Who has set which fields.
	ManagedFields []ManagedFieldsEntry `json:"managedFields,omitempty" protobuf:"bytes,17"`
}

// An object that another belongs to.
// +structType=atomic
type OwnerReference struct {
	APIVersion         string    `json:"apiVersion" protobuf:"bytes,5"`
	Kind               string    `json:"kind" protobuf:"bytes,1"`
	Name               string    `json:"name" protobuf:"bytes,3"`
	UID                types.UID `json:"uid" protobuf:"bytes,4"`
	Controller         *bool     `json:"controller,omitempty" protobuf:"varint,6"`
	BlockOwnerDeletion *bool     `json:"blockOwnerDeletion,omitempty" protobuf:"varint,7"`
}

// The fields that one client has set.
type ManagedFieldsEntry struct {
	Manager     string    `json:"manager,omitempty" protobuf:"bytes,1"`
	Operation   string    `json:"operation,omitempty" protobuf:"bytes,2"`
	APIVersion  string    `json:"apiVersion,omitempty" protobuf:"bytes,3"`
	Time        *Time     `json:"time,omitempty" protobuf:"bytes,4"`
	FieldsType  string    `json:"fieldsType,omitempty" protobuf:"bytes,6"`
	FieldsV1    *FieldsV1 `json:"fieldsV1,omitempty" protobuf:"bytes,7"`
	Subresource string    `json:"subresource,omitempty" protobuf:"bytes,8"`
}

// A set of fields, as a tree.
type FieldsV1 struct {
	Raw []byte `json:"-" protobuf:"bytes,1"`
}

func (*FieldsV1) UnmarshalJSON([]byte) error

// Where a list stands in the server's history, and how it goes on.
type ListMeta struct {
	SelfLink           string `json:"selfLink,omitempty" protobuf:"bytes,1"`
	ResourceVersion    string `json:"resourceVersion,omitempty" protobuf:"bytes,2"`
	Continue           string `json:"continue,omitempty" protobuf:"bytes,3"`
	RemainingItemCount *int64 `json:"remainingItemCount,omitempty" protobuf:"varint,4"`
}

// Any object, cut down to its metadata.
type PartialObjectMetadata struct {
	TypeMeta `json:",inline"`
	// Its name, labels and bookkeeping.
	ObjectMeta `json:"metadata,omitempty" protobuf:"bytes,1"`
}

// A page of objects, each cut down to its metadata.
type PartialObjectMetadataList struct {
	TypeMeta `json:",inline"`
	// Where the page stands, and how the list goes on.
	ListMeta `json:"metadata,omitempty" protobuf:"bytes,1"`
	Items    []PartialObjectMetadata `json:"items" protobuf:"bytes,2"`
}

// How a request ended, when it has no object to return.
type Status struct {
	TypeMeta `json:",inline"`
	ListMeta `json:"metadata,omitempty" protobuf:"bytes,1"`
	Status   string         `json:"status,omitempty" protobuf:"bytes,2"`
	Message  string         `json:"message,omitempty" protobuf:"bytes,3"`
	Reason   string         `json:"reason,omitempty" protobuf:"bytes,4"`
	Details  *StatusDetails `json:"details,omitempty" protobuf:"bytes,5"`
	Code     int32          `json:"code,omitempty" protobuf:"varint,6"`
}

// What a Status is about.
type StatusDetails struct {
	Name              string        `json:"name,omitempty" protobuf:"bytes,1"`
	Group             string        `json:"group,omitempty" protobuf:"bytes,2"`
	Kind              string        `json:"kind,omitempty" protobuf:"bytes,3"`
	UID               types.UID     `json:"uid,omitempty" protobuf:"bytes,6"`
	Causes            []StatusCause `json:"causes,omitempty" protobuf:"bytes,4"`
	RetryAfterSeconds int32         `json:"retryAfterSeconds,omitempty" protobuf:"varint,5"`
}

// One of the faults of a request.
type StatusCause struct {
	Type    string `json:"reason,omitempty" protobuf:"bytes,1"`
	Message string `json:"message,omitempty" protobuf:"bytes,2"`
	Field   string `json:"field,omitempty" protobuf:"bytes,3"`
}

// The body of a PATCH. Its Content-Type says how it is read.
type Patch struct{}

// One change that a watch reports.
type WatchEvent struct {
	Type   string               `json:"type" protobuf:"bytes,1"`
	Object runtime.RawExtension `json:"object" protobuf:"bytes,2"`
}

// The resources of one version of a group.
type APIResourceList struct {
	TypeMeta     `json:",inline"`
	GroupVersion string        `json:"groupVersion" protobuf:"bytes,1"`
	APIResources []APIResource `json:"resources" protobuf:"bytes,2"`
}

// A resource or a subresource, as discovery lists it.
type APIResource struct {
	Name               string   `json:"name" protobuf:"bytes,1"`
	SingularName       string   `json:"singularName" protobuf:"bytes,6"`
	Namespaced         bool     `json:"namespaced" protobuf:"varint,2"`
	Group              string   `json:"group,omitempty" protobuf:"bytes,8"`
	Version            string   `json:"version,omitempty" protobuf:"bytes,9"`
	Kind               string   `json:"kind" protobuf:"bytes,3"`
	Verbs              []string `json:"verbs" protobuf:"bytes,4"`
	ShortNames         []string `json:"shortNames,omitempty" protobuf:"bytes,5"`
	Categories         []string `json:"categories,omitempty" protobuf:"bytes,7"`
	StorageVersionHash string   `json:"storageVersionHash,omitempty" protobuf:"bytes,10"`
}

// A moment, to the second, in RFC 3339.
type Time struct{}

func (Time) OpenAPISchemaType() []string { return []string{"string"} }
func (Time) OpenAPISchemaFormat() string { return "date-time" }
func (*Time) UnmarshalJSON([]byte) error
