use crate::lint::finding::Findings;
use crate::lint::rule::{Check, Rule};
use crate::lint::subject::ApiField;

pub const RULE: Rule = Rule {
    name: "no-references",
    summary: "A field is named `Reference`, not `Ref`",
    explanation: "Kubernetes calls a field that points to another object `somethingRef`, and a \
        list of them `somethingRefs`.",
    bad: r#"
ShedReference string `json:"shedReference"`
"#,
    good: r#"
ShedRef string `json:"shedRef"`
"#,
    check: Check::Field(check),
};

fn check(field: &ApiField, findings: &mut Findings) {
    let spells_it_out = |name: &str| {
        ["Reference", "reference"].iter().any(|start| name.starts_with(start))
            || ["Reference", "References"].iter().any(|end| name.ends_with(end))
    };
    if field.names().any(spells_it_out) {
        findings.add(field.location(), format!("{field} has `Reference` in its name"), "say `Ref`");
    }
}
