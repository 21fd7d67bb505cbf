package intstr

// An integer or a string.
type IntOrString struct{}

func (IntOrString) OpenAPISchemaType() []string { return []string{"string"} }
func (IntOrString) OpenAPISchemaFormat() string { return "int-or-string" }
func (*IntOrString) UnmarshalJSON([]byte) error
func (IntOrString) OpenAPIV3OneOfTypes() []string { return []string{"integer", "string"} }
