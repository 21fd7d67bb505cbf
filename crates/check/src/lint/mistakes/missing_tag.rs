use crate::lint::finding::Findings;
use crate::lint::rule::{Check, Rule};
use crate::lint::subject::ApiField;

pub const RULE: Rule = Rule {
    name: "missing-tag",
    summary: "A field has no `json` tag",
    explanation: "encoding/json sends it under its Go name, and no CRD can be made.",
    bad: "
Keeper string
",
    good: r#"
Keeper string `json:"keeper"`
"#,
    check: Check::EveryField(check),
};

fn check(field: &ApiField, findings: &mut Findings) {
    // Deriving a CRD gives the same for the fields that it reaches, and repeats are dropped.
    if field.json.is_none() {
        findings.take(field.field.missing_tag());
    }
}
