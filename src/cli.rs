//! The command line, and what every command shares.

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
use typekube_syntax::Diagnostic;

use crate::report::{Format, Report};
use crate::{commands, progress, stand_ins};

/// Generates, checks and serves Kubernetes-style APIs from their Go types
#[derive(Parser)]
#[command(version, after_help = "Example:\n  typekube init && typekube generate")]
struct Cli {
    /// Run as if started in DIR
    #[arg(short = 'C', global = true, value_name = "DIR")]
    working_dir: Option<PathBuf>,

    /// Treat warnings as errors. TYPEKUBE_ALLOW=RULE,… turns warnings off
    #[arg(long, global = true)]
    strict: bool,

    /// How to print warnings, errors and findings
    #[arg(long, global = true, value_name = "FORMAT", default_value = "human")]
    message_format: Format,

    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Init(commands::init::Args),
    Generate(commands::generate::Args),
    SwaggerDocs(commands::swagger_docs::Args),
    Openapi(commands::openapi::Args),
    JsonSchema(commands::json_schema::Args),
    Explain(commands::explain::Args),
    Docs(commands::docs::Args),
    Crd(commands::crd::Args),
    Lint(commands::lint::Args),
    Breaking(commands::breaking::Args),
    Patch(commands::patch::Args),
    Validate(commands::validate::Args),
    Serve(commands::serve::Args),
    Link(commands::link::Args),
    Completions(commands::manual::Completions),
    Man(commands::manual::Man),
    ControllerGen(stand_ins::controller_gen::Args),
    Genswaggertypedocs(stand_ins::genswaggertypedocs::Args),
    OpenapiGen(stand_ins::openapi_gen::Args),
    KubeApiserver(stand_ins::envtest::kube_apiserver::Args),
    Etcd(stand_ins::envtest::etcd::Args),
}

/// A command that stops early returns the reasons.
pub type Outcome = Result<(), Vec<Diagnostic>>;

pub fn run() -> ExitCode {
    let arguments = stand_ins::role::arguments();
    let cli = match Cli::try_parse_from(&arguments) {
        Ok(cli) => cli,
        Err(error) => return refuse(&error, &arguments),
    };
    progress::start();
    let mut report = Report::new(cli.strict, cli.message_format);
    if let Err(diagnostics) = dispatch(cli, &mut report) {
        report.extend(diagnostics);
    }
    report.finish()
}

/// Ends a run whose arguments are wrong or ask for help. controller-gen exits 1 for wrong ones.
fn refuse(error: &clap::Error, arguments: &[OsString]) -> ExitCode {
    let understood = Cli::command().ignore_errors(true).try_get_matches_from(arguments);
    if !understood.is_ok_and(|matches| matches.subcommand_name() == Some("controller-gen")) {
        error.exit();
    }
    let _ = error.print();
    ExitCode::FAILURE
}

fn dispatch(cli: Cli, report: &mut Report) -> Outcome {
    if let Some(dir) = &cli.working_dir {
        commands::enter(dir)?;
    }
    match cli.command {
        Command::Init(args) => args.run(report),
        Command::Generate(args) => args.run(report),
        Command::SwaggerDocs(args) => args.run(report),
        Command::Openapi(args) => args.run(report),
        Command::JsonSchema(args) => args.run(report),
        Command::Explain(args) => args.run(report),
        Command::Docs(args) => args.run(report),
        Command::Crd(args) => args.run(report),
        Command::Lint(args) => args.run(report),
        Command::Breaking(args) => args.run(report),
        Command::Patch(args) => args.run(report),
        Command::Validate(args) => args.run(report),
        Command::Serve(args) => args.run(report),
        Command::Link(args) => args.run(report),
        Command::Completions(args) => args.run(Cli::command()),
        Command::Man(args) => args.run(Cli::command()),
        Command::ControllerGen(args) => args.run(report),
        Command::Genswaggertypedocs(args) => args.run(report),
        Command::OpenapiGen(args) => args.run(report),
        Command::KubeApiserver(args) => args.run(report),
        Command::Etcd(args) => args.run(report),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_command_has_an_example_that_it_accepts() {
        for command in Cli::command().get_subcommands() {
            let (name, help) = (command.get_name(), command.clone().render_help().to_string());
            let examples = help.split_once("\nExample").map_or("", |(_, examples)| examples);
            let examples = examples.replace("\\\n", "");
            let lines = examples.lines().filter_map(shlex::split);
            let calls: Vec<Vec<String>> = lines
                .map(|words| {
                    let call = words.into_iter().skip_while(|word| word != "typekube");
                    call.take_while(|word| !["&", "&&", "|", ">"].contains(&&**word)).collect()
                })
                .filter(|call: &Vec<String>| call.iter().any(|word| word == name))
                .collect();
            assert!(!calls.is_empty(), "`{name} --help` has no example");
            for call in calls {
                assert_eq!(Cli::try_parse_from(&call).err().map(|error| error.to_string()), None);
            }
        }
    }
}
