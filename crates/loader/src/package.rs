//! One package: its files, parsed when they are first asked for.

use std::borrow::Borrow;
use std::io::Read;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use rayon::prelude::*;
use typekube_syntax::ast::File;
use typekube_syntax::{Diagnostic, MAX_FILE_SIZE, Source, parse};

use crate::constraint::Target;
use crate::walk::Folder;
use crate::workspace::Workspace;

/// A folder of Go files, and the workspace that its imports resolve in.
pub struct Package {
    folder: Folder,
    pub(crate) workspace: Arc<Workspace>,
    target: Arc<Target>,
    in_module_cache: bool,
    /// One for each file name.
    slots: Vec<Slot>,
}

/// Each file has its own lock and no lock is held across parallel work, so threads that want the same
/// package share the parsing and cannot deadlock.
#[derive(Default)]
struct Slot {
    /// Whether a thread has begun on it, so that another had better take the next.
    is_taken: AtomicBool,
    /// `None` if a build constraint leaves the file out.
    parsed: OnceLock<Result<Option<File>, Diagnostic>>,
}

impl Package {
    pub(crate) fn new(
        mut folder: Folder,
        workspace: Arc<Workspace>,
        target: Arc<Target>,
        in_module_cache: bool,
    ) -> Self {
        folder.go_files.retain(|name| target.admits_name(name));
        let slots = folder.go_files.iter().map(|_| Slot::default()).collect();
        Self { folder, workspace, target, in_module_cache, slots }
    }

    /// The path by which it is imported.
    pub fn import_path(&self) -> &str {
        &self.folder.import_path
    }

    /// Its folder, as an absolute path.
    pub fn dir(&self) -> &Path {
        &self.folder.dir
    }

    /// Its folder and those above it, up to the root of its module.
    pub fn dirs_to_root(&self) -> impl Iterator<Item = &Path> {
        self.dir().ancestors().take(self.folder.depth + 1)
    }

    /// Whether one of its imports is of the standard library.
    pub fn is_standard(&self, import_path: &str) -> bool {
        self.workspace.is_standard(import_path)
    }

    /// The version of a module that its imports would come from.
    pub fn version_of(&self, module: &str) -> Option<&str> {
        self.workspace.version_of(module)
    }

    /// Whether it lies in the module cache, which only Go may write to.
    pub fn in_module_cache(&self) -> bool {
        self.in_module_cache
    }

    /// The sorted names of its Go files, less tests and those named for another system.
    pub fn file_names(&self) -> &[String] {
        &self.folder.go_files
    }

    /// The files that a build would compile, sorted by name, or every file's first error.
    pub fn files(&self) -> Result<Vec<&File>, Vec<Diagnostic>> {
        self.files_named(|_| true)
    }

    /// Those of [`Self::files`] whose names are wanted. The others are not read.
    pub fn files_named(
        &self,
        wanted: impl Fn(&str) -> bool,
    ) -> Result<Vec<&File>, Vec<Diagnostic>> {
        let mut slots: Vec<_> = self.file_names().iter().zip(&self.slots).collect();
        slots.retain(|(name, _)| wanted(name));
        slots.par_iter().with_max_len(1).for_each(|(name, slot)| {
            if !slot.is_taken.swap(true, Ordering::Relaxed) {
                slot.parsed.get_or_init(|| self.parse(name));
            }
        });
        let parsed = slots.iter().map(|(name, slot)| slot.parsed.get_or_init(|| self.parse(name)));
        all_or_errors(
            parsed.map(|it| it.as_ref().map(Option::as_ref).map_err(Clone::clone)).collect(),
        )
    }

    /// Reads those of [`Self::files`] whose names are wanted, and does not keep them. A pass that
    /// needs each file once then reuses the same memory.
    pub fn read_files(&self, wanted: impl Fn(&str) -> bool) -> Result<Vec<File>, Vec<Diagnostic>> {
        let names: Vec<&String> = self.file_names().iter().filter(|name| wanted(name)).collect();
        all_or_errors(names.into_par_iter().map(|name| self.parse(name)).collect())
    }

    fn parse(&self, name: &str) -> Result<Option<File>, Diagnostic> {
        let path = self.dir().join(name);
        let source = match self.folder.texts.iter().find(|(file, _)| *file == name) {
            Some(&(_, text)) => Source::new(path, text)?,
            None => read(&path)?,
        };
        // Go refuses it, but it has to be possible to generate an emptied file again.
        if source.text().trim_start().is_empty() && name.contains("generated") {
            return Ok(None);
        }
        source.check_line_ends()?;
        self.target.admits(&source, self.workspace.go_minor)?.then(|| parse(&source)).transpose()
    }
}

/// Reads a text file, unless it is past [`MAX_FILE_SIZE`].
pub fn read(path: &Path) -> Result<Arc<Source>, Diagnostic> {
    let failed = |cause| Diagnostic::io("read", path, &cause);
    let file = std::fs::File::open(path).map_err(failed)?;
    let size = file.metadata().map_err(failed)?.len();
    Source::check_size(path, size)?;
    let mut bytes = Vec::with_capacity(size as usize);
    // A pipe or a device has no size to check beforehand.
    file.take(MAX_FILE_SIZE as u64 + 1).read_to_end(&mut bytes).map_err(failed)?;
    crate::activity::count_file();
    Source::new(path, bytes)
}

/// As [`read`], for a text in which a carriage return alone would end no line.
pub fn read_lines(path: &Path) -> Result<Arc<Source>, Diagnostic> {
    read(path).and_then(|source| source.check_line_ends().map(|()| source))
}

fn all_or_errors<F: Borrow<File>>(
    parsed: Vec<Result<Option<F>, Diagnostic>>,
) -> Result<Vec<F>, Vec<Diagnostic>> {
    let mut errors = Vec::new();
    let files: Vec<F> = parsed
        .into_iter()
        .filter_map(|file| file.map_err(|error| errors.push(error)).ok()?)
        .collect();
    errors.extend(stray_package_clause(files.iter().map(F::borrow)));
    if errors.is_empty() { Ok(files) } else { Err(errors) }
}

fn stray_package_clause<'a>(mut files: impl Iterator<Item = &'a File>) -> Option<Diagnostic> {
    let first = files.next()?;
    let name = first.text(first.package);
    let stray = files.find(|file| file.text(file.package) != name)?;
    let message = format!("{} in the same folder is in package `{name}`", first.name());
    let diagnostic = Diagnostic::error("package-name", message).at(stray.locate(stray.package));
    Some(diagnostic.help("a folder holds one package"))
}
