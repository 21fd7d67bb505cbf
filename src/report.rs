//! Printing diagnostics, and the exit code that they add up to.

use std::collections::HashSet;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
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
    /// The message, file and offset of each, since one fault is often reached in several ways.
    seen: HashSet<(String, Option<(PathBuf, usize)>)>,
    allowed: Vec<String>,
    is_strict: bool,
    exit_code: Option<u8>,
}

impl Report {
    /// A report without the rules that `TYPEKUBE_ALLOW` lists. In a strict one, warnings are errors.
    pub fn new(is_strict: bool) -> Self {
        let listed = std::env::var("TYPEKUBE_ALLOW").unwrap_or_default();
        let allowed = listed.split(',').map(|rule| rule.trim().to_owned()).collect();
        Self { allowed, is_strict, ..Self::default() }
    }

    /// Whether the user has turned a rule off. That hides its warnings, but an error stays unless
    /// the command has a result to give in its place and asks here first.
    pub fn allows(&self, rule: &str) -> bool {
        self.allowed.iter().any(|allowed| allowed == rule)
    }

    pub fn push(&mut self, mut diagnostic: Diagnostic) {
        if diagnostic.severity == Severity::Warning {
            if self.allows(diagnostic.rule) {
                return;
            } else if self.is_strict {
                diagnostic.severity = Severity::Error;
            }
        }
        let place = diagnostic.location.as_ref();
        let place = place.map(|place| (place.source.path().to_owned(), place.span.start()));
        if self.seen.insert((diagnostic.message.clone(), place)) {
            self.diagnostics.push(diagnostic);
        }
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

    /// Prints the warnings so far, for a command that goes on for long.
    pub fn flush(&mut self) {
        let _ = self.print();
        self.diagnostics.clear();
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
