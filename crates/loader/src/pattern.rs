//! What `go list` takes: folders, import paths, `...`, and `@version`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;
use typekube_syntax::{Diagnostic, Severity};

use crate::modfile::Version;
use crate::walk::{Folder, normalize};
use crate::workspace::Workspace;
use crate::{Loader, Package};

/// A package that a pattern led to.
#[derive(Clone, Copy)]
pub struct Match<'a> {
    /// The package.
    pub package: &'a Package,
    /// Whether a pattern named it exactly, and not only through `...`.
    pub is_named: bool,
}

impl Loader {
    /// The packages that the patterns match, each once, sorted by import path.
    pub fn find(&self, patterns: &[impl AsRef<str>]) -> Result<Vec<Match<'_>>, Diagnostic> {
        let mut matches = BTreeMap::new();
        for pattern in patterns.iter().map(AsRef::as_ref) {
            let packages = self.expand(pattern).map_err(|diagnostic| match diagnostic.rule {
                "missing-package" if self.dir.join(pattern).exists() => self.no_match(pattern),
                "missing-package" => Diagnostic { severity: Severity::Fatal, ..diagnostic },
                _ => diagnostic,
            })?;
            if packages.is_empty() {
                return Err(self.no_match(pattern));
            }
            for package in packages {
                let found = Match { package, is_named: false };
                let found = matches.entry((package.import_path(), package.dir())).or_insert(found);
                found.is_named |= !pattern.contains("...");
            }
        }
        Ok(matches.into_values().collect())
    }

    /// As [`Self::find`], passing over the patterns that match nothing.
    pub fn find_existing(&self, patterns: &[String]) -> Result<Vec<Match<'_>>, Diagnostic> {
        let matches_some = |pattern: &&String| match self.expand(pattern) {
            Ok(packages) => !packages.is_empty(),
            Err(error) => error.rule != "missing-package",
        };
        self.find(&patterns.iter().filter(matches_some).collect::<Vec<_>>())
    }

    /// The packages that a pattern with `...` matches, sorted by import path. There may be none.
    pub fn find_or_none(&self, pattern: &str) -> Result<Vec<Match<'_>>, Diagnostic> {
        let mut packages = self.expand(pattern)?;
        packages.sort_by_key(|package| package.import_path());
        Ok(packages.into_iter().map(|package| Match { package, is_named: false }).collect())
    }

    /// The packages that `importer` could import whose paths match a pattern. There may be none.
    pub fn find_from(
        &self,
        importer: &Package,
        pattern: &str,
    ) -> Result<Vec<&Package>, Diagnostic> {
        self.expand_imports(&importer.workspace, pattern)
    }

    /// Whether the loader's folder is in a module or a go.work.
    pub fn is_in_module(&self) -> Result<bool, Diagnostic> {
        Ok(self.workspace_of(&self.dir)?.root.is_absolute())
    }

    fn expand(&self, pattern: &str) -> Result<Vec<&Package>, Diagnostic> {
        if is_folder(pattern) {
            return self.expand_folders(Path::new(pattern));
        }
        let (pattern, workspace) = match pattern.trim_end_matches('/').split_once('@') {
            Some((pattern, version)) => (pattern, self.workspace_at_version(pattern, version)?),
            None => (pattern.trim_end_matches('/'), self.workspace_of(&self.dir)?),
        };
        self.expand_imports(&workspace, pattern)
    }

    fn expand_imports(
        &self,
        workspace: &Arc<Workspace>,
        pattern: &str,
    ) -> Result<Vec<&Package>, Diagnostic> {
        let Some((prefix, _)) = pattern.split_once("...") else {
            return Ok(vec![self.package_at(workspace, pattern)?]);
        };
        let mut packages = Vec::new();
        for tree in workspace.trees_matching(prefix, &self.cache)? {
            let start = tree.dir_of(whole_segments(prefix)).unwrap_or_else(|| tree.dir.clone());
            let folders = tree.walk(start)?.into_par_iter();
            let folders = folders.filter(|folder| wildcard_matches(pattern, &folder.import_path));
            packages.par_extend(folders.map(|folder| self.keep(workspace, folder)));
        }
        Ok(packages)
    }

    fn expand_folders(&self, pattern: &Path) -> Result<Vec<&Package>, Diagnostic> {
        let is_literal = |part: &&std::ffi::OsStr| !part.to_string_lossy().contains("...");
        // Split before it is joined, since the current folder may have `...` in its name.
        let start: PathBuf = pattern.iter().take_while(is_literal).collect();
        let (start, pattern) =
            (normalize(&self.dir.join(start)), normalize(&self.dir.join(pattern)));
        let workspace = self.workspace_of(&start)?;
        let mut folders: Vec<Folder> = Vec::new();
        for tree in workspace.trees_under(&start) {
            if start != pattern {
                let start = if start.starts_with(&tree.dir) { &start } else { &tree.dir };
                folders.extend(tree.walk(start.clone())?);
            } else if start.starts_with(&tree.dir) {
                folders
                    .extend(tree.list(start.clone())?.filter(|folder| !folder.go_files.is_empty()));
            }
        }
        let slashed = |path: &Path| path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
        let pattern = slashed(&pattern);
        folders.retain(|folder| wildcard_matches(&pattern, &slashed(&folder.dir)));
        Ok(folders.into_par_iter().map(|folder| self.keep(&workspace, folder)).collect())
    }

    /// Finds the module of `pattern@version`: the longest prefix of the pattern that is one.
    fn workspace_at_version(
        &self,
        pattern: &str,
        version: &str,
    ) -> Result<Arc<Workspace>, Diagnostic> {
        let literal =
            pattern.split_once("...").map_or(pattern, |(prefix, _)| whole_segments(prefix));
        if literal.is_empty() || version.is_empty() {
            let message = format!("`{pattern}@{version}` does not name a module and a version");
            return Err(Diagnostic::usage(message).help("write IMPORT_PATH@VERSION"));
        }
        let prefixes = std::iter::successors(Some(literal), |path| Some(path.rsplit_once('/')?.0));
        let modules: Vec<Version> =
            prefixes.map(|path| Version { path: path.into(), version: version.into() }).collect();
        let cached = modules.iter().find_map(|module| Some((module, self.cache.find(module)?)));
        let mut failures = Vec::new();
        let found = cached.or_else(|| {
            modules.iter().find_map(|module| {
                let download = self.cache.download(module, &std::env::temp_dir());
                Some((module, download.map_err(|failure| failures.extend(failure.note)).ok()?))
            })
        });
        match found {
            Some((module, dir)) => Ok(self.share(Workspace::of_download(&module.path, dir)?)),
            None => {
                // Any prefix may be the module, so any of the causes may be the real one.
                failures.dedup();
                let message = format!("no module provides {pattern} at {version}");
                Err(Diagnostic::error("missing-module", message)
                    .note(failures.join("\n"))
                    .help(format!("run `go mod download MODULE@{version}` for its module")))
            }
        }
    }

    fn no_match(&self, pattern: &str) -> Diagnostic {
        let literal = pattern.split("...").next().unwrap_or(pattern);
        let help = match self.dir.join(literal) {
            path if path.is_file() => "name the folder that holds the file".into(),
            path if !is_folder(pattern) && path.is_dir() => {
                format!("for the folder, write `./{pattern}`")
            }
            path if path.is_dir() && literal == pattern => {
                format!("for the packages below it, write `{}/...`", pattern.trim_end_matches('/'))
            }
            _ if is_folder(pattern) && pattern.contains('@') => {
                "only an import path takes `@version`".into()
            }
            path if is_folder(pattern) && !path.exists() => "there is no such folder".into(),
            _ if pattern.contains('@') => "that version has no packages at that path".into(),
            _ if !is_folder(pattern) => {
                "go.mod requires no module with packages at that path".into()
            }
            _ => "`...` does not enter nested modules, vendor or testdata".into(),
        };
        Diagnostic::usage(format!("`{pattern}` matches no Go package")).help(help)
    }
}

/// Whether a pattern names folders, and not import paths.
pub fn is_folder(pattern: &str) -> bool {
    let path = Path::new(pattern);
    path.has_root() || path.starts_with(".") || path.starts_with("..")
}

/// A prefix of import paths, less the segment that it ends in the middle of.
fn whole_segments(prefix: &str) -> &str {
    prefix.rsplit_once('/').map_or("", |(whole, _)| whole)
}

/// `...` stands for any text, and a final `/...` also for none at all.
fn wildcard_matches(pattern: &str, path: &str) -> bool {
    let Some((head, last)) = pattern.rsplit_once("...") else { return pattern == path };
    let mut pieces = head.split("...");
    let rest = pieces.next().and_then(|first| path.strip_prefix(first));
    let rest =
        rest.and_then(|rest| pieces.try_fold(rest, |rest, piece| Some(rest.split_once(piece)?.1)));
    rest.is_some_and(|rest| rest.ends_with(last))
        || pattern.strip_suffix("/...").is_some_and(|parent| wildcard_matches(parent, path))
}
