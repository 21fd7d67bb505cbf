use crate::project::Project;

const ARGUMENTS: &str = "openapi-gen --output-dir out --output-pkg example.com/garden/out ./v1";
const DOC: (&str, &str) = ("v1/doc.go", "// +k8s:openapi-gen=true\npackage v1\n");

#[test]
fn comments_become_go_strings_of_the_same_text() {
    let types = "package v1\ntype Bed struct {\n// plot matches ^\\d+$, as in \"{\\\"a\\\"}\".\nPlot string `json:\"plot\"`\n}\n";
    let project = Project::new(&[DOC, ("v1/types.go", types)]);
    assert_eq!(project.ok(ARGUMENTS), "");
    let property = r#"
					"plot": {
						SchemaProps: spec.SchemaProps{
							Description: "plot matches ^\\d+$, as in \"{\\\"a\\\"}\".",
							Default:     "",
							Type:        []string{"string"},
							Format:      "",
						},
					},
"#;
    assert!(project.read("out/generated.openapi.go").contains(property));
}

#[test]
fn violations_are_reported_and_do_not_fail_the_run() {
    let project = Project::new(&[
        DOC,
        ("v1/types.go", "package v1\ntype Bed struct { Rows []int `json:\"lines\"` }"),
    ]);
    let report = "API rule violation: list_type_missing,example.com/garden/v1,Bed,Rows\n\
        API rule violation: names_match,example.com/garden/v1,Bed,Rows\n";
    assert_eq!(project.ok(ARGUMENTS), report);
    assert_eq!(project.ok(&format!("{ARGUMENTS} -r report.txt -v 2 --logtostderr")), "");
    assert_eq!(project.read("report.txt"), report);
}

#[test]
fn model_names_go_into_the_package_unless_it_is_read_only() {
    let doc = "// +k8s:openapi-gen=true\n// +k8s:openapi-model-package=com.example\npackage v1\ntype Bed struct{}\n";
    let project = Project::new(&[("v1/doc.go", doc)]);
    let arguments = format!("{ARGUMENTS} --output-model-name-file names.go");
    project.ok(&format!("{arguments} --readonly-pkg example.com/garden/v1"));
    assert!(!project.has("v1/names.go"));
    project.ok(&arguments);
    assert!(
        project
            .read("v1/names.go")
            .ends_with("OpenAPIModelName() string {\n\treturn \"com.example.Bed\"\n}\n")
    );
    assert!(
        project.read("out/generated.openapi.go").contains("v1.Bed{}.OpenAPIModelName(): schema_")
    );
}

#[test]
fn one_run_reports_every_error_and_writes_nothing() {
    let project = Project::new(&[
        DOC,
        ("v1/types.go", "package v1\ntype A struct { F func() }\ntype B struct { G Gone }"),
    ]);
    project.run(ARGUMENTS).says(1, &["types.go:2:19", "in A.F", "types.go:3:19", "in B.G"]);
    assert!(!project.has("out"));
    project.run("openapi-gen ./v1").says(1, &["`--output-dir` is missing"]);
}

#[test]
fn a_package_tag_outside_doc_go_gets_a_warning() {
    let project = Project::new(&[("v1/types.go", DOC.1)]);
    project.run(ARGUMENTS).says(0, &["warning[misplaced-marker]", "v1/types.go:1", "to doc.go"]);
    project.write(DOC.0, DOC.1);
    project.ok(ARGUMENTS);
}
