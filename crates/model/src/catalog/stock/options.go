package v1

import "k8s.io/apimachinery/pkg/types"

type GetOptions struct {
	// The oldest state that will do.
	ResourceVersion string `json:"resourceVersion,omitempty" protobuf:"bytes,1"`
}

type ListOptions struct {
	// Only the objects whose labels match.
	LabelSelector string `json:"labelSelector,omitempty" protobuf:"bytes,1"`
	// Only the objects whose fields match.
	FieldSelector string `json:"fieldSelector,omitempty" protobuf:"bytes,2"`
	// Stream the changes.
	Watch bool `json:"watch,omitempty" protobuf:"varint,3"`
	// Let a watch say how far it has come.
	AllowWatchBookmarks bool `json:"allowWatchBookmarks,omitempty" protobuf:"varint,9"`
	// The state to list, or to watch from.
	ResourceVersion string `json:"resourceVersion,omitempty" protobuf:"bytes,4"`
	// Exact or NotOlderThan.
	ResourceVersionMatch string `json:"resourceVersionMatch,omitempty" protobuf:"bytes,10"`
	// When a watch ends.
	TimeoutSeconds *int64 `json:"timeoutSeconds,omitempty" protobuf:"varint,5"`
	// The size of a page.
	Limit int64 `json:"limit,omitempty" protobuf:"varint,7"`
	// The token of the page before.
	Continue string `json:"continue,omitempty" protobuf:"bytes,8"`
	// Begin a watch with the objects that exist.
	SendInitialEvents *bool `json:"sendInitialEvents,omitempty" protobuf:"varint,11"`
}

type CreateOptions struct {
	// With All, nothing is stored.
	DryRun []string `json:"dryRun,omitempty" protobuf:"bytes,1"`
	// Who is writing.
	FieldManager string `json:"fieldManager,omitempty" protobuf:"bytes,3"`
	// What an unknown or repeated field leads to: Ignore, Warn or Strict.
	FieldValidation string `json:"fieldValidation,omitempty" protobuf:"bytes,4"`
}

type UpdateOptions CreateOptions

type PatchOptions struct {
	CreateOptions
	// Let an apply take fields from their owners.
	Force *bool `json:"force,omitempty" protobuf:"varint,2"`
}

// How an object is to be deleted.
type DeleteOptions struct {
	TypeMeta `json:",inline"`
	// How long it has to shut down.
	GracePeriodSeconds *int64         `json:"gracePeriodSeconds,omitempty" protobuf:"varint,1"`
	Preconditions      *Preconditions `json:"preconditions,omitempty" protobuf:"bytes,2"`
	// The older spelling of the policy Orphan.
	OrphanDependents *bool `json:"orphanDependents,omitempty" protobuf:"varint,3"`
	// What becomes of what it owns: Orphan, Background or Foreground.
	PropagationPolicy *string `json:"propagationPolicy,omitempty" protobuf:"bytes,4"`
	// With All, nothing is deleted.
	DryRun []string `json:"dryRun,omitempty" protobuf:"bytes,5"`
}

// What must be true of an object for a delete to go ahead.
type Preconditions struct {
	UID             *types.UID `json:"uid,omitempty" protobuf:"bytes,1"`
	ResourceVersion *string    `json:"resourceVersion,omitempty" protobuf:"bytes,2"`
}
