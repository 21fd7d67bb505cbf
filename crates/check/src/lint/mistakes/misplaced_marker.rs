use crate::lint::rule::{Check, Rule};

pub const RULE: Rule = Rule {
    name: "misplaced-marker",
    summary: "A marker is where nothing reads it",
    explanation: "Each marker belongs above a package, a type or a field. Anywhere else it is \
        ignored: on the wrong one of these, after the code on its line, or on an alias.",
    bad: "
// +optional
type Keeper string
",
    good: r#"
// +optional
Keeper string `json:"keeper"`
"#,
    check: Check::Model,
};
