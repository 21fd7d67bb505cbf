//! `typekube generate`: every output that typekube.toml lists, from one load.

mod plan;
mod sections;
mod settings;
mod sources;
mod watch;

use std::path::Path;

use typekube_syntax::{Diagnostic, Severity};

use crate::cli::Outcome;
use crate::config::{self, Config};
use crate::output;
use crate::report::{Report, shown};
pub use plan::Plan;
pub use settings::Settings;
pub use sources::Sources;

/// Write all the files that typekube.toml lists
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  typekube generate\n  typekube generate --check")]
pub struct Args {
    /// Write nothing; fail if a file is out of date, or if nothing makes it any more
    #[arg(long)]
    check: bool,

    /// Run again whenever a source file is saved
    #[arg(long, conflicts_with = "check")]
    watch: bool,
}

impl Args {
    pub fn run(&self, report: &mut Report) -> Outcome {
        let here = super::here()?;
        let config = Config::find(&here)?;
        if config.generate.sections().next().is_none() {
            return Err(nothing_listed(&config).into());
        } else if self.watch {
            return watch::run(config, &here, report);
        }
        // Patterns, like the rest of the file, mean the same from any folder.
        let plan =
            inside(&config.dir, &here, || Ok(Plan::of(&config, &mut Sources::new()?, report)))?;
        if report.has_errors() {
            return Ok(());
        }
        let severity = if self.check { Severity::Error } else { Severity::Warning };
        report.extend(plan.orphans.iter().map(|path| orphan(severity, path, &here)));
        if self.check {
            return output::check(&plan.outputs);
        } else if report.has_errors() {
            return Ok(());
        }
        let changed = output::write_changed(&plan.outputs)?;
        let lines = changed.iter().map(|path| format!("wrote {}\n", shown(path, &here)));
        Ok(output::print(&lines.collect::<String>())?)
    }
}

/// Does some work with `dir` as the current folder, and returns to `here`.
fn inside<T>(
    dir: &Path,
    here: &Path,
    work: impl FnOnce() -> Result<T, Diagnostic>,
) -> Result<T, Diagnostic> {
    super::enter(dir)?;
    let result = work();
    super::enter(here).and(result)
}

fn nothing_listed(config: &Config) -> Diagnostic {
    match config.path() {
        None => Diagnostic::usage(format!("there is no {} here or above", config::FILE_NAME))
            .help("`typekube init` writes one"),
        Some(path) => Diagnostic::usage(format!("{} lists nothing to generate", path.display()))
            .help("`typekube init --stdout` prints the sections that suit this project"),
    }
}

fn orphan(severity: Severity, path: &Path, here: &Path) -> Diagnostic {
    let message = format!("{} looks generated, but nothing makes it any more", shown(path, here));
    Diagnostic::new(severity, "orphan", message)
        .help("delete it, or list it in `keep` under `[generate]`")
}
