use typekube_syntax::Location;

use crate::lint::finding::Findings;
use crate::lint::refusal::{Cause, markers_above};
use crate::lint::rule::{Check, Rule};
use crate::lint::subject::Definition;

pub const RULE: Rule = Rule {
    name: "invalid-crd",
    summary: "The server would refuse a CRD for another reason",
    explanation: "Each CRD goes through the checks that a cluster makes when it is applied: of \
        its names, columns and subresources, and that its schema is structural.",
    bad: r#"
// +kubebuilder:validation:UniqueItems=true
Tools []string `json:"tools"`
"#,
    good: r#"
// +listType=set
Tools []string `json:"tools"`
"#,
    check: Check::Crd(check),
};

/// The marker that gives each part of a CRD outside its schema.
const MARKERS: [(&str, &str); 4] = [
    (".additionalPrinterColumns", "+kubebuilder:printcolumn"),
    (".selectableFields", "+kubebuilder:selectablefield"),
    (".subresources.scale", "+kubebuilder:subresource:scale"),
    ("spec.names", "+kubebuilder:resource"),
];

fn check(definition: &Definition, findings: &mut Findings) {
    for (refusal, at) in definition.refusals(Cause::Other) {
        let (keyword, why) = (refusal.keyword(), refusal.objection.error.body());
        // Two are for `missing-group` and `versions`. A later step often adds the approval.
        if definition.crd.spec.group.is_empty() && !refusal.is_in_schema()
            || keyword == "spec.versions" && why.contains("storage")
            || keyword.contains("api-approved.kubernetes.io")
        {
            continue;
        }
        let at = marker_of(keyword, &at).unwrap_or(at);
        let message = format!("the server refuses `{keyword}`: {why}");
        findings.add(at, message, "change the markers that give it; `typekube crd` prints the CRD");
    }
}

fn marker_of(path: &str, kind: &Location) -> Option<Location> {
    let (name, rest) =
        MARKERS.iter().find_map(|(part, name)| Some((name, path.split_once(part)?.1)))?;
    let index = rest.strip_prefix('[').and_then(|rest| rest.split_once(']')?.0.parse().ok());
    markers_above(kind, name).into_iter().nth(index.unwrap_or(0))
}
