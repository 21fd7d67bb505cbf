//! kube-openapi's `cmd/openapi-gen`.

use std::path::PathBuf;

use clap::builder::NonEmptyStringValueParser;
use clap::{Arg, ArgAction};
use typekube_emit::openapi_gen::Generator;
use typekube_model::Package;
use typekube_syntax::Diagnostic;

use crate::cli::Outcome;
use crate::commands::{self, api};
use crate::output::{self, Output};
use crate::report::Report;

/// Stand in for openapi-gen: Go functions that return OpenAPI definitions
#[derive(clap::Args)]
#[command(args_override_self = true, args = klog_flags())]
#[command(after_help = "klog's flags are accepted and have no effect.\n\nExample:\n  \
    typekube openapi-gen --output-dir pkg/openapi --output-pkg example.com/m/pkg/openapi ./api/...")]
pub struct Args {
    /// Packages, as `go list` takes them
    #[arg(value_name = "PATTERN", default_value = ".")]
    patterns: Vec<String>,

    /// The folder to write the definitions to
    #[arg(long, value_name = "DIR")]
    output_dir: Option<PathBuf>,

    /// The import path of that folder
    #[arg(long, value_name = "PATH", value_parser = NonEmptyStringValueParser::new())]
    output_pkg: Option<String>,

    /// The name of the file of definitions
    #[arg(long, value_name = "NAME", default_value = "generated.openapi.go")]
    output_file: PathBuf,

    /// Also write OpenAPIModelName methods, to a file of this name in each input package
    #[arg(long, value_name = "NAME", default_value = "", hide_default_value = true)]
    output_model_name_file: String,

    /// Input packages that get no such file
    #[arg(long, value_name = "PATH", value_delimiter = ',')]
    readonly_pkg: Vec<String>,

    /// Go comments for the top of each file; YEAR becomes the current year
    #[arg(long, value_name = "FILE", default_value = "", hide_default_value = true)]
    go_header_file: String,

    /// Where API rule violations go; - is standard output
    #[arg(short = 'r', long, value_name = "FILE", default_value = "-")]
    report_filename: PathBuf,
}

impl Args {
    pub fn run(&self, report: &mut Report) -> Outcome {
        // Upstream has one exit code for every failure.
        self.generate(report).inspect_err(|_| report.set_exit_code(1))
    }

    fn generate(&self, report: &mut Report) -> Outcome {
        let needs = |flag| {
            Diagnostic::usage(format!("`{flag}` is missing")).help("see `openapi-gen --help`")
        };
        let dir = self.output_dir.as_ref().ok_or_else(|| needs("--output-dir"))?;
        let package = self.output_pkg.as_ref().ok_or_else(|| needs("--output-pkg"))?;
        let header = Some(&self.go_header_file).filter(|path| !path.is_empty());
        let header = header.map(|path| typekube_loader::read_lines(path.as_ref())).transpose()?;
        let boilerplate = header
            .as_ref()
            .map(|source| (source.text().replace("YEAR", &commands::this_year()), source.path()));

        let loader = commands::loader(Some(api::TAGS))?;
        let packages = commands::model(loader).packages(&loader.find(&self.patterns)?)?;
        report.extend(Generator::stray_tags(&packages));
        if report.has_errors() {
            return Err(Vec::new());
        }
        let generator = Generator::new(
            &packages,
            boilerplate.as_ref().map(|(text, path)| (text.as_str(), *path)),
        )?;
        let (definitions, violations) =
            rayon::join(|| generator.definitions(package), || generator.violations());
        let mut outputs = vec![Output { path: dir.join(&self.output_file), text: definitions? }];
        outputs.extend(self.model_names(&generator, &packages)?);
        if self.report_filename.as_os_str() == "-" {
            output::write(&outputs)?;
            return Ok(output::print(&violations)?);
        }
        outputs.push(Output { path: self.report_filename.clone(), text: violations });
        output::write(&outputs)
    }

    fn model_names<'a>(
        &self,
        generator: &Generator<'a>,
        packages: &[&'a Package<'a>],
    ) -> Result<Vec<Output>, Diagnostic> {
        let is_wanted = |package: &Package| {
            !self.output_model_name_file.is_empty()
                && !self.readonly_pkg.iter().any(|path| path == package.path())
        };
        let mut outputs = Vec::new();
        for &package in packages.iter().filter(|package| is_wanted(package)) {
            let Some(text) = generator.model_names(package) else { continue };
            let path = package.source().dir().join(&self.output_model_name_file);
            if package.source().in_module_cache()
                && !typekube_loader::read(&path).is_ok_and(|old| old.text() == text)
            {
                return Err(output::in_module_cache(package.source())
                    .help(format!("add `--readonly-pkg {}`", package.path())));
            }
            outputs.push(Output { path, text });
        }
        Ok(outputs)
    }
}

fn klog_flags() -> impl Iterator<Item = Arg> {
    const SWITCHES: [&str; 7] = [
        "add_dir_header",
        "alsologtostderr",
        "legacy_stderr_threshold_behavior",
        "logtostderr",
        "one_output",
        "skip_headers",
        "skip_log_headers",
    ];
    const VALUED: [&str; 7] = [
        "alsologtostderrthreshold",
        "log_backtrace_at",
        "log_dir",
        "log_file",
        "log_file_max_size",
        "stderrthreshold",
        "vmodule",
    ];
    let flag = |name: &'static str| Arg::new(name).long(name).hide(true).action(ArgAction::Set);
    let switches = SWITCHES.map(|name| flag(name).num_args(0..=1).require_equals(true));
    switches.into_iter().chain(VALUED.map(flag)).chain([flag("v").short('v')])
}
