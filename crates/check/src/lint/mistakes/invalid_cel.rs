use crate::lint::finding::Findings;
use crate::lint::refusal::Cause;
use crate::lint::rule::{Check, Rule};
use crate::lint::subject::Definition;

pub const RULE: Rule = Rule {
    name: "invalid-cel",
    summary: "A CEL rule does not parse or type-check",
    explanation: "The server compiles each rule and `messageExpression` against the schema of \
        its value, in which fields have their JSON names, and refuses a CRD with one that fails.",
    bad: r#"
// +kubebuilder:validation:XValidation:rule="self.Rows > 0"
type BedSpec struct {
	Rows int32 `json:"rows"`
}
"#,
    good: r#"
// +kubebuilder:validation:XValidation:rule="self.rows > 0"
type BedSpec struct {
	Rows int32 `json:"rows"`
}
"#,
    check: Check::Crd(check),
};

fn check(definition: &Definition, findings: &mut Findings) {
    for (refusal, at) in
        definition.refusals(Cause::RuleOption).chain(definition.refusals(Cause::Rule))
    {
        // The compiler's errors go on with a line of the rule and a pointer into it.
        let detail = &refusal.objection.error.detail;
        let (first, excerpt) = detail.split_once('\n').unwrap_or((detail, ""));
        let first = first.replace("compilation failed: ", "").replace("ERROR: <input>:", "at ");
        let part = refusal.keyword().rsplit_once("].").map_or("rule", |(_, part)| part);
        let (fault, help) = match part {
            "fieldPath" => (&*first, "give a field below the marked value, such as `.rows`"),
            "message" => (&*first, "give one line of text"),
            _ if first.starts_with("oldSelf cannot be used on the uncorrelatable") => (
                "`oldSelf` is not known inside a list whose items have no key",
                "give the lists around it `+listType=map` and `+listMapKey`",
            ),
            _ => (&*first, "`self` is the marked value, and its fields have their JSON names"),
        };
        let finding = findings.add(at, format!("the server refuses this `{part}`: {fault}"), help);
        if !excerpt.is_empty() {
            finding.note(excerpt);
        }
    }
}
