//! Diagnostics for programs: JSON lines, GitHub's workflow commands and SARIF.

use std::collections::BTreeSet;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Serialize;
use serde_json::{Value, json};
use typekube_syntax::{Diagnostic, Severity};

use super::shown;
use crate::output;

const ESCAPED_IN_URI: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'_').remove(b'-').remove(b'@');

/// A diagnostic as the `json` format has it. The other two are made from this.
#[derive(Serialize)]
struct Record<'a> {
    severity: &'static str,
    rule: &'static str,
    message: &'a str,
    #[serde(flatten)]
    place: Option<Place>,
    #[serde(skip_serializing_if = "Option::is_none")]
    note: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    help: Option<&'a str>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Place {
    file: String,
    line: usize,
    column: usize,
    end_line: usize,
    end_column: usize,
}

pub fn json(diagnostics: &[Diagnostic], here: &Path) -> String {
    let line = |record: Record| serde_json::to_string(&record).unwrap_or_default() + "\n";
    records(diagnostics, here, None).map(line).collect()
}

pub fn github(diagnostics: &[Diagnostic], here: &Path) -> String {
    let data = |text: &str| text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A");
    let command = |record: Record| {
        let place = record.place.as_ref().map_or(String::new(), |place| {
            let Place { line, column, end_line, end_column, .. } = place;
            let file = data(&place.file).replace(':', "%3A").replace(',', "%2C");
            // GitHub takes columns only within one line.
            match line == end_line {
                true => format!("file={file},line={line},col={column},endColumn={end_column},"),
                false => format!("file={file},line={line},endLine={end_line},"),
            }
        });
        format!("::{} {place}title={}::{}\n", record.severity, record.rule, data(&record.text()))
    };
    records(diagnostics, here, repository()).map(command).collect()
}

pub fn sarif(diagnostics: &[Diagnostic], here: &Path) -> String {
    let result = |record: Record| {
        // Single braces would be placeholders.
        let text = record.text().replace('{', "{{").replace('}', "}}");
        json!({
            "ruleId": record.rule,
            "level": record.severity,
            "message": {"text": text},
            "locations": Vec::from_iter(record.place.as_ref().map(Place::in_sarif)),
        })
    };
    let rules: BTreeSet<&str> = diagnostics.iter().map(|diagnostic| diagnostic.rule).collect();
    let rules: Vec<Value> = rules.iter().map(|rule| json!({"id": rule})).collect();
    let results: Vec<Value> = records(diagnostics, here, repository()).map(result).collect();
    let has_run = diagnostics.iter().all(|diagnostic| diagnostic.severity != Severity::Fatal);
    output::json(&json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {
                "name": "typekube",
                "version": env!("CARGO_PKG_VERSION"),
                "rules": rules,
            }},
            "invocations": [{"executionSuccessful": has_run}],
            "columnKind": "unicodeCodePoints",
            "results": results,
        }],
    }))
}

/// GitHub matches paths against the root of the checkout, wherever the command ran.
fn repository() -> Option<PathBuf> {
    std::env::var_os("GITHUB_WORKSPACE").map(PathBuf::from)
}

fn records<'a>(
    diagnostics: &'a [Diagnostic],
    here: &Path,
    repository: Option<PathBuf>,
) -> impl Iterator<Item = Record<'a>> {
    diagnostics.iter().map(move |diagnostic| Record {
        severity: if diagnostic.severity == Severity::Warning { "warning" } else { "error" },
        rule: diagnostic.rule,
        message: &diagnostic.message,
        place: diagnostic.location.as_ref().map(|location| {
            let path = here.join(location.source.path());
            let base = repository.as_deref().filter(|root| path.starts_with(root));
            let (start, end) = (location.position(), location.source.position(location.span.end()));
            Place {
                file: shown(&path, base.unwrap_or(here)).replace(MAIN_SEPARATOR, "/"),
                line: start.line,
                column: start.column,
                end_line: end.line,
                end_column: end.column,
            }
        }),
        note: diagnostic.note.as_deref(),
        help: diagnostic.help.as_deref(),
    })
}

impl Record<'_> {
    /// All that it says, for a format with one place for text.
    fn text(&self) -> String {
        let note = self.note.map(|note| format!("\nnote: {note}")).unwrap_or_default();
        let help = self.help.map(|help| format!("\nhelp: {help}")).unwrap_or_default();
        format!("{}{note}{help}", self.message)
    }
}

impl Place {
    fn in_sarif(&self) -> Value {
        let path = utf8_percent_encode(&self.file, ESCAPED_IN_URI).to_string();
        let uri = match Path::new(&self.file).is_absolute() {
            true => format!("file:///{}", path.trim_start_matches('/')),
            false => path,
        };
        json!({"physicalLocation": {
            "artifactLocation": {"uri": uri},
            "region": {
                "startLine": self.line,
                "startColumn": self.column,
                "endLine": self.end_line,
                "endColumn": self.end_column,
            },
        }})
    }
}
