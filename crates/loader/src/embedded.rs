//! Packages whose source is part of the program.

use std::sync::Arc;

use typekube_syntax::Diagnostic;

use crate::walk::Folder;
use crate::workspace::Workspace;
use crate::{Loader, Package};

/// The source of a package that is not on disk.
pub struct Embedded {
    /// The path that it goes by.
    pub import_path: &'static str,
    /// Each file's name and text, sorted by name.
    pub files: &'static [(&'static str, &'static str)],
}

impl Loader {
    /// Lets these packages answer an import that nothing on this machine does.
    pub fn with_spares(self, spares: &'static [Embedded]) -> Self {
        Self { spares, ..self }
    }

    /// Why a spare had to stand in for a module that go.mod requires, if one did.
    pub fn missing_module(&self) -> Option<&Diagnostic> {
        self.missing_module.get()
    }

    /// A package whose imports resolve as those of `beside` do, or else as they would in the
    /// loader's folder. No import leads to it.
    pub fn embed(
        &self,
        source: &Embedded,
        beside: Option<&Package>,
    ) -> Result<&Package, Diagnostic> {
        let workspace = match beside {
            Some(package) => Arc::clone(&package.workspace),
            None => self.workspace_of(&self.dir)?,
        };
        let folder = Folder::embedded(source);
        let key = (workspace.root.join(&folder.dir), folder.import_path.clone());
        let package = Package::new(folder, workspace, Arc::clone(&self.target), false);
        Ok(self.packages.insert(key, Box::new(package)))
    }

    /// The folder of an import path, or else its spare.
    pub(crate) fn locate(
        &self,
        workspace: &Workspace,
        import_path: &str,
    ) -> Result<Folder, Diagnostic> {
        workspace.locate(import_path, &self.cache).or_else(|cause| {
            let spare = self.spares.iter().find(|spare| spare.import_path == import_path);
            let Some(spare) = spare else { return Err(cause) };
            if cause.rule == "missing-module" {
                self.missing_module.get_or_init(|| cause);
            }
            Ok(Folder::embedded(spare))
        })
    }
}
