use rustc_hash::FxHashSet;
use serde_json::Value;
use typekube_model::markers::{Family, Marker, MarkerId as Id};
use typekube_syntax::is_exported;

use crate::lint::finding::Findings;
use crate::lint::rule::{Check, Rule};
use crate::lint::subject::ApiType;

pub const RULE: Rule = Rule {
    name: "enum-drift",
    summary: "An enum and the constants of its type disagree",
    explanation: "The server refuses a constant that the enum lacks, and a value that has no \
        constant is often a misspelling or a leftover. A constant with the zero value stands for \
        an unset field, and a type without constants is left alone.",
    bad: r#"
// +kubebuilder:validation:Enum=Daily
type Cadence string

const (
	Daily  Cadence = "Daily"
	Weekly Cadence = "Weekly"
)
"#,
    good: r#"
// +kubebuilder:validation:Enum=Daily;Weekly
type Cadence string

const (
	Daily  Cadence = "Daily"
	Weekly Cadence = "Weekly"
)
"#,
    check: Check::Type(check),
};

fn check(ty: &ApiType, findings: &mut Findings) {
    let (decl, markers) = (ty.declared.decl, &ty.declared.markers);
    let Some(marker) = markers.all(Id::Enum).last().filter(|_| !ty.declared.marshals_itself) else {
        return;
    };
    let constants = decl.package().constants_of(decl).iter();
    let constants: Vec<_> =
        constants.filter_map(|it| Some((it, it.value().ok()?.to_json()))).collect();
    let gated = decl.markers(Family::FeatureGate);
    let gated = gated.all(Id::GatedEnum).filter_map(|marker| marker.value["enum"].as_array());
    let allowed: FxHashSet<&Value> = listed(marker).chain(gated.flatten()).collect();
    for (constant, value) in &constants {
        if !allowed.contains(value) && !is_zero(value) && is_exported(constant.name()) {
            let message = format!("`{}` is {value}, which the enum of {ty} lacks", constant.name());
            findings.add(
                constant.location(),
                message,
                "add it to the marker, or remove the constant",
            );
        }
    }
    let folded = |value: &Value| value.to_string().to_lowercase();
    let declared: FxHashSet<String> = constants.iter().map(|(_, value)| folded(value)).collect();
    for value in listed(marker).filter(|it| !declared.contains(&folded(it)) && !is_zero(it)) {
        if !constants.is_empty() {
            let message = format!("the enum of {ty} has {value}, which none of its constants is");
            findings.add(marker.location(), message, "declare a constant, or remove the value");
        }
    }
}

fn listed<'m>(marker: &'m Marker) -> impl Iterator<Item = &'m Value> {
    marker.value.as_array().into_iter().flatten()
}

fn is_zero(value: &Value) -> bool {
    value == "" || value == 0
}
