//! Starting, stopping, credentials and the data folder.

use super::*;

#[test]
fn only_health_is_anonymous() {
    let (_project, server) = serve_beds();
    let mut stranger = server.client.clone();
    stranger.has_certificate = false;
    assert_eq!(stranger.get("/readyz"), "ok");
    assert_eq!(stranger.expect(403, &format!("GET {BEDS}"), "")["reason"], "Forbidden");
    stranger.expect(401, &format!("GET {BEDS}\nAuthorization: Bearer guess"), "");
}

#[test]
fn a_killed_server_comes_back_to_its_objects_and_its_kubeconfig() {
    let project = garden();
    let first = Running::start(&project, "--crd beds.yaml");
    let (made, kubeconfig) = (first.client.plant("a"), project.read(".typekube/kubeconfig"));
    drop(first);
    let second = Running::start(&project, "--crd beds.yaml");
    assert_eq!(second.client.get(&format!("{BEDS}/a")), made);
    // Another test may have been given the port meanwhile.
    let secrets =
        |text: &str| text.lines().filter(|line| !line.contains("server:")).collect::<String>();
    assert_eq!(secrets(&project.read(".typekube/kubeconfig")), secrets(&kubeconfig));
    assert_eq!(project.read(".typekube/.gitignore"), "*\n");
}

#[test]
fn the_data_is_refused_to_a_second_process_and_to_an_older_one() {
    let project = garden();
    let first = Running::start(&project, "");
    project.run("serve").says(2, &[".typekube/data is in use", &first.process.id().to_string()]);
    drop(first);
    project.write(".typekube/data/format", "2\n");
    project.run("serve").says(2, &[".typekube/data has format 2"]);
}

#[test]
fn flags_for_etcd_that_make_no_sense_are_refused() {
    let project = garden();
    project.write("ca.crt", "not a certificate");
    for (flags, complaint) in [
        ("--etcd 127.0.0.1:2379", "expected http://HOST:PORT"),
        ("--etcd http://127.0.0.1:2379 --memory", "cannot be used with"),
        ("--etcd-cafile ca.crt", "--etcd <"),
        ("--etcd https://127.0.0.1:2379 --etcd-certfile ca.crt", "--etcd-keyfile"),
        ("--etcd http://127.0.0.1:2379 --etcd-cafile ca.crt", "without the TLS"),
        ("--etcd https://127.0.0.1:2379 --etcd-cafile ca.crt", "ca.crt is not in PEM"),
    ] {
        project.run(&format!("serve {flags}")).says(2, &[complaint]);
    }
}

#[test]
fn a_crd_file_means_what_it_would_to_kubectl() {
    let project = garden();
    let deep = "{type: object, properties: {a: ".repeat(40) + "{type: string}" + &"}}".repeat(40);
    let fields = format!("mode: {{type: integer, default: 0644}}, deep: {deep}, soil:");
    project.write("beds.yaml", &CRD.replace("soil:", &fields));
    let server = Running::start(&project, "--crd beds.yaml --memory");
    assert_eq!(server.client.plant("a")["mode"], 0o644);
}

#[test]
fn a_bad_crd_file_is_named() {
    let project = garden();
    project.write("beds.yaml", &CRD.replace("plural: beds", "plural: plots"));
    project.run("serve --memory --crd beds.yaml").says(1, &["beds.yaml", "metadata.name"]);
}

#[cfg(unix)]
#[test]
fn sigterm_ends_the_watches_and_then_the_process() {
    use std::os::unix::fs::PermissionsExt;
    let (project, mut server) = serve_beds();
    let mode = project.path(".typekube/kubeconfig").metadata().unwrap().permissions().mode();
    assert_eq!(mode & 0o777, 0o600);
    let events = server.client.watch(&format!("{BEDS}?watch=true"));
    let kill = format!("kill -TERM {}", server.process.id());
    std::process::Command::new("/bin/sh").args(["-c", &kill]).status().unwrap();
    assert_eq!(events.count(), 0);
    assert!(server.process.wait().unwrap().success());
}

#[cfg(unix)]
#[test]
fn a_write_that_does_not_fit_is_a_500_and_costs_no_other() {
    let project = garden();
    let mut limited = std::process::Command::new("/bin/sh");
    limited.args(["-c", r#"ulimit -f 12000 && exec "$0" "$@""#, env!("CARGO_BIN_EXE_typekube")]);
    let server = Running::start_with(limited, &project, "--crd beds.yaml");
    let soil = "x".repeat(400_000);
    let post = |name: &String| {
        server.client.open(&format!("POST {BEDS}"), &bed(json!({ "name": name }), &soil)).0
    };
    let replies: Vec<_> =
        (10..50).map(|number| format!("b{number}")).map(|name| (post(&name), name)).collect();
    let (kept, refused): (Vec<_>, Vec<_>) = replies.into_iter().partition(|(code, _)| *code == 201);
    assert!(!kept.is_empty() && !refused.is_empty());
    assert!(refused.iter().all(|(code, _)| *code == 500), "{refused:?}");
    let kept: Vec<_> = kept.into_iter().map(|(_, name)| name).collect();
    assert_eq!(server.client.names(BEDS), kept);
    drop(server);
    assert_eq!(Running::start(&project, "--crd beds.yaml").client.names(BEDS), kept);
}
