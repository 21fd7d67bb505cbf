//! The `crd` generator's options, read from flags or from the stand-in's arguments, and its files.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};

use serde::Deserialize;
use typekube_api::crd::Crd;
use typekube_emit::crd;
use typekube_model::{Package, custom};
use typekube_syntax::Diagnostic;

use crate::commands::custom_kinds;
use crate::report::Report;
use crate::threads;

#[derive(Default, clap::Args, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Generator {
    #[command(flatten)]
    #[serde(skip)]
    pub gates: custom_kinds::Args,

    /// Accept float32 and float64
    #[arg(long)]
    pub allow_dangerous_types: bool,

    /// Pass over unexported fields
    #[arg(long)]
    pub ignore_unexported_fields: bool,

    /// Give an ObjectMeta below the root its name, namespace, labels, annotations and finalizers
    #[arg(long)]
    pub generate_embedded_object_meta: bool,

    /// Shorten descriptions to this length; 0 leaves them out
    #[arg(long, value_name = "BYTES")]
    pub max_desc_len: Option<i64>,

    /// Leave out the annotation that names controller-gen's version
    #[arg(long)]
    pub omit_tool_version: bool,

    /// Set spec.preserveUnknownFields, to update a CRD that was created as v1beta1
    #[arg(long, value_name = "BOOL")]
    #[serde(rename = "deprecatedV1beta1CompatibilityPreserveUnknownFields")]
    pub preserve_unknown_fields: Option<bool>,

    /// Start each CRD with this file's text
    #[arg(long, value_name = "FILE")]
    pub header_file: Option<PathBuf>,

    /// What " YEAR" in the header becomes
    #[arg(long, requires = "header_file")]
    pub year: Option<String>,

    #[arg(skip)]
    pub crd_versions: Vec<String>,
}

impl Generator {
    /// The name and text of each file; none if the report has an error. A file that replaces one in
    /// `dir` keeps its version stamp, so that switching tools changes nothing. Others get `version`.
    pub fn files<'a>(
        &self,
        packages: &[&'a Package<'a>],
        dir: Option<&Path>,
        version: &str,
        report: &mut Report,
    ) -> Result<Vec<(String, String)>, Diagnostic> {
        if let Some(other) = self.crd_versions.iter().find(|version| *version != "v1") {
            return Err(Diagnostic::usage(format!(
                "`crdVersions` can only be `v1`, not `{other}`"
            )));
        }
        let options = custom::Options {
            allow_dangerous_types: self.allow_dangerous_types,
            ignore_unexported_fields: self.ignore_unexported_fields,
            embedded_object_meta: self.generate_embedded_object_meta,
            max_description_length: self.max_desc_len.and_then(|length| length.try_into().ok()),
            ..self.gates.options(report)
        };
        let header_file = self.header_file.as_deref().unwrap_or(Path::new(""));
        let header = super::header(header_file, self.year.as_deref().unwrap_or_default())?;
        let file = |mut crd: Crd| {
            crd.spec.preserve_unknown_fields = self.preserve_unknown_fields;
            let name = crd::file_name(&crd);
            let kept = dir.and_then(|dir| stamp_of(&dir.join(&name)));
            let stamp =
                Some(kept.as_deref().unwrap_or(version)).filter(|_| !self.omit_tool_version);
            let text = crd::file(&header, &crd, stamp);
            let objections = super::objections::of(&crd, packages[0].model());
            // Freeing it here would contend for the heap of the thread that is deriving.
            std::mem::forget(crd);
            ((name, text), objections)
        };
        // Each kind is written out while the next is derived.
        let (diagnostics, files) = threads::map_as_produced(
            |take| custom::each_crd(packages, &options, |_| true, take),
            file,
        );
        report.extend(diagnostics);
        let (files, objections): (_, Vec<_>) = files.into_iter().unzip();
        // An error leaves gaps in the schemas, which are not worth a word.
        if !report.has_errors() {
            report.extend(objections.into_iter().flatten());
        }
        Ok(files)
    }
}

/// The version stamp of an existing CRD. It comes before `spec`, so little of the file is read.
pub fn stamp_of(path: &Path) -> Option<String> {
    let file = path.is_file().then(|| File::open(path))?.ok()?;
    let lines = BufReader::new(file).lines().map_while(Result::ok);
    lines.take_while(|line| line != "spec:").find_map(|line| {
        let version = line.trim_start().strip_prefix(crd::STAMP)?.strip_prefix(':')?;
        Some(version.trim().trim_matches(['"', '\'']).to_owned())
    })
}
