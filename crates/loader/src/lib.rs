//! Patterns to parsed packages, found as the go command finds them but without running it.
//!
//! A [`Loader`] reads each folder and file at most once, on first use, from any thread.

pub mod activity;
mod build_list;
mod constraint;
mod embedded;
mod environment;
mod modfile;
mod module_cache;
mod package;
mod pattern;
mod standard;
mod walk;
mod workspace;

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use elsa::sync::FrozenMap;
use rustc_hash::FxHashMap;
use typekube_syntax::Diagnostic;

pub use embedded::Embedded;
pub use package::{Package, read, read_lines};
pub use pattern::{Match, is_folder};
pub use walk::normalize;

use constraint::Target;
use environment::Environment;
use module_cache::ModuleCache;
use walk::Folder;
use workspace::Workspace;

/// Finds packages, and owns all that it has read.
pub struct Loader {
    dir: PathBuf,
    environment: Environment,
    target: Arc<Target>,
    cache: ModuleCache,
    /// By the folder of their go.work or go.mod.
    workspaces: Mutex<FxHashMap<PathBuf, Arc<Workspace>>>,
    /// By workspace root and import path.
    packages: FrozenMap<(PathBuf, String), Box<Package>>,
    spares: &'static [Embedded],
    is_skipped: fn(&str, &str) -> bool,
    missing_module: OnceLock<Diagnostic>,
}

impl Loader {
    /// A loader that reads patterns from the absolute path `dir`. As with `go build -tags`, any
    /// `tags` take the place of those in `GOFLAGS`.
    pub fn new(dir: &Path, tags: Option<&[&str]>) -> Self {
        Self::with_environment(dir, tags, Environment::of_process())
    }

    fn with_environment(dir: &Path, tags: Option<&[&str]>, environment: Environment) -> Self {
        Self {
            dir: dir.to_owned(),
            target: Arc::new(Target::new(&environment, tags)),
            cache: ModuleCache::new(&environment),
            environment,
            workspaces: Mutex::default(),
            packages: FrozenMap::new(),
            spares: &[],
            is_skipped: |_, _| false,
            missing_module: OnceLock::new(),
        }
    }

    /// Leaves out the files that are known to be of no use, by their import path and name.
    pub fn skipping(self, is_skipped: fn(&str, &str) -> bool) -> Self {
        Self { is_skipped, ..self }
    }

    /// The package that `import_path` means in the files of `importer`.
    pub fn import(&self, importer: &Package, import_path: &str) -> Result<&Package, Diagnostic> {
        self.package_at(&importer.workspace, import_path)
    }

    /// The same, unless it cannot be found or would have to be downloaded.
    pub fn import_if_present(&self, importer: &Package, import_path: &str) -> Option<&Package> {
        let is_present = importer.workspace.is_present(import_path, &self.cache);
        is_present.then(|| self.import(importer, import_path).ok())?
    }

    fn package_at(
        &self,
        workspace: &Arc<Workspace>,
        import_path: &str,
    ) -> Result<&Package, Diagnostic> {
        match self.packages.get(&(workspace.root.clone(), import_path.to_owned())) {
            Some(package) => Ok(package),
            None if workspace.is_standard(import_path) => {
                Ok(self.keep(workspace, standard::locate(import_path, &self.environment)?))
            }
            None => Ok(self.keep(workspace, self.locate(workspace, import_path)?)),
        }
    }

    fn keep(&self, workspace: &Arc<Workspace>, mut folder: Folder) -> &Package {
        folder.go_files.retain(|name| !(self.is_skipped)(&folder.import_path, name));
        let key = (workspace.root.clone(), folder.import_path.clone());
        let in_module_cache = self.cache.holds(&folder.dir);
        let package =
            Package::new(folder, Arc::clone(workspace), Arc::clone(&self.target), in_module_cache);
        // If another thread came first, its package stays and is returned.
        self.packages.insert(key, Box::new(package))
    }

    /// The workspace that a go command run in `dir` would use.
    fn workspace_of(&self, dir: &Path) -> Result<Arc<Workspace>, Diagnostic> {
        let found = Workspace::around(dir, &self.environment)?;
        Ok(self.share(found))
    }

    fn share(&self, workspace: Workspace) -> Arc<Workspace> {
        let mut workspaces = self.workspaces.lock().unwrap_or_else(PoisonError::into_inner);
        Arc::clone(workspaces.entry(workspace.root.clone()).or_insert_with(|| Arc::new(workspace)))
    }
}

#[cfg(test)]
mod tests;
