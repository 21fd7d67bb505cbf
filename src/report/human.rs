//! A diagnostic for a person: the message, the line that it is about, and what to do.

use std::path::Path;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use typekube_syntax::{Diagnostic, Location, Severity};

use super::shown;

/// How much of a long line is kept on each side of a diagnostic's start, in bytes.
const EXCERPT_REACH: usize = 400;

pub fn render(diagnostic: &Diagnostic, renderer: &Renderer, here: &Path) -> String {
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
