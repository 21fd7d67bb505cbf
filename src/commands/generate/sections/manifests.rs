//! The sections that write controller-gen's YAML.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::Value;
use typekube_emit::crd::STAMP;
use typekube_emit::{rbac, webhook};
use typekube_model::markers::Family;

use super::header::{self, Year};
use super::{Job, Made, Section};
use crate::commands::generate::settings::Patterns;
use crate::commands::{crd, custom_kinds};
use crate::output::Output;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Crd {
    packages: Option<Patterns>,
    out: Option<PathBuf>,
    controller_gen_version: Option<String>,
    feature_gates: Option<Vec<String>>,
    allow_dangerous_types: bool,
    ignore_unexported_fields: bool,
    generate_embedded_object_meta: bool,
    max_desc_len: Option<i64>,
    omit_tool_version: bool,
    preserve_unknown_fields: Option<bool>,
    header_file: Option<PathBuf>,
    year: Option<Year>,
}

impl Section for Crd {
    fn make(&self, job: &mut Job) -> Made {
        let generator = crd::Generator {
            gates: custom_kinds::Args { feature_gates: self.feature_gates.clone() },
            allow_dangerous_types: self.allow_dangerous_types,
            ignore_unexported_fields: self.ignore_unexported_fields,
            generate_embedded_object_meta: self.generate_embedded_object_meta,
            max_desc_len: self.max_desc_len,
            omit_tool_version: self.omit_tool_version,
            preserve_unknown_fields: self.preserve_unknown_fields,
            header_file: self.header_file.clone(),
            year: Some(header::year(&self.year)),
            crd_versions: Vec::new(),
        };
        let out = self.out.as_deref().unwrap_or(Path::new(crd::DEFAULT_OUT));
        job.look_in(out, ".yaml", |text| {
            starts_with_object(text, "kind: CustomResourceDefinition")
                && (self.omit_tool_version || text.contains(STAMP))
        });
        let packages = job.roots(&self.packages, generator.gates.families())?;
        let version = self.controller_gen_version.as_deref().unwrap_or(crd::VERSION);
        let files = generator.files(&packages, Some(out), version, job.report)?;
        Ok(files.into_iter().map(|(name, text)| Output { path: out.join(name), text }).collect())
    }

    fn input(&self) -> Option<&Path> {
        self.header_file.as_deref()
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Rbac {
    packages: Option<Patterns>,
    out: Option<PathBuf>,
    role_name: String,
    file_name: Option<String>,
    header_file: Option<PathBuf>,
    year: Option<Year>,
}

impl Section for Rbac {
    fn make(&self, job: &mut Job) -> Made {
        let out = self.out.as_deref().unwrap_or(Path::new("config/rbac"));
        let name = self.file_name.as_deref().unwrap_or(rbac::FILE_NAME);
        let roles = rbac::roles(&job.roots(&self.packages, &[Family::Rbac])?, &self.role_name)?;
        let header = header::of_file(&self.header_file, &self.year)?;
        Ok(manifest(job, out.join(name.trim_start_matches('/')), &header, &roles))
    }

    fn input(&self) -> Option<&Path> {
        self.header_file.as_deref()
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Webhook {
    packages: Option<Patterns>,
    out: Option<PathBuf>,
    header_file: Option<PathBuf>,
    year: Option<Year>,
}

impl Section for Webhook {
    fn make(&self, job: &mut Job) -> Made {
        let out = self.out.as_deref().unwrap_or(Path::new("config/webhook"));
        let objects = webhook::configurations(&job.roots(&self.packages, &[Family::Webhook])?)?;
        let header = header::of_file(&self.header_file, &self.year)?;
        Ok(manifest(job, out.join(webhook::FILE_NAME), &header, &objects))
    }

    fn input(&self) -> Option<&Path> {
        self.header_file.as_deref()
    }
}

/// The file of some objects. With none there is no file.
fn manifest(job: &mut Job, path: PathBuf, header: &str, objects: &[Value]) -> Vec<Output> {
    if objects.is_empty() {
        job.look_at(path, |text| starts_with_object(text, "kind: "));
        return Vec::new();
    }
    vec![Output { path, text: typekube_yaml::stream(header, objects) }]
}

/// Whether a text opens as controller-gen's do, with `---`, `apiVersion` and this `kind`. The role
/// that kubebuilder puts in a new project does not.
fn starts_with_object(text: &str, kind: &str) -> bool {
    let mut lines = text.lines().skip_while(|line| line.is_empty() || line.starts_with('#'));
    ["---", "apiVersion: ", kind]
        .iter()
        .all(|start| lines.next().is_some_and(|line| line.starts_with(start)))
}
