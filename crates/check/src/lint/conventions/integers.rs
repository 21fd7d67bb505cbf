use typekube_model::{Basic, Type};

use crate::lint::finding::Findings;
use crate::lint::rule::{Check, Rule};
use crate::lint::subject::Marked;

pub const RULE: Rule = Rule {
    name: "integers",
    summary: "An integer is neither `int32` nor `int64`",
    explanation: "The size of `int` depends on the machine, and many clients' languages have no \
        small or unsigned integers.",
    bad: r#"
Rows uint8 `json:"rows"`
"#,
    good: r#"
// +kubebuilder:validation:Minimum=0
Rows int32 `json:"rows"`
"#,
    check: Check::Marked(check),
};

fn check(it: &Marked, findings: &mut Findings) {
    let odd = it.find_in_type(|ty| match ty {
        Type::Basic(Basic::Int32 | Basic::Int64 | Basic::Byte | Basic::Rune) => None,
        Type::Basic(basic) => basic.is_integer().then(|| basic.name()),
        _ => None,
    });
    if let Some(odd) = odd {
        let bound = if odd.starts_with('u') { ", with a minimum of 0" } else { "" };
        let help = format!("use `int32` or `int64`{bound}");
        findings.add(it.location.clone(), format!("{} uses `{odd}`", it.name), help);
    }
}
