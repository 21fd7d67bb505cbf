//! What an undocumented type or field causes, and OpenShift's `.codegen.yaml`, which may set it.

use std::path::Path;

use clap::ValueEnum;
use serde::Deserialize;
use typekube_loader::Package;
use typekube_syntax::{Diagnostic, Severity, Span};

#[derive(Clone, Copy, Deserialize, ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum CommentPolicy {
    Ignore,
    Warn,
    Deny,
}

/// The same in the words of `.codegen.yaml`.
#[derive(Deserialize)]
enum Configured {
    Ignore,
    Warn,
    Enforce,
}

#[derive(Deserialize)]
struct Codegen {
    swaggerdocs: Option<SwaggerDocs>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct SwaggerDocs {
    comment_policy: Option<Configured>,
}

impl CommentPolicy {
    /// The policy of the nearest `.codegen.yaml` in the package's module that sets one.
    pub fn configured_for(package: &Package) -> Result<Self, Diagnostic> {
        let files = package
            .dirs_to_root()
            .map(|dir| dir.join(".codegen.yaml"))
            .filter(|path| path.is_file());
        files.filter_map(|path| read(&path).transpose()).next().unwrap_or(Ok(Self::Ignore))
    }

    pub fn severity(self) -> Option<Severity> {
        match self {
            Self::Ignore => None,
            Self::Warn => Some(Severity::Warning),
            Self::Deny => Some(Severity::Error),
        }
    }
}

fn read(path: &Path) -> Result<Option<CommentPolicy>, Diagnostic> {
    let source = typekube_loader::read(path)?;
    let documents: Vec<Codegen> = serde_saphyr::from_multiple(source.text()).map_err(|error| {
        let line = error.location().map_or(0, |location| location.line().saturating_sub(1));
        let line = source.text().lines().nth(line as usize).and_then(|line| source.span_of(line.trim()));
        Diagnostic::error("configuration", error.without_snippet().to_string())
            .at(source.locate(line.unwrap_or(Span::new(0, 0))))
            .help("`swaggerdocs.commentPolicy` is Ignore, Warn or Enforce; `--missing` overrides this file")
    })?;
    let policy = documents.into_iter().find_map(|document| document.swaggerdocs?.comment_policy);
    Ok(policy.map(|policy| match policy {
        Configured::Ignore => CommentPolicy::Ignore,
        Configured::Warn => CommentPolicy::Warn,
        Configured::Enforce => CommentPolicy::Deny,
    }))
}
