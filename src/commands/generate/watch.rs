//! `generate --watch`. Each run is a process of its own, because a run never frees what it loads.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

use typekube_syntax::Diagnostic;

use crate::cli::Outcome;
use crate::commands::custom_kinds;
use crate::config::Config;
use crate::progress;
use crate::report::Report;
use crate::watch::Changes;

pub fn run(config: Config, here: &Path, report: &Report) -> Outcome {
    progress::stop();
    let failed = |cause| Diagnostic::io("run", Path::new("typekube generate"), &cause);
    let mut generate = Command::new(std::env::current_exe().map_err(failed)?);
    generate.args(report.flags()).arg("generate");

    let begin = |inputs: &[PathBuf]| {
        super::inside(&config.dir, here, || Changes::begin(Some(&config.dir), inputs, |_| true))
    };
    let mut watched = inputs(&config);
    let mut changes = begin(&watched)?;
    loop {
        let state = match generate.status().map_err(failed)?.success() {
            true => "all files are up to date",
            false => "nothing was written",
        };
        if report.is_human() {
            let _ = writeln!(io::stderr(), "{state}; watching for changes");
        }
        changes.wait()?;
        // If it is broken now, the next run says so.
        let wanted = Config::find(here).ok().filter(|config| config.path().is_some());
        if let Some(wanted) = wanted.as_ref().map(inputs).filter(|wanted| *wanted != watched) {
            changes = begin(&wanted)?;
            watched = wanted;
        }
    }
}

/// What a run reads besides Go source.
fn inputs(config: &Config) -> Vec<PathBuf> {
    let inflections = custom_kinds::inflections_path();
    let named = config.generate.sections().filter_map(|(_, section)| section.input());
    named.chain(config.path()).chain([&*inflections]).map(|path| config.dir.join(path)).collect()
}
