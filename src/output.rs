//! Delivering generated text: to files, all or none; to a check; or to standard output.

use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use rayon::prelude::*;
use similar::TextDiff;
use tempfile::NamedTempFile;
use typekube_loader::Package;
use typekube_syntax::Diagnostic;

use crate::cli::Outcome;
use crate::interruption::Deferral;
use crate::progress;
use crate::report::shown;

/// A generated file.
pub struct Output {
    pub path: PathBuf,
    pub text: String,
}

/// A JSON document as a file holds it.
pub fn json(document: &serde_json::Value) -> String {
    format!("{document:#}\n")
}

/// Writes to standard output. A reader that has gone, as `head` does, is no error.
pub fn print(text: &str) -> Result<(), Diagnostic> {
    progress::stop();
    let mut stdout = io::stdout().lock();
    match stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()) {
        Err(cause) if cause.kind() != ErrorKind::BrokenPipe => {
            Err(Diagnostic::io("write", Path::new("standard output"), &cause))
        }
        _ => Ok(()),
    }
}

/// Writes the files that changed. All are staged beside their targets before the first is renamed
/// into place, so a full disk, a read-only folder or Ctrl-C changes none of them.
pub fn write(outputs: &[Output]) -> Outcome {
    write_changed(outputs).map(drop)
}

/// As [`write`], and tells which files those were.
pub fn write_changed(outputs: &[Output]) -> Result<Vec<&Path>, Vec<Diagnostic>> {
    progress::doing("writing");
    let failed = |output: &Output, cause| Diagnostic::io("write", &output.path, &cause);
    let deferral = Deferral::start();
    let staged = outputs.par_iter().map(|output| {
        deferral.check().and_then(|()| stage(output)).map_err(|cause| failed(output, cause))
    });
    let staged: Vec<Staged> = staged.collect::<Vec<_>>().into_iter().collect::<Result<_, _>>()?;
    let (mut changed, mut streams) = (Vec::new(), Vec::new());
    for (output, staged) in outputs.iter().zip(staged) {
        match staged {
            Staged::Unchanged => continue,
            Staged::Stream => streams.push(output),
            Staged::Beside(target, file) => {
                file.persist(target).map_err(|failure| failed(output, failure.error))?
            }
        }
        changed.push(&*output.path);
    }
    // A pipe may block for ever, and Ctrl-C must end that.
    drop(deferral);
    for output in streams {
        fs::write(&output.path, &output.text).map_err(|cause| failed(output, cause))?;
    }
    Ok(changed)
}

/// Prints a diff of each stale file, and fails if there is one.
pub fn check(outputs: &[Output]) -> Outcome {
    progress::doing("comparing");
    let here = std::env::current_dir().unwrap_or_default();
    let diffs: Vec<_> = outputs.par_iter().map(|output| diff(output, &here)).collect();
    let mut stale = Vec::new();
    for (output, diff) in outputs.iter().zip(diffs) {
        if let Some(diff) = diff.map_err(|cause| Diagnostic::io("read", &output.path, &cause))? {
            print(&diff)?;
            let message = format!("{} is out of date", shown(&output.path, &here));
            stale.push(
                Diagnostic::error("stale", message).help("run the same command without `--check`"),
            );
        }
    }
    if stale.is_empty() { Ok(()) } else { Err(stale) }
}

/// The refusal to change a downloaded module, which every build on the machine shares.
pub fn in_module_cache(package: &Package) -> Diagnostic {
    Diagnostic::usage(format!(
        "package {} is in Go's module cache, which is read-only",
        package.import_path()
    ))
}

/// A new file that is deleted unless it is persisted.
pub fn draft_in(dir: &Path) -> io::Result<NamedTempFile> {
    // The dot hides it from Go. Opening it ourselves gives it the usual permissions.
    tempfile::Builder::new().prefix(".typekube").make_in(dir, |path| fs::File::create_new(path))
}

/// The file to replace so that a link stays a link, whether or not that file exists yet.
pub fn behind_links(path: &Path) -> io::Result<PathBuf> {
    // This refuses a loop.
    absent_as_none(fs::metadata(path))?;
    let mut path = std::path::absolute(path)?;
    while let Ok(link) = fs::read_link(&path) {
        path.pop();
        path.push(link);
    }
    Ok(path)
}

enum Staged {
    Unchanged,
    /// A device or a pipe, such as `/dev/null`, which must be written to and never replaced.
    Stream,
    Beside(PathBuf, tempfile::TempPath),
}

fn stage(output: &Output) -> io::Result<Staged> {
    let existing = absent_as_none(fs::metadata(&output.path))?;
    let target = match &existing {
        Some(metadata) if metadata.is_dir() => return Err(ErrorKind::IsADirectory.into()),
        Some(metadata) if !metadata.is_file() => return Ok(Staged::Stream),
        Some(metadata)
            if metadata.len() == output.text.len() as u64
                && fs::read(&output.path)? == output.text.as_bytes() =>
        {
            return Ok(Staged::Unchanged);
        }
        _ => behind_links(&output.path)?,
    };
    let dir = target.parent().unwrap_or(&target);
    fs::create_dir_all(dir)?;
    let mut file = draft_in(dir)?;
    // Through the plain file, so that an error does not name a draft which is gone.
    file.as_file_mut().write_all(output.text.as_bytes())?;
    if let Some(metadata) = existing {
        file.as_file().set_permissions(metadata.permissions())?;
    }
    Ok(Staged::Beside(target, file.into_temp_path()))
}

/// What a file holds in place of its output, unless it is current. A missing file holds nothing.
pub fn stale_text(output: &Output) -> io::Result<Option<String>> {
    let Some(existing) = absent_as_none(fs::read(&output.path))? else {
        return Ok(Some(String::new()));
    };
    if existing == output.text.as_bytes() {
        return Ok(None);
    }
    // A checkout with Windows line ends is not stale.
    let old = String::from_utf8_lossy(&existing);
    let old = old.trim_start_matches('\u{feff}').replace("\r\n", "\n");
    Ok(Some(old).filter(|old| *old != output.text.replace("\r\n", "\n")))
}

fn diff(output: &Output, here: &Path) -> io::Result<Option<String>> {
    let Some(old) = stale_text(output)? else { return Ok(None) };
    let name = shown(&output.path, here);
    let diff = TextDiff::configure().timeout(Duration::from_secs(1)).diff_lines(&old, &output.text);
    Ok(Some(diff.unified_diff().header(&name, &name).to_string()))
}

fn absent_as_none<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(None),
        result => result.map(Some),
    }
}
