use typekube_model::{Basic, Type};

use crate::lint::finding::Findings;
use crate::lint::rule::{Check, Rule};
use crate::lint::subject::Marked;

pub const RULE: Rule = Rule {
    name: "no-maps",
    summary: "A value is a map, other than of strings to strings",
    explanation: "In YAML the keys of a map look like fields. A list of named items shows which \
        words are the user's, and its names can be validated.",
    bad: r#"
Rows map[string]int32 `json:"rows"`
"#,
    good: r#"
type BedSpec struct {
	// +listType=map
	// +listMapKey=plant
	Crops []Crop `json:"crops"`
}

type Crop struct {
	Plant string `json:"plant"`
	Rows  int32  `json:"rows"`
}
"#,
    check: Check::Marked(check),
};

fn check(it: &Marked, findings: &mut Findings) {
    let is_string = |ty| it.types.resolve(ty).underlying == Type::Basic(Basic::String);
    let map = it.find_in_type(|ty| match ty {
        Type::Map(key, value) => Some(((**key).clone(), (**value).clone())),
        _ => None,
    });
    if map.as_ref().is_some_and(|(key, value)| !is_string(key) || !is_string(value)) {
        let help = "use a list of named items, with `+listType=map`";
        findings.add(it.location.clone(), format!("{} uses a map", it.name), help);
    }
}
