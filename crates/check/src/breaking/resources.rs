//! Versions, kinds, and how each kind is served.

use std::collections::BTreeSet;

use rayon::prelude::*;
use typekube_api::crd::{Scale, Version};
use typekube_api::{Catalog, GroupVersion, Kind, Origin, Resource, Verb};

use super::change::{Change, Found, code, codes, missing};
use super::node::Node;
use super::{Rule, fields};

pub fn compare(old: &Catalog, new: &Catalog) -> Vec<Change> {
    let mut versions: Vec<&GroupVersion> =
        old.group_versions().chain(new.group_versions()).collect();
    versions.sort_by_key(|&version| (&version.group, version.preference()));
    versions.dedup();
    versions.into_par_iter().flat_map_iter(|version| compare_version([old, new], version)).collect()
}

fn compare_version(catalogs: [&Catalog; 2], version: &GroupVersion) -> Vec<Change> {
    let [old, new] =
        catalogs.map(|catalog| Vec::from_iter(catalog.resources_in(version).map(|each| &**each)));
    let mut changes = Vec::new();
    let line = |side: usize, resource: Option<&&Resource>| {
        resource
            .and_then(|resource| root(catalogs[side], resource))
            .map_or(Origin::default(), |root| root.origin)
    };
    if old.is_empty() || new.is_empty() {
        let kinds = codes(old.iter().chain(&new).map(|resource| &resource.kind.gvk.kind));
        let mut found = Found {
            changes: &mut changes,
            version,
            path: "",
            old: line(0, old.first()),
            new: line(1, new.first()),
        };
        match old.first() {
            Some(first) => {
                let fate = removal(catalogs[1], first, &mut found);
                found.breaks(Rule::RemovedVersion, format!("{fate}, with {kinds}"));
            }
            None => found.safe(format!("is new, with {kinds}")),
        }
        return changes;
    }
    let added =
        new.iter().filter(|resource| !old.iter().any(|other| other.kind.gvk == resource.kind.gvk));
    for resource in old.iter().chain(added) {
        let [before, after] =
            [&old, &new].map(|all| all.iter().find(|other| other.kind.gvk == resource.kind.gvk));
        let path = &resource.kind.gvk.kind;
        let mut found = Found {
            changes: &mut changes,
            version,
            path,
            old: line(0, before),
            new: line(1, after),
        };
        match (before, after) {
            (Some(before), Some(after)) => compare_resource(catalogs, [before, after], &mut found),
            (Some(before), None) => {
                let fate = removal(catalogs[1], before, &mut found);
                found.breaks(Rule::RemovedKind, fate);
            }
            (None, _) => found.safe("is new"),
        }
    }
    changes
}

/// What became of a resource. A version that is still declared has a line to point at.
fn removal(new: &Catalog, gone: &Resource, found: &mut Found) -> &'static str {
    let name = gone.crd.as_ref().map(|crd| &crd.metadata.name);
    let mut crds = new.resources().filter_map(|resource| resource.crd.as_ref());
    let crd = crds
        .find(|crd| Some(&crd.metadata.name) == name && crd.spec.names.kind == gone.kind.gvk.kind);
    let mut versions = crd.into_iter().flat_map(|crd| &crd.spec.versions);
    match versions.find(|version| version.name == found.version.version) {
        Some(unserved) => {
            found.new = unserved.schema.root.origin;
            "is no longer served"
        }
        None => "was removed",
    }
}

/// A custom kind's schema as its CRD has it, before a server adds the standard fields.
fn root<'a>(catalog: &'a Catalog, resource: &'a Resource) -> Option<Node<'a>> {
    match resource.crd_version() {
        Some(version) => Some(Node::root(catalog, &version.schema.root, true)),
        None => defined(catalog, &resource.kind),
    }
}

fn defined<'a>(catalog: &'a Catalog, kind: &Kind) -> Option<Node<'a>> {
    Some(Node::root(catalog, catalog.definition(&kind.definition)?, false))
}

fn compare_resource(catalogs: [&Catalog; 2], [old, new]: [&Resource; 2], found: &mut Found) {
    if old.scope != new.scope {
        found.breaks(
            Rule::ChangedScope,
            format!("went from {:?} scope to {:?}", old.scope, new.scope),
        );
    }
    let names = [
        ("plural", Rule::ChangedName, &old.plural, &new.plural),
        ("list kind", Rule::ChangedName, &old.list.gvk.kind, &new.list.gvk.kind),
        ("singular", Rule::RemovedName, &old.singular, &new.singular),
    ];
    for (what, rule, old, new) in names.into_iter().filter(|(.., old, new)| old != new) {
        found.breaks(rule, format!("has the {what} {}, which was {}", code(new), code(old)));
    }
    compare_sets("short name", Rule::RemovedName, [&old.short_names, &new.short_names], found);
    compare_sets("category", Rule::RemovedName, [&old.categories, &new.categories], found);
    compare_sets("verb", Rule::RemovedOperation, [&verbs(&old.verbs), &verbs(&new.verbs)], found);
    compare_subresources(catalogs, [old, new], found);
    if let (Some(before), Some(after)) = (old.crd_version(), new.crd_version()) {
        compare_crd_versions(before, after, found);
        compare_unserved([old, new], found);
    }
    if let (Some(before), Some(after)) = (root(catalogs[0], old), root(catalogs[1], new)) {
        fields::compare([before, after], [&old.kind, &new.kind], found);
    }
}

