//! `typekube docs`: reference pages.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Deserialize;
use typekube_emit::docs;
use typekube_syntax::{Diagnostic, Severity, Source};

use super::api::{self, Api};
use crate::cli::Outcome;
use crate::output::{self, Output};
use crate::report::Report;

pub const DEFAULT_OUT: &str = "docs/api";

/// Write reference pages, as Markdown or as a site that works from disk
#[derive(clap::Args)]
#[command(after_help = "Example:\n  typekube docs --format html --out site ./api/...")]
pub struct Args {
    #[command(flatten)]
    api: api::Args,

    /// What the pages are written in
    #[arg(long, default_value = "markdown")]
    format: Format,

    /// Write the pages to DIR
    #[arg(long, value_name = "DIR", default_value = DEFAULT_OUT)]
    out: PathBuf,

    /// Use the files of DIR in place of the built-in templates of the same names
    #[arg(long, value_name = "DIR")]
    templates: Option<PathBuf>,

    /// Write nothing; show a diff and fail if a file is out of date
    #[arg(long)]
    check: bool,
}

#[derive(Clone, Copy, Default, clap::ValueEnum, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Format {
    #[default]
    Markdown,
    Html,
}

impl Args {
    pub fn run(&self, report: &mut Report) -> Outcome {
        let api = self.api.load(report)?;
        let outputs = files(&api, self.format.into(), self.templates.as_deref(), &self.out)?;
        // The exit frees the schemas faster.
        std::mem::forget(api);
        report.extend(self.orphans(&outputs));
        if self.check { output::check(&outputs) } else { output::write(&outputs) }
    }

    /// The pages of an earlier run in this format that are not among today's.
    fn orphans(&self, outputs: &[Output]) -> impl Iterator<Item = Diagnostic> {
        let current: HashSet<&PathBuf> = outputs.iter().map(|output| &output.path).collect();
        let is_page = |text: String| docs::Format::from(self.format).is_page(&text);
        let entries = fs::read_dir(&self.out).into_iter().flatten().flatten();
        let mut paths: Vec<_> = entries.map(|entry| entry.path()).collect();
        paths.retain(|path| {
            !current.contains(path) && path.is_file() && fs::read_to_string(path).is_ok_and(is_page)
        });
        paths.sort();
        let severity = if self.check { Severity::Error } else { Severity::Warning };
        paths.into_iter().map(move |path| {
            let message = format!("{} is the page of something that is gone", path.display());
            Diagnostic::new(severity, "orphan", message).help("delete it")
        })
    }
}

impl From<Format> for docs::Format {
    fn from(format: Format) -> Self {
        match format {
            Format::Markdown => Self::Markdown,
            Format::Html => Self::Html,
        }
    }
}

pub fn files(
    api: &Api,
    format: docs::Format,
    templates: Option<&Path>,
    out: &Path,
) -> Result<Vec<Output>, Diagnostic> {
    let templates = templates.map(|dir| read_templates(dir, format)).transpose()?;
    let pages = docs::pages(&api.catalog, api.model, format, &templates.unwrap_or_default())?;
    Ok(pages.into_iter().map(|(name, text)| Output { path: out.join(name), text }).collect())
}

fn read_templates(dir: &Path, format: docs::Format) -> Result<Vec<Arc<Source>>, Diagnostic> {
    fs::read_dir(dir).map_err(|cause| Diagnostic::io("read", dir, &cause))?;
    let paths = format.templates().map(|name| dir.join(name)).filter(|path| path.exists());
    let found: Vec<_> =
        paths.map(|path| typekube_loader::read_lines(&path)).collect::<Result<_, _>>()?;
    if found.is_empty() {
        let names = format.templates().collect::<Vec<_>>().join(", ");
        let message = format!("{} holds no template of this format", dir.display());
        return Err(Diagnostic::usage(message).help(format!("they are called {names}")));
    }
    Ok(found)
}
