//! `typekube json-schema`: a file for each kind in each version.

use std::path::PathBuf;

use rayon::prelude::*;
use typekube_emit::json_schema;

use super::api;
use crate::cli::Outcome;
use crate::output::{self, Output};
use crate::report::Report;

/// Write strict JSON Schemas, for editors and kubeconform
#[derive(clap::Args)]
#[command(after_help = "Example:\n  typekube json-schema --out schemas ./api/...")]
pub struct Args {
    #[command(flatten)]
    api: api::Args,

    /// Write each schema to DIR/GROUP/KIND_VERSION.json
    #[arg(long, value_name = "DIR")]
    out: PathBuf,

    /// Write nothing; show a diff and fail if a file is out of date
    #[arg(long)]
    check: bool,
}

impl Args {
    pub fn run(&self, report: &mut Report) -> Outcome {
        let catalog = self.api.load(report)?.catalog;
        let resources: Vec<_> = catalog.resources().collect();
        let outputs = resources.into_par_iter().map(|resource| Output {
            path: self.out.join(json_schema::path(resource)),
            text: output::json(&json_schema::schema(&catalog, resource)),
        });
        let outputs: Vec<Output> = outputs.collect();
        if self.check { output::check(&outputs) } else { output::write(&outputs) }
    }
}
