use crate::project::{Project, Run};

const TYPES: &str = r#"// +groupName=garden.test
package v1
import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
// +kubebuilder:object:root=true
type Bed struct {
    metav1.TypeMeta `json:",inline"`
    metav1.ObjectMeta `json:"metadata"`
    // +kubebuilder:validation:Maximum=500
    Width int32 `json:"width"`
    Rows []Row `json:"rows,omitempty"`
}
type Row struct {
    Plant string `json:"plant"`
    Covered bool `json:"covered,omitempty"`
}
"#;

const BED: &str = "apiVersion: garden.test/v1\nkind: Bed\nmetadata:\n  name: east\nwidth: 2\n";

fn validate(manifest: &str, flags: &str) -> Run {
    let project = Project::with_apimachinery(&[("types.go", TYPES), ("bed.yaml", manifest)]);
    project.run(format!("validate -f bed.yaml {flags}").trim_end())
}

#[test]
fn each_fault_is_at_its_line_in_the_servers_words() {
    let wide = BED.replace("width: 2", "width: 01000\nrows:\n- plant: kale\n- coverd: yes");
    let run = validate(&format!("{BED}---\n{wide}"), "");
    assert_eq!(run.stdout, "1 valid, 1 invalid\n");
    run.says(
        1,
        &[
            "width: Invalid value: 512: width in body should be less than or equal to 500\n  --> bed.yaml:11:1",
            "rows[1].plant: Required value\n  --> bed.yaml:14:3",
            "unknown field \"rows[1].coverd\"\n  --> bed.yaml:14:3",
            "did you mean `covered`?",
        ],
    );
}

#[test]
fn yaml_as_people_save_it_reads_the_same() {
    let anchored = format!("{BED}rows:\n- &row {{plant: kale, covered: yes}}\n- <<: *row\n");
    let saved = format!("\u{feff}# beds\n---\n--- # none\n{anchored}---\n").replace('\n', "\r\n");
    let run = validate(&saved, "");
    assert_eq!((run.code, &*run.stdout, &*run.stderr), (0, "1 valid, 0 invalid\n", ""));
}

#[test]
fn a_tab_and_a_repeated_key_are_located() {
    validate(&BED.replace("  name", "\tname"), "").says(1, &["bed.yaml:4:", "this line has a tab"]);
    validate(&format!("{BED}width: 3"), "").says(1, &["\"width\" already set", "bed.yaml:6:1"]);
    validate("{\"kind\": \"Bed\",\n\"kind\": 1}", "").says(1, &["duplicate field", "bed.yaml:2:1"]);
    validate("# nothing\n", "").says(1, &["there is no object"]);
}

#[test]
fn the_items_of_a_list_in_json_are_located() {
    let list = r#"{"apiVersion": "v1", "kind": "List", "items": [
{"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "a", "resourceVersion": "7"}},
{"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "b",
"labels": {"a.b": "c", "a": 1}}}]}"#;
    let run = validate(list, "");
    run.says(1, &["cannot unmarshal number", "bed.yaml:4:24"]);
    assert_eq!(run.stdout, "1 valid, 1 invalid\n");
}

#[test]
fn an_update_may_keep_what_was_invalid() {
    let crd = Project::with_apimachinery(&[("types.go", TYPES)]).ok("crd");
    let old = BED.replace('2', "600");
    let project = Project::new(&[("crd.yaml", &crd), ("old.yaml", &old)]);
    let update = |new: &str| {
        project.write("new.yaml", new);
        project.run("validate --crd crd.yaml -f new.yaml --old old.yaml")
    };
    assert_eq!(update(&old).code, 0);
    update(&old.replace("600", "601")).says(1, &["Invalid value: 601"]);
    update(&old.replace("east", "west")).says(1, &["Invalid value: 600"]);
    update(&BED.replace("east", "west")).says(0, &["checked as a new one"]);
}

