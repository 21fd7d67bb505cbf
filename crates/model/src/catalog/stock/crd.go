// Package v1 declares the kind that adds kinds.
package v1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

const GroupName = "apiextensions.k8s.io"

// Adds a resource to the API. Its name is PLURAL.GROUP.
// +genclient
// +genclient:nonNamespaced
type CustomResourceDefinition struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty" protobuf:"bytes,1"`
	Spec              CustomResourceDefinitionSpec   `json:"spec" protobuf:"bytes,2"`
	Status            CustomResourceDefinitionStatus `json:"status,omitempty" protobuf:"bytes,3"`
}

// How the resource is served.
type CustomResourceDefinitionSpec struct {
	Group string                        `json:"group" protobuf:"bytes,1"`
	Names CustomResourceDefinitionNames `json:"names" protobuf:"bytes,3"`
	// Namespaced or Cluster.
	Scope                 string                            `json:"scope" protobuf:"bytes,4"`
	Versions              []CustomResourceDefinitionVersion `json:"versions" protobuf:"bytes,7"`
	Conversion            *CustomResourceConversion         `json:"conversion,omitempty" protobuf:"bytes,9"`
	PreserveUnknownFields bool                              `json:"preserveUnknownFields,omitempty" protobuf:"varint,10"`
}

// What the resource and its kind are called.
type CustomResourceDefinitionNames struct {
	Plural     string   `json:"plural" protobuf:"bytes,1"`
	Singular   string   `json:"singular,omitempty" protobuf:"bytes,2"`
	ShortNames []string `json:"shortNames,omitempty" protobuf:"bytes,3"`
	Kind       string   `json:"kind" protobuf:"bytes,4"`
	ListKind   string   `json:"listKind,omitempty" protobuf:"bytes,5"`
	Categories []string `json:"categories,omitempty" protobuf:"bytes,6"`
}

// One version of the resource.
type CustomResourceDefinitionVersion struct {
	Name   string `json:"name" protobuf:"bytes,1"`
	Served bool   `json:"served" protobuf:"varint,2"`
	// True for exactly one version.
	Storage                  bool                             `json:"storage" protobuf:"varint,3"`
	Deprecated               bool                             `json:"deprecated,omitempty" protobuf:"varint,7"`
	DeprecationWarning       *string                          `json:"deprecationWarning,omitempty" protobuf:"bytes,8"`
	Schema                   *CustomResourceValidation        `json:"schema,omitempty" protobuf:"bytes,4"`
	Subresources             *CustomResourceSubresources      `json:"subresources,omitempty" protobuf:"bytes,5"`
	AdditionalPrinterColumns []CustomResourceColumnDefinition `json:"additionalPrinterColumns,omitempty" protobuf:"bytes,6"`
	SelectableFields         []SelectableField                `json:"selectableFields,omitempty" protobuf:"bytes,9"`
}

// The schema that objects are pruned, defaulted and checked by.
type CustomResourceValidation struct {
	OpenAPIV3Schema *JSONSchemaProps `json:"openAPIV3Schema,omitempty" protobuf:"bytes,1"`
}

// The paths that are served below each object.
type CustomResourceSubresources struct {
	Status *CustomResourceSubresourceStatus `json:"status,omitempty" protobuf:"bytes,1"`
	Scale  *CustomResourceSubresourceScale  `json:"scale,omitempty" protobuf:"bytes,2"`
}

// Makes the status writable through /status alone.
type CustomResourceSubresourceStatus struct{}

// Which fields /scale stands for.
type CustomResourceSubresourceScale struct {
	SpecReplicasPath   string  `json:"specReplicasPath" protobuf:"bytes,1"`
	StatusReplicasPath string  `json:"statusReplicasPath" protobuf:"bytes,2"`
	LabelSelectorPath  *string `json:"labelSelectorPath,omitempty" protobuf:"bytes,3"`
}

// A column of kubectl get.
type CustomResourceColumnDefinition struct {
	Name        string `json:"name" protobuf:"bytes,1"`
	Type        string `json:"type" protobuf:"bytes,2"`
	Format      string `json:"format,omitempty" protobuf:"bytes,3"`
	Description string `json:"description,omitempty" protobuf:"bytes,4"`
	Priority    int32  `json:"priority,omitempty" protobuf:"varint,5"`
	JSONPath    string `json:"jsonPath" protobuf:"bytes,6"`
}

// A field that a field selector may name.
type SelectableField struct {
	JSONPath string `json:"jsonPath" protobuf:"bytes,1"`
}

// How an object gets from one version to another.
type CustomResourceConversion struct {
	// None or Webhook.
	Strategy string             `json:"strategy" protobuf:"bytes,1"`
	Webhook  *WebhookConversion `json:"webhook,omitempty" protobuf:"bytes,2"`
}

// The webhook that converts.
type WebhookConversion struct {
	ClientConfig             *WebhookClientConfig `json:"clientConfig,omitempty" protobuf:"bytes,2"`
	ConversionReviewVersions []string             `json:"conversionReviewVersions" protobuf:"bytes,3"`
}

// Where a webhook is, and who vouches for it.
type WebhookClientConfig struct {
	URL      *string           `json:"url,omitempty" protobuf:"bytes,3"`
	Service  *ServiceReference `json:"service,omitempty" protobuf:"bytes,1"`
	CABundle []byte            `json:"caBundle,omitempty" protobuf:"bytes,2"`
}

// The Service in front of a webhook.
type ServiceReference struct {
	Namespace string  `json:"namespace" protobuf:"bytes,1"`
	Name      string  `json:"name" protobuf:"bytes,2"`
	Path      *string `json:"path,omitempty" protobuf:"bytes,3"`
	Port      *int32  `json:"port,omitempty" protobuf:"varint,4"`
}

// What the server has made of the definition.
type CustomResourceDefinitionStatus struct {
	// +optional
	// +listType=map
	// +listMapKey=type
	Conditions []CustomResourceDefinitionCondition `json:"conditions" protobuf:"bytes,1"`
	// +optional
	AcceptedNames CustomResourceDefinitionNames `json:"acceptedNames" protobuf:"bytes,2"`
	// +optional
	StoredVersions []string `json:"storedVersions" protobuf:"bytes,3"`
}

// One aspect of a definition's state.
type CustomResourceDefinitionCondition struct {
	Type               string      `json:"type" protobuf:"bytes,1"`
	Status             string      `json:"status" protobuf:"bytes,2"`
	LastTransitionTime metav1.Time `json:"lastTransitionTime,omitempty" protobuf:"bytes,3"`
	Reason             string      `json:"reason,omitempty" protobuf:"bytes,4"`
	Message            string      `json:"message,omitempty" protobuf:"bytes,5"`
}
