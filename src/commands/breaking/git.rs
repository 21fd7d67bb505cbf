//! The Go files of a git revision. Only objects are read: no filter runs, and the index and the
//! work tree are left alone.

use std::fs;
use std::io::{self, BufRead, BufReader, Read, Seek, Write};
use std::path::{Component, Path, PathBuf};
use std::process::{Command, Stdio};

use typekube_loader::normalize;
use typekube_syntax::Diagnostic;

use crate::commands::link::link;

const LINK: &str = "120000";
const SUBMODULE: &str = "160000";

/// What the loader reads besides Go source, and what the go command checks downloads with.
const MODULE_FILES: [&str; 5] = ["go.mod", "go.sum", "go.work", "go.work.sum", "modules.txt"];

pub struct Revision {
    pub work_tree: PathBuf,
    commit: String,
    /// A submodule's, which git's variables must not override.
    git_dir: Option<PathBuf>,
}

struct Entry<'a> {
    mode: &'a str,
    object: &'a str,
    path: &'a Path,
}

impl Revision {
    /// The commit of a name, in the repository around the current folder.
    pub fn find(name: &str) -> Result<Self, Diagnostic> {
        let unknown = |cause: String| {
            let error =
                Diagnostic::usage(format!("`{name}` is no git revision, module version or folder"));
            let error = error.help("a shallow clone may lack it; run `git fetch`");
            if cause.is_empty() { error } else { Diagnostic { help: None, ..error.note(cause) } }
        };
        let commit = format!("{name}^{{commit}}");
        let asked =
            ["rev-parse", "--show-toplevel", "--verify", "--quiet", "--end-of-options", &commit];
        let answer = output(Command::new("git").args(asked)).map_err(unknown)?;
        let (work_tree, commit) = answer.trim_end().rsplit_once('\n').unwrap_or_default();
        // `^NAME` passes the test, but names no commit.
        if !commit.starts_with(|first: char| first.is_ascii_hexdigit()) {
            return Err(unknown(String::new()));
        }
        Ok(Self { work_tree: work_tree.into(), commit: commit.to_owned(), git_dir: None })
    }

    /// Writes all that the loader may read into an empty folder.
    pub fn copy_go_files(&self, to: &Path) -> Result<(), Diagnostic> {
        let mut links = Vec::new();
        let copied = self.copy(to, &self.work_tree, &mut links);
        // Links come last, when every folder exists, so that nothing is written through one.
        let linked = copied
            .and_then(|()| links.iter().try_for_each(|(original, path)| link(original, path)));
        linked.map_err(|cause| {
            Diagnostic::usage(format!("cannot read the commit {}: {cause}", self.commit))
        })
    }

    /// `top` is the work tree of the outermost repository.
    fn copy(&self, to: &Path, top: &Path, links: &mut Vec<(PathBuf, PathBuf)>) -> io::Result<()> {
        let listing = output(self.git().args(["ls-tree", "-r", "-z", "--full-tree", &self.commit]))
            .map_err(io::Error::other)?;
        let (submodules, files): (Vec<_>, Vec<_>) = listing
            .split('\0')
            .filter_map(Entry::wanted)
            .partition(|entry| entry.mode == SUBMODULE);

        self.write_files(&files, to, top, links)?;
        for Entry { object, path, .. } in submodules {
            let work_tree = self.work_tree.join(path);
            let git_dir = Some(work_tree.join(".git")).filter(|dir| dir.exists());
            // One that is not checked out is missing from the new API too.
            if git_dir.is_some() {
                Self { work_tree, commit: object.to_owned(), git_dir }.copy(
                    &to.join(path),
                    top,
                    links,
                )?;
            }
        }
        Ok(())
    }

    /// One process reads them all. Symbolic links are only added to `links`.
    fn write_files(
        &self,
        files: &[Entry],
        to: &Path,
        top: &Path,
        links: &mut Vec<(PathBuf, PathBuf)>,
    ) -> io::Result<()> {
        let mut names = tempfile::tempfile()?;
        names.write_all(
            files.iter().flat_map(|entry| [entry.object, "\n"]).collect::<String>().as_bytes(),
        )?;
        names.rewind()?;
        let mut reader =
            self.git().args(["cat-file", "--batch"]).stdin(names).stdout(Stdio::piped()).spawn()?;
        let mut objects = BufReader::new(reader.stdout.take().ok_or(io::ErrorKind::BrokenPipe)?);
        let written = files.iter().try_for_each(|entry| {
            let (bytes, path) = (next_object(&mut objects)?, to.join(entry.path));
            fs::create_dir_all(path.parent().unwrap_or(to))?;
            if entry.mode == LINK {
                links.push((String::from_utf8_lossy(&bytes).into_owned().into(), path));
                Ok(())
            } else if entry.path.ends_with("go.mod") || entry.path.ends_with("go.work") {
                let real = self.work_tree.join(entry.path);
                fs::write(
                    path,
                    anchored(&String::from_utf8_lossy(&bytes), real.parent().unwrap_or(top), top),
                )
            } else {
                fs::write(path, bytes)
            }
        });
        drop(objects);
        reader.wait().and(written)
    }

    fn git(&self) -> Command {
        let mut git = Command::new("git");
        git.envs(self.git_dir.iter().map(|dir| ("GIT_DIR", dir)));
        git
    }
}

impl<'a> Entry<'a> {
    /// A line of `git ls-tree`, if the loader may need it.
    fn wanted(line: &'a str) -> Option<Self> {
        let (about, name) = line.split_once('\t')?;
        let (mode, object, path) =
            (about.split(' ').next()?, about.rsplit(' ').next()?, Path::new(name));
        let is_read = name.ends_with(".go") && !name.ends_with("_test.go")
            || MODULE_FILES.iter().any(|file| path.ends_with(file));
        let stays_inside = path.components().all(|part| matches!(part, Component::Normal(_)));
        (stays_inside && (is_read || mode == LINK || mode == SUBMODULE)).then_some(Self {
            mode,
            object,
            path,
        })
    }
}

/// Reads `NAME blob SIZE`, the content, and a newline.
fn next_object(objects: &mut impl BufRead) -> io::Result<Vec<u8>> {
    let (mut header, mut bytes) = (String::new(), Vec::new());
    objects.read_line(&mut header)?;
    let size: Option<u64> = header.trim_end().rsplit(' ').next().and_then(|size| size.parse().ok());
    let size =
        size.ok_or_else(|| io::Error::other(format!("git answered `{}`", header.trim_end())))?;
    objects.take(size + 1).read_to_end(&mut bytes)?;
    bytes.pop();
    Ok(bytes)
}

/// A go.mod or go.work of the folder `dir`, with absolute paths for the folders outside the repository.
fn anchored(text: &str, dir: &Path, top: &Path) -> String {
    let anchor = |piece: &str| {
        let word = piece.trim_end();
        let written = word.trim_matches('"');
        let path = normalize(&dir.join(written));
        match Path::new(written).starts_with("..") && !path.starts_with(top) {
            true => format!("{path:?}{}", &piece[word.len()..]),
            false => piece.to_owned(),
        }
    };
    text.split_inclusive(char::is_whitespace).map(anchor).collect()
}

/// What a command prints, or else its complaint.
fn output(git: &mut Command) -> Result<String, String> {
    let output =
        git.stdin(Stdio::null()).output().map_err(|cause| format!("cannot run `git`: {cause}"))?;
    let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
    if output.status.success() {
        Ok(text(&output.stdout))
    } else {
        Err(text(&output.stderr).trim().to_owned())
    }
}
