package resource

// An amount, such as 500m or 2Gi.
type Quantity struct{}

func (Quantity) OpenAPISchemaType() []string { return []string{"string"} }
func (Quantity) OpenAPISchemaFormat() string { return "" }
func (*Quantity) UnmarshalJSON([]byte) error
func (Quantity) OpenAPIV3OneOfTypes() []string { return []string{"string", "number"} }
