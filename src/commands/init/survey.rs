//! What a project holds: API packages, generated files and licence headers.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use typekube_emit::swagger_doc::Style;
use typekube_loader::Match;
use typekube_syntax::Diagnostic;
use walkdir::{DirEntry, WalkDir};

use crate::commands::api::{self, DEFAULT_PATTERN};
use crate::commands::generate::Sources;
use crate::commands::{self, crd};

/// Enough of a file to hold a licence and what follows it.
const OPENING: u64 = 8 << 10;
/// With a module's API packages in more folders than this, `./...` reads better.
const MOST_PATTERNS: usize = 3;

/// Its paths are relative to `root`, with `/` between their parts.
#[derive(Default)]
pub struct Survey {
    pub root: PathBuf,
    /// The folders of the nested modules, as patterns. Go's `...` stops at each.
    modules: Vec<String>,
    /// Patterns that cover the API packages.
    pub api_patterns: Vec<String>,
    pub has_nested_api: bool,
    pub has_swagger_docs: bool,
    pub go_files: Vec<GoFile>,
    /// Those in nested modules that are not where the project keeps its API.
    pub foreign_go_files: Vec<GoFile>,
    /// The folders of CRDs, each with controller-gen's version if it stamped one of them.
    pub crd_folders: BTreeMap<String, Option<String>>,
    /// Those in which a file has controller-gen's stamp and its sort of name, as no bundle has.
    pub controller_gen_folders: BTreeSet<String>,
    /// The other YAML files.
    pub manifests: Vec<String>,
    pub header_files: Vec<String>,
}

/// A Go file that says what generated it.
pub struct GoFile {
    /// Its folder, as a pattern.
    pub folder: String,
    pub import_path: String,
    pub name: String,
    pub tool: String,
    /// The comments between the build constraint and the tool's name.
    pub header: String,
}

impl Survey {
    pub fn take(sources: &Sources) -> Result<Self, Diagnostic> {
        let root = commands::here()?;
        let mut survey = Self { root: root.clone(), ..Self::default() };
        let is_own = |entry: &DirEntry| entry.depth() == 0 || commands::is_own(entry.path());
        let walk = WalkDir::new(&root).sort_by_file_name().into_iter().filter_entry(is_own);
        walk.flatten()
            .filter(|entry| entry.file_type().is_file())
            .for_each(|entry| survey.classify(entry.path()));

        let matches = survey.packages(sources)?;
        let has_swagger_doc = |found: &Match| {
            found.package.file_names().iter().any(|name| Style::of_output(name).is_some())
        };
        // A package that does not parse is for `generate` to report, if a section reads it.
        let is_api = |found: &&Match<'static>| {
            has_swagger_doc(found)
                || sources
                    .model
                    .package(found.package)
                    .is_ok_and(|package| package.files().next().is_some() && api::is_api(package))
        };
        let folder = |found: &Match| pattern(found.package.dir(), &root);
        let mut api: Vec<String> = matches.par_iter().filter(is_api).map(folder).collect();
        // Other modules are examples, tools or forks, unless the project has no API besides theirs.
        let is_at_home = |folder: &String| is_home(survey.module_of(folder));
        let has_own_api = api.iter().any(is_at_home);
        let is_foreign = |folder: &String| has_own_api && !is_at_home(folder);
        api.retain(|folder| !is_foreign(folder));
        let has_swagger_docs =
            matches.iter().any(|it| has_swagger_doc(it) && !is_foreign(&folder(it)));
        let generated = matches.iter().flat_map(|found| generated_in(found, &root));
        (survey.foreign_go_files, survey.go_files) =
            generated.partition(|it| is_foreign(&it.folder));
        survey.api_patterns = survey.covering(&api);
        survey.has_nested_api = api.iter().any(|folder| survey.module_of(folder) != ".");
        survey.has_swagger_docs = has_swagger_docs;
        Ok(survey)
    }

    /// A few patterns that match all of some folders, and the packages that may join them.
    pub fn covering(&self, folders: &[String]) -> Vec<String> {
        let mut by_module: BTreeMap<&str, BTreeSet<String>> = BTreeMap::new();
        for folder in folders {
            let module = self.module_of(folder);
            let parts: Vec<&str> = folder.split('/').collect();
            let (api, depth) = (parts.iter().position(is_api_folder), module.split('/').count());
            let length = api.map_or(depth + 1, |at| depth.max(at + 1));
            let top = parts[..length.min(parts.len())].join("/") + "/...";
            by_module.entry(module).or_default().insert(top);
        }
        let patterns = by_module.into_iter().flat_map(|(module, tops)| {
            let whole = format!("{module}/...");
            if tops.len() > MOST_PATTERNS || tops.contains(&whole) { [whole].into() } else { tops }
        });
        patterns.chain(folders.is_empty().then(|| DEFAULT_PATTERN.to_owned())).collect()
    }

    /// Those of every module here, each once.
    fn packages(&self, sources: &Sources) -> Result<Vec<Match<'static>>, Diagnostic> {
        let mut matches = sources.loader.find_or_none(DEFAULT_PATTERN)?;
        // One that does not load may be a template or a tool's, and is no reason to stop.
        let nested =
            self.modules.iter().map(|it| sources.loader.find_or_none(&format!("{it}/...")));
        matches.extend(nested.flatten().flatten());
        matches.sort_by_key(|found| found.package.dir());
        matches.dedup_by_key(|found| found.package.dir());
        if matches.is_empty() {
            return Err(Diagnostic::usage("there is no Go package here")
                .help("run `typekube init` in the folder of a Go module"));
        }
        Ok(matches)
    }

    /// The nested module that a folder is in, or else `.`.
    pub fn module_of(&self, folder: &str) -> &str {
        let around = self.modules.iter().filter(|module| Path::new(folder).starts_with(module));
        around.max_by_key(|module| module.len()).map_or(".", String::as_str)
    }

    fn classify(&mut self, path: &Path) {
        let shown = relative(path, &self.root);
        let (folder, name) = shown.rsplit_once('/').unwrap_or((".", &shown));
        if name == "go.mod" && folder != "." {
            self.modules.push(format!("./{folder}"));
        } else if name.ends_with(".yaml") {
            if opening(path).lines().any(|line| line == "kind: CustomResourceDefinition") {
                let stamp = self.crd_folders.entry(folder.to_owned()).or_default();
                *stamp = stamp.take().or_else(|| crd::stamp_of(path));
                if stamp.is_some() && name.contains('_') {
                    self.controller_gen_folders.insert(folder.to_owned());
                }
            } else {
                self.manifests.push(shown);
            }
        } else if name.contains("boilerplate") || name.contains("header") && name.ends_with(".txt")
        {
            self.header_files.push(shown);
        }
    }
}