#[test]
fn an_unknown_kind_is_an_error_unless_it_is_to_be_ignored() {
    validate(&BED.replace("Bed", "Beds"), "").says(1, &["bed.yaml:2:1", "did you mean `Bed`?"]);
    validate(&BED.replace("v1", "v2"), "").says(1, &["bed.yaml:1:1", "Bed is in `garden.test/v1`"]);
    let run = validate(&BED.replace("Bed", "Pond"), "--ignore-unknown-kinds");
    assert_eq!((run.code, &*run.stdout), (0, "0 valid, 0 invalid, 1 of unknown kinds\n"));
}

#[test]
fn kinds_come_from_crds_too_be_they_given_or_among_the_manifests() {
    let crd = Project::with_apimachinery(&[("types.go", TYPES)]).ok("crd");
    let project =
        Project::new(&[("crds/beds.yaml", &crd), ("all/a/bed.yml", BED), ("all/z.yaml", &crd)]);
    assert_eq!(project.ok("validate -f all"), "2 valid, 0 invalid\n");
    let mut piped = project.command();
    piped.args(["validate", "-f", "-", "--crd", "crds"]).write_stdin(BED.replace('2', "wide"));
    Run::of(&mut piped).says(1, &["must be of type integer", "<stdin>:5:1"]);

    project.write("crds/beds.yaml", &crd.replace("maximum: 500", "default: wide"));
    project
        .run("validate -f all/a --crd crds")
        .says(1, &["crds/beds.yaml:", "|             default: wide"]);
}

#[test]
fn a_folder_of_samples_may_have_a_kustomization() {
    let listing = "resources:\n- bed.yaml\n";
    let files = [("types.go", TYPES), ("in/bed.yaml", BED), ("in/kustomization.yaml", listing)];
    assert_eq!(Project::with_apimachinery(&files).ok("validate -f in"), "1 valid, 0 invalid\n");
}

#[test]
fn a_field_at_the_wrong_depth_is_told_its_place() {
    let run = validate(&format!("{BED}labels: {{}}\nplant: kale\nrows:\n- width: 1"), "");
    let places = ["`labels` is a field of `metadata`", "`plant` is a field of `rows`"];
    run.says(1, &places);
    run.says(1, &["`width` is a field of the object itself"]);
}

#[test]
fn a_string_that_yaml_took_for_something_else_is_to_be_quoted() {
    validate(&format!("{BED}rows: [{{plant: no}}]"), "").says(1, &["put the value in quotes"]);
    validate(&BED.replace("east", "1.0"), "").says(1, &["put the value in quotes"]);
}

#[test]
fn a_bad_label_is_at_its_own_line_and_a_hundred_are_enough() {
    let labelled = |labels: &str| BED.replace("east\n", &format!("east\n  labels:\n{labels}"));
    let run = validate(&labelled("    a: b\n    version: 1+a\n    c d: e\n"), "");
    run.says(1, &["bed.yaml:7:5", "bed.yaml:8:5"]);
    let many: String = (0..150).map(|index| format!("    a{index}: +{index}+\n")).collect();
    assert_eq!(validate(&labelled(&many), "").stderr.matches("error[invalid]").count(), 100);
}

#[test]
fn a_deprecated_version_is_warned_of() {
    let types = TYPES.replace("type Bed", "// +kubebuilder:deprecatedversion\ntype Bed");
    let project = Project::with_apimachinery(&[("types.go", &types), ("bed.yaml", BED)]);
    let run = project.run("validate -f bed.yaml");
    run.says(0, &["garden.test/v1 Bed is deprecated", "bed.yaml:1:1"]);
}

#[test]
fn a_quote_in_a_key_does_not_hide_its_line() {
    let depths = "// +kubebuilder:validation:Maximum=1\ntype Depth int32\ntype Row";
    let types = TYPES.replace("Rows []Row", "Rows map[string]Depth").replace("type Row", depths);
    let bed = format!("{BED}rows:\n  6\" pots: 2\n");
    let project = Project::with_apimachinery(&[("types.go", &types), ("bed.yaml", &bed)]);
    project.run("validate -f bed.yaml").says(1, &["bed.yaml:7:3"]);
}
