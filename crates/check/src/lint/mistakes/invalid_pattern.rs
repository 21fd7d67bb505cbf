use typekube_model::markers::MarkerId as Id;
use typekube_text::pattern;

use crate::lint::finding::Findings;
use crate::lint::rule::{Check, Rule};
use crate::lint::subject::Marked;

pub const RULE: Rule = Rule {
    name: "invalid-pattern",
    summary: "Go refuses a pattern",
    explanation: "The server compiles patterns with Go's regexp, which has no lookaround and no \
        backreferences, and refuses a CRD with one that fails. A CEL rule can often say the \
        rest.",
    bad: r#"
// +kubebuilder:validation:Pattern=`^(?!kube-)[a-z-]+$`
Keeper string `json:"keeper"`
"#,
    good: r#"
// +kubebuilder:validation:Pattern=`^[a-z-]+$`
// +kubebuilder:validation:XValidation:rule="!self.startsWith('kube-')"
Keeper string `json:"keeper"`
"#,
    check: Check::Marked(check),
};

/// This is the server's own check. A CRD would only tell which fields have the pattern, not where
/// it is written.
fn check(it: &Marked, findings: &mut Findings) {
    for marker in it.markers.iter().filter(|marker| marker.id == Id::Pattern) {
        if let Some(Err(why)) = marker.value.as_str().map(pattern::check) {
            let message = format!("Go refuses the pattern of {}: {why}", it.name);
            findings.add(marker.location(), message, "write it in RE2's syntax");
        }
    }
}
