//! `typekube swagger-docs`: SwaggerDoc files, in their packages or elsewhere.

mod comment_policy;
mod generator;

use std::path::PathBuf;

use crate::cli::Outcome;
use crate::output;
use crate::report::Report;
pub use comment_policy::CommentPolicy;
pub use generator::{Generator, Purpose, StyleName, lone_file};

/// Write SwaggerDoc methods from the comments on API types
#[derive(clap::Args)]
#[command(after_help = "Example:\n  typekube swagger-docs --existing --check ./...")]
pub struct Args {
    /// Packages, as `go list` takes them, or with @version
    #[arg(value_name = "PATTERN", default_value = "./...")]
    patterns: Vec<String>,

    #[command(flatten)]
    generator: Generator,

    /// Print the files, and write none
    #[arg(long, conflicts_with_all = ["out", "check"])]
    stdout: bool,

    /// Write each file to DIR/IMPORT_PATH/, not into its package
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,

    /// Write nothing; show a diff and fail if a file is out of date
    #[arg(long)]
    check: bool,
}

impl Args {
    pub fn run(&self, report: &mut Report) -> Outcome {
        let purpose = match &self.out {
            Some(dir) => Purpose::CopyTo(dir),
            None if self.stdout => Purpose::Print,
            None if self.check => Purpose::Check,
            None => Purpose::Update,
        };
        let matches = super::loader(None)?.find(&self.patterns)?;
        let outputs = self.generator.files(&matches, purpose, report)?;
        match (self.stdout, self.check) {
            _ if report.has_errors() => Ok(()),
            (true, _) => Ok(outputs.iter().try_for_each(|output| output::print(&output.text))?),
            (_, true) => output::check(&outputs),
            _ => output::write(&outputs),
        }
    }
}
