//! Sections from the generated files themselves, for what no Makefile explains.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use typekube_emit::{deepcopy, rbac, webhook};
use typekube_syntax::parse;

use super::header;
use super::proposal::{Draft, Evidence, Findings};
use super::survey::{GoFile, Survey, opening};
use crate::commands::api::DEFAULT_PATTERN;
use crate::commands::crd;
use crate::commands::generate::Sources;

const BOILERPLATE: &str = "hack/boilerplate.go.txt";
const MODEL_NAMES: &str = "model_name";
const OPENSHIFT_CRDS: &str = "zz_generated.crd-manifests";

pub fn propose(survey: &Survey, findings: &mut Findings, sources: &mut Sources) {
    if survey.has_swagger_docs {
        let draft = Draft::new("swagger-docs", &survey.api_patterns).with("existing", true);
        findings.propose("the SwaggerDoc files", Evidence::Certain, vec![draft]);
    }
    go_files(survey, findings, sources);
    // The Makefile's packages are narrower than any guess would be.
    if findings.knows("crd") {
        leave_other_crds(survey, findings);
    } else {
        crds(survey, findings);
    }
    roles_and_webhooks(survey, findings);
}

/// For a project in which no section has been found. What other tools make stays theirs.
pub fn start_afresh(survey: &Survey, findings: &mut Findings) {
    if survey.go_files.iter().any(|file| file.name.contains("deepcopy")) {
        return;
    }
    let mut draft = Draft::new("deepcopy", &survey.api_patterns);
    if Path::new(BOILERPLATE).is_file() {
        draft = header::set_file(draft, BOILERPLATE, survey);
    }
    findings.propose("deepcopy methods", Evidence::Certain, vec![draft]);
    if !survey.crd_folders.contains_key(crd::DEFAULT_OUT) {
        let draft = Draft::new("crd", &survey.api_patterns).with("out", crd::DEFAULT_OUT);
        findings.propose("CRDs", Evidence::Certain, vec![draft]);
    }
}

fn go_files(survey: &Survey, findings: &mut Findings, sources: &mut Sources) {
    let mut explained = BTreeSet::new();
    for draft in findings.known("deepcopy") {
        let matches = sources.root_lists(&draft.packages).into_iter().flatten().flatten();
        explained.extend(matches.map(|found| found.package.dir().join(deepcopy::FILE_NAME)));
    }
    let is_unexplained = |file: &&GoFile| {
        let path = survey.root.join(&file.folder).join(&file.name);
        file.tool != "controller-gen" || !explained.contains(&path)
    };
    for file in survey.foreign_go_files.iter().filter(is_unexplained) {
        let subject = format!("the generated Go in {}", survey.module_of(&file.folder));
        findings.leave(&subject, "that is another module; run `typekube init` there");
    }
    let mut alike: BTreeMap<_, Vec<&GoFile>> = BTreeMap::new();
    for file in survey.go_files.iter().filter(is_unexplained) {
        alike.entry((&*file.name, &*file.tool, &*file.header)).or_default().push(file);
    }
    // What the Makefile's own calls pass over may be a copy of someone else's.
    let evidence = if explained.is_empty() { Evidence::Certain } else { Evidence::Guessed };
    for ((name, tool, comments), files) in alike {
        let folders: Vec<String> = files.iter().map(|file| file.folder.clone()).collect();
        let drafts = |section| {
            let scopes = [survey.covering(&folders), folders.clone()];
            scopes.map(|packages| header::set(Draft::new(section, &packages), comments, survey))
        };
        match tool {
            "controller-gen" if name == deepcopy::FILE_NAME => {
                findings.propose(name, evidence, drafts("deepcopy").into());
            }
            "openapi-gen" if name.contains(MODEL_NAMES) => {
                let drafts = drafts("openapi-gen").map(|draft| draft.with("model-name-file", name));
                findings.propose(name, Evidence::Guessed, drafts.into());
            }
            "openapi-gen" => files.iter().for_each(|file| definitions(file, survey, findings)),
            _ if ["deepcopy", "openapi", MODEL_NAMES].iter().any(|word| name.contains(word)) => {
                findings
                    .leave(name, &format!("made by {tool}, whose bytes typekube does not match"));
            }
            _ => {}
        }
    }
}

