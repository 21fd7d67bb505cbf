//! The keys that put a licence at the top of a file.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use toml::Spanned;
use typekube_syntax::Diagnostic;

use crate::commands::crd;
use crate::config::Config;

#[derive(Deserialize)]
#[serde(untagged, expecting = "a year is a number or a string")]
pub enum Year {
    Number(u32),
    Text(String),
}

/// What ` YEAR` becomes.
pub fn year(year: &Option<Year>) -> String {
    match year {
        Some(Year::Number(number)) => number.to_string(),
        Some(Year::Text(text)) => text.clone(),
        None => String::new(),
    }
}

/// The text of `header-file`, if there is one.
pub fn of_file(file: &Option<PathBuf>, given_year: &Option<Year>) -> Result<String, Diagnostic> {
    crd::header(file.as_deref().unwrap_or(Path::new("")), &year(given_year))
}

/// Hands `start` the comments that open a Go file, from `header` or `header-file`, and their path.
pub fn for_go<T>(
    config: &Config,
    (inline, file, given_year): (&Option<Spanned<String>>, &Option<PathBuf>, &Option<Year>),
    start: impl FnOnce(&str, &Path) -> Result<T, Diagnostic>,
) -> Result<T, Diagnostic> {
    let path = file.as_deref().unwrap_or(Path::new(""));
    let Some(inline) = inline else { return start(&of_file(file, given_year)?, path) };
    let started = match file {
        Some(_) => Err(Diagnostic::error("config", "there is a `header-file` as well")
            .help("keep one of the two")),
        None => start(&crd::dated(inline.get_ref(), &year(given_year)), path),
    };
    started.map_err(|error| config.at(inline, error))
}
