use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};

use crate::project::{Project, Run};

pub const DEEPCOPY: &str = "api/v1/zz_generated.deepcopy.go";
pub const CRD: &str = "config/crd/bases/garden.example.com_beds.yaml";

const EVERYTHING: &str = r#"
[generate]
packages = ["./api/..."]
[generate.swagger-docs]
[generate.deepcopy]
header-file = "header.txt"
year = 2020
[[generate.crd]]
[[generate.crd]]
out = "short"
max-desc-len = 0
[generate.rbac]
role-name = "gardener"
[generate.webhook]
[generate.openapi-gen]
output-file = "openapi/generated.openapi.go"
output-pkg = "example.com/garden/openapi"
[generate.openapi]
out = "spec"
[generate.json-schema]
out = "schemas"
[generate.docs]
"#;

pub fn kind(package: &str, name: &str) -> String {
    format!(
        "// +groupName=garden.example.com\npackage {package}\n\
         import metav1 \"k8s.io/apimachinery/pkg/apis/meta/v1\"\n\
         // {name} holds plants.\n// +kubebuilder:object:root=true\ntype {name} struct {{\n\
         metav1.TypeMeta `json:\",inline\"`\nmetav1.ObjectMeta `json:\"metadata\"`\n}}\n"
    )
}

/// A kind, a role and a webhook, and nothing generated.
pub fn garden() -> Project {
    let markers = "package v1\n\n// +kubebuilder:rbac:groups=core,resources=pods,verbs=get\n\
        // +kubebuilder:webhook:path=/beds,mutating=false,failurePolicy=fail,sideEffects=None,\
        groups=garden.example.com,resources=beds,verbs=create,versions=v1,name=beds.example.com,\
        admissionReviewVersions=v1\n";
    Project::with_apimachinery(&[
        ("api/v1/bed.go", &kind("v1", "Bed")),
        ("api/v1/markers.go", markers),
        ("api/v1/doc.go", "// +k8s:openapi-gen=true\npackage v1\n"),
        ("header.txt", "// Planted in YEAR.\n"),
    ])
}

fn configured(settings: &str) -> Project {
    let project = garden();
    project.write("typekube.toml", settings);
    project
}

#[test]
fn every_section_makes_what_its_command_does() {
    let (project, single) = (configured(EVERYTHING), garden());
    for command in [
        "swagger-docs",
        "controller-gen object:headerFile=header.txt,year=2020 rbac:roleName=gardener webhook paths=./...",
        "crd --out config/crd/bases",
        "crd --out short --max-desc-len 0",
        "openapi-gen --output-dir openapi --output-pkg example.com/garden/openapi ./api/...",
        "openapi --out spec",
        "json-schema --out schemas",
        "docs",
    ] {
        single.ok(command);
    }
    let said = project.ok("generate");
    let written: Vec<&str> =
        said.lines().map(|line| line.strip_prefix("wrote ").unwrap()).collect();
    written.iter().for_each(|path| assert_eq!(project.read(path), single.read(path), "{path}"));
    let count = |project: &Project| walkdir::WalkDir::new(project.path("")).into_iter().count();
    assert_eq!(count(&project), count(&single) + 1);
    assert_eq!(project.ok("generate") + &project.ok("generate --check"), "");
}

#[test]
fn a_subfolder_gives_the_same_files_and_emptied_ones_come_back() {
    let project = configured(EVERYTHING);
    project.ok("generate");
    let before = [DEEPCOPY, CRD].map(|path| project.read(path));
    [DEEPCOPY, CRD].iter().for_each(|path| project.write(path, ""));
    let check = project.run("-C api generate --check");
    check.says(1, &["error[stale]: v1/zz_generated.deepcopy.go is", "beds.yaml is out of date"]);
    assert!(check.stdout.contains("+// Planted in 2020.") && project.read(CRD).is_empty());
    assert_eq!(project.ok("-C api generate").lines().count(), 2);
    assert_eq!([DEEPCOPY, CRD].map(|path| project.read(path)), before);
}

#[test]
fn an_error_in_one_section_stops_them_all() {
    let project = configured(EVERYTHING);
    project.write(
        "api/v1/bed.go",
        &kind("v1", "Bed").replace("}\n", "Depth float64 `json:\"depth\"`\n}\n"),
    );
    project.run("generate").says(1, &["api/v1/bed.go:9"]);
    assert!(!project.has(DEEPCOPY) && !project.has("config") && !project.has("docs"));

    let project = configured("[[generate.crd]]\n[[generate.crd]]\nmax-desc-len = 0\n");
    project.run("generate").says(1, &["two sections write different text to config/crd/bases/"]);
}

#[test]
fn files_that_nothing_makes_any_more_are_found_and_left() {
    let project = configured(EVERYTHING);
    project.write("api/v2/pot.go", &kind("v2", "Pot"));
    project.ok("generate");
    for by_hand in ["config/crd/bases/kustomization.yaml", "docs/api/README.md", "schemas/a/b.json"]
    {
        project.write(by_hand, "{}\n");
    }
    fs::remove_file(project.path("api/v2/pot.go")).unwrap();
    fs::remove_file(project.path("api/v1/markers.go")).unwrap();
    project.run("generate").says(0, &["warning[orphan]"]);

    let check = project.run("generate --check");
    let orphans = check
        .stderr
        .lines()
        .filter_map(|line| line.strip_prefix("error[orphan]: ")?.split(' ').next());
    let expected = [
        "api/v2/zz_generated.deepcopy.go",
        "api/v2/zz_generated.swagger_doc.go",
        "config/crd/bases/garden.example.com_pots.yaml",
        "config/rbac/role.yaml",
        "config/webhook/manifests.yaml",
        "docs/api/pots.v2.garden.example.com.md",
        "schemas/garden.example.com/pot_v2.json",
        "short/garden.example.com_pots.yaml",
        "spec/v3/apis__garden.example.com__v2_openapi.json",
    ];
    assert_eq!((check.code, orphans.collect::<Vec<_>>()), (1, expected.to_vec()));

    let keep = format!("[generate]\nkeep = [\"config/\", {:?}]", expected.join("\", \""))
        .replace('\\', "");
    project.write("typekube.toml", &EVERYTHING.replace("[generate]", &keep));
    project.ok("generate --check");
}

