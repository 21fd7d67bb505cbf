//! `typekube breaking`. What needs git is in the conformance suite.

use crate::kinds::{BED, TREE, api, file};
use crate::project::{Project, Run};

const AGAINST: &str = "breaking --against ./old";

/// A custom kind whose CRD is in `old`, and whose types have been edited since.
fn edited(edits: &[(&str, &str)]) -> Project {
    let project = api(BED);
    project.ok("crd --out old");
    edit(&project, edits);
    project
}

fn edit(project: &Project, edits: &[(&str, &str)]) {
    for (old, new) in edits {
        let text = project.read("v1/types.go");
        assert!(text.contains(old), "{old}");
        project.write("v1/types.go", &text.replace(old, new));
    }
}

/// Compares edited types with themselves as the module's v1.0.0.
fn since_release(types: &str, edits: &[(&str, &str)]) -> Run {
    let project = api(types);
    let release = ".cache/example.com/garden@v1.0.0";
    for path in ["go.mod", "v1/types.go"] {
        project.write(&format!("{release}/{path}"), &project.read(path));
    }
    for path in
        ["go.mod", "pkg/apis/meta/v1/types.go", "pkg/runtime/types.go", "pkg/util/intstr/intstr.go"]
    {
        let text = std::fs::read_to_string(format!(
            "{}/tests/cli/apimachinery/{path}",
            env!("CARGO_MANIFEST_DIR")
        ));
        project.write(&format!(".cache/k8s.io/apimachinery@v0.0.0/{path}"), &text.unwrap());
    }
    edit(&project, edits);
    project.run("breaking --against @v1.0.0")
}

#[test]
fn go_names_comments_and_safe_changes_pass() {
    let project = edited(&[("BedSpec", "Plan"), ("Rows int32", "// Lines.\nLines int32")]);
    assert_eq!(project.ok(&format!("{AGAINST} --changelog")), "The API is unchanged.\n");
    edit(
        &project,
        &[
            ("MaxLength=9", "MaxLength=10"),
            ("Cover *", "Sun bool `json:\"sun,omitempty\"`\nCover *"),
        ],
    );
    project.ok(AGAINST);
    since_release(TREE, &[("Branch", "Limb"), ("How many", "So many")]).says(0, &[]);
}

#[test]
fn a_finding_has_the_go_line_its_victims_and_a_waiver_that_works() {
    let project = edited(&[("MaxLength=9", "MaxLength=8")]);
    let waiver = "rule = \"tighter-bound\"\nat = \"garden.example.com/v1 Bed.spec.tools[]\"";
    let run = project.run(AGAINST);
    run.says(
        1,
        &[
            "`Bed.spec.tools[]` in `garden.example.com/v1` has the `maxLength` 8, which was 9",
            "v1/types.go:21:2",
            "it breaks manifests and clients whose values are beyond",
        ],
    );
    run.says(1, &waiver.lines().collect::<Vec<_>>());

    let waive =
        |rest: &str| project.write("typekube.toml", &format!("[[breaking.waive]]\n{rest}\n"));
    waive(&format!("{waiver}\nreason = \"No tool is longer.\""));
    project.ok(AGAINST);
    assert!(project.ok(&format!("{AGAINST} --changelog")).contains("Waived: No tool is longer."));
    waive(&format!("{waiver}\nreason = \" \""));
    project.run(AGAINST).says(1, &["needs a reason", "typekube.toml:4"]);
    waive("rule = \"tighter-bond\"\nat = \"*\"\nreason = \"x\"");
    project.run(AGAINST).says(1, &["`tighter-bond`", "did you mean `tighter-bound`?"]);
    waive("rule = \"tighter-bound\"\nat = \"*.rows\"\nreason = \"x\"");
    project.run(AGAINST).says(1, &["error[tighter-bound]", "warning[unused-waiver]"]);
}

