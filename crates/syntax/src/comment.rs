//! Comment groups, and their text as Go's documentation tools read it.

use smallvec::SmallVec;

use crate::{Source, Span};

/// The lines of a comment. Most comments fit without an allocation.
pub type Lines<'a> = SmallVec<[&'a str; 16]>;

/// Comments with no token and no blank line between them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CommentGroup {
    /// From the first comment's start to the last one's end.
    pub span: Span,
}

/// One `//` or `/* */` comment.
#[derive(Clone, Copy, Debug)]
pub struct Comment<'a> {
    /// Its text, with its delimiters and without a line end.
    pub text: &'a str,
}

impl CommentGroup {
    /// The comments in the group. They are found again on demand, so parsing stores none.
    pub fn comments(self, source: &Source) -> impl Iterator<Item = Comment<'_>> {
        let mut rest = source.slice(self.span);
        std::iter::from_fn(move || {
            let end = if rest.starts_with("//") {
                memchr::memchr(b'\n', rest.as_bytes()).unwrap_or(rest.len())
            } else {
                rest.get(2..)?.find("*/")? + 4
            };
            let text = rest[..end].trim_end_matches('\r');
            rest = rest[end..].trim_ascii_start();
            Some(Comment { text })
        })
    }

    /// The lines of [`Self::text`] as slices of the source, so a stray carriage return is still in.
    pub fn lines(self, source: &Source) -> Lines<'_> {
        let mut lines = Lines::new();
        for comment in self.comments(source) {
            match comment.text.strip_prefix("//") {
                Some(body) if is_directive(body) => {}
                Some(body) => push_line(&mut lines, body.strip_prefix(' ').unwrap_or(body)),
                None => {
                    let body = &comment.text[2..comment.text.len() - 2];
                    body.split('\n').for_each(|line| push_line(&mut lines, line));
                }
            }
        }
        if lines.last() == Some(&"") {
            lines.pop();
        }
        lines
    }

    /// The text as go/ast's `CommentGroup.Text` gives it: no delimiters, directives, trailing
    /// spaces or repeated blank lines, and a newline after each line.
    pub fn text(self, source: &Source) -> String {
        let mut text = String::with_capacity(self.span.range().len());
        for line in self.lines(source) {
            text.push_str(line);
            text.push('\n');
        }
        if memchr::memchr(b'\r', text.as_bytes()).is_some() { text.replace('\r', "") } else { text }
    }
}

fn push_line<'a>(lines: &mut Lines<'a>, line: &'a str) {
    let line = line.trim_end_matches([' ', '\t', '\r']);
    if !line.is_empty() || lines.last().is_some_and(|last| !last.is_empty()) {
        lines.push(line);
    }
}

/// Whether the text after `//` speaks to a tool, as `go:generate` and `nolint:all` do.
fn is_directive(body: &str) -> bool {
    let is_word = |character: char| character.is_ascii_lowercase() || character.is_ascii_digit();
    let after_word = body.trim_start_matches(is_word);
    match &body[..body.len() - after_word.len()] {
        "" => false,
        "line" | "extern" | "export" if after_word.starts_with(' ') => true,
        _ => after_word.strip_prefix(':').is_some_and(|rest| rest.starts_with(is_word)),
    }
}
