use rustc_hash::FxHashMap;

use crate::lint::edit::Edit;
use crate::lint::finding::Findings;
use crate::lint::rule::{Check, Rule};
use crate::lint::subject::Marked;

pub const RULE: Rule = Rule {
    name: "duplicate-markers",
    summary: "A marker is repeated",
    explanation: "The second says nothing new, and one of the two is missed when the other is \
        changed. A field also repeats a marker that its type has. `--fix` removes a repeat \
        within one declaration.",
    bad: r#"
// +kubebuilder:validation:MaxLength=63
// +kubebuilder:validation:MaxLength=63
Keeper string `json:"keeper"`
"#,
    good: r#"
// +kubebuilder:validation:MaxLength=63
Keeper string `json:"keeper"`
"#,
    check: Check::Marked(check),
};

fn check(it: &Marked, findings: &mut Findings) {
    let mut last = FxHashMap::default();
    // A table that is drawn in a comment has lines that start with `+` too.
    let is_marker = |line: &&str| line[1..].starts_with(|first: char| first.is_ascii_alphabetic());
    for line in it.lines.iter().copied().filter(is_marker) {
        let Some(earlier) = last.insert(line, line) else { continue };
        let at = it.locate(line);
        // Then the earlier one was written for a field that is commented out.
        if it.file.text(it.locate(earlier).span.to(at.span)).contains("`json:\"") {
            continue;
        }
        let fix = Edit::remove_marker(&at);
        findings.add(at, format!("{} has `{line}` twice", it.name), "remove one").fix = fix;
    }
    for (marker, inherited, owner) in it.also_on_its_type() {
        if marker.value == inherited.value {
            let message = format!("{} repeats a marker of its type `{owner}`", it.name);
            findings.add(marker.location(), message, "remove it here");
        }
    }
}
