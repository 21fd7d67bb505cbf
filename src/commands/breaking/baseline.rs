//! The old API: that of a git revision, a module version or some CRDs.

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
use crate::commands::api::{self, Api};
use crate::commands::{self, manifest};

pub struct Baseline {
    pub name: String,
    pub api: Api,
    /// For a revision: the folder that it was read from, and the work tree that this stood for.
    moved: Option<[PathBuf; 2]>,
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
        Some(renamed(self.api.model.locate(origin)?, self.moved.as_ref()))
    }

    fn of_revision(
        name: &str,
        args: &api::Args,
        here: &Path,
        revision: &Revision,
    ) -> Result<Self, Vec<Diagnostic>> {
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
        moved: Option<[PathBuf; 2]>,
    ) -> Result<Self, Vec<Diagnostic>> {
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
                    location: error.location.map(|location| renamed(location, moved.as_ref())),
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
        Ok(Self { name: path.to_owned(), api: Api { catalog, model }, moved: None })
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

fn renamed(location: Location, moved: Option<&[PathBuf; 2]>) -> Location {
    let path = moved.and_then(|[copy, work_tree]| {
        Some(work_tree.join(location.source.path().strip_prefix(copy).ok()?))
    });
    let source = path.and_then(|path| Source::new(path, location.source.text()).ok());
    source.map_or_else(|| location.clone(), |source| source.locate(location.span))
}

/// The same packages at a version of their own module, or of another if `module` names one.
fn at_version(
    pattern: &str,
    module: &str,
    version: &str,
    here: &Path,
    matches: &[Match],
) -> Result<String, Diagnostic> {
    let roots = matches.iter().filter_map(|Match { package, .. }| {
        let (depth, root) = package.dirs_to_root().enumerate().last()?;
        Some((package.import_path().rsplitn(depth + 1, '/').last()?, root))
    });
    let (folder, import_path) =
        (normalize(&here.join(pattern)), pattern.split('@').next().unwrap_or(pattern));
    let below = roots.filter_map(|(own, root)| {
        let rest = match is_folder(pattern) {
            true => folder.strip_prefix(root),
            false => Path::new(import_path).strip_prefix(own),
        };
        Some((own, rest.ok()?))
    });
    let path = match below.max_by_key(|(own, _)| own.len()) {
        Some((own, rest)) => {
            let segments = rest.iter().map(|segment| segment.to_string_lossy());
            segments
                .fold(if module.is_empty() { own } else { module }.to_owned(), |path, segment| {
                    path + "/" + &segment
                })
        }
        None if is_folder(pattern) => {
            return Err(Diagnostic::usage(format!("`{pattern}` is not within one module")));
        }
        None => import_path.to_owned(),
    };
    Ok(format!("{path}@{version}"))
}

/// Whether it can stand before `@`: nothing, or a path that starts with a host.
fn is_module(path: &str) -> bool {
    path.is_empty() || path.split('/').next().is_some_and(|host| host.contains('.'))
}

fn is_release(name: &str) -> bool {
    let numbers = name
        .strip_prefix('v')
        .filter(|rest| rest.starts_with(|first: char| first.is_ascii_digit()));
    numbers.is_some_and(|numbers| numbers.matches('.').count() >= 2)
}
