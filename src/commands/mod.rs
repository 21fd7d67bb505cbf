//! typekube's own commands, one module each. `api`, `custom_kinds`, `manifest` and `roots` are none:
//! they read the inputs that several commands take.

pub mod api;
pub mod breaking;
pub mod crd;
mod custom_kinds;
pub mod docs;
pub mod explain;
pub mod generate;
pub mod init;
pub mod json_schema;
pub mod link;
pub mod lint;
pub mod manifest;
pub mod manual;
pub mod openapi;
pub mod patch;
pub mod roots;
pub mod serve;
pub mod swagger_docs;
pub mod validate;

use std::path::{Path, PathBuf};

use rayon::prelude::*;
use typekube_loader::Loader;
use typekube_model::markers::{self, Family};
use typekube_model::{Model, Package};
use typekube_syntax::Diagnostic;

/// A loader for the current folder. It lives until the process ends, which frees the syntax trees
/// faster than dropping them would.
pub fn loader(tags: Option<&[&str]>) -> Result<&'static Loader, Diagnostic> {
    Ok(Box::leak(Box::new(Loader::new(&here()?, tags))))
}

/// A model that lives as long as its loader.
pub fn model(loader: &'static Loader) -> &'static Model<'static> {
    Box::leak(Box::new(Model::new(loader)))
}

/// The current folder.
pub fn here() -> Result<PathBuf, Diagnostic> {
    std::env::current_dir().map_err(|cause| Diagnostic::io("read", Path::new("."), &cause))
}

/// Changes the current folder.
pub fn enter(dir: &Path) -> Result<(), Diagnostic> {
    std::env::set_current_dir(dir).map_err(|cause| Diagnostic::io("enter", dir, &cause))
}

/// The year, for the header of a new file.
pub fn this_year() -> String {
    jiff::tz::Offset::UTC.to_datetime(jiff::Timestamp::now()).year().to_string()
}

/// What is wrong with the packages' markers of these families.
pub fn check_markers<'a>(packages: &[&'a Package<'a>], families: &[Family]) -> Vec<Diagnostic> {
    packages.par_iter().flat_map_iter(|package| markers::check(package, families)).collect()
}

/// Whether a walk over a project takes an entry. It passes over what Go does, and `node_modules`.
pub fn is_own(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    !name.starts_with(['.', '_']) && !["vendor", "testdata", "node_modules"].contains(&&*name)
}
