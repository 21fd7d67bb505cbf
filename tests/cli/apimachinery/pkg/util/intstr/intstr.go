package intstr

type IntOrString struct{}

func (IntOrString) OpenAPISchemaType() []string   { return []string{"string"} }
func (IntOrString) OpenAPISchemaFormat() string   { return "int-or-string" }
func (IntOrString) OpenAPIV3OneOfTypes() []string { return []string{"integer", "string"} }
func (*IntOrString) UnmarshalJSON([]byte) error   { return nil }
