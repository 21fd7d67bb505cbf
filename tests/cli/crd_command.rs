use crate::kinds::api;
use crate::project::{Project, Run};

const FILE: &str = "out/garden.example.com_beds.yaml";
const STAMP: &str = "controller-gen.kubebuilder.io/version";

fn project(fields: &str) -> Project {
    let source = format!(
        "// +groupName=garden.example.com\npackage v1\n\
         import metav1 \"k8s.io/apimachinery/pkg/apis/meta/v1\"\n\
         // Bed holds plants. It has rows.\ntype Bed struct {{\n\
         metav1.TypeMeta `json:\",inline\"`\nmetav1.ObjectMeta `json:\"metadata\"`\n{fields}\n}}\n"
    );
    Project::with_apimachinery(&[("types.go", &source), ("header.txt", "# In YEAR\n")])
}

#[test]
fn flags_and_the_stand_ins_arguments_give_the_same_file() {
    let project = project("Depth float64 `json:\"depth\"`\nhidden int");
    let printed = project
        .ok("crd --allow-dangerous-types --ignore-unexported-fields --max-desc-len 20 \
         --omit-tool-version --preserve-unknown-fields false --header-file header.txt --year 2026");
    project.ok("controller-gen output:dir=out crd:allowDangerousTypes=true,crdVersions=v1,\
        ignoreUnexportedFields=true,maxDescLen=20,omitToolVersion=true,headerFile=header.txt,\
        year=2026,deprecatedV1beta1CompatibilityPreserveUnknownFields=false");
    assert_eq!(project.read(FILE), printed);
    assert!(printed.starts_with("# In 2026\n---\n") && !printed.contains(STAMP));
    for line in ["type: number", "description: Bed holds plants.", "preserveUnknownFields: false"] {
        assert!(printed.contains(&format!(" {line}\n")), "no `{line}` in:\n{printed}");
    }
    project.run("controller-gen crd:crdVersions=v1beta1").says(1, &["can only be `v1`"]);
}

#[test]
fn a_replaced_file_keeps_its_stamp() {
    let project = project("");
    project.ok("crd --out out");
    let older =
        project.read(FILE).replace(&format!("{STAMP}: v0.23.0"), &format!("{STAMP}: v0.9.2"));
    assert!(older.contains("v0.9.2"));
    project.write(FILE, &older.replace("plants", "weeds"));
    let check = project.run("crd --out out --check");
    check.says(1, &["out of date"]);
    assert!(check.stdout.contains("weeds") && !check.stdout.contains(STAMP));
    project.ok("controller-gen crd output:dir=out");
    assert_eq!(project.read(FILE), older);
    project.ok("crd --out out --check");
}

#[cfg(unix)]
#[test]
fn a_new_file_gets_the_version_in_the_stand_ins_name() {
    let project = project("");
    project.ok("link bin --controller-tools-version v0.19.0");
    let mut command = assert_cmd::Command::new(project.path("bin/controller-gen"));
    command.current_dir(project.path("")).env_clear().args(["crd", "output:dir=out"]);
    Run::of(&mut command).says(0, &[]);
    assert!(project.read(FILE).contains(&format!("{STAMP}: v0.19.0\n")));
}

#[test]
fn a_gated_field_is_there_unless_a_list_of_gates_lacks_its_own() {
    let project = project("// +openshift:enable:FeatureGate=Drip\nDrip bool `json:\"drip\"`");
    for (command, is_there) in
        [("crd", true), ("crd --feature-gates Frost,Drip", true), ("crd --feature-gates=", false)]
    {
        assert_eq!(project.run(command).stdout.contains("drip:"), is_there, "{command}");
    }
    assert!(project.ok("crd --feature-gates=").contains("kind: Bed"));
}

#[test]
fn a_recursive_type_writes_nothing_unless_it_is_allowed() {
    let project = project(
        "Top Branch `json:\"top\"`\n}\ntype Branch struct {\nTwigs []Branch `json:\"twigs\"`",
    );
    project.run("crd --out out").says(1, &["error[recursive-type]"]);
    assert!(!project.has("out"));
    let allowed = Run::of(project.command().env("TYPEKUBE_ALLOW", "recursive-type").arg("crd"));
    assert!(allowed.code == 0 && allowed.stdout.contains("items: {}"), "{allowed:?}");
}

