use typekube_model::markers::MarkerId as Id;

use crate::lint::edit::Edit;
use crate::lint::finding::Findings;
use crate::lint::rule::{Check, Rule};
use crate::lint::subject::ApiField;

pub const RULE: Rule = Rule {
    name: "optional-or-required",
    summary: "A field is marked neither `+optional` nor `+required`",
    explanation: "Without a marker, each generator guesses from the `json` tag. The short \
        markers are the ones that all generators read. `--fix` writes down what the tag already \
        implies, and shortens kubebuilder's markers.",
    bad: r#"
// keeper is the member who looks after the bed.
Keeper *string `json:"keeper,omitempty"`
"#,
    good: r#"
// keeper is the member who looks after the bed.
// +optional
Keeper *string `json:"keeper,omitempty"`
"#,
    check: Check::Field(check),
};

fn check(field: &ApiField, findings: &mut Findings) {
    // Having both is for `contradictory-markers`.
    if field.is_inline() || field.is_marked_optional() && field.is_marked_required() {
        return;
    }
    let (short, long) = match field.is_required() {
        true => (Id::Required, Id::KubebuilderRequired),
        false => (Id::Optional, Id::KubebuilderOptional),
    };
    // openapi-gen goes by `omitempty` alone, and must come to the same answer as before.
    let is_safe = field.json.is_some()
        && (field.is_custom || field.has_option("omitempty") == (short == Id::Optional));
    let (name, at) = (short.name(), field.location());
    if let Some(marker) = field.markers.get(long).map(|marker| marker.location()) {
        let (help, fix) = match field.markers.has(short) {
            true => (format!("remove it: `+{name}` is enough"), Edit::remove_marker(&marker)),
            false => (
                format!("write `+{name}`"),
                is_safe.then(|| Edit { span: marker.span, text: format!("+{name}") }),
            ),
        };
        findings.add(at, format!("{field} is marked `+{}`", long.name()), help).fix = fix;
    } else if !field.markers.has(short) {
        let fix =
            Edit::add_marker(&at, name).filter(|_| is_safe && field.field.syntax.names.len() < 2);
        let message = format!("{field} is marked neither `+optional` nor `+required`");
        findings.add(at, message, format!("as it stands it is {name}: add `+{name}`")).fix = fix;
    }
}
