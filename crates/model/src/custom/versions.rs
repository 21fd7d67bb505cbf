//! The versions of a kind to its CRD.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Deserialize;
use typekube_api::crd::{
    Column, Crd, Names, Scale, Scope, SelectableField, Spec, Status, Validation, Version,
};
use typekube_api::plural;
use typekube_api::{Schema, SchemaType};
use typekube_syntax::Diagnostic;

use super::Options;
use super::deriver::Deriver;
use crate::TypeDecl;
use crate::markers::{Marker, MarkerId, Markers};

/// The most nodes that one version's schema may have. etcd holds no CRD of a tenth of that.
const MAX_NODES: usize = 500_000;

/// One version, and the markers by which it speaks for the whole CRD.
pub struct Versioned<'a> {
    decl: TypeDecl<'a>,
    markers: Markers<'a>,
    version: Version,
}

#[derive(Clone, Default, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Resource {
    path: String,
    singular: String,
    short_name: Vec<String>,
    categories: Vec<String>,
    scope: Scope,
}

impl<'a> Deriver<'a, '_> {
    /// The version that a type is, unless a feature gate leaves it out.
    pub(super) fn version(&mut self, decl: TypeDecl<'a>) -> Option<Versioned<'a>> {
        let (package, gate_uses) = (decl.package(), self.gate_uses);
        let markers = self.markers(package, |family| decl.markers(family));
        let flat = self.root(decl);
        // As in OpenShift's own manifests, a gate that changes a kind also brings it in.
        if !self.is_switched_on(&markers) && self.gate_uses == gate_uses {
            return None;
        }
        if flat.size > MAX_NODES {
            let message = format!(
                "the schema of `{}` has over {MAX_NODES} nodes once each type is written out",
                decl.name()
            );
            self.report(package, Diagnostic::error("limit", message).at(decl.location()));
            return None;
        }
        let mut root = Schema::clone(&flat.schema);
        if let Some(metadata) = root.properties.get_mut("metadata") {
            *metadata =
                Arc::new(Schema { origin: metadata.origin, ..Schema::of(SchemaType::Object) });
        }
        let name = package
            .settings()
            .group_version
            .as_ref()
            .map(|(_, version)| version.clone())
            .unwrap_or_default();
        let mut version = Version {
            name,
            served: true,
            schema: Validation { root: Arc::new(root) },
            ..Version::default()
        };
        for error in
            markers.iter().filter_map(|marker| describe_version(&mut version, marker).err())
        {
            self.report(package, error);
        }
        Some(Versioned { decl, markers, version })
    }
}

fn describe_version(version: &mut Version, marker: &Marker) -> Result<(), Diagnostic> {
    let optional = |name: &str| marker.value[name].as_str().map(str::to_owned);
    let text = |name: &str| optional(name).unwrap_or_default();
    match marker.id {
        MarkerId::StorageVersion => version.storage = true,
        MarkerId::UnservedVersion => version.served = false,
        MarkerId::DeprecatedVersion => {
            (version.deprecated, version.deprecation_warning) = (true, optional("warning"))
        }
        MarkerId::Status => version.subresources.get_or_insert_default().status = Some(Status {}),
        MarkerId::Scale => {
            version.subresources.get_or_insert_default().scale = Some(Scale {
                spec_replicas_path: text("specpath"),
                status_replicas_path: text("statuspath"),
                label_selector_path: optional("selectorpath"),
            });
        }
        MarkerId::PrintColumn => {
            // Upstream writes `subresources: {}` for a column.
            version.subresources.get_or_insert_default();
            version
                .additional_printer_columns
                .push(Column { json_path: text("JSONPath"), ..marker.parse()? });
        }
        MarkerId::SelectableField => {
            version.selectable_fields.push(SelectableField { json_path: text("JSONPath") })
        }
        _ => {}
    }
    Ok(())
}

