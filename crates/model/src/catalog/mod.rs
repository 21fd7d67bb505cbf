//! The [`Catalog`] of the kinds that some packages serve.

mod crds;
mod genclient;
mod group;
mod messages;
mod options;
mod served;
mod stock;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rayon::prelude::*;
use typekube_api::{Catalog, GroupVersion, Meta, Resource};
use typekube_syntax::{Diagnostic, Location};

use crate::builtin::{Definitions, definition_name};
use crate::{META_V1, Named, Package, Type, TypeDecl, custom};

pub use crds::{has_custom_kinds, is_marked};
pub use group::of as group_of;
pub use messages::define_messages;
pub use stock::Stock;

/// The package of CustomResourceDefinition.
const EXTENSIONS_V1: &str = "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1";

/// The catalog, and every error and warning. With an error among them, the catalog has gaps.
///
/// With a `stock` it is a server's: it has the protobuf messages, and those kinds too where nothing
/// before them has their name.
pub fn derive<'a>(
    packages: &[&'a Package<'a>],
    stock: &[&'a Package<'a>],
    options: &custom::Options,
) -> (Catalog, Vec<Diagnostic>) {
    let mut builder = Builder::default();
    let mut resources = builder.custom_resources(packages, options);
    let custom: BTreeSet<_> =
        resources.iter().map(|(resource, _)| resource.kind.gvk.clone()).collect();
    // A custom kind often has a generated client too, and one version's marker speaks for all.
    let is_custom = |decl: TypeDecl<'a>| {
        crds::is_marked(decl)
            || group::of(decl.package())
                .is_some_and(|version| custom.contains(&version.with_kind(decl.name())))
    };
    let built_in = packages.par_iter().flat_map_iter(|package| served::kinds(package));
    for decl in built_in.filter(|&decl| !is_custom(decl)).collect::<Vec<_>>() {
        resources.extend(builder.resource(decl).map(|resource| (resource, decl)));
    }
    let mut taken: BTreeSet<_> =
        resources.iter().map(|(resource, _)| resource.kind.gvk.clone()).collect();
    let stocked = stock.par_iter().flat_map_iter(|package| {
        let version = group::of(package);
        served::kinds(package)
            .filter_map(move |decl| Some((version.as_ref()?.with_kind(decl.name()), decl)))
    });
    for (kind, decl) in stocked.collect::<Vec<_>>() {
        if taken.insert(kind) {
            resources.extend(builder.resource(decl).map(|resource| (resource, decl)));
        }
    }
    if let Some((_, decl)) = resources.first().filter(|_| custom.is_empty()) {
        builder.add_meta_types(*decl);
    }
    builder.add_schemas();
    if !stock.is_empty() {
        define_messages(&mut builder.catalog, builder.definitions.structs().cloned().collect());
    }
    for (resource, decl) in resources {
        builder.add(resource, decl.location());
    }
    (builder.catalog, builder.diagnostics)
}

#[derive(Default)]
struct Builder<'a> {
    catalog: Catalog,
    definitions: Definitions<'a>,
    diagnostics: Vec<Diagnostic>,
    /// Where each resource so far is declared.
    declared: BTreeMap<(GroupVersion, String), Location>,
}

impl<'a> Builder<'a> {
    /// Asks for what every route needs, from the apimachinery that `kind` is built with.
    fn add_meta_types(&mut self, kind: TypeDecl<'a>) {
        let package = kind.package().import(META_V1).map_err(|error| at(error, kind.location()));
        let Some(package) = self.reported(package) else { return };
        let find = |meta: &Meta| {
            package.find_type(&meta.name()).ok_or_else(|| {
                let message = format!("package {META_V1} has no type `{}`", meta.name());
                Diagnostic::error("unresolved", message)
                    .at(kind.location())
                    .help("use a newer k8s.io/apimachinery")
            })
        };
        for found in Meta::SCHEMAS.iter().map(find) {
            if let Some(decl) = self.reported(found) {
                self.definitions.add(&decl.named());
            }
        }
        for found in Meta::OPTIONS.iter().map(find) {
            if let Some(decl) = self.reported(found) {
                self.add_options(decl);
            }
        }
    }

    fn add_options(&mut self, decl: TypeDecl<'a>) {
        if let Some(parameters) = self.reported(options::parameters(Type::Named(decl.named()))) {
            self.catalog.define_options(definition_name(&decl.named()), parameters);
        }
    }

    fn add_schemas(&mut self) {
        let (schemas, diagnostics) = self.definitions.derive();
        self.diagnostics.extend(diagnostics);
        for (name, mut schema) in schemas {
            if let Some(named) = self.definitions.named(&name).filter(|named| has_type_meta(named))
                && let Some(version) = group::of(named.decl.package())
            {
                schema.set_kinds([&version.with_kind(named.decl.name())]);
            }
            self.catalog.define(name, Arc::new(schema));
        }
    }

    fn add(&mut self, resource: Resource, location: Location) {
        let version = resource.group_version();
        if let Some(name) = unfit_name(&resource) {
            let error = Diagnostic::error(
                "invalid-name",
                format!("`{name}` cannot be part of an API's paths"),
            );
            self.diagnostics.push(error.at(location).help("use letters, digits, `-` and `.`"));
        } else if let Some(first) =
            self.declared.insert((version.clone(), resource.plural.clone()), location.clone())
        {
            let message = format!("{version} has two resources called `{}`", resource.plural);
            let note = format!(
                "the other is at {}:{}",
                first.source.path().display(),
                first.position().line
            );
            self.diagnostics
                .push(Diagnostic::error("duplicate-resource", message).at(location).note(note));
        } else {
            self.catalog.add(resource);
        }
    }

    fn reported<T>(&mut self, result: Result<T, Diagnostic>) -> Option<T> {
        result.map_err(|error| self.diagnostics.push(error)).ok()
    }
}

/// Places an error that has no place of its own.
fn at(error: Diagnostic, location: Location) -> Diagnostic {
    if error.location.is_some() { error } else { error.at(location) }
}

fn has_type_meta(named: &Named) -> bool {
    let Ok(Type::Struct(fields)) = named.underlying() else { return false };
    let mut embedded = fields.fields().into_iter().filter(|field| field.is_embedded());
    embedded.any(|field| field.ty().is_ok_and(|ty| ty.pointee().is(META_V1, "TypeMeta")))
}

/// A name that cannot be a segment of a path. These names also become those of files.
fn unfit_name(resource: &Resource) -> Option<&String> {
    let GroupVersion { group, version } = resource.group_version();
    let names = Some(group)
        .filter(|group| !group.is_empty())
        .into_iter()
        .chain([version, &resource.plural]);
    names.chain(resource.subresources.iter().map(|below| &below.name)).find(|name| {
        let is_plain = |letter: char| letter.is_alphanumeric() || matches!(letter, '-' | '.' | '_');
        !name.starts_with(char::is_alphanumeric) || !name.chars().all(is_plain)
    })
}
