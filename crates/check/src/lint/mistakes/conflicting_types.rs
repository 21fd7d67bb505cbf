use crate::lint::rule::{Check, Rule};

pub const RULE: Rule = Rule {
    name: "conflicting-types",
    summary: "Inlining gives one value two types",
    explanation: "An inlined field adds its schema to that of its struct, which only works for \
        an object whose fields agree with the struct's.",
    bad: r#"
Tools []string `json:",inline"`
"#,
    good: r#"
Tools []string `json:"tools"`
"#,
    check: Check::Model,
};
