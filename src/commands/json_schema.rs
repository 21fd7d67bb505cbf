//! `typekube json-schema`: a file for each kind in each version.

use std::path::{Path, PathBuf};

use rayon::prelude::*;
use typekube_api::Catalog;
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
        let outputs = files(&catalog, &self.out);
        if self.check { output::check(&outputs) } else { output::write(&outputs) }
    }
}

pub fn files(catalog: &Catalog, out: &Path) -> Vec<Output> {
    let resources: Vec<_> = catalog.resources().collect();
    let outputs = resources.into_par_iter().map(|resource| Output {
        path: out.join(json_schema::path(resource)),
        text: output::json(&json_schema::schema(catalog, resource)),
    });
    outputs.collect()
}
