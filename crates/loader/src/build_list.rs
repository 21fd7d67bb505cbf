//! Which version of each required module a build uses, and where its source comes from.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use crate::modfile::{ModFile, Origin, Replace, Version};
use crate::module_cache::ModuleCache;

#[derive(Clone, Default)]
pub struct BuildList {
    versions: BTreeMap<String, Version>,
    /// The first that applies wins.
    replaces: Vec<Replace>,
}

impl BuildList {
    /// Requires a module, unless a newer version of it is required already.
    pub fn require(&mut self, module: &Version) {
        if self.versions.get(&module.path).is_none_or(|chosen| module.is_newer_than(chosen)) {
            self.versions.insert(module.path.clone(), module.clone());
        }
    }

    /// Adds one file's replacements, which yield to those added before.
    pub fn replace(&mut self, replaces: &[Replace]) {
        let (exact, general): (Vec<_>, Vec<_>) =
            replaces.iter().cloned().partition(|replace| replace.version.is_some());
        self.replaces.extend(exact.into_iter().chain(general));
    }

    /// The required modules.
    pub fn modules(&self) -> impl Iterator<Item = &Version> {
        self.versions.values()
    }

    /// Adds what the required modules require in turn: minimal version selection over the go.mod
    /// files on this machine. From Go 1.17 on, a tidy go.mod lists the outcome itself.
    pub fn completed(&self, cache: &ModuleCache) -> Self {
        let mut complete = self.clone();
        let mut pending: Vec<Version> = self.versions.values().cloned().collect();
        let mut seen: FxHashSet<Version> = pending.iter().cloned().collect();
        while let Some(module) = pending.pop() {
            complete.require(&module);
            let path = match self.origin(&module) {
                Origin::Folder(dir) => dir.join("go.mod"),
                Origin::Download(module) => cache.download_file(&module, "mod"),
            };
            // Go fetches only the go.mod files that can matter, so one that is absent does not.
            let requires = ModFile::read(&path).map(|file| file.requires).unwrap_or_default();
            pending.extend(requires.into_iter().filter(|required| seen.insert(required.clone())));
        }
        complete
    }

    /// The version of a module that is read, or that is required if a folder replaces it.
    pub fn version_of(&self, path: &str) -> Option<&str> {
        let required = self.versions.get(path)?;
        match self.replacement(required) {
            Some(Origin::Download(other)) => Some(&other.version),
            _ => Some(&required.version),
        }
    }

    /// Where a module's source is, once it is replaced.
    pub fn origin(&self, module: &Version) -> Origin {
        self.replacement(module).cloned().unwrap_or_else(|| Origin::Download(module.clone()))
    }

    fn replacement(&self, module: &Version) -> Option<&Origin> {
        let applies = |replace: &&Replace| {
            replace.path == module.path
                && replace.version.as_ref().is_none_or(|only| *only == module.version)
        };
        self.replaces.iter().find(applies).map(|replace| &replace.with)
    }
}
