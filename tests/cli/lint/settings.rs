//! Choosing rules, silencing findings and accepting them.

use super::{findings, project, rules_of, with_rules};

const TWO_FAULTS: &str = "// +kubebuilder:validation:minimum=1\nRows int `json:\"rows\"`";
const BASELINE: &str = "typekube-baseline.txt";

#[test]
fn a_named_rule_outranks_its_group() {
    let project = project(TWO_FAULTS);
    let choose = |settings: &str| {
        project.write("typekube.toml", &format!("\u{feff}[lint]\r\n{settings}\r\n"));
        rules_of(&project, "-C v1")
    };
    assert_eq!(choose("disable = ['conventions']"), ["unknown-marker"]);
    assert_eq!(choose("enable = ['integers']\r\ndisable = ['conventions']"), ["integers"]);
    assert_eq!(
        choose("disable = ['commentstart', 'optional-or-required', 'mistakes']"),
        ["integers"]
    );
}

#[test]
fn an_unknown_key_or_rule_is_located_and_has_a_suggestion() {
    let project = project("");
    for (text, parts) in [
        ("[lint]\ndisabel = []", ["typekube.toml:2:1", "`disabel`", "did you mean `disable`?"]),
        ("[lnt]", ["typekube.toml:1:2", "no key is called `lnt`", "did you mean `lint`?"]),
        ("[lint]\nenable = ['no-map']", ["typekube.toml:2:11", "`no-map`", "mean `no-maps`?"]),
        ("[lint]\nenable = 'no-maps'", ["typekube.toml:2:10", "error[config]", "sequence"]),
        ("[lint", ["typekube.toml:1:6", "error[config]", "]"]),
    ] {
        project.write("typekube.toml", text);
        project.run("lint").says(1, &parts);
    }
    project.run("lint --explain ssa-tag").says(2, &["`ssa-tag`", "did you mean `ssa-tags`?"]);
}

#[test]
fn a_comment_silences_its_own_field_or_type_alone() {
    let next = "\nBeds int `json:\"beds\"`";
    let left = |code: String| rules_of(&with_rules("integers unknown-marker", &code), "");
    let ignore = "//typekube:ignore integers, unknown-marker since v1, alas";
    assert_eq!(left(format!("{ignore}\n{TWO_FAULTS}{next}")), ["integers"]);
    assert_eq!(left(format!("{TWO_FAULTS} {ignore}{next}")), ["integers"]);
    assert_eq!(
        left(format!("{TWO_FAULTS} //nolint:kubeapilinter // old{next}")),
        ["unknown-marker", "integers"]
    );
    assert_eq!(
        left(format!("{ignore}\ntype BedSpec struct {{\n{TWO_FAULTS}{next}\n}}\ntype Count int")),
        ["integers"]
    );
}

#[test]
fn a_comment_must_name_a_rule() {
    project("//typekube:ignore integer")
        .run("lint")
        .says(1, &["types.go:11:19", "mean `integers`?"]);
    project("//typekube:ignore").run("lint").says(1, &["this comment names no rule"]);
}

#[test]
fn a_baseline_survives_moved_lines_and_lets_new_findings_through() {
    let project = with_rules("integers unknown-marker", TWO_FAULTS);
    project.ok("lint --write-baseline");
    assert!(project.read(BASELINE).contains("\nexample.com/garden/v1 BedSpec.Rows [integers] "));
    project.write(BASELINE, &project.read(BASELINE).replace('\n', "\r\n"));
    let moved = project
        .read("v1/types.go")
        .replace("BedSpec struct {", "BedSpec struct {\n\nBeds int `json:\"beds\"`");
    std::fs::remove_file(project.path("v1/types.go")).unwrap();
    project.write("v1/bed.go", &moved);
    let found = findings(&project, "");
    assert_eq!((found.len(), found[0]["message"].as_str()), (1, Some("`BedSpec.Beds` uses `int`")));
}

#[test]
fn writing_a_baseline_keeps_what_it_has_for_other_packages() {
    let project = with_rules("integers", &format!("{TWO_FAULTS}\n// In v2:\n{TWO_FAULTS}"));
    project.ok("lint --write-baseline ./v1");
    project.ok("lint --write-baseline ./v2");
    project.ok("lint");
}

#[test]
fn a_broken_or_missing_baseline_is_an_error() {
    let project = project("");
    project.run("lint --baseline absent.txt").says(2, &["cannot read absent.txt"]);
    project.write(BASELINE, "<<<<<<< HEAD\n");
    project.run("lint").says(1, &["typekube-baseline.txt:1:1"]);
}
