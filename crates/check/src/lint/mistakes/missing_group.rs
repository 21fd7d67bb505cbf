use crate::lint::rule::{Check, Rule};

pub const RULE: Rule = Rule {
    name: "missing-group",
    summary: "A package of kinds names no API group",
    explanation: "Its CRDs get an empty group, which the server refuses.",
    bad: "
package v1
",
    good: "
// +groupName=garden.example.com
package v1
",
    check: Check::Model,
};
