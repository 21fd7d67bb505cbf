use crate::project::{Project, Run};

const MISSPELT: &str = "package v1\n// +kubebuilder:object:root=true\n\
    // +kubebuilder:object:generat=true\ntype Bed struct{}\n";
const FILE: &str = "zz_generated.deepcopy.go";

fn allowing(project: &Project, rules: &str, arguments: &str) -> Run {
    Run::of(project.command().env("TYPEKUBE_ALLOW", rules).args(arguments.split(' ')))
}

#[test]
fn strict_makes_a_warning_fail_and_write_nothing() {
    let project = Project::new(&[("a.go", MISSPELT)]);
    project.run("controller-gen object --strict").says(1, &["error[unknown-marker]", "a.go:3:5"]);
    assert!(!project.has(FILE));
    project.run("controller-gen object").says(0, &["warning[unknown-marker]"]);
    assert!(project.has(FILE));
}

#[test]
fn an_allowed_warning_is_silent_even_when_strict() {
    let project = Project::new(&[("a.go", MISSPELT)]);
    let run = allowing(&project, "other, unknown-marker", "--strict controller-gen object");
    assert_eq!((run.code, run.stderr.as_str()), (0, ""));
}

#[test]
fn an_error_that_leaves_no_result_cannot_be_allowed() {
    let project = Project::new(&[("a.go", "package v1\ntype Bed struct {")]);
    allowing(&project, "syntax", "swagger-docs").says(1, &["error[syntax]"]);
}

#[test]
fn a_fault_that_is_reached_twice_is_told_once() {
    let source = "// +kubebuilder:object:generate=true\npackage v1\nimport \"gone.io/soil\"\n\
        type Bed struct{ Soil soil.Kind }\ntype Pot struct{ Soil soil.Kind }\n";
    let run = Project::new(&[("a.go", source)]).run("controller-gen object");
    run.says(1, &["gone.io/soil"]);
    assert_eq!(run.stderr.matches("error[").count(), 1);
}
