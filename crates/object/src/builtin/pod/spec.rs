//! The defaults and refusals of a pod spec, wherever it stands.

use std::collections::HashSet;

use serde_json::{Value, json};

use crate::builtin::check::Check;
use crate::field::FieldError;
use crate::json::{Json, find};
use crate::names;

const PROBES: [&str; 3] = ["/livenessProbe", "/readinessProbe", "/startupProbe"];
/// 0644.
const FILE_MODE: u32 = 420;

pub fn default_spec(spec: &mut Value) {
    spec.fill("/restartPolicy", "Always");
    spec.fill("/dnsPolicy", "ClusterFirst");
    spec.fill("/schedulerName", "default-scheduler");
    spec.fill("/terminationGracePeriodSeconds", 30);
    spec.fill("/securityContext", json!({}));
    // The two are one field, and the newer name wins.
    let account = ["/serviceAccountName", "/serviceAccount"]
        .map(|pointer| spec.text(pointer))
        .into_iter()
        .find(|name| !name.is_empty());
    if let Some(account) = account.map(str::to_owned) {
        spec.set("/serviceAccountName", account.as_str());
        spec.set("/serviceAccount", account);
    }
    for list in ["/initContainers", "/containers", "/ephemeralContainers"] {
        spec.each(list).for_each(default_container);
    }
    spec.each("/volumes").for_each(default_volume);
}

fn default_container(container: &mut Value) {
    container.fill("/imagePullPolicy", pull_policy(container.text("/image")));
    container.fill("/terminationMessagePath", "/dev/termination-log");
    container.fill("/terminationMessagePolicy", "File");
    container.each("/ports").for_each(|port| port.fill("/protocol", "TCP"));
    container
        .each("/env")
        .for_each(|variable| variable.fill_within("/valueFrom/fieldRef/apiVersion", "v1"));
    for pointer in PROBES {
        let Some(probe) = find(container, pointer) else { continue };
        for (field, value) in [
            ("/timeoutSeconds", 1),
            ("/periodSeconds", 10),
            ("/successThreshold", 1),
            ("/failureThreshold", 3),
        ] {
            probe.fill(field, value);
        }
        probe.fill_within("/grpc/service", "");
    }
    for pointer in PROBES.into_iter().chain(["/lifecycle/postStart", "/lifecycle/preStop"]) {
        if let Some(handler) = find(container, pointer) {
            handler.fill_within("/httpGet/path", "/");
            handler.fill_within("/httpGet/scheme", "HTTP");
        }
    }
}

/// An image is pulled each time if its tag is `latest`, which it is if it has no tag and no digest.
fn pull_policy(image: &str) -> &'static str {
    let (name, digest) =
        image.split_once('@').map_or((image, None), |(name, digest)| (name, Some(digest)));
    let tag = name.rsplit('/').next().and_then(|last| Some(last.split_once(':')?.1));
    if tag == Some("latest") || tag.is_none() && digest.is_none() && !name.is_empty() {
        "Always"
    } else {
        "IfNotPresent"
    }
}

fn default_volume(volume: &mut Value) {
    if volume.entries("").all(|(key, _)| key == "name") {
        volume.set("/emptyDir", json!({}));
    }
    for pointer in [
        "/secret/defaultMode",
        "/configMap/defaultMode",
        "/downwardAPI/defaultMode",
        "/projected/defaultMode",
    ] {
        volume.fill_within(pointer, FILE_MODE);
    }
    volume.fill_within("/hostPath/type", "");
    volume.fill_within("/ephemeral/volumeClaimTemplate/spec/volumeMode", "Filesystem");
    let default_fields = |source: &mut Value| {
        source
            .each("/downwardAPI/items")
            .for_each(|item| item.fill_within("/fieldRef/apiVersion", "v1"))
    };
    default_fields(volume);
    for source in volume.each("/projected/sources") {
        default_fields(source);
        source.fill_within("/serviceAccountToken/expirationSeconds", 3600);
    }
}

pub fn check_spec(spec: &mut Check) {
    let (mut volumes, mut containers) = (HashSet::new(), HashSet::new());
    spec.each("volumes", |volume| {
        volume.required("name");
        volume.name("name", names::label);
        volume.unique("name", &mut volumes);
    });
    spec.required("containers");
    for list in ["containers", "initContainers"] {
        spec.each(list, |container| {
            check_container(container, &volumes);
            container.unique("name", &mut containers);
        });
    }
    spec.one_of("restartPolicy", &["Always", "OnFailure", "Never"]);
    spec.one_of("dnsPolicy", &["ClusterFirstWithHostNet", "ClusterFirst", "Default", "None"]);
}

fn check_container(container: &mut Check, volumes: &HashSet<String>) {
    container.required("name");
    container.name("name", names::label);
    container.required("image");
    let mut port_names = HashSet::new();
    container.each("ports", |port| {
        port.unique("name", &mut port_names);
        match port.value.number("/containerPort") {
            0 => port.errors.push(FieldError::required(port.path.child("containerPort"), "")),
            _ => port.port("containerPort"),
        }
        port.port("hostPort");
        port.one_of("protocol", &["SCTP", "TCP", "UDP"]);
    });
    container.each("env", |variable| _ = variable.required("name"));
    container.each("volumeMounts", |mount| {
        mount.required("name");
        let name = mount.value.text("/name");
        if !volumes.contains(name) {
            mount.errors.push(FieldError::not_found(mount.path.child("name"), name));
        }
        mount.required("mountPath");
    });
    container.one_of("imagePullPolicy", &["Always", "IfNotPresent", "Never"]);
}
