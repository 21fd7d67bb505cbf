#![cfg(unix)]

use std::fs;

use crate::project::{Project, Run};

fn run(project: &Project, program: &str, argument: &str) -> Run {
    Run::of(assert_cmd::Command::new(project.path(program)).arg(argument))
}

#[test]
fn the_layout_is_the_one_that_a_kubebuilder_makefile_accepts() {
    let project = Project::new(&[("Makefile", "CONTROLLER_TOOLS_VERSION ?= v0.19.0\n")]);
    project.ok("link bin");
    let versioned = project.path("bin").canonicalize().unwrap().join("controller-gen-v0.19.0");
    assert_eq!(fs::read_link(project.path("bin/controller-gen")).unwrap(), versioned);
    assert!(fs::symlink_metadata(versioned).unwrap().is_file());
    assert_eq!(run(&project, "bin/controller-gen", "--version").stdout, "Version: v0.19.0\n");
}

#[test]
fn each_name_runs_its_own_stand_in() {
    let project = Project::new(&[]);
    project.ok("link tools");
    assert!(run(&project, "tools/genswaggertypedocs", "--help").stdout.contains("--type-src"));
    assert!(run(&project, "tools/openapi-gen", "--help").stdout.contains("--output-pkg"));
    run(&project, "tools/controller-gen-v0.23.0", "--colour").says(1, &["--colour"]);
}

#[test]
fn an_installed_tool_is_replaced_and_never_written_through() {
    let project = Project::new(&[("common", "upstream"), ("bin/controller-gen", "upstream")]);
    std::os::unix::fs::symlink("../common", project.path("bin/controller-gen-v0.20.0")).unwrap();
    for _ in 0..2 {
        project.ok("link bin --controller-tools-version v0.20.0");
        assert_eq!(run(&project, "bin/controller-gen", "--version").stdout, "Version: v0.20.0\n");
    }
    assert_eq!(project.read("common"), "upstream");
}

#[test]
fn a_folder_reached_through_a_link_gets_a_warning() {
    let project = Project::new(&[("Makefile", "CONTROLLER_TOOLS_VERSION ?= v0.19.0\n")]);
    std::os::unix::fs::symlink(".", project.path("again")).unwrap();
    Run::of(project.command().env("PWD", project.path("again")).args(["link", "bin"]))
        .says(0, &["warning[linked-folder]", "cd -P"]);
}

#[test]
fn a_computed_version_must_be_given() {
    let project = Project::new(&[("Makefile", "CONTROLLER_TOOLS_VERSION := $(shell cat pin)\n")]);
    project.run("link bin").says(2, &["--controller-tools-version"]);
    project.run("link bin --controller-tools-version ../v1").says(2, &["is not a version"]);
    assert!(!project.has("bin"));
}

#[test]
fn the_printed_variables_lead_a_shell_to_envtests_programs() {
    let project = Project::new(&[]);
    let exports = Run::of(project.command().args(["link", "Kim's tools"])).stdout;
    let script =
        format!(r#"{exports} cd /; "$TEST_ASSET_ETCD" -h; "$TEST_ASSET_KUBE_APISERVER" -h"#);
    let help = Run::of(assert_cmd::Command::new("sh").args(["-c", &script])).stdout;
    assert!(help.contains("--listen-client-urls") && help.contains("--cert-dir"), "{help}");
}
