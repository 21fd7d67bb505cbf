//! typekube.toml: finding it, and reading it. Each command declares its own section.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Deserialize;
use toml::Spanned;
use typekube_model::did_you_mean;
use typekube_syntax::{Diagnostic, Source, Span};

pub const FILE_NAME: &str = "typekube.toml";

/// A project's settings. Every section must deny unknown fields, or a misspelt key is ignored.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Config {
    pub breaking: crate::commands::breaking::Settings,
    pub generate: crate::commands::generate::Settings,
    pub lint: crate::commands::lint::Settings,
    /// The folder that paths in the file are relative to. Without a file it is the current one.
    #[serde(skip)]
    pub dir: PathBuf,
    #[serde(skip)]
    source: Option<Arc<Source>>,
}

impl Config {
    /// The file in `here` or the nearest folder above, within one repository; else the defaults.
    pub fn find(here: &Path) -> Result<Self, Diagnostic> {
        for dir in here.ancestors() {
            let path = dir.join(FILE_NAME);
            if path.symlink_metadata().is_ok() {
                return Self::parse(typekube_loader::read(&path)?, dir);
            } else if dir.join(".git").exists() {
                break;
            }
        }
        Ok(Self { dir: here.to_owned(), ..Self::default() })
    }

    /// The file that was found, if one was.
    pub fn path(&self) -> Option<&Path> {
        self.source.as_deref().map(Source::path)
    }

    /// Points a diagnostic at a value of the file.
    pub fn at<T>(&self, value: &Spanned<T>, diagnostic: Diagnostic) -> Diagnostic {
        let span = Span::new(value.span().start, value.span().end);
        Diagnostic {
            location: self.source.as_ref().map(|source| source.locate(span)),
            ..diagnostic
        }
    }

    /// Reads the text of a file that is in `dir`.
    pub fn parse(source: Arc<Source>, dir: &Path) -> Result<Self, Diagnostic> {
        source.check_line_ends()?;
        let mut config: Self = toml::from_str(source.text()).map_err(|cause| {
            let range = cause.span().unwrap_or_default();
            let span = Span::new(range.start, range.end);
            explain(cause.message().trim_end()).at(source.locate(span))
        })?;
        (config.dir, config.source) = (dir.to_owned(), Some(source));
        Ok(config)
    }
}

/// serde gives an unknown name, and the known ones, only in the text of its message.
fn explain(message: &str) -> Diagnostic {
    let unknown = [("unknown field `", "key"), ("unknown variant `", "choice")];
    let found = unknown.iter().find_map(|(start, what)| {
        let rest = message.strip_prefix(start)?;
        Some((what, rest.rsplit_once("`, expected ").or_else(|| rest.rsplit_once("`, "))?))
    });
    let Some((what, (written, expected))) = found else {
        return Diagnostic::error("config", message);
    };
    let known: Vec<&str> = expected.split('`').skip(1).step_by(2).collect();
    let help = did_you_mean(written, known.iter().copied())
        .unwrap_or_else(|| format!("the {what}s here are `{}`", known.join("`, `")));
    Diagnostic::error("config", format!("no {what} is called `{written}`")).help(help)
}
