use typekube_model::Type;
use typekube_model::markers::MarkerId as Id;

use crate::lint::finding::Findings;
use crate::lint::rule::{Check, Rule};
use crate::lint::subject::ApiField;

pub const RULE: Rule = Rule {
    name: "array-of-struct",
    summary: "The items of a list have no required field",
    explanation: "Without one, a stray or missing `-` in YAML splits or joins items and the \
        result is still valid. `ExactlyOneOf` on the item's type does as well.",
    bad: r#"
type BedSpec struct {
	Crops []Crop `json:"crops"`
}

type Crop struct {
	// +optional
	Plant string `json:"plant,omitempty"`
}
"#,
    good: r#"
type BedSpec struct {
	Crops []Crop `json:"crops"`
}

type Crop struct {
	// +required
	Plant string `json:"plant,omitempty"`
}
"#,
    check: Check::Field(check),
};

fn check(field: &ApiField, findings: &mut Findings) {
    let Some(item) = field.value.item().map(|item| field.types.resolve(item)) else { return };
    if let Type::Struct(fields) = &item.underlying
        && field.value.is_local_to(field)
        && item.is_local_to(field)
        && item.marker(&[Id::ExactlyOneOf]).is_none()
        && !field.types.properties(fields).iter().any(|member| member.is_required())
    {
        let message = format!("the items of {field} have no required field");
        findings.add(field.location(), message, "mark the field that identifies one `+required`");
    }
}
