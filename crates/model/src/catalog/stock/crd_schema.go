package v1

// A node of an OpenAPI v3 schema. Each field is the keyword of that name.
type JSONSchemaProps struct {
	ID                     string                                  `json:"id,omitempty" protobuf:"bytes,1"`
	Schema                 string                                  `json:"$schema,omitempty" protobuf:"bytes,2"`
	Ref                    *string                                 `json:"$ref,omitempty" protobuf:"bytes,3"`
	Description            string                                  `json:"description,omitempty" protobuf:"bytes,4"`
	Type                   string                                  `json:"type,omitempty" protobuf:"bytes,5"`
	Format                 string                                  `json:"format,omitempty" protobuf:"bytes,6"`
	Title                  string                                  `json:"title,omitempty" protobuf:"bytes,7"`
	Default                *JSON                                   `json:"default,omitempty" protobuf:"bytes,8"`
	Maximum                *float64                                `json:"maximum,omitempty" protobuf:"fixed64,9"`
	ExclusiveMaximum       bool                                    `json:"exclusiveMaximum,omitempty" protobuf:"varint,10"`
	Minimum                *float64                                `json:"minimum,omitempty" protobuf:"fixed64,11"`
	ExclusiveMinimum       bool                                    `json:"exclusiveMinimum,omitempty" protobuf:"varint,12"`
	MaxLength              *int64                                  `json:"maxLength,omitempty" protobuf:"varint,13"`
	MinLength              *int64                                  `json:"minLength,omitempty" protobuf:"varint,14"`
	Pattern                string                                  `json:"pattern,omitempty" protobuf:"bytes,15"`
	MaxItems               *int64                                  `json:"maxItems,omitempty" protobuf:"varint,16"`
	MinItems               *int64                                  `json:"minItems,omitempty" protobuf:"varint,17"`
	UniqueItems            bool                                    `json:"uniqueItems,omitempty" protobuf:"varint,18"`
	MultipleOf             *float64                                `json:"multipleOf,omitempty" protobuf:"fixed64,19"`
	Enum                   []JSON                                  `json:"enum,omitempty" protobuf:"bytes,20"`
	MaxProperties          *int64                                  `json:"maxProperties,omitempty" protobuf:"varint,21"`
	MinProperties          *int64                                  `json:"minProperties,omitempty" protobuf:"varint,22"`
	Required               []string                                `json:"required,omitempty" protobuf:"bytes,23"`
	Items                  *JSONSchemaPropsOrArray                 `json:"items,omitempty" protobuf:"bytes,24"`
	AllOf                  []JSONSchemaProps                       `json:"allOf,omitempty" protobuf:"bytes,25"`
	OneOf                  []JSONSchemaProps                       `json:"oneOf,omitempty" protobuf:"bytes,26"`
	AnyOf                  []JSONSchemaProps                       `json:"anyOf,omitempty" protobuf:"bytes,27"`
	Not                    *JSONSchemaProps                        `json:"not,omitempty" protobuf:"bytes,28"`
	Properties             map[string]JSONSchemaProps              `json:"properties,omitempty" protobuf:"bytes,29"`
	AdditionalProperties   *JSONSchemaPropsOrBool                  `json:"additionalProperties,omitempty" protobuf:"bytes,30"`
	PatternProperties      map[string]JSONSchemaProps              `json:"patternProperties,omitempty" protobuf:"bytes,31"`
	Dependencies           map[string]JSONSchemaPropsOrStringArray `json:"dependencies,omitempty" protobuf:"bytes,32"`
	AdditionalItems        *JSONSchemaPropsOrBool                  `json:"additionalItems,omitempty" protobuf:"bytes,33"`
	Definitions            map[string]JSONSchemaProps              `json:"definitions,omitempty" protobuf:"bytes,34"`
	ExternalDocs           *ExternalDocumentation                  `json:"externalDocs,omitempty" protobuf:"bytes,35"`
	Example                *JSON                                   `json:"example,omitempty" protobuf:"bytes,36"`
	Nullable               bool                                    `json:"nullable,omitempty" protobuf:"varint,37"`
	XPreserveUnknownFields *bool                                   `json:"x-kubernetes-preserve-unknown-fields,omitempty" protobuf:"varint,38"`
	XEmbeddedResource      bool                                    `json:"x-kubernetes-embedded-resource,omitempty" protobuf:"varint,39"`
	XIntOrString           bool                                    `json:"x-kubernetes-int-or-string,omitempty" protobuf:"varint,40"`
	XListMapKeys           []string                                `json:"x-kubernetes-list-map-keys,omitempty" protobuf:"bytes,41"`
	XListType              *string                                 `json:"x-kubernetes-list-type,omitempty" protobuf:"bytes,42"`
	XMapType               *string                                 `json:"x-kubernetes-map-type,omitempty" protobuf:"bytes,43"`
	// +patchStrategy=merge
	// +patchMergeKey=rule
	// +listType=map
	// +listMapKey=rule
	XValidations []ValidationRule `json:"x-kubernetes-validations,omitempty" patchStrategy:"merge" patchMergeKey:"rule" protobuf:"bytes,44"`
}

