use typekube_model::Type;

use crate::lint::finding::Findings;
use crate::lint::rule::{Check, Rule};
use crate::lint::subject::Marked;

pub const RULE: Rule = Rule {
    name: "no-floats",
    summary: "A value is a float",
    explanation: "A float does not come back unchanged through every client and encoding. `crd` \
        refuses one unless it is told to allow dangerous types.",
    bad: r#"
Width float64 `json:"width"`
"#,
    good: r#"
WidthMillimetres int32 `json:"widthMillimetres"`
"#,
    check: Check::Marked(check),
};

fn check(it: &Marked, findings: &mut Findings) {
    let float = it.find_in_type(|ty| match ty {
        Type::Basic(basic) => basic.is_float().then(|| basic.name()),
        _ => None,
    });
    if let Some(float) = float {
        let help = "use an integer of a small unit, a string or resource.Quantity";
        findings.add(it.location.clone(), format!("{} uses `{float}`", it.name), help);
    }
}
