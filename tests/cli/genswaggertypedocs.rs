use crate::project::Project;

const TYPES: &str =
    "package v1\ntype Bed struct {\n// crop grows.\nCrop string `json:\"crop\"`\nRows int\n}\n";

#[test]
fn methods_come_out_unformatted_as_upstream_prints_them() {
    let project = Project::new(&[("a.go", TYPES)]);
    let expected = "var map_Bed = map[string]string {\n\t\t\"crop\": \"crop grows.\",\n}\n\
        func (Bed) SwaggerDoc() map[string]string {\n\treturn map_Bed\n}\n\n";
    assert_eq!(project.ok("genswaggertypedocs -s a.go -f -"), expected);
    project.ok("genswaggertypedocs --type-src=a.go --func-dest out.txt --verify=false");
    assert_eq!(project.read("out.txt"), expected);
}

#[test]
fn verify_exits_with_the_count_and_never_wraps_to_zero() {
    let many: String = (0..256).map(|index| format!("type T{index} struct{{}}\n")).collect();
    let project = Project::new(&[("a.go", TYPES), ("many.go", &format!("package v1\n{many}"))]);
    let run = project.run("genswaggertypedocs -v -s a.go");
    let lines = "Missing documentation for the struct itself: Bed\n\
        In struct: Bed, field documentation is missing: Rows\n";
    assert_eq!((run.code, run.stdout.as_str()), (2, lines));
    assert_eq!(project.run("genswaggertypedocs -v -s many.go").code, 255);
}

#[test]
fn a_syntax_error_leaves_the_destination_alone() {
    let project = Project::new(&[("a.go", "package v1\ntype Bed struct {"), ("out.txt", "old")]);
    project.run("genswaggertypedocs -s a.go -f out.txt").says(1, &["a.go:2:18"]);
    assert_eq!(project.read("out.txt"), "old");
}
