use typekube_syntax::is_exported;

use crate::lint::finding::Findings;
use crate::lint::rule::{Check, Rule};
use crate::lint::subject::ApiField;

pub const RULE: Rule = Rule {
    name: "json-tags",
    summary: "A JSON name is not lower camel case, or a named field is inlined",
    explanation: "Kubernetes spells each field in lowerCamelCase. Only an embedded field can be \
        inlined: encoding/json sends a named field with an empty JSON name under its Go name, \
        while a CRD lists its members in place.",
    bad: r#"
RowCount int32 `json:"row_count"`
"#,
    good: r#"
RowCount int32 `json:"rowCount"`
"#,
    check: Check::EveryField(check),
};

fn check(field: &ApiField, findings: &mut Findings) {
    let name = field.json_name();
    let is_camel_case = name.starts_with(|first: char| first.is_ascii_lowercase())
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric());
    let (problem, help) = match field.field.is_embedded() {
        _ if field.json.is_none() => return,
        true if name.is_empty() => return,
        false if name.is_empty() => ("has no JSON name".into(), "give it one, or embed it"),
        false if !is_exported(field.field.name()) => {
            ("is not exported, so it is never sent".into(), "export it, or remove its tag")
        }
        _ if is_camel_case => return,
        _ => (
            format!("has the JSON name `{name}`, which is not lowerCamelCase"),
            "use letters and digits alone, and start with a small letter",
        ),
    };
    findings.add(field.location(), format!("{field} {problem}"), help);
}
