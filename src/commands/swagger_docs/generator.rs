//! Which packages get a SwaggerDoc file, and in which style.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::ValueEnum;
use serde::Deserialize;
use typekube_emit::swagger_doc::{self, StructDoc, Style};
use typekube_loader::{Match, Package, read, read_lines};
use typekube_syntax::ast::{DeclarationKind, File};
use typekube_syntax::{Diagnostic, Source};

use super::CommentPolicy;
use crate::output::{self, Output};
use crate::report::Report;
use crate::threads;

#[derive(clap::Args)]
#[group(skip)]
pub struct Generator {
    /// The convention for a package that has no generated file yet
    #[arg(long, value_enum, default_value = "package")]
    pub style: StyleName,

    /// Only packages that have a generated file already
    #[arg(long)]
    pub existing: bool,

    /// What undocumented types and fields cause [default: from .codegen.yaml, else ignore]
    #[arg(long, value_enum, value_name = "POLICY")]
    pub missing: Option<CommentPolicy>,

    /// Go comments, such as a licence, to put at the top of each new file
    #[arg(long, value_name = "FILE")]
    pub header_file: Option<PathBuf>,

    /// Whether other generators read the same files, so that their syntax trees are worth keeping.
    #[arg(skip)]
    pub shares_files: bool,
}

#[derive(Clone, Copy, Default, ValueEnum, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum StyleName {
    /// types.go to types_swagger_doc_generated.go
    Kubernetes,
    /// types*.go to zz_generated.swagger_doc_generated.go
    Openshift,
    /// Every hand-written file to zz_generated.swagger_doc.go
    #[default]
    Package,
}

/// What the files are made for.
#[derive(Clone, Copy)]
pub enum Purpose<'a> {
    Update,
    Check,
    Print,
    CopyTo(&'a Path),
}

/// A package's file, unless it is known to be current, and what is undocumented in it.
struct Generated {
    output: Option<Output>,
    missing: Vec<Diagnostic>,
}

impl Generator {
    /// The files, less those in their packages that are current. Errors go to the report.
    pub fn files(
        &self,
        matches: &[Match],
        purpose: Purpose,
        report: &mut Report,
    ) -> Result<Vec<Output>, Diagnostic> {
        let boilerplate = self.header_file.as_deref().map(read_lines).transpose()?;
        let results = threads::map_heaviest_first(
            matches,
            |found| found.package.file_names().len(),
            |&found| self.generate(found, purpose, boilerplate.as_ref()),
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
        if outputs.is_empty() && !report.has_errors() {
            report.push(self.nothing_to_do());
        }
        Ok(outputs.into_iter().flatten().collect())
    }

    fn generate(
        &self,
        found: Match,
        purpose: Purpose,
        boilerplate: Option<&Arc<Source>>,
    ) -> Result<Option<Generated>, Vec<Diagnostic>> {
        let Match { package, is_named } = found;
        let existing_style = existing_style(package)?;
        let is_optional = existing_style.is_none() && !is_named;
        if existing_style.is_none() && self.existing || !is_named && lone_file(package).is_some() {
            return Ok(None);
        }
        let style = existing_style.unwrap_or(self.style.into());
        let read_style = if is_optional { Style::Package } else { style };
        let is_read = |name: &str| read_style.reads(name);
        let passing;
        let mut files = match self.shares_files {
            true => package.files_named(is_read)?,
            false => {
                passing = package.read_files(is_read)?;
                passing.iter().collect()
            }
        };
        if is_optional && !files.iter().copied().any(declares_group) {
            return Ok(None);
        }
        files.retain(|file| style.reads(file.name()));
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
        let path = match purpose {
            Purpose::CopyTo(dir) => Some(dir.join(package.import_path()).join(style.output())),
            Purpose::Update | Purpose::Check if !is_changed => None,
            Purpose::Update if package.in_module_cache() => {
                return Err(output::in_module_cache(package)
                    .help("use `--stdout` or `--out DIR`")
                    .into());
            }
            _ => Some(in_package),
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

/// A generated file with no source beside it, as in a package that was emptied, or that `--out` made.
pub fn lone_file(package: &Package) -> Option<PathBuf> {
    let names = package.file_names();
    let name = names.iter().find(|name| Style::of_output(name).is_some())?;
    names.iter().all(|name| !Style::Package.reads(name)).then(|| package.dir().join(name))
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
