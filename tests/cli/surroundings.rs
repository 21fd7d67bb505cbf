//! Closed pipes, full disks, loops of links and Ctrl-C: each ends cleanly and leaves no draft.
#![cfg(unix)]

use std::io::{BufRead, BufReader, Write};
use std::os::unix::fs::symlink;
use std::os::unix::process::ExitStatusExt;
use std::process::{Command, Stdio};

use crate::kinds::{BED, api};
use crate::project::{Project, Run};

/// The commands that write into the folder `out`.
const WRITERS: [&str; 7] = [
    "crd --out out",
    "docs --out out",
    "openapi --out out",
    "json-schema --out out",
    "controller-gen crd paths=./v1 output:dir=out",
    "openapi-gen --output-dir out --output-pkg example.com/out ./v1",
    "link out",
];

/// The command, after a line of shell.
fn after(setup: &str, project: &Project, arguments: &str) -> Command {
    let mut command = Command::new("/bin/sh");
    command.args([
        "-c",
        &format!("{setup}\nexec \"$0\" {arguments}"),
        env!("CARGO_BIN_EXE_typekube"),
    ]);
    command.current_dir(project.path("")).env_clear().env("PATH", "").env("GOENV", "off");
    command.env("GOMODCACHE", project.path(".cache"));
    command
}

fn files(project: &Project) -> Vec<String> {
    let entries = walkdir::WalkDir::new(project.path("")).sort_by_file_name().into_iter().flatten();
    let files = entries.filter(|entry| !entry.file_type().is_dir());
    files.map(|entry| entry.file_name().to_string_lossy().into_owned()).collect()
}

#[test]
fn a_write_that_finds_no_room_changes_nothing() {
    let project = api(BED);
    let before = files(&project);
    let others =
        ["init", "swagger-docs", "controller-gen object paths=./v1", "lint --write-baseline"];
    for arguments in WRITERS.into_iter().chain(others) {
        let run = Run::of(&mut after("ulimit -f 0", &project, arguments).into());
        assert!(run.code > 0 && run.stderr.contains("too large"), "{arguments}: {run:?}");
        assert_eq!(files(&project), before, "{arguments}");
    }
}

#[test]
fn a_server_without_room_leaves_no_folder_that_git_would_see() {
    let project = api(BED);
    Run::of(&mut after("ulimit -f 0", &project, "serve").into()).says(2, &["too large"]);
    assert!(!project.has(".typekube"));
}

#[test]
fn a_kubeconfig_goes_into_a_pipe_and_does_not_replace_it() {
    let project = api(BED);
    symlink("/dev/stdout", project.path("pipe")).unwrap();
    let mut server = project.process();
    server.args(["serve", "--memory", "--kubeconfig-out", "pipe"]);
    let mut server = server.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let lines = BufReader::new(server.stdout.take().unwrap()).lines().map(Result::unwrap);
    let said: String = lines.take_while(|line| !line.starts_with("ready: ")).collect();
    server.kill().and_then(|()| server.wait()).unwrap();
    assert!(said.contains("client-key-data") && project.path("pipe").is_symlink(), "{said}");
}

#[test]
fn a_link_to_a_file_that_is_yet_to_be_stays_a_link() {
    let project = api(BED);
    symlink("./.typekube/../real", project.path("link")).unwrap();
    let mut server = project.process();
    server.args(["serve", "--data-dir", "./.typekube/data", "--kubeconfig-out", "link"]);
    let mut server = server.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    BufReader::new(server.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    server.kill().and_then(|()| server.wait()).unwrap();
    assert!(
        project.read("real").contains("client-key-data") && project.has(".typekube/.gitignore")
    );

    let crd = "garden.example.com_beds.yaml";
    symlink("kept.yaml", project.path(crd)).unwrap();
    project.ok("crd --out .");
    assert!(project.path(crd).is_symlink() && project.has("kept.yaml"));
}

#[test]
fn a_loop_of_links_is_not_searched_and_cannot_be_written_to() {
    let project = api(BED);
    let clean = project.ok("crd");
    symlink("..", project.path("v1/up")).unwrap();
    symlink("out", project.path("out")).unwrap();
    assert_eq!(project.ok("crd"), clean);
    let before = files(&project);
    for arguments in WRITERS {
        let run = project.run(arguments);
        assert!(run.code > 0 && run.stderr.contains("cannot "), "{arguments}: {run:?}");
        assert_eq!(files(&project), before, "{arguments}");
    }
}

#[test]
fn a_closed_pipe_is_no_error() {
    let project = api(BED);
    for arguments in
        ["crd", "openapi", "explain beds", "init --stdout", "controller-gen -w", "--help"]
    {
        let (_, closed) = std::io::pipe().unwrap();
        let output = after("", &project, arguments).stdout(closed).output().unwrap();
        assert!(output.status.success() && output.stderr.is_empty(), "{arguments}: {output:?}");
    }
}

/// Sends SIGINT as soon as a path appears, if the run is still going by then.
fn interrupt(project: &Project, arguments: &str, path: &str) {
    let mut run = after("", project, arguments);
    let mut run = run.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    let script = format!("read go && kill -INT {}", run.id());
    let mut signal =
        Command::new("/bin/sh").args(["-c", &script]).stdin(Stdio::piped()).spawn().unwrap();
    while run.try_wait().unwrap().is_none() {
        if project.has(path) {
            signal.stdin.as_mut().unwrap().write_all(b"\n").unwrap();
            break;
        }
        std::thread::yield_now();
    }
    signal.wait().unwrap();
    let status = run.wait().unwrap();
    assert!(status.success() || status.signal() == Some(signal_hook::consts::SIGINT), "{status}");
}

#[test]
fn ctrl_c_leaves_all_files_or_none() {
    const KINDS: usize = 300;
    let project =
        api(&String::from_iter((0..KINDS).map(|n| format!("type Bed{n} struct {{ META }}\n"))));
    let before = files(&project).len();
    interrupt(&project, "crd --out out", "out");
    let files = files(&project);
    assert!(!files.iter().any(|name| name.starts_with(".typekube")), "{files:?}");
    assert!([before, before + KINDS].contains(&files.len()), "{files:?}");
}

#[test]
fn ctrl_c_while_a_server_starts_leaves_a_whole_data_folder() {
    let project = api(BED);
    interrupt(&project, "serve", ".typekube/data/lock");
    let files = files(&project);
    assert!(project.has(".typekube/data/objects.redb"), "{files:?}");
    assert!(!files.iter().any(|name| name.starts_with(".tmp")), "{files:?}");
}
