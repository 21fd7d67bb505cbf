//! The text of each rule: its examples hold, and the reference page shows it.

use typekube_check::lint::{Group, Rule};

use super::{rules_of, with_rules};
use crate::project::{Project, Run};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

#[test]
fn each_bad_example_fires_its_rule_and_the_good_one_has_no_mistake() {
    for rule in Rule::all() {
        let rules = format!("mistakes {}", rule.name);
        let mut fired = rules_of(&with_rules(&rules, rule.bad), "");
        fired.dedup();
        assert_eq!(fired, [rule.name]);
        assert_eq!(rules_of(&with_rules(&rules, rule.good), ""), [""; 0], "{}", rule.name);
    }
}

#[test]
fn fix_turns_the_bad_example_into_the_good_where_a_rule_promises_it() {
    for rule in Rule::all() {
        let project = with_rules(rule.name, rule.bad);
        project.run("lint --fix");
        let expected = if rule.explanation.contains("`--fix`") { rule.good } else { rule.bad };
        assert_eq!(project.read("v1/types.go"), with_rules("", expected).read("v1/types.go"));
    }
}

/// All below the page's introduction is made from the rules: `UPDATE=1 cargo test` writes it again.
#[test]
fn the_page_shows_each_rule() {
    let path = format!("{ROOT}/docs/rules.md");
    let page = std::fs::read_to_string(&path).unwrap();
    let mut expected = page.split("\n## ").next().unwrap().to_owned();
    for (group, heading) in Group::ALL.into_iter().zip(["Mistakes", "Conventions"]) {
        expected += &format!("\n## {heading}\n\n| Rule | Finds |\n|---|---|\n");
        let row = |rule: &Rule| format!("| [{0}](#{0}) | {1} |\n", rule.name, rule.summary);
        expected.extend(group.rules().iter().map(row));
        expected.extend(group.rules().iter().map(|rule| format!("\n{rule}")));
    }
    if std::env::var_os("UPDATE").is_some() {
        std::fs::write(&path, &expected).unwrap();
    }
    assert!(page == expected, "run `UPDATE=1 cargo test`, and then once more");
    assert!(page.contains(&Project::new(&[]).ok("lint --explain ssa-tags")));
}

#[test]
fn the_example_is_clean() {
    let file =
        |name| std::fs::read_to_string(format!("{ROOT}/examples/garden/api/v1/{name}")).unwrap();
    let files = [("v1/doc.go", &*file("doc.go")), ("v1/bed_types.go", &*file("bed_types.go"))];
    let run: Run = Project::with_apimachinery(&files).run("lint");
    assert_eq!((run.code, run.stderr.as_str()), (0, ""));
}
