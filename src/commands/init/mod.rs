//! `typekube init`: a typekube.toml for the files that a project generates today.
//!
//! [`survey`] finds the files, [`makefile`] and [`inference`] propose sections for them, and
//! [`trial`] runs each in memory, so that only what typekube reproduces is listed.

mod document;
mod header;
mod inference;
mod makefile;
mod proposal;
mod recipes;
mod survey;
mod trial;

use std::io::Write;
use std::path::Path;

use typekube_syntax::Diagnostic;

use super::generate::Sources;
use crate::cli::Outcome;
use crate::config::FILE_NAME;
use crate::interruption::Deferral;
use crate::report::Report;
use crate::{output, progress};
use proposal::Findings;
use survey::Survey;

/// Write a typekube.toml that lists this project's generated files
#[derive(clap::Args)]
#[command(after_help = "Example:\n  typekube init && typekube generate")]
pub struct Args {
    /// Print the file, and write nothing
    #[arg(long)]
    stdout: bool,
}

impl Args {
    pub fn run(&self, _: &mut Report) -> Outcome {
        let path = Path::new(FILE_NAME);
        if !self.stdout && path.symlink_metadata().is_ok() {
            let help = "`typekube init --stdout` prints what a new one would hold";
            return Err(Diagnostic::usage(format!("{FILE_NAME} exists already")).help(help).into());
        }
        progress::doing("looking for generated files");
        let mut sources = Sources::new()?;
        let survey = Survey::take(&sources)?;
        let mut findings = Findings::default();
        makefile::propose(&survey, &mut findings)?;
        inference::propose(&survey, &mut findings, &mut sources);
        let mut sections = trial::choose(&mut findings, &survey.root, &mut sources);
        if sections.is_empty() {
            inference::start_afresh(&survey, &mut findings);
            sections = trial::choose(&mut findings, &survey.root, &mut sources);
        }
        let text = document::render(sections.clone(), &findings, &survey);
        if self.stdout {
            return Ok(output::print(&text)?);
        }
        create(path, &text).map_err(|cause| Diagnostic::io("write", path, &cause))?;
        Ok(output::print(&document::summary(&sections, &findings))?)
    }
}

/// The file appears whole or not at all, and never in place of another.
fn create(path: &Path, text: &str) -> std::io::Result<()> {
    let _deferral = Deferral::start();
    let mut draft = output::draft_in(Path::new("."))?;
    draft.as_file_mut().write_all(text.as_bytes())?;
    Ok(draft.into_temp_path().persist_noclobber(path)?)
}
