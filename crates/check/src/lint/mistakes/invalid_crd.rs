use crate::lint::finding::Findings;
use crate::lint::refusal::Cause;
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

fn check(definition: &Definition, findings: &mut Findings) {
    for (refusal, at) in definition.refusals(Cause::Other) {
        let (keyword, why) = (refusal.keyword(), refusal.objection.error.body());
        // Two are for `missing-group` and `versions`. A later step often adds the approval.
        if definition.crd.spec.group.is_empty() && refusal.trail(definition.crd).is_empty()
            || keyword == "spec.versions" && why.contains("storage")
            || keyword.contains("api-approved.kubernetes.io")
        {
            continue;
        }
        let message = format!("the server refuses `{keyword}`: {why}");
        findings.add(at, message, "change the markers that give it; `typekube crd` prints the CRD");
    }
}