/// The CRD of a kind, unless all its versions are skipped.
pub fn assemble(
    group: &str,
    kind: &str,
    mut versions: Vec<Versioned>,
    options: &Options,
    diagnostics: &mut Vec<Diagnostic>,
) -> Option<Crd> {
    // Where versions disagree the last one wins: the storage version, or else the last by name.
    versions.sort_by(|a, b| {
        (a.version.storage, &a.version.name).cmp(&(b.version.storage, &b.version.name))
    });
    let mut crd = Crd::default();
    let resource = resource(&versions, diagnostics);
    for marker in versions.iter().flat_map(|version| version.markers.all(MarkerId::Metadata)) {
        let pairs =
            [("annotations", &mut crd.metadata.annotations), ("labels", &mut crd.metadata.labels)];
        diagnostics.extend(
            pairs
                .into_iter()
                .filter_map(|(argument, pairs)| add_pairs(pairs, marker, argument).err()),
        );
    }
    versions.retain(|version| !version.markers.has(MarkerId::SkipVersion));
    let decl = versions.last()?.decl;
    let mut versions: Vec<Version> =
        versions.into_iter().map(|versioned| versioned.version).collect();
    versions.sort_by(|a, b| a.name.cmp(&b.name));
    if let [only] = &mut versions[..] {
        only.storage = true;
    }
    diagnostics
        .extend(check_versions(&versions, kind).map(|diagnostic| diagnostic.at(decl.location())));

    let or = |given: String, default: &dyn Fn() -> String| {
        if given.is_empty() { default() } else { given }
    };
    let names = Names {
        kind: kind.to_owned(),
        list_kind: format!("{kind}List"),
        plural: or(resource.path, &|| plural(kind, &options.inflections)),
        singular: or(resource.singular, &|| kind.to_lowercase()),
        short_names: resource.short_name,
        categories: resource.categories,
    };
    crd.metadata.name = format!("{}.{group}", names.plural);
    crd.spec =
        Spec { group: group.to_owned(), names, scope: resource.scope, versions, ..Spec::default() };
    Some(crd)
}

/// What the `+kubebuilder:resource` markers come to. A later one keeps only the two names of an
/// earlier one, and resets its scope and lists.
fn resource(versions: &[Versioned], diagnostics: &mut Vec<Diagnostic>) -> Resource {
    let over = |earlier: Resource, later: Resource| Resource {
        path: if later.path.is_empty() { earlier.path } else { later.path },
        singular: if later.singular.is_empty() { earlier.singular } else { later.singular },
        ..later
    };
    let mut stated = Vec::new();
    for version in versions {
        let markers = version.markers.all(MarkerId::Resource);
        let parsed = markers.filter_map(|marker| {
            let mut stated = marker.clone();
            if stated.value["scope"] == "" {
                stated.value["scope"] = "Namespaced".into();
            }
            Some((marker, stated.parse().map_err(|error| diagnostics.push(error)).ok()?))
        });
        stated.extend(
            parsed
                .reduce(|(_, earlier), (marker, later)| (marker, over(earlier, later)))
                .map(|last| (version, last)),
        );
    }
    let chosen =
        stated.iter().map(|(_, (_, resource))| resource.clone()).fold(Resource::default(), over);
    let winner = stated.last().map_or("", |(versioned, _)| &versioned.version.name);
    for (_, (marker, _)) in
        stated.iter().filter(|(_, (_, resource))| over(chosen.clone(), resource.clone()) != chosen)
    {
        let warning = Diagnostic::warning(
            "versions-disagree",
            format!("version {winner} says otherwise, and it is followed"),
        );
        diagnostics.push(
            warning
                .at(marker.location())
                .help("give every version the same `+kubebuilder:resource`"),
        );
    }
    chosen
}

fn add_pairs(
    pairs: &mut BTreeMap<String, String>,
    marker: &Marker,
    argument: &str,
) -> Result<(), Diagnostic> {
    for pair in
        marker.value[argument].as_array().into_iter().flatten().filter_map(|pair| pair.as_str())
    {
        let (key, value) = pair
            .split_once('=')
            .ok_or_else(|| marker.error(format!("expected `key=value`, found `{pair}`")))?;
        pairs.insert(key.to_owned(), value.to_owned());
    }
    Ok(())
}

fn check_versions(versions: &[Version], kind: &str) -> Option<Diagnostic> {
    let mark_one = "mark exactly one version `+kubebuilder:storageversion`";
    Some(match versions.iter().filter(|version| version.storage).count() {
        0 => Diagnostic::error(
            "versions",
            format!("`{kind}` has several versions and none is stored"),
        )
        .help(mark_one),
        _ if versions.iter().all(|version| !version.served) => {
            Diagnostic::error("versions", format!("no version of `{kind}` is served"))
                .help("remove one `+kubebuilder:unservedversion`")
        }
        1 => return None,
        _ => Diagnostic::warning(
            "versions",
            format!("`{kind}` has several storage versions, which the API server refuses"),
        )
        .help(mark_one),
    })
}
