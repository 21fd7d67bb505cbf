//! The edits that `--fix` makes. All are to comments, so the code compiles and encodes as before.

use std::collections::BTreeSet;

use typekube_model::FileScope;
use typekube_syntax::{Location, Source, Span};

use super::Finding;

/// Text to put in place of a span of the finding's file.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Edit {
    pub span: Span,
    pub text: String,
}

impl Edit {
    /// Ends a field's comment with a marker. A first comment between two fields would part the
    /// columns that gofmt has aligned, so there is no edit then.
    pub fn add_marker(field: &Location, marker: &str) -> Option<Self> {
        let (source, line) = (&field.source, field.source.line_at(field.span.start()));
        let indent = &source.text()[line.start()..field.span.start()];
        let above = line_above(source, line)?;
        let keeps_columns = above.is_empty() || above.starts_with("//") || above.ends_with('{');
        let end = if source.text()[..line.start()].ends_with("\r\n") { "\r\n" } else { "\n" };
        (keeps_columns && indent.trim().is_empty()).then(|| Self {
            span: Span::new(line.start(), line.start()),
            text: format!("{indent}// +{marker}{end}"),
        })
    }

    /// Removes a marker's line, unless that could leave an empty comment line for gofmt to trim.
    pub fn remove_marker(marker: &Location) -> Option<Self> {
        let (source, line) = (&marker.source, marker.source.line_at(marker.span.start()));
        let follows_text = line_above(source, line)?.strip_prefix("//")?.trim() != "";
        let end = line.end() + source.text()[line.end()..].find('\n')? + 1;
        (follows_text && source.slice(line).trim_start().starts_with("//"))
            .then(|| Self { span: Span::new(line.start(), end), text: String::new() })
    }
}

fn line_above(source: &Source, line: Span) -> Option<&str> {
    Some(source.slice(source.line_at(line.start().checked_sub(1)?)).trim())
}

/// The new text of each file that has a fix. Of two edits that overlap, the first is made.
pub fn fixed_files<'a>(findings: &[Finding<'a>]) -> Vec<(FileScope<'a>, String)> {
    let by_file = findings.chunk_by(|a, b| std::ptr::eq(a.file.syntax, b.file.syntax));
    let fixed = |findings: &[Finding<'a>]| {
        let edits: BTreeSet<&Edit> = findings.iter().filter_map(|it| it.fix.as_ref()).collect();
        let file = findings.first().filter(|_| !edits.is_empty())?.file;
        let (old, mut new, mut done) = (file.syntax.source.text(), String::new(), 0);
        for edit in edits {
            if let Some(kept) = old.get(done..edit.span.start()) {
                new.extend([kept, &edit.text]);
                done = edit.span.end();
            }
        }
        Some((file, new + &old[done..]))
    };
    by_file.filter_map(fixed).collect()
}
