//! Listing the folders of a module.

use std::io::ErrorKind;
use std::path::{Component, Path, PathBuf};

use rayon::prelude::*;
use typekube_syntax::Diagnostic;

use crate::Embedded;

/// A folder whose subfolders extend its import path: a module's root, or vendor/.
#[derive(Clone)]
pub struct Tree {
    pub import_path: String,
    pub dir: PathBuf,
    /// The arguments of go.mod's `ignore` directives.
    pub ignores: Vec<String>,
}

/// One folder's listing.
pub struct Folder {
    pub import_path: String,
    pub dir: PathBuf,
    /// How many folders it lies below its tree's root.
    pub depth: usize,
    /// Sorted.
    pub go_files: Vec<String>,
    /// By name, the files that are not on disk.
    pub texts: &'static [(&'static str, &'static str)],
    /// Without links, which Go does not follow.
    subfolders: Vec<String>,
    has_go_mod: bool,
}

impl Folder {
    /// A package whose files are part of this program. It alone has a relative path.
    pub fn embedded(source: &Embedded) -> Self {
        Self {
            import_path: source.import_path.into(),
            dir: Path::new("(built in)").join(source.import_path),
            depth: 0,
            go_files: source.files.iter().map(|(name, _)| (*name).to_owned()).collect(),
            texts: source.files,
            subfolders: Vec::new(),
            has_go_mod: false,
        }
    }
}

impl Tree {
    pub fn new(import_path: &str, dir: PathBuf) -> Self {
        Self { import_path: import_path.to_owned(), dir, ignores: Vec::new() }
    }

    /// The folder that an import path in this tree stands for.
    pub fn dir_of(&self, import_path: &str) -> Option<PathBuf> {
        let rest = import_path.strip_prefix(&self.import_path)?;
        let is_plain = Path::new(rest).components().all(|part| part != Component::ParentDir);
        let is_inside = rest.is_empty() || rest.starts_with('/') || self.import_path.is_empty();
        (is_plain && is_inside).then(|| normalize(&self.dir.join(rest.trim_start_matches('/'))))
    }

    /// The package at an import path, if this tree has Go files there.
    pub fn package(&self, import_path: &str) -> Result<Option<Folder>, Diagnostic> {
        let folder = self.dir_of(import_path).map(|dir| self.list(dir)).transpose()?.flatten();
        Ok(folder.filter(|folder| !folder.go_files.is_empty()))
    }

    /// The packages at and below `start`, where a wildcard would find them.
    pub fn walk(&self, start: PathBuf) -> Result<Vec<Folder>, Diagnostic> {
        let Some(folder) = self.list(start)? else { return Ok(Vec::new()) };
        if folder.has_go_mod && folder.dir != self.dir && !self.import_path.is_empty() {
            return Ok(Vec::new());
        }
        let is_hidden =
            |name: &str| name.starts_with(['.', '_']) || name == "testdata" || name == "vendor";
        let subfolders = folder.subfolders.par_iter().filter(|name| !is_hidden(name));
        let subfolders =
            subfolders.map(|name| folder.dir.join(name)).filter(|dir| !self.ignores(dir));
        let below = subfolders.map(|dir| self.walk(dir)).collect::<Result<Vec<_>, _>>()?;
        let here = Some(folder).filter(|folder| !folder.go_files.is_empty());
        Ok(here.into_iter().chain(below.into_iter().flatten()).collect())
    }

    /// Lists a folder of this tree, if it exists.
    pub fn list(&self, dir: PathBuf) -> Result<Option<Folder>, Diagnostic> {
        let entries = match std::fs::read_dir(&dir) {
            Err(cause)
                if matches!(cause.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) =>
            {
                return Ok(None);
            }
            listing => listing.and_then(Iterator::collect::<Result<Vec<_>, _>>),
        };
        let entries = entries.map_err(|cause| Diagnostic::io("list", &dir, &cause))?;
        let (mut go_files, mut subfolders, mut has_go_mod) = (Vec::new(), Vec::new(), false);
        for entry in entries {
            let Ok(name) = entry.file_name().into_string() else { continue };
            if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                subfolders.push(name);
            } else if name.ends_with(".go") {
                go_files.push(name);
            } else {
                has_go_mod |= name == "go.mod";
            }
        }
        go_files.sort_unstable();
        subfolders.sort_unstable();
        let below = dir.strip_prefix(&self.dir).unwrap_or(&dir);
        Ok(Some(Folder {
            import_path: self.import_path_of(below),
            depth: below.iter().count(),
            dir,
            go_files,
            texts: &[],
            subfolders,
            has_go_mod,
        }))
    }

    /// `below` is a folder's path from the root.
    fn import_path_of(&self, below: &Path) -> String {
        let below = below.iter().map(|part| part.to_string_lossy());
        let root = Some(self.import_path.as_str().into()).filter(|_| !self.import_path.is_empty());
        root.into_iter().chain(below).collect::<Vec<_>>().join("/")
    }

    /// `./name` means that folder of the root, and a bare `name` any folder of that name.
    fn ignores(&self, dir: &Path) -> bool {
        let below = || dir.strip_prefix(&self.dir).unwrap_or(dir);
        self.ignores.iter().any(|ignored| match ignored.strip_prefix("./") {
            Some(from_root) => below() == Path::new(from_root),
            None => below().ends_with(ignored),
        })
    }
}

/// Removes `.` and `..` by the path's text alone, as Go does, so links keep their names.
pub fn normalize(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir => drop(normal.pop()),
            _ => normal.push(part),
        }
    }
    normal
}
