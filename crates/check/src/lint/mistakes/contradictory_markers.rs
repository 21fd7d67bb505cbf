use serde_json::Value;
use typekube_model::markers::{Marker, MarkerId as Id};
use typekube_model::{Basic, Type};

use crate::lint::finding::Findings;
use crate::lint::rule::{Check, Rule};
use crate::lint::subject::Marked;
use crate::lint::types::{OPTIONAL, REQUIRED};

pub const RULE: Rule = Rule {
    name: "contradictory-markers",
    summary: "Two markers cannot both hold",
    explanation: "A field cannot be both optional and required, and no value lies between a \
        minimum and a lower maximum. The markers of a field's type count too. An enum's values must be of its type: \
        `1` or `true` is no string without quotes.",
    bad: r#"
// +kubebuilder:validation:MinLength=63
// +kubebuilder:validation:MaxLength=1
Keeper string `json:"keeper"`
"#,
    good: r#"
// +kubebuilder:validation:MinLength=1
// +kubebuilder:validation:MaxLength=63
Keeper string `json:"keeper"`
"#,
    check: Check::Marked(check),
};

/// The markers for the least and the most of each measure.
const RANGES: [(&[Id], &[Id]); 4] = [
    (&[Id::Minimum, Id::K8sMinimum], &[Id::Maximum, Id::K8sMaximum]),
    (&[Id::MinLength], &[Id::MaxLength]),
    (&[Id::MinItems], &[Id::MaxItems, Id::K8sMaxItems]),
    (&[Id::MinProperties], &[Id::MaxProperties]),
];

fn check(it: &Marked, findings: &mut Findings) {
    check_presence(it, findings);
    check_ranges(it, findings);
    check_enum(it, findings);
}

fn check_presence(it: &Marked, findings: &mut Findings) {
    let own = |ids: &[Id]| ids.iter().find_map(|&id| it.markers.get(id));
    if let (Some(optional), Some(required)) = (own(&OPTIONAL), own(&REQUIRED)) {
        let (optional, required) = (optional.id.name(), required.id.name());
        let message = format!("{} is both `+{optional}` and `+{required}`", it.name);
        findings.add(it.location.clone(), message, "keep one");
    }
}

fn check_ranges(it: &Marked, findings: &mut Findings) {
    for (is_for_items, (least, most)) in
        [false, true].into_iter().flat_map(|it| RANGES.map(|range| (it, range)))
    {
        let is = |ids: &[Id], marker: &Marker| {
            ids.contains(&marker.id) && marker.is_for_items == is_for_items
        };
        // A type that contradicts itself has its own finding.
        let Some(at) = it.markers.iter().rfind(|marker| is(least, marker) || is(most, marker))
        else {
            continue;
        };
        let find =
            |ids: &[Id]| it.markers.iter().chain(it.value.markers()).find(|marker| is(ids, marker));
        let (Some(low), Some(high)) = (find(least), find(most)) else { continue };
        let is_open = least.contains(&Id::Minimum)
            && [Id::ExclusiveMinimum, Id::ExclusiveMaximum]
                .iter()
                .any(|&id| find(&[id]).is_some_and(|it| it.value == true));
        let (from, to) = (low.value.as_f64(), high.value.as_f64());
        if from > to || is_open && from == to {
            let text = |marker: &Marker| it.file.text(marker.location().span);
            let message =
                format!("no value of {} passes both `{}` and `{}`", it.name, text(low), text(high));
            findings.add(at.location(), message, "the minimum must be below the maximum");
        }
    }
}

fn check_enum(it: &Marked, findings: &mut Findings) {
    let Some(marker) = it.markers.get(Id::Enum) else { return };
    let (fits, wanted): (fn(&Value) -> bool, _) = match it.value.underlying {
        _ if it.markers.has(Id::Type) || it.value.marker(&[Id::Type]).is_some() => return,
        Type::Basic(Basic::String) => (Value::is_string, "string"),
        Type::Basic(basic) if basic.is_integer() => (Value::is_number, "number"),
        _ => return,
    };
    if let Some(value) = marker.value.as_array().into_iter().flatten().find(|value| !fits(value)) {
        let message = format!("{} is a {wanted}, so it can never be the enum's {value}", it.name);
        findings.add(marker.location(), message, "quotes make a value a string");
    }
}
