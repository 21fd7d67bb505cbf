//! Running a proposed section in memory, as `generate` would, to see if it makes the project's files.

use std::path::Path;

use typekube_syntax::{Diagnostic, Source};

use super::document;
use super::proposal::{Draft, Evidence, Findings, Proposal};
use crate::commands::generate::{Plan, Sources};
use crate::config::{Config, FILE_NAME};
use crate::output;
use crate::report::{Format, Report, shown};

/// How a section's files compare with those on disk.
#[derive(Default)]
struct Trial {
    error: Option<String>,
    /// The files that differ or are missing.
    stale: Vec<String>,
    has_files: bool,
}

/// The sections to list. The other proposals join what is left alone.
pub fn choose(findings: &mut Findings, root: &Path, sources: &mut Sources) -> Vec<Draft> {
    let mut chosen = Vec::new();
    for Proposal { subject, drafts, evidence } in std::mem::take(&mut findings.proposals) {
        let Some((mut draft, trial)) = nearest(drafts, root, sources) else { continue };
        draft.remark = trial.fault();
        match (evidence, &draft.remark) {
            (Evidence::Certain, _) => {}
            (Evidence::Guessed, Some(fault)) => {
                findings.leave(&subject, fault);
                continue;
            }
            // They are not made from this project's types, as a dependency's CRDs are not.
            _ if !trial.has_files => continue,
            _ => {}
        }
        if !chosen.contains(&draft) {
            chosen.push(draft);
        }
    }
    chosen
}

/// The first draft that makes the project's files, or else the one that comes nearest.
fn nearest(drafts: Vec<Draft>, root: &Path, sources: &mut Sources) -> Option<(Draft, Trial)> {
    let mut tried = Vec::new();
    for draft in drafts {
        let trial = Trial::of(&draft, root, sources);
        if trial.fault().is_none() {
            return Some((draft, trial));
        }
        tried.push((draft, trial));
    }
    tried.into_iter().min_by_key(|(_, trial)| (trial.error.is_some(), trial.stale.len()))
}

impl Trial {
    fn of(draft: &Draft, root: &Path, sources: &mut Sources) -> Self {
        let failed = |error: Diagnostic| Self { error: Some(error.message), ..Self::default() };
        let text = document::section(draft, false);
        let config = match Source::new(FILE_NAME, text).and_then(|text| Config::parse(text, root)) {
            Ok(config) => config,
            Err(error) => return failed(error),
        };
        let mut report = Report::new(false, Format::Human);
        let Plan { outputs, .. } = Plan::of(&config, sources, &mut report);
        if let Some(error) = report.into_errors().into_iter().next() {
            return failed(error);
        }
        let stale = outputs.iter().filter(|file| !matches!(output::stale_text(file), Ok(None)));
        Self {
            error: None,
            stale: stale.map(|file| shown(&file.path, root)).collect(),
            has_files: outputs.iter().any(|file| file.path.exists()),
        }
    }

    /// Files that are all yet to be made are no fault.
    fn fault(&self) -> Option<String> {
        Some(match (&self.error, &self.stale[..]) {
            (Some(error), _) => format!("typekube stops at an error: {error}"),
            _ if !self.has_files => return None,
            (_, []) => return None,
            (_, [file]) => format!("typekube would change {file}"),
            (_, [file, rest @ ..]) => {
                format!("typekube would change {file} and {} more", rest.len())
            }
        })
    }
}