#[test]
fn how_a_kind_is_served_counts() {
    let project = edited(&[
        ("shortName=bd", "scope=Cluster,path=plots"),
        ("subresource:scale:specpath=.spec.rows,statuspath=.status.rows", "subresource:status"),
    ]);
    project.run(AGAINST).says(
        1,
        &[
            "[changed-scope]",
            "[changed-name]",
            "[removed-name]",
            "[changed-subresource]",
            "lost the subresource `scale`",
        ],
    );
    edited(&[("type Bed ", "type Plot ")]).run(AGAINST).says(1, &["[removed-kind]"]);

    let project = edited(&[("root=true", "root=true\n// +kubebuilder:unservedversion")]);
    project.write(
        "v2/types.go",
        &file("v2", &BED.replace("root=true", "root=true\n// +kubebuilder:storageversion")),
    );
    project
        .run(AGAINST)
        .says(1, &["`garden.example.com/v1` is no longer served, with `Bed`", "v1/types.go:9"]);
}

#[test]
fn an_alpha_version_only_warns() {
    let project = Project::with_apimachinery(&[("v1/types.go", &file("v1alpha1", BED))]);
    project.ok("crd --out old");
    edit(&project, &[("json:\"cover", "json:\"lid")]);
    project.run(AGAINST).says(0, &["warning[removed-field]"]);
    let expected = "## Breaking changes to alpha versions\n\n\
        - `Bed.spec.cover` in `garden.example.com/v1alpha1` was removed. It breaks manifests and clients that \
        set it, clients that read it, and stored objects, which lose it.\n\n\
        ## Other changes\n\n- `Bed.spec.lid` in `garden.example.com/v1alpha1` is new.\n";
    assert_eq!(project.ok(&format!("{AGAINST} --changelog")), expected);
}

#[test]
fn a_recursive_type_is_compared_once() {
    let run =
        since_release(TREE, &[("\tName string `json:\"name\"`", "\tName int32 `json:\"name\"`")]);
    run.says(
        1,
        &["`Tree.spec.branches[].name` in `garden.example.com/v1` went from string to int32"],
    );
    assert_eq!(run.stderr.matches("error[").count(), 1);
}

#[test]
fn protobuf_numbers_and_merge_keys_count() {
    let types = r#"
// +genclient
type Tree struct {
	META
	Shared `json:",inline" protobuf:"bytes,2,opt,name=shared"`
	Age string `json:"age,omitempty" protobuf:"bytes,3,opt,name=age"`
	// +patchStrategy=merge
	// +patchMergeKey=a
	Limbs []Shared `json:"limbs" patchStrategy:"merge" patchMergeKey:"a" protobuf:"bytes,4,rep,name=limbs"`
}
type Shared struct { A string `json:"a" protobuf:"bytes,1,opt,name=a"` }"#;
    since_release(types, &[("bytes,2", "bytes,5")])
        .says(1, &["`Tree.a`", "protobuf number 5.1, which was 2.1"]);
    since_release(types, &[("json:\"age", "json:\"years")])
        .says(1, &["it was at", "number 3, which `age` had"]);
    let rekeyed =
        since_release(types, &[("MergeKey=a", "MergeKey=b"), ("MergeKey:\"a", "MergeKey:\"b")]);
    rekeyed.says(1, &["is now merged on `b` by a strategic merge patch, and was merged on `a`"]);
}

#[test]
fn a_bad_baseline_is_named() {
    let project = edited(&[]);
    project.run("breaking --against mian").says(2, &["`mian` is no git revision"]);
    project.run("breaking --against @v9.9.9").says(1, &["in `@v9.9.9`: no module provides"]);
    project.run("breaking --against ./gone").says(2, &["./gone"]);
    project.run("breaking --against v1").says(1, &["v1 holds no CustomResourceDefinition"]);
    project.write("old/copy.yaml", &project.read("old/garden.example.com_beds.yaml"));
    project.run(AGAINST).says(1, &["is in ./old/copy.yaml too"]);
}

#[test]
fn the_manual_lists_every_rule() {
    let page = include_str!("../../docs/breaking.md");
    for rule in typekube_check::breaking::Rule::ALL {
        assert!(page.contains(&format!("| `{}` |", rule.name())), "{rule:?}");
    }
}
