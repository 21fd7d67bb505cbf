//! `typekube lint`: an API's mistakes, and its departures from Kubernetes' conventions.

mod settings;

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use typekube_check::lint::{self, Baseline, Finding, Group, Lint, Rule};
use typekube_model::{Package, custom};
use typekube_syntax::{Diagnostic, Severity};

use super::api;
use crate::cli::Outcome;
use crate::config::Config;
use crate::output::{self, Output};
use crate::report::Report;

pub use settings::Settings;

/// Find an API's mistakes, and its departures from Kubernetes' conventions
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  typekube lint ./api/...\n  typekube lint --explain ssa-tags")]
#[command(mut_arg("generate_embedded_object_meta", |flag| {
    flag.help("As for `crd`: an ObjectMeta below a kind's root has its usual fields")
}))]
pub struct Args {
    /// Make the edits that are safe, and report what is left
    #[arg(long)]
    fix: bool,

    /// The file of accepted findings [default: typekube-baseline.txt, if there is one]
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,

    /// Accept today's findings, so that only new ones are reported
    #[arg(long)]
    write_baseline: bool,

    /// Say what a rule finds and why, with examples
    #[arg(long, value_name = "RULE", conflicts_with_all = ["fix", "write_baseline", "list"])]
    explain: Option<String>,

    /// List the rules
    #[arg(long, conflicts_with_all = ["fix", "write_baseline"])]
    list: bool,

    #[command(flatten)]
    api: api::Args,

    /// As for `crd`: descriptions are shortened to this length
    #[arg(long, value_name = "BYTES")]
    max_desc_len: Option<usize>,
}

/// One look at the source.
struct Checked {
    packages: Vec<&'static Package<'static>>,
    findings: Vec<Finding<'static>>,
    errors: Vec<Diagnostic>,
}

impl Args {
    pub fn run(&self, report: &mut Report) -> Outcome {
        if let Some(name) = &self.explain {
            return Ok(explain(name)?);
        } else if self.list {
            return Ok(output::print(&list())?);
        }
        report.make_result();
        let config = Config::find(&super::here()?)?;
        let mut rules = settings::rules(&config)?;
        rules.retain(|rule| !report.allows(rule.name));
        let (path, is_chosen) =
            self.baseline.clone().map_or_else(|| settings::baseline(&config), |path| (path, true));
        let mut baseline = match path.exists() || is_chosen && !self.write_baseline {
            true => Baseline::parse(&typekube_loader::read_lines(&path)?)?,
            false => Baseline::default(),
        };
        let mut check = || {
            let mut checked = self.check(&rules, report)?;
            if !self.write_baseline {
                baseline.subtract_from(&mut checked.findings);
            }
            Ok::<_, Vec<Diagnostic>>(checked)
        };
        let mut checked = check()?;
        // An edit moves the lines below it, so what is left is found again.
        if self.fix && checked.errors.is_empty() && fix(&checked.findings)? {
            checked = check()?;
        }
        let Checked { packages, findings, errors } = checked;
        if self.write_baseline && errors.is_empty() {
            baseline.replace(&packages, &findings);
            return output::write(&[Output { path, text: baseline.to_string() }]);
        }
        report.extend(findings.into_iter().map(Finding::into_diagnostic).chain(errors));
        Ok(())
    }

    fn check(
        &self,
        rules: &[&'static Rule],
        report: &mut Report,
    ) -> Result<Checked, Vec<Diagnostic>> {
        let loader = super::loader(Some(api::TAGS))?;
        let (model, mut matches) = (super::model(loader), loader.find(&self.api.patterns)?);
        let packages = model.packages(&matches)?;
        matches.retain(|found| found.is_named);
        let options = custom::Options {
            max_description_length: self.max_desc_len,
            ..self.api.options(report)
        };
        let named = &model.packages(&matches)?;
        if named.is_empty() && !packages.iter().any(|package| super::api::is_api(package)) {
            let warning = Diagnostic::warning("no-api", "no package here declares an API group");
            let advice = super::roots::nested_module_advice(&self.api.patterns);
            report.extend(advice.map(|advice| warning.help(advice)));
        }
        let (findings, errors) =
            Lint { model, packages: &packages, named, rules, options: &options }.run();
        Ok(Checked { packages, findings, errors })
    }
}

/// Whether there was anything to mend.
fn fix(findings: &[Finding]) -> Result<bool, Vec<Diagnostic>> {
    let mut outputs = Vec::new();
    for (file, text) in lint::fixed_files(findings) {
        let (package, path) = (file.package.source(), file.syntax.source.path());
        if package.in_module_cache() {
            return Err(output::in_module_cache(package).help("run it without `--fix`").into());
        }
        let mark = byte_order_mark(path).map_err(|cause| Diagnostic::io("read", path, &cause))?;
        outputs.push(Output { path: path.to_owned(), text: format!("{mark}{text}") });
    }
    output::write(&outputs).map(|()| !outputs.is_empty())
}

/// The mark that reading a file drops, if it has one.
fn byte_order_mark(path: &Path) -> std::io::Result<&'static str> {
    const MARK: &str = "\u{feff}";
    let mut start = [0; MARK.len()];
    File::open(path)?.read_exact(&mut start)?;
    Ok(if start == MARK.as_bytes() { MARK } else { "" })
}

fn explain(name: &str) -> Result<(), Diagnostic> {
    let rules =
        Rule::named(name).map_err(|error| Diagnostic { severity: Severity::Fatal, ..error })?;
    output::print(&rules.iter().map(Rule::to_string).collect::<Vec<_>>().join("\n"))
}

fn list() -> String {
    let section = |group: Group| {
        let rows =
            group.rules().iter().map(|rule| format!("  {:<23}{}\n", rule.name, rule.summary));
        format!("{}:\n{}", group.name(), rows.collect::<String>())
    };
    Group::ALL.map(section).join("\n")
}
