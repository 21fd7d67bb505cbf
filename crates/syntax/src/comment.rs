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
            Some(Comment { text: take_comment(&mut rest)?.trim_end_matches('\r') })
        })
    }

    /// The group less its first lines, as far as they are `//` comments without this byte.
    pub fn from_first(self, byte: u8, source: &Source) -> Self {
        let text = source.slice(self.span).as_bytes();
        // A star may open a block, inside which a line is no comment's start.
        let start = memchr::memchr2(byte, b'*', text)
            .map_or(text.len(), |found| memchr::memrchr(b'\n', &text[..found]).unwrap_or_default());
        let rest = text[start..].trim_ascii_start();
        Self { span: Span::new(self.span.end() - rest.len(), self.span.end()) }
    }

    /// The lines of [`Self::text`] as slices of the source, so a stray carriage return is still in.
    pub fn lines(self, source: &Source) -> Lines<'_> {
        let mut lines = Lines::new();
        let mut rest = source.slice(self.span);
        while let Some(comment) = take_comment(&mut rest) {
            match comment.as_bytes() {
                [_, b'/', b' ', ..] => push_line(&mut lines, &comment[3..]),
                [_, b'/', ..] if is_directive(&comment[2..]) => {}
                [_, b'/', ..] => push_line(&mut lines, &comment[2..]),
                _ => {
                    let body = &comment[2..comment.len() - 2];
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

/// Splits the first comment off the rest of a group.
#[inline(always)]
fn take_comment<'a>(rest: &mut &'a str) -> Option<&'a str> {
    let end = match rest.as_bytes() {
        [] => return None,
        bytes @ [_, b'/', ..] => memchr::memchr(b'\n', bytes).unwrap_or(bytes.len()),
        _ => rest.get(2..)?.find("*/")? + 4,
    };
    let (comment, after) = rest.split_at(end);
    *rest = after.trim_ascii_start();
    Some(comment)
}

#[inline(always)]
fn push_line<'a>(lines: &mut Lines<'a>, mut line: &'a str) {
    while let [kept @ .., b' ' | b'\t' | b'\r'] = line.as_bytes() {
        line = &line[..kept.len()];
    }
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_are_passed_over_only_up_to_a_block() {
        let from_plus = |text: &str| {
            let source = Source::new("a.go", text).unwrap();
            let group = CommentGroup { span: Span::new(0, text.len()) };
            source.slice(group.from_first(b'+', &source).span).to_owned()
        };
        assert_eq!(from_plus("// a\r\n\t// +b\n// c"), "// +b\n// c");
        assert_eq!(from_plus("// a\n/* b\n// +c */"), "/* b\n// +c */");
        assert_eq!(from_plus("// a\n// b"), "");
    }
}
