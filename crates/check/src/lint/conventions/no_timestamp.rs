use crate::lint::finding::Findings;
use crate::lint::rule::{Check, Rule};
use crate::lint::subject::ApiField;

pub const RULE: Rule = Rule {
    name: "no-timestamp",
    summary: "A field is named `timestamp`, not `time`",
    explanation: "Kubernetes calls a point in time `somethingTime`.",
    bad: r#"
SownTimestamp *metav1.Time `json:"sownTimestamp,omitempty"`
"#,
    good: r#"
SownTime *metav1.Time `json:"sownTime,omitempty"`
"#,
    check: Check::Field(check),
};

fn check(field: &ApiField, findings: &mut Findings) {
    if field.has_in_name("timestamp") {
        findings.add(
            field.location(),
            format!("{field} has `timestamp` in its name"),
            "say `time`",
        );
    }
}
