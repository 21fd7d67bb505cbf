//! Go's module cache, and the one use of the go command: to fetch what is not in it.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::OnceLock;

use elsa::sync::FrozenMap;
use serde::Deserialize;
use typekube_syntax::Diagnostic;

use crate::activity;
use crate::environment::Environment;
use crate::modfile::Version;

pub struct ModuleCache {
    root: PathBuf,
    /// By `module@query`, so that each is tried once however many imports need it.
    downloads: FrozenMap<String, Box<OnceLock<Result<PathBuf, String>>>>,
}

impl ModuleCache {
    pub fn new(environment: &Environment) -> Self {
        let root = environment.get("GOMODCACHE").map(PathBuf::from).unwrap_or_else(|| {
            let first =
                environment.get("GOPATH").and_then(|list| std::env::split_paths(list).next());
            first
                .unwrap_or_else(|| std::env::home_dir().unwrap_or_default().join("go"))
                .join("pkg/mod")
        });
        Self { root, downloads: FrozenMap::new() }
    }

    pub fn holds(&self, path: &Path) -> bool {
        path.starts_with(&self.root)
    }

    /// The module's folder, if it is fully unpacked.
    pub fn find(&self, module: &Version) -> Option<PathBuf> {
        let dir = self.root.join(format!("{}@{}", escape(&module.path), escape(&module.version)));
        (dir.is_dir() && !self.download_file(module, "partial").exists()).then_some(dir)
    }

    /// Where Go keeps a file about a module, such as its go.mod (`mod`).
    pub fn download_file(&self, module: &Version, extension: &str) -> PathBuf {
        let (path, version) = (escape(&module.path), escape(&module.version));
        self.root.join(format!("cache/download/{path}/@v/{version}.{extension}"))
    }

    /// Fetches a module and returns its folder. Go runs in `dir`, whose go.sum then vouches for it.
    pub fn download(&self, module: &Version, dir: &Path) -> Result<PathBuf, Diagnostic> {
        let query = format!("{}@{}", module.path, module.version);
        let once = self.downloads.insert(query.clone(), Box::default());
        let download = || activity::while_downloading(&query, || go_mod_download(&query, dir));
        once.get_or_init(download).clone().map_err(|cause| {
            Diagnostic::error("missing-module", format!("module {query} is not on this machine"))
                .note(cause)
                .help(format!("run `go mod download {query}`"))
        })
    }
}

/// Capitals become `!` and the small letter, so that names differ on any file system.
fn escape(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        if character.is_ascii_uppercase() {
            escaped.push('!');
        }
        escaped.push(character.to_ascii_lowercase());
    }
    escaped
}

fn go_mod_download(query: &str, dir: &Path) -> Result<PathBuf, String> {
    #[derive(Deserialize)]
    #[serde(rename_all = "PascalCase")]
    struct Report {
        dir: Option<PathBuf>,
        error: Option<String>,
    }
    let output = Command::new("go")
        .args(["mod", "download", "-json", "--", query])
        .current_dir(dir)
        .stdin(Stdio::null())
        .output()
        .map_err(|cause| format!("cannot run `go`: {cause}"))?;
    match serde_json::from_slice(&output.stdout) {
        Ok(Report { error: Some(cause), .. }) => Err(cause),
        Ok(Report { dir: Some(dir), .. }) => Ok(dir),
        _ => Err(String::from_utf8_lossy(&output.stderr).trim().to_owned()),
    }
}
