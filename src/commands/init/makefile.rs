//! Sections from the arguments that a Makefile gives controller-gen.

use std::path::Path;

use typekube_syntax::Diagnostic;

use super::header;
use super::proposal::{Draft, Evidence, Findings};
use super::recipes::{self, Call, UNKNOWN};
use super::survey::Survey;
use crate::commands::link::makefile::pinned_version;
use crate::stand_ins::controller_gen::destination::Destination;
use crate::stand_ins::controller_gen::options::{Generator, Invocation, Job, UNSUPPORTED};

/// controller-gen's arguments, and the keys that take their place.
const KEYS: [(&str, &str); 8] = [
    ("roleName", "role-name"),
    ("fileName", "file-name"),
    ("allowDangerousTypes", "allow-dangerous-types"),
    ("ignoreUnexportedFields", "ignore-unexported-fields"),
    ("generateEmbeddedObjectMeta", "generate-embedded-object-meta"),
    ("maxDescLen", "max-desc-len"),
    ("omitToolVersion", "omit-tool-version"),
    ("deprecatedV1beta1CompatibilityPreserveUnknownFields", "preserve-unknown-fields"),
];

pub fn propose(survey: &Survey, findings: &mut Findings) -> Result<(), Diagnostic> {
    let path = survey.root.join("Makefile");
    if path.is_file() {
        for call in recipes::calls(typekube_loader::read_lines(&path)?.text()) {
            translate(call, survey, findings);
        }
    }
    Ok(())
}

fn translate(Call { target, mut arguments }: Call, survey: &Survey, findings: &mut Findings) {
    let subject = |generator: &str| format!("`{generator}` in `make {target}`");
    for name in UNSUPPORTED {
        let is_its =
            |word: &mut String| word.trim_start_matches("output:").split(':').next() == Some(name);
        if arguments.extract_if(.., is_its).count() > 0 {
            findings.leave(&subject(name), "typekube has no such generator");
        }
    }
    if arguments.iter().any(|word| word.starts_with('-')) {
        return;
    }
    // If these cannot be read, the files themselves may still tell how they were made.
    let Ok(Invocation { jobs, mut paths }) = Invocation::parse(&arguments) else { return };
    paths.extend(paths.is_empty().then(|| ".".to_owned()));
    let is_routine = ["generate", "manifests"].iter().any(|start| target.starts_with(start));
    let evidence = if is_routine { Evidence::Certain } else { Evidence::Incidental };
    for job in &jobs {
        let is_known = |draft: &Draft| {
            let values = draft.keys.iter().filter_map(|(_, value)| value.as_str());
            values.chain(paths.iter().map(String::as_str)).all(|text| !text.contains(UNKNOWN))
        };
        if let Some(draft) = draft(job, &paths, survey).filter(is_known) {
            findings.propose(subject(job.name), evidence, vec![draft]);
        }
    }
}

/// The section for a job, if that writes where a section can.
fn draft(job: &Job, paths: &[String], survey: &Survey) -> Option<Draft> {
    let Destination::Folders { config, code } = &job.destination else { return None };
    let out = config.to_str()?.trim_end_matches('/');
    let out = out.trim_start_matches("./");
    let mut draft = match job.generator {
        Generator::Object if code.is_some() => return None,
        Generator::Object => Draft::new("deepcopy", paths),
        _ => Draft::new(job.name, paths).with("out", out),
    };
    for (argument, key) in KEYS {
        if let Some(value) = job.arguments.get(argument).filter(|value| *value != "") {
            draft = draft.with(key, value.clone());
        }
    }
    if job.generator == Generator::Crd && job.arguments["omitToolVersion"] != true {
        let stamp = survey.crd_folders.get(out).cloned().flatten();
        if let Some(version) = stamp.or_else(|| pinned_version(&[Path::new(".")]).ok()?) {
            draft = draft.with("controller-gen-version", version);
        }
    }
    let text = |name: &str| job.arguments[name].as_str().filter(|text| !text.is_empty());
    let file = text("headerFile").map(|file| file.strip_prefix("./").unwrap_or(file));
    Some(match (file, text("year")) {
        (Some(file), Some(year)) if year.contains(UNKNOWN) => header::set_file(draft, file, survey),
        (Some(file), Some(year)) => header::with_year(draft.with("header-file", file), year),
        (Some(file), None) => draft.with("header-file", file),
        (None, _) => draft,
    })
}
