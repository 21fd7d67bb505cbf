//! `typekube swagger-docs`: which packages get a file, in which style, and where it goes.

mod comment_policy;

use std::path::PathBuf;
use std::sync::Arc;

use clap::ValueEnum;
use typekube_emit::swagger_doc::{self, StructDoc, Style};
use typekube_loader::{Match, Package, read};
use typekube_syntax::ast::{DeclarationKind, File};
use typekube_syntax::{Diagnostic, Source};

use crate::cli::Outcome;
use crate::output::{self, Output};
use crate::report::Report;
use crate::threads;
use comment_policy::CommentPolicy;

/// Write SwaggerDoc methods from the comments on API types
#[derive(clap::Args)]
#[command(after_help = "Example:\n  typekube swagger-docs --existing --check ./...")]
pub struct Args {
    /// Packages, as `go list` takes them, or with @version
    #[arg(value_name = "PATTERN", default_value = "./...")]
    patterns: Vec<String>,

    /// The convention for a package that has no generated file yet
    #[arg(long, value_enum, default_value = "package")]
    style: StyleName,

    /// Only packages that have a generated file already
    #[arg(long)]
    existing: bool,

    /// What undocumented types and fields cause [default: from .codegen.yaml, else ignore]
    #[arg(long, value_enum, value_name = "POLICY")]
    missing: Option<CommentPolicy>,

    /// Go comments, such as a licence, to put at the top of each new file
    #[arg(long, value_name = "FILE")]
    header_file: Option<PathBuf>,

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

#[derive(Clone, Copy, ValueEnum)]
enum StyleName {
    /// types.go to types_swagger_doc_generated.go
    Kubernetes,
    /// types*.go to zz_generated.swagger_doc_generated.go
    Openshift,
    /// Every hand-written file to zz_generated.swagger_doc.go
    Package,
}

/// A package's file, unless it is known to be current, and what is undocumented in it.
struct Generated {
    output: Option<Output>,
    missing: Vec<Diagnostic>,
}

impl Args {
    pub fn run(&self, report: &mut Report) -> Outcome {
        let boilerplate = self.header_file.as_deref().map(read).transpose()?;
        let matches = super::loader(None)?.find(&self.patterns)?;
        let results = threads::map_heaviest_first(
            &matches,
            |found| found.package.file_names().len(),
            |&found| self.generate(found, boilerplate.as_ref()),
        );
        let mut outputs = Vec::new();
        for result in results {
            match result {
                Ok(Some(Generated { output, missing })) => {
                    outputs.push(output);
                    report.extend(missing);
                }
                Ok(None) => {}
                Err(errors) => report.extend(errors),
            }
        }
        if report.has_errors() {
            return Ok(());
        }
        if outputs.is_empty() {
            report.push(self.nothing_to_do());
        }
        let outputs: Vec<Output> = outputs.into_iter().flatten().collect();
        match (self.stdout, self.check) {
            (true, _) => Ok(outputs.iter().try_for_each(|output| output::print(&output.text))?),
            (_, true) => output::check(&outputs),
            _ => output::write(&outputs),
        }
    }

