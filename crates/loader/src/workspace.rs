//! The modules of one build, and the folder that an import path means in it.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use typekube_syntax::Diagnostic;

use crate::build_list::BuildList;
use crate::environment::Environment;
use crate::modfile::{ModFile, Origin, Version};
use crate::module_cache::ModuleCache;
use crate::walk::{Folder, Tree, normalize};

/// What a go.work, a go.mod or a `@version` sets up.
#[derive(Default)]
pub struct Workspace {
    pub root: PathBuf,
    /// The newest Go that it asks for.
    pub go_minor: u32,
    /// The modules being worked on.
    main: Vec<Tree>,
    /// If it is set, all other packages come from here.
    vendor: Option<Tree>,
    listed: BuildList,
    complete: OnceLock<BuildList>,
    /// Where `go mod download` runs.
    download_dir: PathBuf,
}

/// A module that may provide a package, and may not be on disk yet.
enum Candidate {
    Present(Tree),
    Absent(String, Version),
}

impl Workspace {
    /// The workspace of the go.work or go.mod at or above `dir`. Outside any module, folders still
    /// load, under import paths that start with `_`, but imports do not.
    pub fn around(dir: &Path, environment: &Environment) -> Result<Self, Diagnostic> {
        let nearest = |name| dir.ancestors().map(|dir| dir.join(name)).find(|path| path.is_file());
        let go_work = match environment.get("GOWORK") {
            Some("off") => None,
            Some("auto") | None => nearest("go.work"),
            Some(path) => Some(normalize(&dir.join(path))),
        };
        let module_dir = nearest("go.mod").and_then(|path| Some(path.parent()?.to_owned()));
        if let Some(path) = go_work {
            let work = ModFile::read(&path)?;
            // Go refuses a module that go.work leaves out. Its own go.mod says enough.
            if module_dir.as_ref().is_none_or(|dir| work.uses.contains(dir)) {
                return Self::of_modules(path.parent().unwrap_or(dir), Some(&work), environment);
            }
        }
        match module_dir {
            Some(dir) => Self::of_modules(&dir, None, environment),
            None => Ok(Self::default()),
        }
    }

    /// A downloaded module with its own requirements, as `go run PACKAGE@VERSION` sees it.
    pub fn of_download(path: &str, dir: PathBuf) -> Result<Self, Diagnostic> {
        let go_mod = dir.join("go.mod");
        let file = if go_mod.is_file() { ModFile::read(&go_mod)? } else { ModFile::default() };
        let mut workspace =
            Self { root: dir.clone(), download_dir: std::env::temp_dir(), ..Self::default() };
        workspace.add_main(path, dir, &file);
        Ok(workspace)
    }

    fn of_modules(
        root: &Path,
        go_work: Option<&ModFile>,
        environment: &Environment,
    ) -> Result<Self, Diagnostic> {
        let mut workspace =
            Self { root: root.into(), download_dir: root.into(), ..Self::default() };
        let alone = ModFile { uses: vec![root.into()], ..ModFile::default() };
        let work = go_work.unwrap_or(&alone);
        workspace.listed.replace(&work.replaces);
        for dir in &work.uses {
            let path = dir.join("go.mod");
            let file = ModFile::read(&path)?;
            if file.module.is_empty() {
                let message = format!("{} has no `module` line", path.display());
                return Err(Diagnostic::error("module-file", message));
            }
            workspace.listed.replace(&file.replaces);
            workspace.add_main(&file.module, dir.clone(), &file);
        }
        let vendor = root.join("vendor");
        let is_vendored = match environment.flag("mod") {
            Some(mode) => mode == "vendor",
            None => workspace.go_minor >= 14 && is_vendor_for(&vendor, go_work.is_some()),
        };
        workspace.vendor = is_vendored.then(|| Tree::new("", vendor));
        Ok(workspace)
    }

    fn add_main(&mut self, path: &str, dir: PathBuf, file: &ModFile) {
        self.go_minor = self.go_minor.max(file.go_minor);
        self.main.push(Tree { ignores: file.ignores.clone(), ..Tree::new(path, dir) });
        file.requires.iter().for_each(|module| self.listed.require(module));
    }

    /// The main modules at or below `dir`, or else the tree that `dir` lies in.
    pub fn trees_under(&self, dir: &Path) -> Vec<Tree> {
        let around = self.vendor.iter().chain(&self.main).filter(|tree| dir.starts_with(&tree.dir));
        let around = around.max_by_key(|tree| tree.dir.as_os_str().len());
        let below = self.main.iter().filter(|tree| tree.dir != dir && tree.dir.starts_with(dir));
        let trees: Vec<Tree> = around.into_iter().chain(below).cloned().collect();
        if trees.is_empty() {
            let root = dir.ancestors().last().unwrap_or(dir);
            return vec![Tree::new("_", root.to_owned())];
        }
        trees
    }

