use typekube_model::{META_V1, Type};

use crate::lint::finding::Findings;
use crate::lint::rule::{Check, Rule};
use crate::lint::subject::ApiField;
use crate::lint::types::Member;

pub const RULE: Rule = Rule {
    name: "conditions",
    summary: "`Conditions` is not declared as tools expect",
    explanation: "Tools such as `kubectl wait` read a list of `metav1.Condition`, and several \
        controllers write to it, so it must merge by `type` under both apply and a strategic \
        merge patch. It comes first in its struct, and has a `protobuf` tag if other fields \
        there do.",
    bad: r#"
Conditions []metav1.Condition `json:"conditions"`
"#,
    good: r#"
// +optional
// +listType=map
// +listMapKey=type
// +patchStrategy=merge
// +patchMergeKey=type
Conditions []metav1.Condition `json:"conditions,omitempty" patchStrategy:"merge" patchMergeKey:"type"`
"#,
    check: Check::Field(check),
};

const MARKERS: [&str; 5] = [
    "+optional",
    "+listType=map",
    "+listMapKey=type",
    "+patchStrategy=merge",
    "+patchMergeKey=type",
];
const TAGS: [(&str, &str); 2] = [("patchStrategy", "merge"), ("patchMergeKey", "type")];

fn check(field: &ApiField, findings: &mut Findings) {
    if field.field.name() != "Conditions" || field.value.item().is_none() {
        return;
    }
    let mut add = |problem: &str, help: String| {
        findings.add(field.location(), format!("{field} {problem}"), help);
    };
    if !matches!(&field.ty, Type::Slice(item) if item.is(META_V1, "Condition")) {
        return add("is not a list of the standard conditions", "use `[]metav1.Condition`".into());
    }
    let lines = field.field.marker_lines().map(|line| line.replace(":=", "=").replace('"', ""));
    let lines: Vec<String> = lines.collect();
    let missing = MARKERS.into_iter().filter(|&marker| lines.iter().all(|line| line != marker));
    let missing: Vec<&str> = missing.collect();
    if !missing.is_empty() {
        add("lacks markers that conditions need", format!("add `{}`", missing.join("`, `")));
    }
    let tag = field.field.tag();
    let missing = TAGS.into_iter().filter(|&(key, value)| tag.get(key).as_deref() != Some(value));
    let mut missing: Vec<_> = missing.map(|(key, value)| format!("{key}:\"{value}\"")).collect();
    let has_number = |member: &Member| member.field.tag().get("protobuf").is_some();
    if !has_number(field) && field.siblings.iter().any(has_number) {
        missing.push("protobuf:\"bytes,NUMBER,rep,name=conditions\"".into());
    }
    if !missing.is_empty() {
        add("lacks tags that conditions need", format!("add `{}`", missing.join(" ")));
    }
    if !std::ptr::eq(field.member, &field.siblings[0]) {
        add("is not the first field of its struct", "move it up".into());
    }
}
