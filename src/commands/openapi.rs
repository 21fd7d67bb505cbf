//! `typekube openapi`: one document on standard output, or files as Kubernetes' repository has them.

use std::path::{Path, PathBuf};

use clap::ValueEnum;
use rayon::prelude::*;
use typekube_api::{Catalog, GroupVersion, openapi};

use super::api;
use crate::cli::Outcome;
use crate::output::{self, Output};
use crate::report::Report;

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

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Spec {
    V2,
    V3,
}

impl Args {
    pub fn run(&self, report: &mut Report) -> Outcome {
        let catalog = self.api.load(report)?.catalog;
        let versions: Vec<&GroupVersion> = catalog.group_versions().collect();
        let Some(dir) = &self.out else {
            return Ok(output::print(&self.spec.unwrap_or(Spec::V3).text(&catalog, &versions))?);
        };
        let by_version = versions.chunks(1).map(|one| (Spec::V3, v3_path(dir, one[0]), one));
        let files =
            [(Spec::V2, dir.join("swagger.json"), &versions[..])].into_iter().chain(by_version);
        let files: Vec<_> =
            files.filter(|(spec, ..)| self.spec.is_none_or(|only| only == *spec)).collect();
        let outputs: Vec<Output> = files
            .into_par_iter()
            .with_max_len(1)
            .map(|(spec, path, versions)| Output { path, text: spec.text(&catalog, versions) })
            .collect();
        if self.check { output::check(&outputs) } else { output::write(&outputs) }
    }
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
    dir.join("v3").join(name + "_openapi.json")
}
