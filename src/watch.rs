//! Waiting for the user to save a file.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use notify::{Event, EventKind, RecommendedWatcher, RecursiveMode, Watcher};
use typekube_emit::deepcopy;
use typekube_emit::swagger_doc::Style;
use typekube_syntax::{Diagnostic, Severity};
use walkdir::{DirEntry, WalkDir};

use crate::commands::{self, is_own};

/// An editor saves in several steps, and git changes many files at once.
const QUIET: Duration = Duration::from_millis(50);

/// The changes to the Go source around the current folder, and to some other files and folders.
pub struct Changes {
    watcher: RecommendedWatcher,
    events: Receiver<notify::Result<Event>>,
    /// That of go.work, or else of go.mod, or else the project's.
    root: Option<PathBuf>,
    others: Vec<PathBuf>,
    /// Which files count in those that are folders. A log there would wake the run that writes to it.
    is_read: fn(&Path) -> bool,
}

impl Changes {
    /// Begin before the first load, so that no save is missed. Outside a module, the source is
    /// looked for in `project`.
    pub fn begin(
        project: Option<&Path>,
        others: &[PathBuf],
        is_read: fn(&Path) -> bool,
    ) -> Result<Self, Diagnostic> {
        let here = commands::here()?;
        let holding = |name| here.ancestors().find(|folder| folder.join(name).is_file());
        let root = holding("go.work").or_else(|| holding("go.mod")).or(project).map(Path::to_owned);
        let others = others.iter().filter_map(|path| real(&here.join(path))).collect();
        let (sender, events) = mpsc::channel();
        let watcher = notify::recommended_watcher(sender).map_err(unwatchable)?;
        let mut changes = Self { watcher, events, root, others, is_read };
        changes.cover()?;
        Ok(changes)
    }

    /// Returns when something has changed since it last did.
    pub fn wait(&mut self) -> Result<(), Diagnostic> {
        while self.events.recv().is_ok_and(|event| !self.matters(event)) {}
        // Only what matters prolongs the wait, or a busy log file would put it off for ever.
        loop {
            std::thread::sleep(QUIET);
            if self.events.try_iter().map(|event| self.matters(event)).max() != Some(true) {
                return self.cover();
            }
        }
    }

    /// Folder by folder, to leave out those that Go does, which can be huge.
    fn cover(&mut self) -> Result<(), Diagnostic> {
        let is_source = |entry: &DirEntry| entry.depth() == 0 || is_own(entry.path());
        let walks = self.root.iter().flat_map(|root| {
            WalkDir::new(root)
                .into_iter()
                .filter_entry(|entry| entry.file_type().is_dir() && is_source(entry))
        });
        // A file is replaced when it is saved, so it is its folder that is watched.
        let around = self.others.iter().filter_map(|path| path.ancestors().find(|it| it.is_dir()));
        for folder in walks.flatten().map(DirEntry::into_path).chain(around.map(Path::to_owned)) {
            match self.watcher.watch(&folder, RecursiveMode::NonRecursive) {
                // A load cannot read one that is gone or forbidden either.
                Err(cause) if folder.read_dir().is_ok() => return Err(unwatchable(cause)),
                _ => {}
            }
        }
        Ok(())
    }

    fn matters(&self, event: notify::Result<Event>) -> bool {
        let Ok(event) = event else { return true };
        let is_input = |path: &PathBuf| {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            let is_go =
                name.ends_with(".go") && !name.ends_with("_test.go") && !name.starts_with('.');
            // What is gone may have been a folder.
            let may_be_folder = path.is_dir() || !path.exists() && path.extension().is_none();
            is_go && !is_derived(&name)
                || name == "go.mod"
                || name == "go.work"
                || may_be_folder && is_own(path)
                || self.others.iter().any(|other| other.starts_with(path))
                || (self.is_read)(path)
                    && self.others.iter().any(|other| path.parent() == Some(other))
        };
        event.need_rescan()
            || !matches!(event.kind, EventKind::Access(_)) && event.paths.iter().any(is_input)
    }
}

/// A path as events name it. Its end need not exist yet.
fn real(path: &Path) -> Option<PathBuf> {
    path.canonicalize().ok().or_else(|| Some(real(path.parent()?)?.join(path.file_name()?)))
}

/// No load depends on these, and `generate` would otherwise be woken by its own writes.
fn is_derived(name: &str) -> bool {
    name == deepcopy::FILE_NAME || Style::of_output(name).is_some()
}

fn unwatchable(cause: notify::Error) -> Diagnostic {
    Diagnostic::new(Severity::Fatal, "io", format!("cannot watch for changes: {cause}"))
        .help("on Linux, raise the limits in fs.inotify; or run without --watch")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::commands::manifest::is_manifest;

    #[test]
    fn in_a_folder_of_manifests_a_log_does_not_matter() {
        let folder = tempfile::tempdir().unwrap();
        let changes = Changes::begin(None, &[folder.path().to_owned()], is_manifest).unwrap();
        let matters = |name| {
            changes.matters(Ok(Event::new(EventKind::Any).add_path(changes.others[0].join(name))))
        };
        assert_eq!(["beds.yaml", "serve.log"].map(matters), [true, false]);
    }
}
