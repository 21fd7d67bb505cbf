//! Findings that a project has accepted, each known by its declaration and not by its line.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use typekube_model::Package;
use typekube_syntax::{Diagnostic, Source};

use super::Finding;

const HEADER: &str = "# Accepted findings. `typekube lint --write-baseline` writes this file.\n";

/// How often each line of `PACKAGE DECLARATION [RULE] MESSAGE` is accepted.
#[derive(Default)]
pub struct Baseline(BTreeMap<String, usize>);

impl Baseline {
    /// Reads the file's text.
    pub fn parse(source: &Arc<Source>) -> Result<Self, Diagnostic> {
        let mut baseline = Self::default();
        let lines = source.text().lines().map(str::trim);
        for line in lines.filter(|line| !line.is_empty() && !line.starts_with('#')) {
            let rule = line.split_whitespace().nth(2);
            if !rule.is_some_and(|rule| rule.starts_with('[') && rule.ends_with(']')) {
                let message = "this line is not `PACKAGE DECLARATION [RULE] MESSAGE`";
                return Err(Diagnostic::error("baseline", message)
                    .at(source.locate(source.span_of(line).unwrap_or_default()))
                    .help("mend it, or delete the file and run `typekube lint --write-baseline`"));
            }
            *baseline.0.entry(on_one_line(line)).or_default() += 1;
        }
        Ok(baseline)
    }

    /// Drops the findings that are accepted. A line accepts one.
    pub fn subtract_from(&self, findings: &mut Vec<Finding>) {
        let mut unused = self.0.clone();
        if !unused.is_empty() {
            findings.retain(|finding| {
                let left = unused.get_mut(&line(finding)).filter(|left| **left > 0);
                left.map(|left| *left -= 1).is_none()
            });
        }
    }

    /// Accepts these findings in place of all that it had for their packages.
    pub fn replace(&mut self, packages: &[&Package], findings: &[Finding]) {
        let is_checked = |path: &str| packages.iter().any(|package| package.path() == path);
        self.0.retain(|line, _| !line.split(' ').next().is_some_and(is_checked));
        findings.iter().for_each(|finding| *self.0.entry(line(finding)).or_default() += 1);
    }
}

/// The file's text, which is sorted so that changes to it merge.
impl fmt::Display for Baseline {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(HEADER)?;
        let mut lines = self.0.iter().flat_map(|(line, &count)| std::iter::repeat_n(line, count));
        lines.try_for_each(|line| writeln!(formatter, "{line}"))
    }
}

fn line(finding: &Finding) -> String {
    let Diagnostic { rule, message, .. } = &finding.diagnostic;
    let declaration = Some(finding.declaration()).filter(|name| !name.is_empty());
    let (package, declaration) = (finding.file.package.path(), declaration.as_deref());
    on_one_line(&format!("{package} {} [{rule}] {message}", declaration.unwrap_or("package")))
}

fn on_one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}
