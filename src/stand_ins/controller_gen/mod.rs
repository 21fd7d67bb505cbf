//! controller-tools' `controller-gen`.

pub mod destination;
mod help;
pub mod options;

use std::path::PathBuf;

use serde::Deserialize;
use serde_json::Value;
use typekube_emit::{deepcopy, rbac, webhook, yaml};
use typekube_model::Package;
use typekube_syntax::Diagnostic;

use super::role;
use crate::cli::Outcome;
use crate::commands::{self, crd, roots};
use crate::output;
use crate::report::Report;
use destination::Delivery;
use options::{Generator, Invocation, Job};

/// Stand in for controller-gen: CRDs, deepcopy methods, roles and webhook configurations
#[derive(clap::Args)]
#[command(
    disable_help_flag = true,
    args_override_self = true,
    after_help = "Example:\n  typekube controller-gen crd object rbac:roleName=manager paths=./..."
)]
pub struct Args {
    /// Generators, output rules and paths, in the syntax of markers
    #[arg(value_name = "OPTION")]
    options: Vec<String>,

    /// The build tags that choose files
    #[arg(long, value_name = "TAG,…", value_delimiter = ',', default_value = crd::BUILD_TAG)]
    load_build_tags: Vec<String>,

    /// List the markers of the given generators; -wwww lists them as JSON
    #[arg(short = 'w', long, action = clap::ArgAction::Count)]
    which_markers: u8,

    /// List the options; -hhhh lists them as JSON
    #[arg(short = 'h', long, action = clap::ArgAction::Count)]
    detailed_help: u8,

    /// List the flags and the options
    #[arg(long)]
    help: bool,

    /// Print the version of controller-gen that new CRDs are stamped with
    #[arg(long)]
    version: bool,
}

/// The options that every generator has.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Header {
    header_file: PathBuf,
    year: String,
}

impl Args {
    pub fn run(self, report: &mut Report) -> Outcome {
        if let Err(diagnostics) = self.follow(report) {
            report.extend(diagnostics);
        }
        // Upstream has one exit code for every failure.
        report.set_exit_code(report.has_errors().into());
        Ok(())
    }

    fn follow(&self, report: &mut Report) -> Outcome {
        if self.help {
            return Ok(output::print(&help::usage())?);
        } else if self.version {
            return Ok(output::print(&format!("Version: {}\n", version()))?);
        } else if self.detailed_help > 0 {
            return Ok(help::options(self.detailed_help)?);
        }
        let Invocation { jobs, paths } = Invocation::parse(&self.options)?;
        let families: Vec<_> = jobs.iter().map(|job| job.generator.family()).collect();
        if self.which_markers > 0 {
            return Ok(help::markers(&families, self.which_markers)?);
        } else if jobs.is_empty() {
            let usage = Diagnostic::usage("no generator is named");
            return Err(usage
                .help("add `crd`, `object`, `rbac:roleName=NAME` or `webhook`")
                .into());
        }

        let tags: Vec<&str> = self.load_build_tags.iter().map(String::as_str).collect();
        let loader = commands::loader(Some(&tags))?;
        let packages = roots::load(commands::model(loader), &roots::lists(loader, &paths)?)?;
        if packages.is_empty() {
            report.push(Diagnostic::warning("no-packages", "`paths` matches no Go package"));
        }
        let mut delivery = Delivery::default();
        let run_jobs = || {
            for job in &jobs {
                if let Err(errors) = generate(job, &packages, &mut delivery, report) {
                    report.extend(errors);
                }
            }
        };
        let ((), advice) = rayon::join(run_jobs, || commands::check_markers(&packages, &families));
        report.extend(advice);
        if report.has_errors() { Ok(()) } else { delivery.finish() }
    }
}

fn version() -> String {
    role::version().unwrap_or_else(|| crd::VERSION.to_owned())
}

fn generate(
    job: &Job,
    packages: &[&'static Package<'static>],
    delivery: &mut Delivery,
    report: &mut Report,
) -> Outcome {
    let Header { header_file, year } = job.options()?;
    // Upstream reads the header only when it has something to write, except for Go.
    let header = || crd::header(&header_file, &year);
    let text = |name: &str| job.arguments[name].as_str().filter(|text| !text.is_empty());
    let mut manifest = |name: &str, objects: Vec<Value>| -> Outcome {
        if !objects.is_empty() {
            delivery.add(job.destination.of_config(name), yaml::stream(&header()?, &objects));
        }
        Ok(())
    };
    match job.generator {
        Generator::Crd => {
            let (generator, dir) = (job.options::<crd::Generator>()?, job.destination.config());
            for (name, text) in generator.files(packages, dir, &version(), report)? {
                delivery.add(job.destination.of_config(&name), text);
            }
            Ok(())
        }
        Generator::Rbac => {
            let roles = rbac::roles(packages, text("roleName").unwrap_or_default())?;
            manifest(text("fileName").unwrap_or(rbac::FILE_NAME), roles)
        }
        Generator::Webhook => manifest(webhook::FILE_NAME, webhook::configurations(packages)?),
        Generator::Object => {
            let header = deepcopy::header(&header()?, &header_file)?;
            for (package, text) in deepcopy::files(packages, &header)? {
                delivery.add(job.destination.of_code(package, deepcopy::FILE_NAME)?, text);
            }
            Ok(())
        }
    }
}
