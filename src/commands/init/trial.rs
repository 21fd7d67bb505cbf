//! Running a proposed section in memory, as `generate` would, to see if it makes the project's files.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use typekube_syntax::{Diagnostic, Source};

use super::document;
use super::proposal::{Draft, Evidence, Findings, Proposal};
use super::survey::relative;
use crate::commands::crd;
use crate::commands::generate::{Plan, Sources};
use crate::config::{Config, FILE_NAME};
use crate::output::{self, Output};
use crate::report::{Format, Report, shown};

/// How a section's files compare with those on disk.
#[derive(Default)]
struct Trial {
    error: Option<String>,
    /// The files that differ or are missing.
    stale: Vec<String>,
    has_files: bool,
    outputs: Vec<Output>,
    orphans: Vec<PathBuf>,
}

/// The sections to list. The other proposals join what is left alone.
pub fn choose(findings: &mut Findings, root: &Path, sources: &mut Sources) -> Vec<Draft> {
    let (mut chosen, mut made, mut orphans) = (Vec::new(), BTreeMap::new(), BTreeSet::new());
    let try_out = |Proposal { subject, drafts, evidence }| {
        nearest(drafts, root, sources).map(|(draft, trial)| (subject, evidence, draft, trial))
    };
    let mut tried: Vec<_> = findings.proposals.drain(..).filter_map(try_out).collect();
    // Of two sections that disagree on a file, the one that makes today's is listed, or else the surer.
    tried.sort_by_key(|(_, evidence, _, trial)| (trial.fault().is_some(), *evidence));
    for (subject, evidence, mut draft, trial) in tried {
        let clashes = |file: &&Output| made.get(&file.path).is_some_and(|text| *text != file.text);
        if let Some(file) = trial.outputs.iter().find(clashes) {
            findings
                .leave(&subject, &format!("another section writes {}", shown(&file.path, root)));
            continue;
        }
        draft.remark = trial.fault().map(|fault| with_cause(fault, &draft));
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
        made.extend(trial.outputs.into_iter().map(|file| (file.path, file.text)));
        orphans.extend(trial.orphans);
        if !chosen.contains(&draft) {
            chosen.push(draft);
        }
    }
    orphans.retain(|path| !made.contains_key(path));
    findings.kept = orphans.iter().map(|path| relative(path, root)).collect();
    chosen
}

/// Releases of controller-gen differ in what they write.
fn with_cause(fault: String, draft: &Draft) -> String {
    match draft.text("controller-gen-version").filter(|&version| version != crd::VERSION) {
        Some(version) => {
            format!("{fault}; it follows controller-gen {}, not {version}", crd::VERSION)
        }
        None => fault,
    }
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
        let Plan { outputs, orphans } = Plan::of(&config, sources, &mut report);
        if let Some(error) = report.into_errors().into_iter().next() {
            return failed(error);
        }
        let stale = outputs.iter().filter(|file| !matches!(output::stale_text(file), Ok(None)));
        Self {
            error: None,
            stale: stale.map(|file| shown(&file.path, root)).collect(),
            has_files: outputs.iter().any(|file| file.path.exists()),
            outputs,
            orphans,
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
