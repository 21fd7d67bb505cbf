//! What one section has to work with.

use std::fs;
use std::path::{Path, PathBuf};

use typekube_loader::{Match, read};
use typekube_model::markers::Family;
use typekube_syntax::Diagnostic;

use crate::commands::generate::Sources;
use crate::commands::generate::settings::Patterns;
use crate::commands::roots::{self, Root};
use crate::commands::{self, api};
use crate::config::Config;
use crate::report::Report;

pub struct Job<'a> {
    pub config: &'a Config,
    pub sources: &'a mut Sources,
    pub report: &'a mut Report,
    /// The files on disk that look like the section's own.
    pub found: Vec<PathBuf>,
}

impl<'a> Job<'a> {
    pub fn new(config: &'a Config, sources: &'a mut Sources, report: &'a mut Report) -> Self {
        Self { config, sources, report, found: Vec::new() }
    }

    /// The section's own patterns, or else the common ones.
    pub fn patterns(&self, own: &Option<Patterns>) -> Result<Vec<String>, Diagnostic> {
        match own.as_ref().or(self.config.generate.packages.as_ref()) {
            Some(patterns) if patterns.get_ref().is_empty() => {
                let error = Diagnostic::error("config", "this list of packages is empty");
                Err(self.config.at(patterns, error.help("name some, or leave the key out")))
            }
            Some(patterns) => Ok(patterns.get_ref().clone()),
            None => Ok(vec![api::DEFAULT_PATTERN.to_owned()]),
        }
    }

    pub fn matches(&self, own: &Option<Patterns>) -> Result<Vec<Match<'static>>, Diagnostic> {
        self.sources.loader.find(&self.patterns(own)?).map_err(|error| self.locate(own, error))
    }

    /// As [`Self::matches`], by controller-gen's rules.
    pub fn root_lists(
        &mut self,
        own: &Option<Patterns>,
    ) -> Result<Vec<Vec<Match<'static>>>, Diagnostic> {
        let patterns = self.patterns(own)?;
        let lists = self.sources.root_lists(&patterns).map(<[_]>::to_vec);
        lists.map_err(|error| self.locate(own, error))
    }

    /// The packages of one of controller-gen's generators, with the markers that it reads checked.
    pub fn roots(
        &mut self,
        own: &Option<Patterns>,
        families: &[Family],
    ) -> Result<Vec<Root>, Vec<Diagnostic>> {
        let roots = roots::load(self.sources.model, &self.root_lists(own)?)?;
        self.report.extend(commands::check_markers(&roots, families));
        Ok(roots)
    }

    /// Notes a file, if it exists and its text is of the section's kind.
    pub fn look_at(&mut self, path: PathBuf, is_own: impl Fn(&str) -> bool) {
        if path.is_file() && read(&path).is_ok_and(|source| is_own(source.text())) {
            self.found.push(path);
        }
    }

    /// The same for each file in a folder whose name ends in `suffix`.
    pub fn look_in(&mut self, dir: &Path, suffix: &str, is_own: impl Fn(&str) -> bool) {
        for path in entries(dir).filter(|path| path.to_string_lossy().ends_with(suffix)) {
            self.look_at(path, &is_own);
        }
    }

    /// The same for the file of one name in each of the user's own packages.
    pub fn look_beside(&mut self, matches: &[Match], name: &str, is_own: impl Fn(&str) -> bool) {
        for found in matches.iter().filter(|found| !found.package.in_module_cache()) {
            self.look_at(found.package.dir().join(name), &is_own);
        }
    }

    /// An error in finding packages is the fault of the patterns, unless it has a place of its own.
    fn locate(&self, own: &Option<Patterns>, error: Diagnostic) -> Diagnostic {
        match own.as_ref().or(self.config.generate.packages.as_ref()) {
            Some(patterns) if error.location.is_none() => self.config.at(patterns, error),
            _ => error,
        }
    }
}

/// What a folder holds. One that does not exist yet holds nothing.
pub fn entries(dir: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(dir).into_iter().flatten().flatten().map(|entry| entry.path())
}
