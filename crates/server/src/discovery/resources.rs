//! The resources of one version, in the two forms that discovery has.

use std::collections::BTreeSet;

use base64::prelude::{BASE64_STANDARD, Engine};
use ring::digest::{SHA256, digest};
use serde_json::{Value, json};
use typekube_api::crd::Scope;
use typekube_api::{
    Catalog, Exchange, GroupVersion, GroupVersionKind, Resource, Subresource, Verb,
};

/// The order in which a custom resource's verbs are listed. A built-in one's are sorted.
const CUSTOM_ORDER: [Verb; 8] = [
    Verb::Delete,
    Verb::DeleteCollection,
    Verb::Get,
    Verb::List,
    Verb::Patch,
    Verb::Create,
    Verb::Update,
    Verb::Watch,
];

/// An APIResourceList, in which each subresource has an entry of its own.
pub fn list(catalog: &Catalog, version: &GroupVersion) -> Value {
    let mut entries = Vec::new();
    for resource in catalog.resources_in(version) {
        let entry = |name: &str, singular: &str, kind: &GroupVersionKind, verbs| {
            let mut entry = if kind.group_version == *version {
                json!({ "kind": kind.kind })
            } else {
                json!(kind)
            };
            (entry["name"], entry["singularName"]) = (name.into(), singular.into());
            entry["namespaced"] = (resource.scope == Scope::Namespaced).into();
            entry["verbs"] = words(resource, verbs);
            entry
        };
        let mut own =
            entry(&resource.plural, &resource.singular, &resource.kind.gvk, &resource.verbs);
        if resource.verbs.contains(&Verb::Watch) {
            own["storageVersionHash"] = storage_hash(catalog, resource).into();
        }
        entries.push(with_aliases(own, resource));
        entries.extend(resource.subresources.iter().map(|below| {
            entry(
                &format!("{}/{}", resource.plural, below.name),
                "",
                kind_of(below, resource),
                &below.verbs,
            )
        }));
    }
    let mut list = json!({ "kind": "APIResourceList", "groupVersion": version.to_string(), "resources": entries });
    if !version.group.is_empty() {
        list["apiVersion"] = "v1".into();
    }
    list
}

/// The resources as aggregated discovery has them.
pub fn aggregated(catalog: &Catalog, version: &GroupVersion) -> Value {
    let entry = |resource: &Resource| {
        // A built-in resource leaves out the version that it is in itself.
        let response = |kind: &GroupVersionKind| match kind.group_version == *version
            && !resource.is_custom()
        {
            true => json!({ "group": "", "version": "", "kind": kind.kind }),
            false => json!(kind),
        };
        let mut entry = json!({
            "resource": resource.plural,
            "singularResource": resource.singular,
            "responseKind": response(&resource.kind.gvk),
            "scope": resource.scope,
            "verbs": words(resource, &resource.verbs),
        });
        let subresource = |below: &Subresource| {
            let (kind, verbs) = (response(kind_of(below, resource)), words(resource, &below.verbs));
            json!({ "subresource": below.name, "responseKind": kind, "verbs": verbs })
        };
        if !resource.subresources.is_empty() {
            entry["subresources"] = resource.subresources.iter().map(subresource).collect();
        }
        with_aliases(entry, resource)
    };
    catalog.resources_in(version).map(|resource| entry(resource)).collect()
}

fn with_aliases(mut entry: Value, resource: &Resource) -> Value {
    for (key, names) in
        [("shortNames", &resource.short_names), ("categories", &resource.categories)]
    {
        if !names.is_empty() {
            entry[key] = json!(names);
        }
    }
    entry
}

fn kind_of<'a>(below: &'a Subresource, resource: &'a Resource) -> &'a GroupVersionKind {
    if below.exchange == Exchange::Text { &resource.kind.gvk } else { &below.kind.gvk }
}

fn words(resource: &Resource, verbs: &BTreeSet<Verb>) -> Value {
    let order = if resource.is_custom() { CUSTOM_ORDER } else { Verb::ALL };
    order
        .iter()
        .filter(|verb| verbs.contains(verb))
        .map(|verb| format!("{verb:?}").to_lowercase())
        .collect()
}

/// Tells clients when objects need to be written again. It is made as Kubernetes makes it.
fn storage_hash(catalog: &Catalog, resource: &Resource) -> String {
    let GroupVersionKind { group_version: own, kind } = &resource.kind.gvk;
    let group = if own.group == "events.k8s.io" { "" } else { &own.group };
    let stored = match &resource.crd {
        Some(crd) => {
            crd.spec.versions.iter().find(|version| version.storage).map(|version| &version.name)
        }
        None => (catalog.group_versions())
            .filter(|version| {
                version.group == group && catalog.resource(version, &resource.plural).is_some()
            })
            .min_by_key(|&version| version.preference())
            .map(|version| &version.version),
    };
    let name = format!("{group}/{}/{kind}", stored.unwrap_or(&own.version));
    BASE64_STANDARD.encode(&digest(&SHA256, name.as_bytes()).as_ref()[..8])
}