    /// The trees that may hold import paths which start with `prefix`.
    pub fn trees_matching(
        &self,
        prefix: &str,
        cache: &ModuleCache,
    ) -> Result<Vec<Tree>, Diagnostic> {
        let overlaps = |module: &str| module.starts_with(prefix) || contains(module, prefix);
        let candidates = self.candidates(&overlaps, cache).into_iter();
        candidates.map(|candidate| self.fetch(candidate, cache)).collect()
    }

    /// Whether an import path is the standard library's: it starts with no host and is in no module.
    pub fn is_standard(&self, import_path: &str) -> bool {
        let has_host = import_path.split('/').next().is_some_and(|first| first.contains('.'));
        let main = self.main.iter().map(|tree| tree.import_path.as_str());
        !has_host
            && !main
                .chain(self.listed.modules().map(|module| module.path.as_str()))
                .any(|module| contains(module, import_path))
    }

    /// Whether a module on this machine has the package.
    pub fn is_present(&self, import_path: &str, cache: &ModuleCache) -> bool {
        self.candidates(&|module| contains(module, import_path), cache).iter().any(|candidate| {
            matches!(candidate, Candidate::Present(tree) if matches!(tree.package(import_path), Ok(Some(_))))
        })
    }

    /// The version of a module that is required, or that was asked for with `@version`.
    pub fn version_of(&self, module: &str) -> Option<&str> {
        match self.main.iter().find(|tree| tree.import_path == module) {
            Some(tree) => Some(tree.dir.file_name()?.to_str()?.split_once('@')?.1),
            None => self.listed.version_of(module),
        }
    }

    /// The folder of the package with this import path.
    pub fn locate(&self, import_path: &str, cache: &ModuleCache) -> Result<Folder, Diagnostic> {
        let mut candidates = self.candidates(&|module| contains(module, import_path), cache);
        // The longest path first, but nothing is downloaded while a module on disk may do.
        candidates.sort_by_key(|candidate| match candidate {
            Candidate::Present(tree) => (false, usize::MAX - tree.import_path.len()),
            Candidate::Absent(path, _) => (true, usize::MAX - path.len()),
        });
        let is_required = !candidates.is_empty() && self.vendor.is_none();
        for candidate in candidates {
            if let Some(folder) = self.fetch(candidate, cache)?.package(import_path)? {
                return Ok(folder);
            }
        }
        let missing =
            Diagnostic::error("missing-package", format!("cannot find package {import_path}"));
        Err(missing.help(if is_required {
            "its module has no Go files at that path; check the path and the module's version"
                .into()
        } else if self.vendor.is_some() {
            "it is not in vendor/; import it, then run `go mod vendor`".into()
        } else if self.main.is_empty() {
            "there is no go.mod here or above; run in a module, or add `@version`".into()
        } else {
            format!("go.mod requires no module that holds it; run `go get {import_path}`")
        }))
    }

    fn candidates(&self, wanted: &dyn Fn(&str) -> bool, cache: &ModuleCache) -> Vec<Candidate> {
        let local = self.main.iter().filter(|tree| wanted(&tree.import_path)).chain(&self.vendor);
        let mut candidates: Vec<_> = local.cloned().map(Candidate::Present).collect();
        if self.vendor.is_some() {
            return candidates;
        }
        let is_listed =
            !candidates.is_empty() || self.listed.modules().any(|module| wanted(&module.path));
        let list = match self.go_minor >= 17 && is_listed {
            true => &self.listed,
            false => self.complete.get_or_init(|| self.listed.completed(cache)),
        };
        let is_main = |path: &str| self.main.iter().any(|tree| tree.import_path == path);
        for required in list.modules().filter(|it| wanted(&it.path) && !is_main(&it.path)) {
            let path = required.path.as_str();
            candidates.push(match list.origin(required) {
                Origin::Folder(dir) => Candidate::Present(Tree::new(path, dir)),
                Origin::Download(module) => match cache.find(&module) {
                    Some(dir) => Candidate::Present(Tree::new(path, dir)),
                    None => Candidate::Absent(path.to_owned(), module),
                },
            });
        }
        candidates
    }

    fn fetch(&self, candidate: Candidate, cache: &ModuleCache) -> Result<Tree, Diagnostic> {
        match candidate {
            Candidate::Present(tree) if self.vendor.is_none() && !tree.dir.is_dir() => {
                let (module, dir) = (tree.import_path, tree.dir.display());
                let message = format!("module {module} is replaced by {dir}, which is no folder");
                Err(Diagnostic::error("missing-module", message).help("correct its `replace` line"))
            }
            Candidate::Present(tree) => Ok(tree),
            Candidate::Absent(path, module) => {
                Ok(Tree::new(&path, cache.download(&module, &self.download_dir)?))
            }
        }
    }
}

/// Go passes over a module's vendor/ under a go.work, and a go.work's without one.
fn is_vendor_for(vendor: &Path, has_go_work: bool) -> bool {
    let list = std::fs::read(vendor.join("modules.txt"));
    list.is_ok_and(|list| list.starts_with(b"## workspace") == has_go_work)
}

/// Whether `import_path` is the module's own path or lies below it.
fn contains(module: &str, import_path: &str) -> bool {
    import_path.strip_prefix(module).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}
