use serde_json::{Value, json};

use crate::project::{Project, Run};

const MISSPELT: &str = "package v1\n// +kubebuilder:object:generat=true\ntype Bed struct{}\n";
const MESSAGE: &str = "no marker is called `kubebuilder:object:generat`";

fn printed(path: &str, format: &str) -> String {
    let run = Project::new(&[(path, MISSPELT)])
        .run(&format!("--message-format {format} controller-gen object paths=./..."));
    assert_eq!((run.code, run.stdout.as_str()), (0, ""));
    run.stderr
}

#[test]
fn json_is_an_object_on_each_line() {
    let expected = json!({
        "severity": "warning", "rule": "unknown-marker", "message": MESSAGE,
        "file": "v1/a.go", "line": 2, "column": 5, "endLine": 2, "endColumn": 31,
        "help": "did you mean `generate`?",
    });
    let text = printed("v1/a.go", "json");
    assert_eq!(text.lines().count(), 1);
    assert_eq!(serde_json::from_str::<Value>(&text).unwrap(), expected);
}

#[test]
fn github_commands_escape_their_properties_and_text() {
    let expected = format!(
        "::warning file=v1/a%2C100%25.go,line=2,col=5,endColumn=31,title=unknown-marker::\
        {MESSAGE}%0Ahelp: did you mean `generate`?\n"
    );
    assert_eq!(printed("v1/a,100%.go", "github"), expected);
}

#[test]
fn github_paths_start_at_the_checkout() {
    let project = Project::new(&[("api/v1/a.go", MISSPELT)]);
    let mut command = project.command();
    command.env("GITHUB_WORKSPACE", project.path("").canonicalize().unwrap());
    command.args("-C api/v1 --message-format github controller-gen object".split(' '));
    Run::of(&mut command).says(0, &["file=api/v1/a.go,"]);
}

#[test]
fn sarif_locates_a_result_by_uri() {
    let log: Value = serde_json::from_str(&printed("v1/a b.go", "sarif")).unwrap();
    let run = &log["runs"][0];
    assert_eq!(run["tool"]["driver"]["rules"], json!([{"id": "unknown-marker"}]));
    let expected = json!({
        "artifactLocation": {"uri": "v1/a%20b.go"},
        "region": {"startLine": 2, "startColumn": 5, "endLine": 2, "endColumn": 31},
    });
    assert_eq!(run["results"][0]["locations"][0]["physicalLocation"], expected);
}

#[test]
fn sarif_is_a_log_even_without_results() {
    let project =
        Project::new(&[("types.go", "package v1\n// Bed is a bed.\ntype Bed struct{}\n")]);
    let run = project.run("swagger-docs . --stdout --message-format sarif");
    assert!(run.stdout.contains("Bed is a bed."));
    let log: Value = serde_json::from_str(&run.stderr).unwrap();
    assert_eq!((&log["version"], &log["runs"][0]["results"]), (&json!("2.1.0"), &json!([])));
}

#[test]
fn a_failure_without_a_place_keeps_its_exit_code() {
    let run = Project::new(&[]).run("crd ./absent --message-format json");
    let record: Value = serde_json::from_str(&run.stderr).unwrap();
    assert_eq!((run.code, &record["severity"], record.get("file")), (2, &json!("error"), None));
}
