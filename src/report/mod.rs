//! Printing diagnostics, and the exit code that they add up to.

mod human;
mod machine;

use std::collections::HashSet;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use annotate_snippets::Renderer;
use anstream::{AutoStream, ColorChoice};
use rayon::prelude::*;
use typekube_syntax::{Diagnostic, Location, Severity};

use crate::{output, progress};

/// How diagnostics are printed.
#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
pub enum Format {
    /// With the line of source, and what to do
    #[default]
    Human,
    /// One JSON object on each line
    Json,
    /// Annotations for GitHub Actions
    Github,
    /// One SARIF 2.1.0 log
    Sarif,
}

/// The diagnostics of one run, in the order that they are printed.
#[derive(Default)]
pub struct Report {
    diagnostics: Vec<Diagnostic>,
    /// The message, file and offset of each, since one fault is often reached in several ways.
    seen: HashSet<(String, Option<(PathBuf, usize)>)>,
    allowed: Vec<String>,
    is_strict: bool,
    format: Format,
    is_result: bool,
    exit_code: Option<u8>,
}

impl Report {
    /// A report without the rules that `TYPEKUBE_ALLOW` lists. In a strict one, warnings are errors.
    pub fn new(is_strict: bool, format: Format) -> Self {
        let listed = std::env::var("TYPEKUBE_ALLOW").unwrap_or_default();
        let allowed = listed.split(',').map(|rule| rule.trim().to_owned()).collect();
        Self { allowed, is_strict, format, ..Self::default() }
    }

    /// An empty one with the same settings, for another run in the same process.
    pub fn afresh(&self) -> Self {
        Self { is_result: self.is_result, ..Self::new(self.is_strict, self.format) }
    }

    /// For a command whose findings are its result: the formats for programs go to standard output.
    pub fn make_result(&mut self) {
        self.is_result = true;
    }

    /// Whether the user has turned a rule off. That hides its warnings, but an error stays unless
    /// the command has a result to give in its place and asks here first.
    pub fn allows(&self, rule: &str) -> bool {
        self.allowed.iter().any(|allowed| allowed == rule)
    }

    pub fn push(&mut self, mut diagnostic: Diagnostic) {
        if diagnostic.severity == Severity::Warning {
            if self.allows(diagnostic.rule) {
                return;
            } else if self.is_strict {
                diagnostic.severity = Severity::Error;
            }
        }
        let place = diagnostic.location.as_ref();
        let place = place.map(|place| (place.source.path().to_owned(), place.span.start()));
        if self.seen.insert((diagnostic.message.clone(), place)) {
            self.diagnostics.push(diagnostic);
        }
    }

    pub fn extend(&mut self, diagnostics: impl IntoIterator<Item = Diagnostic>) {
        diagnostics.into_iter().for_each(|diagnostic| self.push(diagnostic));
    }

    /// The flags that give another run of the command a report like this one.
    pub fn flags(&self) -> impl Iterator<Item = String> + use<> {
        let format = clap::ValueEnum::to_possible_value(&self.format);
        let format = format.map(|format| format!("--message-format={}", format.get_name()));
        format.into_iter().chain(self.is_strict.then(|| "--strict".to_owned()))
    }

    /// Whether a person reads it, and no program.
    pub fn is_human(&self) -> bool {
        self.format == Format::Human
    }

    pub fn has_errors(&self) -> bool {
        self.worst() > Some(Severity::Warning)
    }

    /// What is worse than a warning, for a report that is not to be printed.
    pub fn into_errors(mut self) -> Vec<Diagnostic> {
        self.diagnostics.retain(|diagnostic| diagnostic.severity > Severity::Warning);
        self.diagnostics
    }

    /// For a stand-in whose original has exit codes of its own.
    pub fn set_exit_code(&mut self, code: u8) {
        self.exit_code = Some(code);
    }

    /// Prints the warnings so far, for a command that goes on for long. A SARIF log waits for the end.
    pub fn flush(&mut self) {
        progress::stop();
        if self.format != Format::Sarif {
            let _ = self.print();
            self.diagnostics.clear();
        }
    }

    pub fn finish(self) -> ExitCode {
        progress::stop();
        if let Err(failure) = self.print() {
            let mut report = Self::default();
            report.push(failure);
            return report.finish();
        }
        ExitCode::from(self.exit_code.unwrap_or(match self.worst() {
            None | Some(Severity::Warning) => 0,
            Some(Severity::Error) => 1,
            Some(Severity::Fatal) => 2,
        }))
    }

    fn worst(&self) -> Option<Severity> {
        self.diagnostics.iter().map(|diagnostic| diagnostic.severity).max()
    }

    /// Only a result can fail to print: with standard error gone there is no one to tell.
    fn print(&self) -> Result<(), Diagnostic> {
        if self.diagnostics.is_empty() && self.format != Format::Sarif {
            return Ok(());
        }
        let here = std::env::current_dir().unwrap_or_default();
        let text = match self.format {
            Format::Human => {
                let _ = self.print_for_people(&here);
                return Ok(());
            }
            Format::Json => machine::json(&self.diagnostics, &here),
            Format::Github => machine::github(&self.diagnostics, &here),
            Format::Sarif => machine::sarif(&self.diagnostics, &here),
        };
        if self.is_result {
            return output::print(&text);
        }
        let _ = io::stderr().write_all(text.as_bytes());
        Ok(())
    }

    fn print_for_people(&self, here: &Path) -> io::Result<()> {
        let stderr = io::stderr();
        let is_plain = AutoStream::choice(&stderr) == ColorChoice::Never;
        let renderer = if is_plain { Renderer::plain() } else { Renderer::styled() };
        let render = |diagnostic| human::render(diagnostic, &renderer, here);
        let rendered: Vec<String> = self.diagnostics.par_iter().map(render).collect();
        let mut out = BufWriter::new(AutoStream::always(stderr.lock()));
        rendered.iter().try_for_each(|text| writeln!(out, "{text}\n"))?;
        out.flush()
    }
}

/// `FILE:LINE`, for a message that names a place besides its own.
pub fn shown_line(location: &Location) -> String {
    let here = std::env::current_dir().unwrap_or_default();
    format!("{}:{}", shown(location.source.path(), &here), location.position().line)
}

/// A path as the user would write it from the folder `here`.
pub fn shown(path: &Path, here: &Path) -> String {
    path.strip_prefix(here).unwrap_or(path).display().to_string()
}