#[test]
fn inflections_name_the_resource() {
    let project = project("");
    project.write("inflections.json", r#"{"bed": "bedding"}"#);
    assert!(project.ok("crd").contains("plural: bedding\n"));
    project.write("inflections.json", "[");
    project.run("crd").says(0, &["warning[inflections]"]);
}

#[test]
fn only_the_native_command_remarks_on_finding_no_kind() {
    let project = Project::new(&[("a.go", "package v1\n")]);
    project.run("crd").says(0, &["warning[no-kinds]"]);
    assert_eq!(project.ok("controller-gen crd output:stdout"), "");
}

#[test]
fn a_malformed_marker_has_the_path_to_its_field() {
    let project = project("// +kubebuilder:validation:MaxLength=x\nSign string `json:\"sign\"`");
    let marked = "// +kubebuilder:object:root=true\ntype Bed";
    project.write("types.go", &project.read("types.go").replace("type Bed", marked));
    for command in ["crd", "controller-gen crd", "openapi"] {
        project.run(command).says(1, &["types.go:9", "reached by Bed.sign"]);
    }
}

#[test]
fn what_a_server_would_refuse_draws_a_warning_at_its_line() {
    let project = project(
        "// +kubebuilder:validation:Maximum=5\n// +kubebuilder:default=9\nRows int32 `json:\"rows\"`\n\
         // +listType=map\nTags []string `json:\"tags\"`",
    );
    for command in ["crd --out out", "controller-gen crd output:dir=out"] {
        let parts = [
            "this `default`: in body should be less than or equal to 5",
            "types.go:10:",
            "types.go:12:",
        ];
        project.run(command).says(0, &parts);
        assert!(project.read(FILE).contains("default: 9"));
    }
}

#[test]
fn a_costly_rule_gets_one_warning_that_names_the_field_without_a_bound() {
    let project = project(
        "// +kubebuilder:validation:XValidation:rule=\"self.all(a, self.all(b, a <= b))\"\n\
         Depths []int32 `json:\"depths\"`",
    );
    for command in ["crd", "controller-gen crd output:none"] {
        let run = project.run(command);
        run.says(0, &["types.go:8:4", "`depths` has no bound; give it a `MaxItems` marker"]);
        assert_eq!(run.stderr.matches("warning[invalid-crd]").count(), 1);
    }
}

#[test]
fn the_number_of_threads_changes_neither_crds_nor_faults() {
    let shared = "type Ring struct { Next *Link `json:\"next\"` }\n\
        type Link struct { Back *Ring `json:\"back\"`; Name string `json:\"name\"` }\n\
        type Soil struct { Acid float64 `json:\"acid\"` }\n";
    let kinds = (0..60).map(|n| {
        let (inner, used) = (n / 2, ["Ring", "Link", "Soil", "string"][n % 4]);
        format!(
            "type Bed{n} struct {{ META\nA Row{inner} `json:\"a\"`\nB {used} `json:\"b\"` }}\n\
             type Row{n} struct {{ Seeds []string `json:\"seeds{n}\"` }}\n"
        )
    });
    let project = api(&String::from_iter(kinds.chain([shared.into()])));
    for (allowed, arguments, code) in
        [("", "crd", 1), ("recursive-type", "crd --allow-dangerous-types", 0)]
    {
        let run = |threads| {
            let mut command = project.command();
            command.env("RAYON_NUM_THREADS", threads).env("TYPEKUBE_ALLOW", allowed);
            let Run { code, stdout, stderr } = Run::of(command.args(arguments.split(' ')));
            (code, stdout, stderr)
        };
        let alone = run("1");
        assert_eq!(alone.0, code, "{}", alone.2);
        assert!(["2", "8"].map(run) == [alone.clone(), alone]);
    }
}

#[test]
fn every_thread_has_the_stack_for_the_deepest_type() {
    let levels = (0..200).map(|n| format!("type T{n} struct {{ F T{} `json:\"f\"` }}\n", n + 1));
    let kinds = (0..8).map(|n| format!("type Bed{n} struct {{ META\nS T{n} `json:\"s\"` }}\n"));
    let project = api(&String::from_iter(levels.chain(kinds).chain(["type T200 int".into()])));
    Run::of(project.command().env("RAYON_NUM_THREADS", "4").arg("crd")).says(1, &["100 levels"]);
}