fn compare_sets(what: &str, rule: Rule, [old, new]: [&[String]; 2], found: &mut Found) {
    for gone in missing(old, new) {
        found.breaks(rule, format!("lost the {what} {}", code(gone)));
    }
    for added in missing(new, old) {
        found.safe(format!("has the new {what} {}", code(added)));
    }
}

fn verbs(verbs: &BTreeSet<Verb>) -> Vec<String> {
    verbs.iter().map(|verb| format!("{verb:?}").to_lowercase()).collect()
}

fn compare_subresources(catalogs: [&Catalog; 2], [old, new]: [&Resource; 2], found: &mut Found) {
    let had_status =
        root(catalogs[0], old).is_some_and(|root| root.field_names().contains("status"));
    for after in &new.subresources {
        let Some(before) = old.subresources.iter().find(|below| below.name == after.name) else {
            match after.name.as_str() {
                "status" if had_status => found.breaks(
                    Rule::ChangedSubresource,
                    "has a new `status` subresource, so other writes now ignore the status",
                ),
                name => found.safe(format!("has the new subresource {}", code(name))),
            }
            continue;
        };
        let path = &format!("{}/{}", found.path, after.name);
        let mut found = found.at(path, found.old, found.new);
        compare_sets(
            "verb",
            Rule::RemovedOperation,
            [&verbs(&before.verbs), &verbs(&after.verbs)],
            &mut found,
        );
        if before.kind.gvk != after.kind.gvk {
            let [was, is] = [before, after].map(|below| {
                code(format!("{} {}", below.kind.gvk.group_version, below.kind.gvk.kind))
            });
            found.breaks(Rule::ChangedType, format!("takes {is}, and took {was}"));
        } else if after.kind != new.kind
            && !old.is_custom()
            && !new.is_custom()
            && let (Some(was), Some(is)) =
                (defined(catalogs[0], &before.kind), defined(catalogs[1], &after.kind))
        {
            fields::compare([was, is], [&before.kind, &after.kind], &mut found);
        }
    }
    for gone in old
        .subresources
        .iter()
        .filter(|gone| !new.subresources.iter().any(|below| below.name == gone.name))
    {
        found.breaks(Rule::RemovedOperation, format!("lost the subresource {}", code(&gone.name)));
    }
}

fn compare_crd_versions(old: &Version, new: &Version, found: &mut Found) {
    let [was, is] = [old, new].map(|version| {
        Vec::from_iter(version.selectable_fields.iter().map(|field| field.json_path.clone()))
    });
    compare_sets("selectable field", Rule::RemovedOperation, [&was, &is], found);
    if let [Some(was), Some(is)] =
        [old, new].map(|version| version.subresources.as_ref()?.scale.as_ref())
        && was != is
    {
        let gains_selector = *was == Scale { label_selector_path: None, ..is.clone() };
        let paths = [&is.spec_replicas_path, &is.status_replicas_path]
            .into_iter()
            .chain(&is.label_selector_path);
        found.add(
            (!gains_selector).then_some(Rule::ChangedSubresource),
            format!("now scales by {}", codes(paths)),
        );
    }
    let flags = [
        (new.storage && !old.storage, "is now the version that is stored"),
        (new.deprecated && !old.deprecated, "is now deprecated"),
        (old.deprecated && !new.deprecated, "is no longer deprecated"),
        (
            old.additional_printer_columns != new.additional_printer_columns,
            "has other printer columns",
        ),
    ];
    flags.into_iter().filter(|(is_so, _)| *is_so).for_each(|(_, what)| found.safe(what));
}

/// No catalog has a resource for these, yet objects may be stored in one.
fn compare_unserved([old, new]: [&Resource; 2], found: &mut Found) {
    let (Some(old), Some(new)) = (&old.crd, &new.crd) else { return };
    let is_kept = |name: &str| new.spec.versions.iter().any(|version| version.name == name);
    let mut shared =
        old.spec.versions.iter().filter(|version| version.served && is_kept(&version.name));
    // One version speaks for the CRD.
    if shared.next_back().is_some_and(|last| last.name == found.version.version) {
        for gone in
            old.spec.versions.iter().filter(|version| !version.served && !is_kept(&version.name))
        {
            let what = format!(
                "lost the {} version {}",
                if gone.storage { "stored" } else { "unserved" },
                code(&gone.name)
            );
            found.add(gone.storage.then_some(Rule::RemovedVersion), what);
        }
    }
}
