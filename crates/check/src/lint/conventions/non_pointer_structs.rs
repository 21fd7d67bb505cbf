use typekube_model::Type;
use typekube_model::markers::MarkerId as Id;

use crate::lint::finding::Findings;
use crate::lint::rule::{Check, Rule};
use crate::lint::subject::ApiField;

pub const RULE: Rule = Rule {
    name: "non-pointer-structs",
    summary: "A struct that is always sent is marked otherwise than its fields imply",
    explanation: "`omitempty` never leaves a struct out. One that has a required field is \
        therefore required in effect, unless it is a pointer or has `omitzero`. One that has \
        none is valid when empty, so requiring it asks for nothing.",
    bad: r#"
type BedSpec struct {
	// +optional
	Crop Crop `json:"crop,omitempty"`
}

type Crop struct {
	// +required
	Plant string `json:"plant"`
}
"#,
    good: r#"
type BedSpec struct {
	// +optional
	Crop Crop `json:"crop,omitzero"`
}

type Crop struct {
	// +required
	Plant string `json:"plant"`
}
"#,
    check: Check::Field(check),
};

fn check(field: &ApiField, findings: &mut Findings) {
    let Type::Struct(fields) = &field.value.underlying else { return };
    if field.is_pointer() || field.is_inline() || !field.value.is_local_to(field) {
        return;
    }
    let properties = field.types.properties(fields);
    let needs_content = properties.iter().any(|member| member.is_marked_required())
        || field.marker_or_types(&[Id::MinProperties]).is_some_and(|least| least.value != 0)
        || field.value.marker(&[Id::ExactlyOneOf, Id::AtLeastOneOf]).is_some();
    if needs_content && !field.is_marked_required() && !field.has_option("omitzero") {
        let message = format!("{field} is always sent and cannot be empty, but is not `+required`");
        findings.add(field.location(), message, "mark it `+required`, or add `omitzero`");
    } else if !needs_content
        && !field.is_marked_optional()
        && !properties.iter().any(|member| member.is_required())
    {
        let message = format!("{field} has no required field, but is not `+optional`");
        findings.add(
            field.location(),
            message,
            "mark it `+optional`, or require one of its fields",
        );
    }
}