/// Whether a module is the project's own, or lies where projects keep their API.
fn is_home(module: &str) -> bool {
    module == "."
        || module
            .split('/')
            .skip(1)
            .find(|&name| name != "pkg")
            .is_some_and(|it| is_api_folder(&it))
}

fn is_api_folder(name: &&str) -> bool {
    ["api", "apis"].contains(name)
}

/// The start of a file's text. One that cannot be read is no evidence of anything.
pub fn opening(path: &Path) -> String {
    let mut bytes = Vec::new();
    let _ = File::open(path).and_then(|file| file.take(OPENING).read_to_end(&mut bytes));
    String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').replace("\r\n", "\n")
}

fn generated_in(found: &Match, root: &Path) -> Vec<GoFile> {
    let read = |name: &String| {
        let text = opening(&found.package.dir().join(name));
        let (before, notice) = text.split_once("// Code generated by ")?;
        let is_comment =
            |line: &&str| !line.starts_with("//go:build") && !line.starts_with("// +build");
        Some(GoFile {
            folder: pattern(found.package.dir(), root),
            import_path: found.package.import_path().to_owned(),
            name: name.clone(),
            tool: notice.lines().next()?.strip_suffix(". DO NOT EDIT.")?.to_owned(),
            header: before
                .split_inclusive('\n')
                .filter(is_comment)
                .collect::<String>()
                .trim_start()
                .to_owned(),
        })
    };
    found
        .package
        .file_names()
        .iter()
        .filter(|name| name.contains("generated"))
        .filter_map(read)
        .collect()
}

fn pattern(dir: &Path, root: &Path) -> String {
    format!("./{}", relative(dir, root)).trim_end_matches('/').to_owned()
}

pub fn relative(path: &Path, root: &Path) -> String {
    crate::report::shown(path, root).replace(std::path::MAIN_SEPARATOR, "/")
}
