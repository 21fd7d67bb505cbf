//! The stand-ins for envtest. The conformance suite runs envtest itself on them.

use std::io::{self, Write};
use std::net::{TcpListener, TcpStream};
use std::process::Command;

use crate::project::Project;

#[test]
fn etcd_is_healthy_and_serves_nothing_else() {
    let address = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    let flag = format!("--listen-client-urls=http://{address}");
    let mut etcd =
        Command::new(env!("CARGO_BIN_EXE_typekube")).args(["etcd", &flag]).spawn().unwrap();
    while TcpStream::connect(address).is_err() {
        assert_eq!(etcd.try_wait().unwrap(), None);
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
    let replies = ["/health", "/v3/kv/range"].map(|path| {
        let mut stream = TcpStream::connect(address)?;
        write!(stream, "GET {path} HTTP/1.0\r\n\r\n")?;
        io::read_to_string(stream)
    });
    etcd.kill().and_then(|()| etcd.wait()).unwrap();
    let [health, other] = replies.map(Result::unwrap);
    assert!(
        health.starts_with("HTTP/1.0 200") && other.starts_with("HTTP/1.0 404"),
        "{health}{other}"
    );
}

#[test]
fn help_does_not_make_envtest_pass_an_insecure_port() {
    let project = Project::new(&[]);
    let help = project.run("kube-apiserver --help");
    assert!(help.stdout.contains("--secure-port") && !help.stdout.contains("insecure-port"));
    assert!(project.run("etcd --help").stdout.contains("holds no data"));
}

#[test]
fn rules_of_access_that_cannot_be_honoured_are_refused() {
    let project = Project::new(&[]);
    project.run("kube-apiserver --authorization-mode=Node,RBAC").says(2, &["the mode `Node`"]);
    project.run("kube-apiserver --authorization-config x").says(2, &["--authorization-config"]);
}

#[test]
fn a_bad_flag_or_file_is_named() {
    let project =
        Project::new(&[("apiserver.crt", ""), ("apiserver.key", ""), ("tokens", "a,b,c\nd,e\n")]);
    let run = |flags| project.run(&format!("kube-apiserver --secure-port=0 {flags}"));
    run("--bind-address=here")
        .says(2, &["`here` is no value for --bind-address", "give an IP address"]);
    run("--cert-dir=gone").says(2, &["gone/apiserver.crt"]);
    run("--cert-dir=. --token-auth-file=tokens").says(2, &["tokens:2"]);
    run("--cert-dir=.").says(2, &["cannot set up TLS"]);
    project.run("etcd --listen-client-urls=https://localhost:0").says(2, &["http://HOST:PORT"]);
}

#[test]
fn only_a_flag_that_would_matter_draws_a_warning_and_only_one() {
    let project = Project::new(&[("apiserver.crt", ""), ("apiserver.key", "")]);
    let run = project.run(
        "kube-apiserver --secure-port=0 --cert-dir . --etcd-servers=x --allow-privileged \
         --service-cluster-ip-range=10.0.0.0/24 --disable-admission-plugins=ServiceAccount \
         --feature-gates=A=true --feature-gates=B=true",
    );
    assert_eq!(run.stderr.matches("warning[").count(), 1, "{}", run.stderr);
    run.says(2, &["warning[ignored-flag]", "--feature-gates"]);
}
