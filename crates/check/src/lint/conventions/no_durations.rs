use typekube_model::META_V1;

use crate::lint::finding::Findings;
use crate::lint::rule::{Check, Rule};
use crate::lint::subject::Marked;

pub const RULE: Rule = Rule {
    name: "no-durations",
    summary: "A value is a `Duration`",
    explanation: "`metav1.Duration` makes every client parse Go's `1h30m`, and `time.Duration` \
        is a count of nanoseconds.",
    bad: r#"
Soak metav1.Duration `json:"soak"`
"#,
    good: r#"
SoakSeconds int32 `json:"soakSeconds"`
"#,
    check: Check::Marked(check),
};

fn check(it: &Marked, findings: &mut Findings) {
    let duration = it.find_in_type(|ty| {
        let decl = ty.as_named()?.decl;
        (decl.is(META_V1, "Duration") || decl.is("time", "Duration")).then_some(())
    });
    if duration.is_some() {
        let help = "use an integer, with its unit in the name, as in `timeoutSeconds`";
        findings.add(it.location.clone(), format!("{} uses a `Duration`", it.name), help);
    }
}
