//! The command line, and what every command shares.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Parser, Subcommand};
use typekube_syntax::Diagnostic;

use crate::report::Report;
use crate::{commands, stand_ins};

/// Generates code and schemas from Kubernetes-style Go API types.
#[derive(Parser)]
#[command(version)]
struct Cli {
    /// Run as if started in DIR
    #[arg(short = 'C', global = true, value_name = "DIR")]
    dir: Option<PathBuf>,

    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    SwaggerDocs(commands::swagger_docs::Args),
    Genswaggertypedocs(stand_ins::genswaggertypedocs::Args),
}

/// A command that stops early returns the reasons.
pub type Outcome = Result<(), Vec<Diagnostic>>;

pub fn run() -> ExitCode {
    let cli = Cli::parse();
    let mut report = Report::default();
    if let Err(diagnostics) = dispatch(cli, &mut report) {
        report.extend(diagnostics);
    }
    report.finish()
}

fn dispatch(cli: Cli, report: &mut Report) -> Outcome {
    if let Some(dir) = &cli.dir {
        std::env::set_current_dir(dir).map_err(|cause| Diagnostic::io("enter", dir, &cause))?;
    }
    match cli.command {
        Command::SwaggerDocs(args) => args.run(report),
        Command::Genswaggertypedocs(args) => args.run(report),
    }
}
