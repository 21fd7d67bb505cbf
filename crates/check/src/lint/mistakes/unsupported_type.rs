use crate::lint::rule::{Check, Rule};

pub const RULE: Rule = Rule {
    name: "unsupported-type",
    summary: "A type has no schema",
    explanation: "An interface, a function, a channel, `time.Time` and a map whose keys are no \
        strings cannot be part of a CRD.",
    bad: r#"
Notes any `json:"notes"`
"#,
    good: r#"
Notes runtime.RawExtension `json:"notes"`
"#,
    check: Check::Model,
};
