use rustc_hash::FxHashMap;
use typekube_model::Type;

use crate::lint::finding::Findings;
use crate::lint::rule::{Check, Rule};
use crate::lint::subject::ApiType;

pub const RULE: Rule = Rule {
    name: "duplicate-json-name",
    summary: "Two fields have one JSON name",
    explanation: "encoding/json sends only the one that is inlined least deeply, and neither of \
        two at the same depth. The CRD has one schema for both.",
    bad: r#"
Keeper string `json:"keeper"`
Helper string `json:"keeper"`
"#,
    good: r#"
Keeper string `json:"keeper"`
Helper string `json:"helper"`
"#,
    check: Check::Type(check),
};

fn check(ty: &ApiType, findings: &mut Findings) {
    for fields in &ty.structs {
        let mut first = FxHashMap::default();
        for member in ty.types.members(fields) {
            let properties =
                match member.is_inline().then(|| ty.types.resolve(&member.ty).underlying) {
                    None => vec![member],
                    Some(Type::Struct(inlined)) => ty.types.properties(&inlined),
                    Some(_) => continue,
                };
            for name in properties.iter().map(|it| it.json_name()).filter(|it| !it.is_empty()) {
                // Two within one inlined struct are that struct's fault.
                let earlier = *first.entry(name).or_insert(member);
                if !std::ptr::eq(earlier, member) {
                    let (earlier, later) = (earlier.field.name(), member.field.name());
                    let message =
                        format!("`{earlier}` and `{later}` both give {ty} the JSON name `{name}`");
                    findings.add(member.field.location(), message, "rename or remove one");
                }
            }
        }
    }
}