#[test]
fn a_mistake_in_the_file_is_pointed_at() {
    for (settings, code, parts) in [
        ("[generate.crd]\nmax-desc-length = 0", 1, [":2:1", "did you mean `max-desc-len`?"]),
        ("[[generate.docs]]\nformat = \"htlm\"", 1, [":2:10", "did you mean `html`?"]),
        ("[generate.crds]", 1, [":1:11", "did you mean `crd`?"]),
        ("[generate.rbac]", 1, [":1:1", "`role-name`"]),
        ("[generate]\ncrd = true", 1, [":2:7", "such as `[generate.crd]`"]),
        ("[generate.crd]\nyear = 1.5", 1, [":2:8", "a year is"]),
        ("[generate.crd]\npackages = [\"./apis/...\"]", 2, [":2:12", "no such folder"]),
        ("[generate.deepcopy]\nheader = \"Planted\"", 1, [":2:10", "Go comments"]),
        ("[generate.openapi-gen]\noutput-file = \"a.go\"", 1, [":2:15", "`output-pkg`"]),
        ("[lint]", 2, ["lists nothing to generate", "init --stdout"]),
    ] {
        configured(settings).run("generate").says(code, &parts);
    }
    garden().run("generate").says(2, &["`typekube init` writes one"]);
}

#[test]
fn line_ends_and_a_byte_order_mark_in_the_file_change_nothing() {
    let settings = "[generate.deepcopy]\nheader = '''\n/*\nPlanted\n*/\n'''\n";
    let [clean, windows] =
        [settings.to_owned(), format!("\u{feff}{}", settings.replace('\n', "\r\n"))].map(
            |settings| {
                let project = configured(&settings);
                Run::of(project.command().arg("generate")).says(0, &[]);
                project.read(DEEPCOPY)
            },
        );
    assert!(clean.contains("\n/*\nPlanted\n*/\n") && windows == clean);
}

struct Watching(Child);

impl Drop for Watching {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

/// Starts `--watch` in a folder. The function waits for a line with some text, after which a condition holds.
fn watch(project: &Project, folder: &str) -> impl FnMut(&str, &dyn Fn() -> bool) {
    let mut command = project.process();
    command
        .args(["-C", folder, "generate", "--watch"])
        .stdout(Stdio::null())
        .stderr(Stdio::piped());
    let mut watching = Watching(command.spawn().unwrap());
    let mut lines = BufReader::new(watching.0.stderr.take().unwrap()).lines().map(Result::unwrap);
    move |text, holds| {
        let _running = &watching;
        assert!(lines.any(|line| line.contains(text) && holds()), "it ended before `{text}`");
    }
}

#[test]
fn watching_from_above_a_module_sees_its_source() {
    let project = configured("[generate.crd]\npackages = [\"./api/...\"]\n");
    fs::rename(project.path("go.mod"), project.path("api/go.mod")).unwrap();
    let mut until = watch(&project, ".");
    until("up to date", &|| project.has(CRD));
    project.write("api/v1/bed.go", &kind("v1", "Bed").replace("plants", "weeds"));
    until("up to date", &|| project.read(CRD).contains("weeds"));
}

#[test]
fn a_section_that_would_make_nothing_says_so() {
    let project = configured("[generate.openapi-gen]\noutput-pkg = \"a\"\n");
    project.run("generate").says(1, &["names no file to write", "typekube.toml:2:"]);
    project.write("typekube.toml", "[generate.crd]\npackages = []\n");
    project.run("generate").says(1, &["list of packages is empty", "typekube.toml:2:"]);
    project.write("typekube.toml", "[generate.deepcopy]\n");
    project.write("api/v1/bed.go", "package v1\n");
    project.run("generate").says(0, &["no type here asks for deepcopy methods"]);
}

#[test]
fn a_checkout_with_windows_line_ends_in_its_header_too_is_not_stale() {
    let project = configured("[generate.crd]\nheader-file = \"header.txt\"\n");
    project.write("header.txt", "# Ours.\n");
    project.ok("generate");
    for path in ["header.txt", CRD] {
        project.write(path, &project.read(path).replace('\n', "\r\n"));
    }
    project.ok("generate --check");
    project.write("header.txt", "# Ours.\r# Alone.\r");
    project.run("generate").says(1, &["end in a carriage return alone", "header.txt:1:"]);
}

#[test]
fn watching_outlives_a_broken_edit_and_follows_the_settings() {
    let project = configured("[generate.crd]\n");
    let mut until = watch(&project, "api");
    until("up to date", &|| project.has(CRD));
    project.write("api/v1/bed.go", "package v1\ntype Bed struct {");
    until("nothing was written", &|| true);
    project.write("api/v1/bed.go", &kind("v1", "Bed").replace("plants", "weeds"));
    until("up to date", &|| project.read(CRD).contains("weeds"));
    project.write("typekube.toml", "[generate.deepcopy]\nheader-file = \"_new/header.txt\"\n");
    until("nothing was written", &|| true);
    project.write("_new/header.txt", "// Sown.\n");
    until("up to date", &|| project.has(DEEPCOPY));
    project.write("_new/header.txt", "// Watered.\n");
    until("up to date", &|| project.read(DEEPCOPY).contains("Watered"));
}
