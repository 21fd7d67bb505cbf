use crate::project::Project;

const WEBHOOK: &str = "// +kubebuilder:webhook:name=beds.example.com,mutating=false,path=/beds,\
    failurePolicy=fail,sideEffects=none,groups=core,resources=pods,verbs=create,versions=v1,\
    admissionReviewVersions=v1";

fn with_markers(markers: &str) -> Project {
    Project::new(&[("a.go", &format!("package v1\n\n{markers}\n"))])
}

fn operator() -> Project {
    let rbac = "// +kubebuilder:rbac:groups=core,resources=pods,verbs=get";
    with_markers(&format!(
        "{WEBHOOK}\n{rbac}\n\n// +kubebuilder:object:root=true\ntype Bed struct{{}}"
    ))
}

#[test]
fn rules_merge_into_one_role_for_each_namespace() {
    let project = with_markers(
        "// +kubebuilder:rbac:groups=core,resources=pods;secrets,verbs=get\n\
         // +kubebuilder:rbac:groups=\"\",resources=secrets;pods,verbs=*\n\
         // +kubebuilder:rbac:urls=/metrics,verbs=get,namespace=shed",
    );
    let expected = "\
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: gardener
rules:
- apiGroups:
  - \"\"
  resources:
  - pods
  - secrets
  verbs:
  - '*'
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: gardener
  namespace: shed
rules:
- nonResourceURLs:
  - /metrics
  verbs:
  - get
";
    assert_eq!(project.ok("controller-gen rbac:roleName=gardener output:stdout"), expected);
}

#[test]
fn no_verb_is_lost_when_merging_makes_two_rules_alike() {
    let project = with_markers(
        "// +kubebuilder:rbac:groups=a,resources=beds,verbs=get\n\
         // +kubebuilder:rbac:groups=b,resources=beds,verbs=get\n\
         // +kubebuilder:rbac:groups=a;b,resources=beds,verbs=list",
    );
    let role = project.ok("controller-gen rbac:roleName=r output:stdout");
    assert!(role.ends_with("  - a\n  - b\n  resources:\n  - beds\n  verbs:\n  - get\n  - list\n"));
}

#[test]
fn a_rule_that_touches_a_function_is_left_out_with_a_warning() {
    let project = with_markers(
        "// +kubebuilder:rbac:resources=beds,verbs=get\n\n\
         // +kubebuilder:rbac:resources=taps,verbs=get\nfunc Water() {}",
    );
    let run = project.run("controller-gen rbac:roleName=r output:stdout");
    run.says(0, &["a.go:5:4", "blank line"]);
    assert_eq!(run.stderr.matches("warning").count(), 1);
    assert!(run.stdout.contains("beds") && !run.stdout.contains("taps"));
}

#[test]
fn a_webhook_takes_its_patch() {
    let patch = r#"{"failurePolicy":null,"rules":[],"objectSelector":{"matchLabels":{"a":"b"}}}"#;
    let expected = "\
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: validating-webhook-configuration
webhooks:
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: webhook-service
      namespace: system
      path: /beds
  name: beds.example.com
  objectSelector:
    matchLabels:
      a: b
  sideEffects: None
";
    let project = with_markers(&format!("{WEBHOOK},patch=`{patch}`"));
    assert_eq!(project.ok("controller-gen webhook output:stdout"), expected);
}

#[test]
fn a_faulty_webhook_is_an_error_at_its_marker_and_nothing_is_written() {
    for (argument, message) in [
        ("url=u", "`path` or `url`"),
        ("timeoutSeconds=31", "from 1 to 30"),
        ("patch=`{\"objectSelector\":{\"labels\":{}}}`", "unknown field `labels`"),
    ] {
        let project = operator();
        project.write("b.go", &format!("package v1\n\n{WEBHOOK},{argument}\n"));
        project.run("controller-gen rbac:roleName=r webhook").says(1, &[message, "b.go:3:4"]);
        assert!(!project.has("config"));
    }
}

#[test]
fn output_rules_place_the_files() {
    let code = "zz_generated.deepcopy.go";
    for (rules, folders) in [
        ("paths=.", ["", "config/rbac/", "config/webhook/"]),
        ("output:dir=all", ["all/", "all/", "all/"]),
        ("output:artifacts:config=yaml", ["", "yaml/", "yaml/"]),
        ("output:rbac:dir=own output:artifacts:config=yaml,code=go", ["go/", "own/", "yaml/"]),
    ] {
        let project = operator();
        project.ok(&format!("controller-gen object rbac:roleName=r webhook {rules}"));
        for (folder, name) in folders.iter().zip([code, "role.yaml", "manifests.yaml"]) {
            assert!(project.has(&format!("{folder}{name}")), "{rules}: no {folder}{name}");
        }
    }
    let project = operator();
    assert_eq!(project.ok("controller-gen object webhook output:none"), "");
    assert!(!project.has(code) && !project.has("config"));
}

#[test]
fn a_wildcard_enters_nested_modules_but_not_the_cache_and_build_tags_choose_files() {
    let rule = "package v1\n\n// +kubebuilder:rbac:resources=taps,verbs=get\n";
    let tagged = format!("//go:build extra\n\n{rule}");
    let project = Project::new(&[
        ("a.go", "package v1\n"),
        ("testdata/m/go.mod", "module m.io\n"),
        ("testdata/m/a.go", &tagged),
        (".cache/m/go.mod", "module cached.io\n"),
        (".cache/m/a.go", rule),
    ]);
    let command = "controller-gen rbac:roleName=r paths=./... output:stdout";
    assert_eq!(project.ok(command), "");
    assert!(project.ok(&format!("{command} --load-build-tags=other,extra")).contains("taps"));
}

#[test]
fn wrong_usage_exits_1_and_says_why() {
    let project = operator();
    for (arguments, message) in [
        ("paths=.", "no generator is named"),
        ("--colour", "--colour"),
        ("webhok", "did you mean `webhook`?"),
        ("rbac", "`roleName` is missing"),
        ("object object", "named twice"),
        ("object output:rbac:none", "which is not run"),
        ("object:headerFile=absent", "cannot read absent"),
        ("object applyconfiguration:headerFile=h", "does not support the `applyconfiguration`"),
        ("schemapatch:manifests=m", "does not support the `schemapatch`"),
    ] {
        project.run(&format!("controller-gen {arguments}")).says(1, &[message]);
    }
}

#[test]
fn help_lists_the_options_and_the_markers_of_the_named_generators() {
    let project = operator();
    assert_eq!(project.ok("controller-gen --version"), "Version: v0.23.0\n");
    assert!(project.ok("controller-gen --help").contains("--load-build-tags"));
    project.run("controller-gen -h").says(0, &["rbac:roleName=STRING[,fileName=STRING]"]);
    project.run("controller-gen crd -w").says(0, &["+kubebuilder:validation:items:Enum"]);
    let json: serde_json::Value =
        serde_json::from_str(&project.ok("controller-gen object -wwww")).unwrap();
    assert_eq!(json[0]["markers"].as_array().unwrap().len(), 6);
}
