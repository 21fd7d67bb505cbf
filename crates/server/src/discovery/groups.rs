//! The groups and their versions, in the order that clients are to prefer them.

use std::net::SocketAddr;

use serde_json::{Value, json};
use typekube_api::{Catalog, GroupVersion};

use super::resources;

/// When two groups have a resource of one name, kubectl takes the first. Others follow by name.
const PRIORITY: &[&str] = &[
    "",
    "apiregistration.k8s.io",
    "apps",
    "events.k8s.io",
    "authentication.k8s.io",
    "authorization.k8s.io",
    "autoscaling",
    "batch",
    "certificates.k8s.io",
    "networking.k8s.io",
    "extensions",
    "policy",
    "rbac.authorization.k8s.io",
    "storage.k8s.io",
    "admissionregistration.k8s.io",
    "apiextensions.k8s.io",
    "scheduling.k8s.io",
    "coordination.k8s.io",
    "node.k8s.io",
    "discovery.k8s.io",
    "resource.k8s.io",
    "flowcontrol.apiserver.k8s.io",
];

/// `/api`
pub fn core(catalog: &Catalog, address: SocketAddr) -> Value {
    let versions = sorted(catalog, str::is_empty);
    json!({
        "kind": "APIVersions",
        "versions": versions.iter().map(|version| &version.version).collect::<Vec<_>>(),
        "serverAddressByClientCIDRs": [{ "clientCIDR": "0.0.0.0/0", "serverAddress": address }],
    })
}

/// `/apis`
pub fn list(catalog: &Catalog) -> Value {
    let versions = sorted(catalog, |group| !group.is_empty());
    let groups: Value = versions.chunk_by(|a, b| a.group == b.group).map(group).collect();
    json!({ "kind": "APIGroupList", "apiVersion": "v1", "groups": groups })
}

/// `/apis/GROUP`
pub fn one(catalog: &Catalog, name: &str) -> Value {
    let mut group = group(&sorted(catalog, |group| group == name));
    (group["kind"], group["apiVersion"]) = ("APIGroup".into(), "v1".into());
    group
}

/// `/api` or `/apis`, with every resource below it.
pub fn aggregated(catalog: &Catalog, is_core: bool) -> Value {
    let version = |version: &&GroupVersion| {
        let resources = resources::aggregated(catalog, version);
        json!({ "version": version.version, "resources": resources, "freshness": "Current" })
    };
    let group = |versions: &[&GroupVersion]| {
        let metadata = if is_core { json!({}) } else { json!({ "name": name(versions) }) };
        json!({ "metadata": metadata, "versions": versions.iter().map(version).collect::<Value>() })
    };
    let versions = sorted(catalog, |group| group.is_empty() == is_core);
    json!({
        "kind": "APIGroupDiscoveryList",
        "apiVersion": "apidiscovery.k8s.io/v2",
        "metadata": {},
        "items": versions.chunk_by(|a, b| a.group == b.group).map(group).collect::<Value>(),
    })
}

fn group(versions: &[&GroupVersion]) -> Value {
    let entry = |version: &&GroupVersion| json!({ "groupVersion": version.to_string(), "version": version.version });
    json!({
        "name": name(versions),
        "versions": versions.iter().map(entry).collect::<Value>(),
        "preferredVersion": versions.first().map(entry),
    })
}

fn name<'a>(versions: &[&'a GroupVersion]) -> &'a str {
    versions.first().map_or("", |version| &version.group)
}

fn sorted(catalog: &Catalog, is_wanted: impl Fn(&str) -> bool) -> Vec<&GroupVersion> {
    let mut versions: Vec<_> =
        catalog.group_versions().filter(|version| is_wanted(&version.group)).collect();
    versions.sort_by_key(|&version| {
        let priority = PRIORITY.iter().position(|group| *group == version.group);
        (priority.unwrap_or(PRIORITY.len()), &version.group, version.preference())
    });
    versions
}
