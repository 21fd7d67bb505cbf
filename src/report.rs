//! Printing diagnostics, and the exit code that they add up to.

use std::io::{BufWriter, Write};
use std::path::Path;
use std::process::ExitCode;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use anstream::{AutoStream, ColorChoice};
use typekube_syntax::{Diagnostic, Location, Severity};

/// How much of a long line is kept on each side of a diagnostic's start, in bytes.
const EXCERPT_REACH: usize = 400;

/// The diagnostics of one run, in the order that they are printed.
#[derive(Default)]
pub struct Report {
    diagnostics: Vec<Diagnostic>,
    exit_code: Option<u8>,
}

impl Report {
    pub fn push(&mut self, diagnostic: Diagnostic) {
        self.diagnostics.push(diagnostic);
    }

    pub fn extend(&mut self, diagnostics: impl IntoIterator<Item = Diagnostic>) {
        diagnostics.into_iter().for_each(|diagnostic| self.push(diagnostic));
    }

    pub fn has_errors(&self) -> bool {
        self.worst() > Some(Severity::Warning)
    }

    /// For a stand-in whose original has exit codes of its own.
    pub fn set_exit_code(&mut self, code: u8) {
        self.exit_code = Some(code);
    }

    pub fn finish(self) -> ExitCode {
        if !self.diagnostics.is_empty() {
            // With standard error gone there is no one to tell.
            let _ = self.print();
        }
        ExitCode::from(self.exit_code.unwrap_or(match self.worst() {
            None | Some(Severity::Warning) => 0,
            Some(Severity::Error) => 1,
            Some(Severity::Fatal) => 2,
        }))
    }

    fn worst(&self) -> Option<Severity> {
        self.diagnostics.iter().map(|diagnostic| diagnostic.severity).max()
    }

    fn print(&self) -> std::io::Result<()> {
        let stderr = std::io::stderr();
        let is_plain = AutoStream::choice(&stderr) == ColorChoice::Never;
        let renderer = if is_plain { Renderer::plain() } else { Renderer::styled() };
        let here = std::env::current_dir().unwrap_or_default();
        let mut out = BufWriter::new(AutoStream::always(stderr.lock()));
        for diagnostic in &self.diagnostics {
            writeln!(out, "{}\n", render(diagnostic, &renderer, &here))?;
        }
        out.flush()
    }
}

/// A path as the user would write it from the folder `here`.
pub fn shown(path: &Path, here: &Path) -> String {
    path.strip_prefix(here).unwrap_or(path).display().to_string()
}

fn render(diagnostic: &Diagnostic, renderer: &Renderer, here: &Path) -> String {
    let level =
        if diagnostic.severity == Severity::Warning { Level::WARNING } else { Level::ERROR };
    let mut group = Group::with_title(level.primary_title(&diagnostic.message).id(diagnostic.rule));
    if let Some(location) = &diagnostic.location {
        group = with_excerpt(group, location, here);
    }
    for (level, text) in [(Level::NOTE, &diagnostic.note), (Level::HELP, &diagnostic.help)] {
        group = group.elements(text.as_deref().map(|text| level.message(text)));
    }
    renderer.render(&[group])
}

fn with_excerpt<'a>(group: Group<'a>, location: &'a Location, here: &Path) -> Group<'a> {
    let Location { source, span } = location;
    let (line, position) = (source.line_at(span.start()), location.position());
    let path = shown(source.path(), here);
    // Drawing costs as much as the line is long, so one too long to read is only pointed at.
    if span.start() - line.start() > EXCERPT_REACH {
        let origin =
            annotate_snippets::Origin::path(path).line(position.line).char_column(position.column);
        return group.element(origin);
    }
    let mut end = line.end().min(span.start() + EXCERPT_REACH);
    while !source.text().is_char_boundary(end) {
        end -= 1;
    }
    let marked = span.start() - line.start()..span.end().min(end) - line.start();
    let snippet = Snippet::source(&source.text()[line.start()..end]).line_start(position.line);
    group.element(snippet.path(path).annotation(AnnotationKind::Primary.span(marked)))
}
