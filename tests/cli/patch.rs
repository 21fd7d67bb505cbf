//! `typekube patch`, and the kinds that it shares with `serve`.

use serde_json::{Value, json};

use crate::project::{Project, Run};

const SHED: &str = r#"// +groupName=garden.io
package v1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// +genclient
type Shed struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`
	// +patchStrategy=merge
	// +patchMergeKey=name
	Tools []Tool   `json:"tools" patchStrategy:"merge" patchMergeKey:"name"`
	Pots  []string `json:"pots"`
}

type Tool struct {
	Name  string `json:"name"`
	Count int32  `json:"count"`
}

// +kubebuilder:object:root=true
type Bed struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`
}
"#;

const OBJECT: &str = "apiVersion: garden.io/v1\nkind: Shed\nmetadata: {name: s}\n\
    tools: [{name: hoe, count: 1}, {name: rake}]\npots: [clay]\n";

fn patch(project: &Project, input: &str, arguments: &[&str]) -> Run {
    Run::of(project.command().args(["patch", "-f", "-"]).args(arguments).write_stdin(input))
}

#[test]
fn lists_merge_by_the_tags_and_explain_says_how() {
    let project = Project::with_apimachinery(&[("v1/types.go", SHED)]);
    let text = "{tools: [{name: hoe, count: 2}], pots: [tin]}";
    let run = patch(&project, OBJECT, &["-p", text, "--explain", "-o", "json"]);
    run.says(0, &["Shed s:", "tools: merged by key `name`", "pots: replaced"]);
    let patched: Value = serde_json::from_str(&run.stdout).unwrap();
    assert_eq!(patched["tools"], json!([{"name": "hoe", "count": 2}, {"name": "rake"}]));
    assert_eq!(patched["pots"], json!(["tin"]));
}

#[test]
fn a_namespace_is_known_outside_any_module() {
    let project = Project::new(&[]);
    std::fs::remove_file(project.path("go.mod")).unwrap();
    let object = "apiVersion: v1\nkind: Namespace\nmetadata:\n  finalizers:\n  - a\n";
    let run = patch(
        &project,
        &format!("{object}---\n# none\n---\n{object}"),
        &["-p", "metadata: {finalizers: [b]}"],
    );
    let expected = object.replace("  - a", "  - b\n  - a");
    assert_eq!(run.stdout, format!("{expected}---\n{expected}"), "{}", run.stderr);
}

#[test]
fn only_stable_kinds_of_the_modules_api_come_unasked() {
    let go_mod = "module a.io/m\ngo 1.26\nrequire k8s.io/api v0.34.0\nreplace k8s.io/api => ./api";
    let beta = SHED.replace("package v1", "package v2beta1");
    let project = Project::new(&[
        ("go.mod", go_mod),
        ("api/go.mod", "module k8s.io/api"),
        ("api/garden/v1/types.go", SHED),
        ("api/garden/v2beta1/types.go", &beta),
    ]);
    patch(&project, OBJECT, &["-p", "{}"]).says(0, &[]);
    let object = OBJECT.replace("/v1", "/v2beta1");
    patch(&project, &object, &["-p", "{}"]).says(1, &["no kind Shed in garden.io/v2beta1"]);
    patch(&project, &object, &["-p", "{}", "k8s.io/api/garden/v2beta1"]).says(0, &[]);
}

#[test]
fn a_refusal_says_why() {
    let project = Project::with_apimachinery(&[("v1/types.go", SHED)]);
    let bed = OBJECT.replace("Shed", "Bed");
    patch(&project, &bed, &["-p", "{}"]).says(1, &["custom kind", "--type merge"]);
    patch(&project, &bed, &["-p", "{}", "--type", "merge"]).says(0, &[]);
    patch(&project, OBJECT, &["-p", "[]"]).says(1, &["--type json"]);
    patch(&project, OBJECT, &["-p", "tools: [{count: 1}]"]).says(1, &["merge key: name"]);
    let remove = "- {op: remove, path: /pots/1}";
    patch(&project, OBJECT, &["-p", remove, "--type", "json"]).says(1, &["nothing at `/pots/1`"]);
    patch(&project, "# empty", &["-p", "{}"]).says(1, &["there is no object"]);
}

#[test]
fn no_object_of_a_file_is_passed_over() {
    let project = Project::new(&[]);
    let merge = |input| patch(&project, input, &["-p", "z: 0", "--type", "merge", "-o", "yaml"]);
    for input in [
        "{\"a\": 1}\n{\"b\": 2}\n",
        "\u{feff}---\r\n---\r\na: 1\r\n...\r\n---\r\nb: 2\r\n---\r\n",
        "kind: List\nitems: [{a: 1}, {b: 2}]",
    ] {
        assert_eq!(merge(input).stdout, "a: 1\nz: 0\n---\nb: 2\nz: 0\n", "{input}");
    }
    merge("{\"a\": 1}\n{\"b\": ").says(1, &["<stdin>:2:1"]);
}
