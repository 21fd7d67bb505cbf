//! `typekube validate`: what a server would say to some manifests, without the server.

mod advice;
mod kinds;
mod verdict;
mod wording;

use std::path::PathBuf;

use rayon::prelude::*;
use typekube_syntax::Diagnostic;

use self::kinds::Kinds;
use self::verdict::{Judge, Outcome as Verdict};
use super::api;
use super::manifest::{self, Document, Manifest, crds};
use crate::cli::Outcome;
use crate::output;
use crate::report::Report;

/// Check manifests as an API server would: schemas, CEL rules and all
#[derive(clap::Args)]
#[command(after_help = "Example:\n  typekube validate -f config/samples ./api/...\n  \
    kubectl kustomize . | typekube validate -f - --crd crds/")]
pub struct Args {
    #[command(flatten)]
    api: api::Args,

    /// A file of YAML or JSON, a folder of them at any depth, or `-` for standard input
    #[arg(short, long = "filename", value_name = "PATH", required = true)]
    filenames: Vec<PathBuf>,

    /// Know the CustomResourceDefinitions in this file or folder too
    #[arg(long = "crd", value_name = "PATH")]
    crds: Vec<PathBuf>,

    /// Check each object as an update of the one of its name in this file or folder
    #[arg(long, value_name = "FILE")]
    old: Option<PathBuf>,

    /// Pass over objects whose kind is not known
    #[arg(long)]
    ignore_unknown_kinds: bool,
}

impl Args {
    pub fn run(&self, report: &mut Report) -> Outcome {
        report.make_result();
        let ((served, given), (documents, unreadable)) = rayon::join(
            || (self.api.load_served(report), crds::read(&self.crds)),
            || documents(&self.filenames),
        );
        let mut kinds = Kinds::new(served?.catalog);
        let refusals = kinds.define(given?);
        if !refusals.is_empty() {
            return Err(refusals);
        }
        // As `kubectl apply` would install them. Their faults are reported with all the others.
        let mentions = documents.par_iter().filter(|document| document.text().contains(crds::KIND));
        let objects = mentions
            .flat_map_iter(|document| document.objects(&mut Vec::new()).unwrap_or_default());
        kinds.define(objects.filter(|object| object.value["kind"] == crds::KIND).collect());

        let judge = Judge::new(&kinds, self.old.as_deref(), self.ignore_unknown_kinds)?;
        let verdicts: Vec<_> =
            documents.par_iter().map(|document| judge.document(document)).collect();
        let count = |wanted| {
            verdicts.iter().flat_map(|(outcomes, _)| outcomes).filter(|&&one| one == wanted).count()
        };
        let [created, updated, invalid, ignored] =
            [Verdict::Created, Verdict::Updated, Verdict::Invalid, Verdict::Ignored].map(count);
        let invalid = invalid + unreadable.len();
        report.extend(unreadable);
        report.extend(verdicts.into_iter().flat_map(|(_, diagnostics)| diagnostics));
        if created + updated + invalid + ignored == 0 {
            report.push(Diagnostic::error("manifest", "there is no object to validate"));
        } else if let Some(old) = self.old.as_ref().filter(|_| updated + invalid == 0) {
            let message =
                format!("no object has the kind, namespace and name of one in {}", old.display());
            report.push(
                Diagnostic::warning("no-update", message).note("each was checked as a new one"),
            );
        }
        if !report.is_human() {
            return Ok(());
        }
        let ignored =
            if ignored > 0 { format!(", {ignored} of unknown kinds") } else { String::new() };
        Ok(output::print(&format!("{} valid, {invalid} invalid{ignored}\n", created + updated))?)
    }
}

/// All that could be read, and why the rest could not.
fn documents(paths: &[PathBuf]) -> (Vec<Document>, Vec<Diagnostic>) {
    let (mut files, mut documents, mut errors) = (Vec::new(), Vec::new(), Vec::new());
    for path in paths {
        files.extend(
            manifest::files(path, usize::MAX)
                .map_err(|error| errors.push(error))
                .unwrap_or_default(),
        );
    }
    for read in files.par_iter().map(|file| Manifest::read(file)).collect::<Vec<_>>() {
        match read {
            Ok(manifest) => documents.extend(manifest.documents),
            Err(error) => errors.push(error),
        }
    }
    (documents, errors)
}
