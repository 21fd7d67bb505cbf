//! Where an output rule sends each file.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use typekube_model::Package;
use typekube_syntax::Diagnostic;

use crate::cli::Outcome;
use crate::output::{self, Output};

/// An output rule.
#[derive(Clone)]
pub enum Destination {
    /// Without a folder for code, it goes beside its package.
    Folders {
        config: PathBuf,
        code: Option<PathBuf>,
    },
    Stdout,
    Nowhere,
}

/// Where one file goes.
pub enum Target {
    File(PathBuf),
    Stdout,
    Nowhere,
}

/// What the generators have made, held back until all have succeeded.
#[derive(Default)]
pub struct Delivery {
    /// Of two files with one path, the later stays.
    files: BTreeMap<PathBuf, String>,
    printed: Vec<String>,
}

impl Destination {
    /// The folder that YAML goes to, if it goes to one.
    pub fn config(&self) -> Option<&Path> {
        match self {
            Self::Folders { config, .. } => Some(config),
            Self::Stdout | Self::Nowhere => None,
        }
    }

    pub fn of_config(&self, name: &str) -> Target {
        match self {
            // As Go joins paths, a name that starts with `/` still lies in the folder.
            Self::Folders { config, .. } => Target::File(config.join(name.trim_start_matches('/'))),
            Self::Stdout => Target::Stdout,
            Self::Nowhere => Target::Nowhere,
        }
    }

    pub fn of_code(&self, package: &Package, name: &str) -> Result<Target, Diagnostic> {
        let source = package.source();
        match self {
            Self::Folders { code: Some(dir), .. } => Ok(Target::File(dir.join(name))),
            Self::Folders { .. } if source.in_module_cache() => {
                Err(output::in_module_cache(source).help("add `output:stdout` or `output:dir=DIR`"))
            }
            Self::Folders { .. } => Ok(Target::File(source.dir().join(name))),
            Self::Stdout => Ok(Target::Stdout),
            Self::Nowhere => Ok(Target::Nowhere),
        }
    }
}

impl Delivery {
    pub fn add(&mut self, target: Target, text: String) {
        match target {
            Target::File(path) => drop(self.files.insert(path, text)),
            Target::Stdout => self.printed.push(text),
            Target::Nowhere => {}
        }
    }

    pub fn finish(self) -> Outcome {
        let outputs = self.files.into_iter().map(|(path, text)| Output { path, text });
        output::write(&outputs.collect::<Vec<_>>())?;
        Ok(self.printed.iter().try_for_each(|text| output::print(text))?)
    }
}
