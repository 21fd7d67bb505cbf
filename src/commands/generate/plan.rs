//! What a configuration makes, worked out in memory.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use typekube_loader::normalize;
use typekube_syntax::Diagnostic;

use super::Sources;
use super::sections::Job;
use crate::config::Config;
use crate::output::Output;
use crate::progress;
use crate::report::{Report, shown};

/// Its paths are absolute, and sorted.
pub struct Plan {
    pub outputs: Vec<Output>,
    /// Files of a kind that a section makes, in a place where it writes, that none has made.
    pub orphans: Vec<PathBuf>,
}

impl Plan {
    /// Runs every section, so that the report has all their errors. With one, the plan has gaps.
    pub fn of(config: &Config, sources: &mut Sources, report: &mut Report) -> Self {
        let absolute = |path: &Path| normalize(&config.dir.join(path));
        let (mut files, mut found) = (BTreeMap::new(), BTreeSet::new());
        for (task, section) in config.generate.sections() {
            progress::doing(task);
            let mut job = Job::new(config, sources, report);
            let made = section.make(&mut job);
            found.extend(job.found.iter().map(|path| absolute(path)));
            for Output { path, text } in
                made.map_err(|errors| report.extend(errors)).unwrap_or_default()
            {
                match files.entry(absolute(&path)) {
                    Entry::Vacant(entry) => drop(entry.insert(text)),
                    Entry::Occupied(entry) if *entry.get() == text => {}
                    Entry::Occupied(entry) => report.push(clash(entry.key(), config)),
                }
            }
        }
        let kept: Vec<PathBuf> = config.generate.keep.iter().map(|path| absolute(path)).collect();
        found.retain(|path| {
            !files.contains_key(path) && !kept.iter().any(|kept| path.starts_with(kept))
        });
        Self {
            outputs: files.into_iter().map(|(path, text)| Output { path, text }).collect(),
            orphans: found.into_iter().collect(),
        }
    }
}

fn clash(path: &Path, config: &Config) -> Diagnostic {
    let message = format!("two sections write different text to {}", shown(path, &config.dir));
    Diagnostic::error("config", message).help("give one of them another `out` or other `packages`")
}
