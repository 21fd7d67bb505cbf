//! The old API: that of a git revision, a module version or some CRDs.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Deserialize;
use typekube_api::crd::Crd;
use typekube_api::{Catalog, Origin};
use typekube_loader::{Loader, Match, is_folder, normalize};
use typekube_model::{Origins, catalog};
use typekube_syntax::{Diagnostic, Location, Source};

use super::git::Revision;
use super::release::{at_version, is_module, is_release};
use crate::commands::api::{self, Api};
use crate::commands::{self, manifest};
use crate::interruption::Deferral;

pub struct Baseline {
    pub name: String,
    pub api: Api,
    moved: Moved,
}

/// Gives the files of a revision's copy the names that they had.
#[derive(Default)]
struct Moved {
    /// The folder that they were read from, and the work tree that this stood for.
    roots: Option<[PathBuf; 2]>,
    renamed: RefCell<BTreeMap<PathBuf, Option<Arc<Source>>>>,
}

impl Baseline {
    /// `matches` are the packages of the new API.
    pub fn load(name: &str, args: &api::Args, matches: &[Match]) -> Result<Self, Vec<Diagnostic>> {
        let here = commands::here()?;
        let of_module = |module, version| {
            let patterns = args
                .patterns
                .iter()
                .map(|pattern| at_version(pattern, module, version, &here, matches));
            Self::of_packages(name, args, &here, &patterns.collect::<Result<Vec<_>, _>>()?, None)
        };
        let is_path = Path::new(name).exists();
        match (Revision::find(name), name.split_once('@')) {
            (Ok(revision), _) => Self::of_revision(name, args, &here, &revision),
            _ if is_path || is_folder(name) => Ok(Self::of_crds(name)?),
            (_, Some((module, version))) if is_module(module) && !version.starts_with('{') => {
                of_module(module, version)
            }
            _ if is_release(name) && !args.patterns.iter().any(|pattern| is_folder(pattern)) => {
                of_module("", name)
            }
            (Err(unknown), _) if is_release(name) => Err(unknown
                .help(format!(
                    "run `git fetch --tags`, or write `@{name}` for the module's version"
                ))
                .into()),
            (Err(unknown), _) => Err(unknown.into()),
        }
    }

    /// A line of the old API, in a file that has the name it had.
    pub fn locate(&self, origin: Origin) -> Option<Location> {
        Some(self.moved.back(self.api.model.locate(origin)?))
    }

    fn of_revision(
        name: &str,
        args: &api::Args,
        here: &Path,
        revision: &Revision,
    ) -> Result<Self, Vec<Diagnostic>> {
        let _deferral = Deferral::start();
        let copy = tempfile::Builder::new().prefix("typekube-").tempdir();
        let copy = copy.map_err(|cause| Diagnostic::io("write", &std::env::temp_dir(), &cause))?;
        revision.copy_go_files(copy.path())?;
        let in_copy = |path: &Path| match normalize(path).strip_prefix(&revision.work_tree) {
            Ok(below) => Ok(copy.path().join(below)),
            Err(_) => Err(Diagnostic::usage(format!(
                "{} is outside the repository of `{name}`",
                path.display()
            ))),
        };
        let pattern = |pattern: &String| match is_folder(pattern) {
            true => Ok(in_copy(&here.join(pattern))?.to_string_lossy().into_owned()),
            false => Ok(pattern.clone()),
        };
        let patterns: Vec<String> =
            args.patterns.iter().map(pattern).collect::<Result<_, Diagnostic>>()?;
        let moved = [copy.path().to_owned(), revision.work_tree.clone()];
        Self::of_packages(name, args, &in_copy(here)?, &patterns, Some(moved))
    }

    /// A package that did not exist yet is no error.
    fn of_packages(
        name: &str,
        args: &api::Args,
        dir: &Path,
        patterns: &[String],
        roots: Option<[PathBuf; 2]>,
    ) -> Result<Self, Vec<Diagnostic>> {
        let moved = Moved { roots, ..Moved::default() };
        let loader: &'static Loader = Box::leak(Box::new(Loader::new(dir, Some(api::TAGS))));
        let loaded = loader.find_existing(patterns).map_err(Vec::from);
        match loaded.and_then(|matches| args.load_quietly(loader, &matches)) {
            Ok(mut api) => {
                add_protobuf(&mut api);
                Ok(Self { name: name.to_owned(), api, moved })
            }
            Err(errors) => {
                let in_old = |error: Diagnostic| Diagnostic {
                    message: format!("in `{name}`: {}", error.message),
                    location: error.location.map(|location| moved.back(location)),
                    ..error
                };
                Err(errors.into_iter().map(in_old).collect())
            }
        }
    }

    fn of_crds(path: &str) -> Result<Self, Diagnostic> {
        let (mut catalog, mut files) = (Catalog::default(), BTreeMap::new());
        for manifest::Object { value: object, place } in manifest::crds::read(&[path.into()])? {
            let invalid = |cause: String| place.point(Diagnostic::error("invalid-crd", cause), "");
            if object["apiVersion"] != "apiextensions.k8s.io/v1" {
                return Err(invalid("only CRDs of apiextensions.k8s.io/v1 are read".to_owned()));
            }
            let crd = Crd::deserialize(&object).map_err(|cause| invalid(cause.to_string()))?;
            if crd.spec.versions.is_empty() {
                return Err(invalid("the CRD has no versions".to_owned()));
            } else if let Some(first) =
                files.insert(crd.metadata.name.clone(), place.file().to_owned())
            {
                return Err(invalid(format!(
                    "{} is in {} too",
                    crd.metadata.name,
                    first.display()
                )));
            }
            catalog.add_crd(&Arc::new(crd));
        }
        let model = commands::model(commands::loader(None)?);
        Ok(Self { name: path.to_owned(), api: Api { catalog, model }, moved: Moved::default() })
    }
}

/// Gives the built-in kinds their messages, which otherwise only a server has.
pub fn add_protobuf(api: &mut Api) {
    let (catalog, origins) = (&api.catalog, Origins::new(api.model));
    let kinds = catalog.resources().filter(|resource| !resource.is_custom()).flat_map(|resource| {
        resource.subresources.iter().map(|below| &below.kind).chain([&resource.kind])
    });
    let decls = kinds.filter_map(|kind| origins.decl(catalog.definition(&kind.definition)?.origin));
    let structs = decls.map(|decl| decl.named()).collect();
    catalog::define_messages(&mut api.catalog, structs);
}

impl Moved {
    fn back(&self, location: Location) -> Location {
        let (Location { source, span }, mut renamed) = (&location, self.renamed.borrow_mut());
        let renamed = renamed.entry(source.path().to_owned()).or_insert_with(|| {
            let [copy, work_tree] = self.roots.as_ref()?;
            Source::new(work_tree.join(source.path().strip_prefix(copy).ok()?), source.text()).ok()
        });
        renamed.as_ref().map_or_else(|| location.clone(), |source| source.locate(*span))
    }
}
