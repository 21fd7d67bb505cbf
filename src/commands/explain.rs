//! `typekube explain`: a kind or a field, and the Go line that declares it.

use typekube_emit::explain::{Question, explain};

use super::api::{self, Api};
use crate::cli::Outcome;
use crate::output;
use crate::report::{Report, shown_line};

/// Describe a kind or a field, as `kubectl explain` does, with no cluster
#[derive(clap::Args)]
#[command(after_help = "Example:\n  typekube explain deploy.spec.strategy k8s.io/api/apps/v1")]
pub struct Args {
    /// A kind, its plural or a short name, and then JSON field names
    #[arg(value_name = "KIND[.FIELD…]")]
    path: String,

    #[command(flatten)]
    api: api::Args,

    /// Which version to describe, if several have the kind [default: the most stable]
    #[arg(long, value_name = "[GROUP/]VERSION")]
    api_version: Option<String>,

    /// List the fields at every depth, without their descriptions
    #[arg(long)]
    recursive: bool,
}

impl Args {
    pub fn run(&self, report: &mut Report) -> Outcome {
        let Api { catalog, model } = self.api.load(report)?;
        let question = Question {
            path: &self.path,
            api_version: self.api_version.as_deref(),
            is_recursive: self.recursive,
        };
        let text = explain(&catalog, &question, |origin| Some(shown_line(&model.locate(origin)?)))?;
        Ok(output::print(&text)?)
    }
}