// A CEL expression that must be true of a value.
type ValidationRule struct {
	Rule              string  `json:"rule" protobuf:"bytes,1"`
	Message           string  `json:"message,omitempty" protobuf:"bytes,2"`
	MessageExpression string  `json:"messageExpression,omitempty" protobuf:"bytes,3"`
	Reason            *string `json:"reason,omitempty" protobuf:"bytes,4"`
	FieldPath         string  `json:"fieldPath,omitempty" protobuf:"bytes,5"`
	OptionalOldSelf   *bool   `json:"optionalOldSelf,omitempty" protobuf:"varint,6"`
}

// A link to more documentation.
type ExternalDocumentation struct {
	Description string `json:"description,omitempty" protobuf:"bytes,1"`
	URL         string `json:"url,omitempty" protobuf:"bytes,2"`
}

// Any value.
type JSON struct {
	Raw []byte `json:"-" protobuf:"bytes,1"`
}

func (JSON) OpenAPISchemaType() []string { return nil }
func (JSON) OpenAPISchemaFormat() string { return "" }
func (*JSON) UnmarshalJSON([]byte) error

// A schema, or a list of them.
type JSONSchemaPropsOrArray struct {
	Schema      *JSONSchemaProps  `protobuf:"bytes,1"`
	JSONSchemas []JSONSchemaProps `protobuf:"bytes,2"`
}

func (JSONSchemaPropsOrArray) OpenAPISchemaType() []string { return nil }
func (JSONSchemaPropsOrArray) OpenAPISchemaFormat() string { return "" }
func (*JSONSchemaPropsOrArray) UnmarshalJSON([]byte) error

// A schema, or whether anything is allowed.
type JSONSchemaPropsOrBool struct {
	Allows bool             `protobuf:"varint,1"`
	Schema *JSONSchemaProps `protobuf:"bytes,2"`
}

func (JSONSchemaPropsOrBool) OpenAPISchemaType() []string { return nil }
func (JSONSchemaPropsOrBool) OpenAPISchemaFormat() string { return "" }
func (*JSONSchemaPropsOrBool) UnmarshalJSON([]byte) error

// A schema, or the names of properties.
type JSONSchemaPropsOrStringArray struct {
	Schema   *JSONSchemaProps `protobuf:"bytes,1"`
	Property []string         `protobuf:"bytes,2"`
}

func (JSONSchemaPropsOrStringArray) OpenAPISchemaType() []string { return nil }
func (JSONSchemaPropsOrStringArray) OpenAPISchemaFormat() string { return "" }
func (*JSONSchemaPropsOrStringArray) UnmarshalJSON([]byte) error
