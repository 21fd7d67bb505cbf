//! `typekube lint`.

mod examples;
mod fix;
mod rules;
mod settings;

use serde_json::Value;

use crate::project::Project;

const KIND: &str = r#"
// +kubebuilder:object:root=true
type Bed struct {
	metav1.TypeMeta `json:",inline"`
	// metadata is standard.
	// +optional
	metav1.ObjectMeta `json:"metadata"`
	// spec is the plan.
	// +optional
	Spec BedSpec `json:"spec"` //typekube:ignore conventions
}
"#;

const IMPORTS: &str = r#"
import (
	corev1 "example.com/garden/testdata/core"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
)
"#;

/// A project whose `v1/types.go` is some declarations, or the fields of `BedSpec`, and then whatever
/// else it takes to make a kind of them.
fn project(code: &str) -> Project {
    let project = Project::with_apimachinery(&[]);
    for (version, code) in ["v1", "v2"].into_iter().zip(code.split("// In v2:")) {
        let (clause, mut code) = match code.contains("package ") {
            true => (code.to_owned(), String::new()),
            false => {
                (format!("// +groupName=garden.example.com\npackage {version}"), code.to_owned())
            }
        };
        if !code.contains("type ") {
            code = format!("type BedSpec struct {{\n{}\n}}", code.trim());
        } else if !code.contains("type Bed") {
            code += "\ntype BedSpec struct{}";
        }
        let kind = if code.contains("type Bed ") { "" } else { KIND };
        project
            .write(&format!("{version}/types.go"), &format!("{clause}\n{IMPORTS}\n{code}\n{kind}"));
    }
    let pod = format!(
        "package core\nimport metav1 \"k8s.io/apimachinery/pkg/apis/meta/v1\"\n\
        type PodSpec struct {{\n// {}\nImage string `json:\"image\"`\n}}\n\
        type PodTemplateSpec struct {{\nmetav1.ObjectMeta `json:\"metadata\"`\n}}\n\
        // +kubebuilder:validation:Enum=Always;Never\ntype Policy string\n",
        "Long. ".repeat(25_000)
    );
    project.write("testdata/core/types.go", &pod);
    project
}

/// What a run finds, which must agree with its exit code.
#[track_caller]
fn findings(project: &Project, arguments: &str) -> Vec<Value> {
    let run = project.run(format!("lint --message-format json {arguments}").trim());
    let found: Vec<Value> =
        run.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!((run.code, run.stderr.as_str()), (i32::from(!found.is_empty()), ""), "{found:?}");
    found
}

/// The rule of each finding.
#[track_caller]
fn rules_of(project: &Project, arguments: &str) -> Vec<String> {
    findings(project, arguments).iter().map(|it| it["rule"].as_str().unwrap().to_owned()).collect()
}

/// A project in which these rules alone are on.
fn with_rules(rules: &str, code: &str) -> Project {
    let project = project(code);
    project.write(
        "typekube.toml",
        &format!("[lint]\nenable = {:?}\n", Vec::from_iter(rules.split(' '))),
    );
    project
}