    fn generate(
        &self,
        found: Match,
        boilerplate: Option<&Arc<Source>>,
    ) -> Result<Option<Generated>, Vec<Diagnostic>> {
        let Match { package, is_named } = found;
        let existing_style = existing_style(package)?;
        let is_optional = existing_style.is_none() && !is_named;
        // A folder that `--out` filled has a generated file and nothing else.
        let is_copy = existing_style.is_some() && package.file_names().len() == 1;
        if existing_style.is_none() && self.existing || is_copy && !is_named {
            return Ok(None);
        }
        let style = existing_style.unwrap_or(self.style.into());
        let read_style = if is_optional { Style::Package } else { style };
        let files = package.read_files(|name| read_style.reads(name))?;
        if is_optional && !files.iter().any(declares_group) {
            return Ok(None);
        }
        let files: Vec<&File> = files.iter().filter(|file| style.reads(file.name())).collect();
        let structs = style.structs(&files);
        if is_optional && structs.is_empty() {
            return Ok(None);
        }
        let first = files.first().ok_or_else(|| no_input(package, style))?;
        let in_package = package.dir().join(style.output());
        let existing = existing_style.map(|_| read(&in_package)).transpose()?;
        let name = first.text(first.package);
        let kept = existing.as_ref().map(|existing| swagger_doc::kept_header(existing, name));
        let header = match kept.transpose()?.flatten() {
            Some(header) => header,
            None => swagger_doc::new_header(name, boilerplate)?,
        };
        let text = swagger_doc::file(header, &structs);
        let is_changed = existing.is_none_or(|existing| existing.text() != text);
        let path = match &self.out {
            Some(dir) => Some(dir.join(package.import_path()).join(style.output())),
            None if !is_changed && !self.stdout => None,
            None if package.in_module_cache() && !self.stdout && !self.check => {
                return Err(output::in_module_cache(package)
                    .help("use `--stdout` or `--out DIR`")
                    .into());
            }
            None => Some(in_package),
        };
        let policy = match self.missing {
            Some(policy) => policy,
            None if structs.iter().all(StructDoc::is_complete) => CommentPolicy::Ignore,
            None => CommentPolicy::configured_for(package)?,
        };
        let missing = policy
            .severity()
            .map(|severity| structs.iter().flat_map(move |doc| doc.missing(severity)));
        Ok(Some(Generated {
            output: path.map(|path| Output { path, text }),
            missing: missing.into_iter().flatten().collect(),
        }))
    }

    fn nothing_to_do(&self) -> Diagnostic {
        let (message, help) = match self.existing {
            true => {
                ("no package here has a SwaggerDoc file", "leave out `--existing` to create them")
            }
            false => (
                "no package here declares an API group",
                "add `// +groupName=…`, or name the package without `...`",
            ),
        };
        Diagnostic::warning("no-api", message).help(help)
    }
}

impl From<StyleName> for Style {
    fn from(name: StyleName) -> Self {
        match name {
            StyleName::Kubernetes => Self::Kubernetes,
            StyleName::Openshift => Self::OpenShift,
            StyleName::Package => Self::Package,
        }
    }
}

fn existing_style(package: &Package) -> Result<Option<Style>, Diagnostic> {
    let mut styles = package.file_names().iter().filter_map(|name| Style::of_output(name));
    match (styles.next(), styles.next()) {
        (Some(first), Some(second)) => {
            let (path, first, second) = (package.import_path(), first.output(), second.output());
            let message = format!("package {path} has both {first} and {second}");
            Err(Diagnostic::error("two-styles", message).help("delete one of them"))
        }
        (only, _) => Ok(only),
    }
}

/// Whether a file has a `+groupName` marker, or a `GroupName` as Kubernetes' own packages do.
fn declares_group(file: &File) -> bool {
    let values = file.declarations.iter().flat_map(|declaration| match &declaration.kind {
        DeclarationKind::Constants(specs) | DeclarationKind::Variables(specs) => &specs[..],
        _ => &[],
    });
    let mut comment_lines = file.comments.iter().flat_map(|group| group.lines(&file.source));
    values.flat_map(|spec| &spec.names).any(|&name| file.text(name) == "GroupName")
        || comment_lines.any(|line| line.trim_start().starts_with("+groupName="))
}

fn no_input(package: &Package, style: Style) -> Diagnostic {
    let message = format!("package {} has no {}", package.import_path(), style.inputs());
    let has_one = package.file_names().iter().any(|name| style.reads(name));
    let help = match has_one || style == Style::Package {
        true => {
            "tests, and files that a build constraint or a suffix leaves out, are not read".into()
        }
        false => {
            format!("to read every file, use `--style package` and delete any {}", style.output())
        }
    };
    Diagnostic::error("no-input", message).help(help)
}
