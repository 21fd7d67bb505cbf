//! `link`: installs the stand-ins under the upstream tools' names.

pub mod makefile;

use std::env::consts::EXE_SUFFIX;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::{fs, io};

use typekube_syntax::Diagnostic;

use super::serve::shell_word;
use crate::cli::Outcome;
use crate::interruption::Deferral;
use crate::report::Report;
use crate::stand_ins::role;

/// What envtest looks at first, and the program that each names.
const VARIABLES: [(&str, &str); 2] =
    [("TEST_ASSET_KUBE_APISERVER", "kube-apiserver"), ("TEST_ASSET_ETCD", "etcd")];

/// Install the stand-ins in a folder, in place of the tools of the same names, and print the
/// variables that point envtest at them
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  typekube link bin && make manifests generate
  eval \"$(typekube link bin)\" && go test ./...")]
pub struct Args {
    /// Where they go, such as a kubebuilder project's bin
    dir: PathBuf,

    /// The version of controller-gen to pass for [default: the one that the Makefile pins]
    #[arg(long, value_name = "VERSION")]
    controller_tools_version: Option<String>,
}

impl Args {
    pub fn run(self, report: &mut Report) -> Outcome {
        let failed = |cause| Diagnostic::io("install into", &self.dir, &cause);
        let here = super::here()?;
        let dir: PathBuf = std::path::absolute(&self.dir).map_err(failed)?.components().collect();
        let pinned = match self.controller_tools_version.clone() {
            None => makefile::pinned_version(&[dir.parent().unwrap_or(&dir), &here])?,
            given => given,
        };
        let version = pinned.as_deref().unwrap_or(super::crd::VERSION);
        if !is_file_name(version) {
            return Err(Diagnostic::usage(format!("`{version}` is not a version")).into());
        }
        install(&dir, version).map_err(failed)?;
        for (variable, name) in VARIABLES {
            let program = shell_word(&dir.join(format!("{name}{EXE_SUFFIX}")));
            // They are installed whether or not anyone reads this.
            let _ = writeln!(io::stdout(), "export {variable}={program}");
        }
        report.extend(pinned.and_then(|_| reached_through_link(&here)));
        Ok(())
    }
}

/// kubebuilder's Makefile deletes `controller-gen` unless it is a link, by the absolute and real
/// path, to a file named for the version. That file must be no link itself, so it is a copy.
fn install(dir: &Path, version: &str) -> io::Result<()> {
    let _deferral = Deferral::start();
    fs::create_dir_all(dir)?;
    let dir = dir.canonicalize()?;
    let copy = dir.join(format!("controller-gen-{version}{EXE_SUFFIX}"));
    let draft = crate::output::draft_in(&dir)?.into_temp_path();
    fs::copy(std::env::current_exe()?, &draft)?;
    draft.persist(&copy)?;
    for name in role::NAMES {
        replace(&dir.join(format!("{name}{EXE_SUFFIX}")), |path| link(&copy, path))?;
    }
    Ok(())
}

/// Renames a new file over `target`, so that nothing is written through a link or into a program
/// that is running.
fn replace(target: &Path, create: impl FnMut(&Path) -> io::Result<()>) -> io::Result<()> {
    let dir = target.parent().unwrap_or(target);
    let staged = tempfile::Builder::new().prefix(".typekube").make_in(dir, create)?;
    Ok(staged.into_temp_path().persist(target)?)
}

#[cfg(unix)]
pub fn link(original: &Path, link: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(original, link)
}

#[cfg(not(unix))]
pub fn link(original: &Path, link: &Path) -> io::Result<()> {
    fs::hard_link(original, link)
}

/// The Makefile compares the shell's idea of the folder with its real path. Where the two differ
/// it downloads its tools on every run, and no layout passes.
fn reached_through_link(here: &Path) -> Option<Diagnostic> {
    let shell = PathBuf::from(std::env::var_os("PWD")?);
    (shell != here && shell.canonicalize().ok()? == here).then(|| {
        let message = "from a path with a symbolic link in it, `make` replaces the stand-in";
        Diagnostic::warning("linked-folder", message).help("run `cd -P .` before `make`")
    })
}

fn is_file_name(version: &str) -> bool {
    !version.is_empty() && version.chars().all(|c| c.is_ascii_alphanumeric() || ".-+_".contains(c))
}
