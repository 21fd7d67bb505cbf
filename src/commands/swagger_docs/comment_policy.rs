//! What an undocumented type or field causes, and OpenShift's `.codegen.yaml`, which may set it.

use std::path::Path;

use clap::ValueEnum;
use serde::Deserialize;
use typekube_syntax::{Diagnostic, Severity, Span};

#[derive(Clone, Copy, Deserialize, ValueEnum)]
pub enum CommentPolicy {
    Ignore,
    Warn,
    #[serde(rename = "Enforce")]
    Deny,
}

#[derive(Deserialize)]
struct Codegen {
    swaggerdocs: Option<SwaggerDocs>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct SwaggerDocs {
    comment_policy: Option<CommentPolicy>,
}

impl CommentPolicy {
    /// The policy of the nearest `.codegen.yaml` in the package's module that sets one.
    pub fn configured_for(package_dir: &Path) -> Result<Self, Diagnostic> {
        for dir in package_dir.ancestors() {
            let path = dir.join(".codegen.yaml");
            if path.is_file()
                && let Some(policy) = read(&path)?
            {
                return Ok(policy);
            }
            if dir.join("go.mod").is_file() {
                break;
            }
        }
        Ok(Self::Ignore)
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
    Ok(documents.into_iter().find_map(|document| document.swaggerdocs?.comment_policy))
}
