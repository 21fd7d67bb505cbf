//! The sections that describe a whole API, from its catalog.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use serde::Deserialize;
use typekube_emit::json_schema::DRAFT;
use typekube_syntax::Diagnostic;

use super::job::entries;
use super::{Job, Made, Section};
use crate::commands::api::{self, Api};
use crate::commands::generate::settings::Patterns;
use crate::commands::{custom_kinds, docs, json_schema, openapi};

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct OpenApi {
    packages: Option<Patterns>,
    out: PathBuf,
    spec: Option<openapi::Spec>,
    feature_gates: Option<Vec<String>>,
    #[serde(default)]
    generate_embedded_object_meta: bool,
}

impl Section for OpenApi {
    fn make(&self, job: &mut Job) -> Made {
        let api =
            load(job, &self.packages, &self.feature_gates, self.generate_embedded_object_meta)?;
        job.look_at(self.out.join(openapi::V2_FILE), |_| true);
        job.look_in(&self.out.join(openapi::V3_FOLDER), openapi::V3_SUFFIX, |_| true);
        Ok(openapi::files(&api.catalog, self.spec, &self.out))
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct JsonSchema {
    packages: Option<Patterns>,
    out: PathBuf,
    feature_gates: Option<Vec<String>>,
    #[serde(default)]
    generate_embedded_object_meta: bool,
}

impl Section for JsonSchema {
    fn make(&self, job: &mut Job) -> Made {
        let api =
            load(job, &self.packages, &self.feature_gates, self.generate_embedded_object_meta)?;
        for group in entries(&self.out) {
            job.look_in(&group, ".json", |text| {
                text.contains(DRAFT) && text.contains("\"apiVersion\"")
            });
        }
        Ok(json_schema::files(&api.catalog, &self.out))
    }
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Docs {
    packages: Option<Patterns>,
    out: Option<PathBuf>,
    format: docs::Format,
    templates: Option<PathBuf>,
    feature_gates: Option<Vec<String>>,
    generate_embedded_object_meta: bool,
}

impl Section for Docs {
    fn make(&self, job: &mut Job) -> Made {
        let api =
            load(job, &self.packages, &self.feature_gates, self.generate_embedded_object_meta)?;
        let out = self.out.as_deref().unwrap_or(Path::new(docs::DEFAULT_OUT));
        let format = typekube_emit::docs::Format::from(self.format);
        job.look_in(out, "", |text| format.is_page(text));
        Ok(docs::files(&api, format, self.templates.as_deref(), out)?)
    }

    fn input(&self) -> Option<&Path> {
        self.templates.as_deref()
    }
}

fn load(
    job: &mut Job,
    packages: &Option<Patterns>,
    feature_gates: &Option<Vec<String>>,
    generate_embedded_object_meta: bool,
) -> Result<Rc<Api>, Vec<Diagnostic>> {
    let custom_kinds = custom_kinds::Args { feature_gates: feature_gates.clone() };
    let args = api::Args {
        patterns: job.patterns(packages)?,
        custom_kinds,
        generate_embedded_object_meta,
    };
    job.sources.api(args, &job.matches(packages)?, job.report)
}
