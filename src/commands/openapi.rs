//! `typekube openapi`: one document on standard output, or files as Kubernetes' repository has them.

use std::path::{Path, PathBuf};

use clap::ValueEnum;
use rayon::prelude::*;
use serde::Deserialize;
use typekube_api::{Catalog, GroupVersion, openapi};

use super::api;
use crate::cli::Outcome;
use crate::output::{self, Output};
use crate::report::Report;

pub const V2_FILE: &str = "swagger.json";
pub const V3_FOLDER: &str = "v3";
pub const V3_SUFFIX: &str = "_openapi.json";

/// Print or write the OpenAPI documents that an API server would publish
#[derive(clap::Args)]
#[command(after_help = "Example:\n  typekube openapi k8s.io/api/apps/v1 > apps.json")]
pub struct Args {
    #[command(flatten)]
    api: api::Args,

    /// The version of OpenAPI [default: v3 on standard output, both with --out]
    #[arg(long, value_enum)]
    spec: Option<Spec>,

    /// Write DIR/swagger.json, and a file in DIR/v3/ for each version of a group
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,

    /// Write nothing; show a diff and fail if a file is out of date
    #[arg(long, requires = "out")]
    check: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Spec {
    V2,
    V3,
}

impl Args {
    pub fn run(&self, report: &mut Report) -> Outcome {
        let catalog = self.api.load(report)?.catalog;
        let Some(dir) = &self.out else {
            let versions: Vec<&GroupVersion> = catalog.group_versions().collect();
            return Ok(output::print(&self.spec.unwrap_or(Spec::V3).text(&catalog, &versions))?);
        };
        let outputs = files(&catalog, self.spec, dir);
        if self.check { output::check(&outputs) } else { output::write(&outputs) }
    }
}

/// The documents of one version of OpenAPI, or of both.
pub fn files(catalog: &Catalog, only: Option<Spec>, dir: &Path) -> Vec<Output> {
    let versions: Vec<&GroupVersion> = catalog.group_versions().collect();
    let by_version = versions.chunks(1).map(|one| (Spec::V3, v3_path(dir, one[0]), one));
    let files = [(Spec::V2, dir.join(V2_FILE), &versions[..])].into_iter().chain(by_version);
    let files: Vec<_> = files.filter(|(spec, ..)| only.is_none_or(|only| only == *spec)).collect();
    files
        .into_par_iter()
        .with_max_len(1)
        .map(|(spec, path, versions)| Output { path, text: spec.text(catalog, versions) })
        .collect()
}

impl Spec {
    fn text(self, catalog: &Catalog, versions: &[&GroupVersion]) -> String {
        output::json(&match self {
            Self::V2 => openapi::v2(catalog, versions),
            Self::V3 => openapi::v3(catalog, versions),
        })
    }
}

/// Such as `v3/apis__apps__v1_openapi.json`.
fn v3_path(dir: &Path, version: &GroupVersion) -> PathBuf {
    let name = version.path().trim_start_matches('/').replace('/', "__");
    dir.join(V3_FOLDER).join(name + V3_SUFFIX)
}