/// A file of `GetOpenAPIDefinitions`. Its inputs are the packages of the types that it defines.
fn definitions(file: &GoFile, survey: &Survey, findings: &mut Findings) {
    let path = format!("{}/{}", file.folder, file.name).split_off("./".len());
    let Ok(syntax) = typekube_loader::read(Path::new(&path)).and_then(|source| parse(&source))
    else {
        return findings.leave(&path, "it is not valid Go");
    };
    let package_of = |line: &str| {
        let (key, _) = line
            .trim_start()
            .split_once(':')
            .filter(|(_, value)| value.trim_start().starts_with("schema_"))?;
        if let Some(name) = key.strip_prefix('"') {
            return Some(name.rsplit_once('.')?.0.to_owned());
        }
        let (alias, _) = key.split_once('.')?;
        let import = syntax
            .imports()
            .find(|import| import.name.is_some_and(|name| syntax.text(name) == alias));
        Some(import.map_or(&file.import_path, |import| &import.path).clone())
    };
    let packages: BTreeSet<String> = syntax.source.text().lines().filter_map(package_of).collect();
    let draft = Draft::new("openapi-gen", &Vec::from_iter(packages))
        .with("output-file", &*path)
        .with("output-pkg", &*file.import_path);
    findings.propose(path, Evidence::Guessed, vec![header::set(draft, &file.header, survey)]);
}

fn leave_other_crds(survey: &Survey, findings: &mut Findings) {
    for folder in &survey.controller_gen_folders {
        if !findings.writes_to(folder) {
            let reason = "no call in the Makefile was seen to write them";
            findings.leave(&format!("the CRDs in {folder}"), reason);
        }
    }
}

fn crds(survey: &Survey, findings: &mut Findings) {
    if survey.crd_folders.keys().any(|folder| folder.ends_with(OPENSHIFT_CRDS)) {
        let reason = "made by OpenShift's fork of controller-gen, one for each feature set";
        return findings.leave(&format!("the CRDs in {OPENSHIFT_CRDS}"), reason);
    }
    for (folder, stamp) in &survey.crd_folders {
        let plain = Draft::new("crd", &survey.api_patterns).with("out", &**folder);
        let mut drafts = vec![match stamp {
            Some(version) => plain.with("controller-gen-version", &**version),
            None => plain.with("omit-tool-version", true),
        }];
        // Each option that projects commonly set, on and off.
        let options: [(_, serde_json::Value); 3] = [
            ("allow-dangerous-types", true.into()),
            ("generate-embedded-object-meta", true.into()),
            ("max-desc-len", 0.into()),
        ];
        for (key, value) in options {
            drafts.extend(drafts.clone().into_iter().map(|draft| draft.with(key, value.clone())));
        }
        findings.propose(format!("the CRDs in {folder}"), Evidence::Guessed, drafts);
    }
}

fn roles_and_webhooks(survey: &Survey, findings: &mut Findings) {
    let everywhere = [DEFAULT_PATTERN.to_owned()];
    for path in &survey.manifests {
        let (folder, name) = path.rsplit_once('/').unwrap_or((".", path));
        let section = match name {
            rbac::FILE_NAME => "rbac",
            webhook::FILE_NAME => "webhook",
            _ => continue,
        };
        let (text, draft) =
            (opening(Path::new(path)), Draft::new(section, &everywhere).with("out", folder));
        let draft = match text.lines().find_map(|line| line.strip_prefix("  name: ")) {
            _ if findings.knows(section) || !text.starts_with("---\n") => continue,
            Some(role) if name == rbac::FILE_NAME => draft.with("role-name", role),
            _ if text.contains("WebhookConfiguration\n") => draft,
            _ => continue,
        };
        findings.propose(path, Evidence::Guessed, vec![draft]);
    }
}
