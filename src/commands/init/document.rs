//! The text of a new typekube.toml.

use std::fmt::Write;

use serde_json::Value;

use super::proposal::{Draft, Findings};
use super::survey::Survey;
use crate::config::FILE_NAME;

/// The sections in their order, and the comment above each.
const SECTIONS: [(&str, &str); 6] = [
    ("swagger-docs", "SwaggerDoc methods, in each package that has a file of them."),
    ("deepcopy", "zz_generated.deepcopy.go, beside the types."),
    ("crd", "A CustomResourceDefinition for each kind."),
    ("rbac", "The roles that +kubebuilder:rbac markers ask for."),
    ("webhook", "The configurations that +kubebuilder:webhook markers ask for."),
    ("openapi-gen", "Go code, as openapi-gen writes it."),
];

const OPENING: &str = "\
# `typekube generate` writes what is listed here, and `typekube generate --check` verifies it.
# Also on offer: [generate.docs], and [generate.openapi] and [generate.json-schema] with an `out`.
";

const WIDTH: usize = 100;

pub fn render(mut drafts: Vec<Draft>, findings: &Findings, survey: &Survey) -> String {
    let Findings { left_alone, kept, .. } = findings;
    drafts.sort_by_key(|draft| SECTIONS.iter().position(|(name, _)| *name == draft.name));
    // Only controller-gen's sections look into nested modules, and the common list is for any section.
    let common = match drafts.split_first().filter(|_| !survey.has_nested_api) {
        Some((first, rest)) if rest.iter().all(|draft| draft.packages == first.packages) => {
            first.packages.clone()
        }
        _ => survey.api_patterns.clone(),
    };
    let mut text = format!("{OPENING}\n[generate]\npackages = {}\n", list(&common));
    if !kept.is_empty() {
        let _ = writeln!(text, "# These look generated, but nothing here makes them.");
        let _ = writeln!(text, "keep = {}", list(kept));
    }
    for (name, purpose) in SECTIONS {
        let alike: Vec<&Draft> = drafts.iter().filter(|draft| draft.name == name).collect();
        for &draft in &alike {
            let _ = write!(text, "\n# {purpose}\n");
            text.extend(
                draft
                    .remark
                    .iter()
                    .map(|remark| comment(&format!("When this was written, {remark}"))),
            );
            let packages =
                if draft.packages == common { Vec::new() } else { draft.packages.clone() };
            text.push_str(&section(&Draft { packages, ..draft.clone() }, alike.len() > 1));
        }
    }
    if !left_alone.is_empty() {
        text.push_str("\n# Left to their own tools:\n");
        text.extend(left_alone.iter().map(|line| comment(&format!("- {line}"))));
    }
    text
}

/// What the user is told.
pub fn summary(drafts: &[Draft], Findings { left_alone, kept, .. }: &Findings) -> String {
    let is_listed = |name: &&str| drafts.iter().any(|draft| draft.name == *name);
    let names: Vec<&str> = SECTIONS.iter().map(|(name, _)| *name).filter(is_listed).collect();
    let mut text = match names.join(", ").as_str() {
        "" => format!("wrote {FILE_NAME}, with no output that typekube can take over\n"),
        names => format!("wrote {FILE_NAME}, for {names}\n"),
    };
    let remarks = drafts.iter().filter_map(|draft| Some((draft.name, draft.remark.as_ref()?)));
    text.extend(remarks.map(|(name, remark)| format!("{name}: {remark}\n")));
    text.extend(left_alone.iter().map(|line| format!("left alone: {line}\n")));
    text.extend(kept.iter().map(|path| format!("kept, though nothing makes it: {path}\n")));
    text.extend((!drafts.is_empty()).then_some("next: typekube generate\n"));
    text
}

pub fn section(draft: &Draft, is_repeated: bool) -> String {
    let (open, close) = if is_repeated { ("[[", "]]") } else { ("[", "]") };
    let mut text = format!("{open}generate.{}{close}\n", draft.name);
    if !draft.packages.is_empty() {
        let _ = writeln!(text, "packages = {}", list(&draft.packages));
    }
    let (long, short): (Vec<_>, Vec<_>) = draft.keys.iter().partition(|(key, _)| key == "header");
    for (key, value) in short.into_iter().chain(long) {
        let value = value.as_str().map_or_else(|| value.to_string(), string);
        let _ = writeln!(text, "{key} = {value}");
    }
    text
}

fn list(items: &[String]) -> String {
    let items: Vec<String> = items.iter().map(|item| string(item)).collect();
    match items.join(", ") {
        line if line.len() + "packages = []".len() <= WIDTH => format!("[{line}]"),
        _ => format!("[\n  {},\n]", items.join(",\n  ")),
    }
}

fn string(text: &str) -> String {
    let is_literal = |letter: char| !letter.is_control() || "\n\t".contains(letter);
    match text.contains('\n') && !text.contains("'''") && text.chars().all(is_literal) {
        true => format!("'''\n{text}'''"),
        // JSON's escapes are TOML's, which wants one more.
        false => Value::from(text).to_string().replace('\u{7f}', "\\u007f"),
    }
}

fn comment(text: &str) -> String {
    format!("# {}\n", text.replace(char::is_control, " "))
}
