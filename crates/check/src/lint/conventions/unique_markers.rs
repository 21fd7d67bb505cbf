use rustc_hash::FxHashMap;
use typekube_model::markers::{Marker, MarkerId as Id};

use crate::lint::finding::Findings;
use crate::lint::rule::{Check, Rule};
use crate::lint::subject::Marked;

pub const RULE: Rule = Rule {
    name: "unique-markers",
    summary: "A marker that takes one value is given two",
    explanation: "Only one of the values can hold, and which depends on the generator. The same \
        goes for one CEL rule with two messages, and for a marker that is on both a field and \
        its type.",
    bad: r#"
// +kubebuilder:validation:MaxLength=63
// +kubebuilder:validation:MaxLength=253
Keeper string `json:"keeper"`
"#,
    good: r#"
// +kubebuilder:validation:MaxLength=63
Keeper string `json:"keeper"`
"#,
    check: Check::Marked(check),
};

/// The markers that take one value, besides those below.
const SINGLE: [Id; 8] = [
    Id::Default,
    Id::KubebuilderDefault,
    Id::Example,
    Id::Enum,
    Id::Format,
    Id::Pattern,
    Id::Type,
    Id::UniqueItems,
];
const BOUNDS: [Id; 14] = [
    Id::Minimum,
    Id::Maximum,
    Id::K8sMinimum,
    Id::K8sMaximum,
    Id::ExclusiveMinimum,
    Id::ExclusiveMaximum,
    Id::MultipleOf,
    Id::MinLength,
    Id::MaxLength,
    Id::MinItems,
    Id::MaxItems,
    Id::K8sMaxItems,
    Id::MinProperties,
    Id::MaxProperties,
];
/// A field may override these of its type.
const MERGING: [Id; 4] = [Id::ListType, Id::K8sListType, Id::MapType, Id::StructType];

fn check(it: &Marked, findings: &mut Findings) {
    let mut first = FxHashMap::default();
    for marker in it.markers.iter() {
        let Some(key) = key(marker) else { continue };
        if first.entry(key).or_insert(marker).value != marker.value {
            let message = format!("{} has two values for `+{}`", it.name, marker.id.name());
            findings.add(marker.location(), message, "keep one");
        }
    }
    for (marker, inherited, owner) in it.also_on_its_type() {
        if marker.value != inherited.value
            && !MERGING.contains(&marker.id)
            && key(marker).is_some_and(|it| Some(it) == key(inherited))
        {
            let message =
                format!("{} and its type `{owner}` differ in `+{}`", it.name, marker.id.name());
            findings.add(marker.location(), message, "keep one, or use another type here");
        }
    }
}

/// What no other marker of the declaration may share with this one.
fn key<'m>(marker: &'m Marker) -> Option<(Id, bool, &'m str)> {
    let rule = match marker.id {
        Id::XValidation => marker.value["rule"].as_str()?,
        id if SINGLE.contains(&id) || BOUNDS.contains(&id) || MERGING.contains(&id) => "",
        _ => return None,
    };
    Some((marker.id, marker.is_for_items, rule))
}
