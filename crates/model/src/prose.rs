//! Comments as the prose that SwaggerDoc methods and built-in schemas publish.

use std::sync::LazyLock;

use memchr::memmem::Finder;
use typekube_syntax::{CommentGroup, Lines, Source, literal};

/// Ends the public part of a comment, even in the middle of a word, as in `rw-rw----`.
static PRIVATE: LazyLock<Finder> = LazyLock::new(|| Finder::new("---"));

/// What stands between the quotes for a comment in a SwaggerDoc map.
///
/// Upstream passes backslashes through, so Go reads them as escapes. Those bytes are kept if they
/// compile. If they do not, the author was not writing Go escapes, and every backslash is literal.
pub fn swagger_literal(comment: CommentGroup, source: &Source) -> String {
    let prose = prose(comment, source);
    if memchr::memchr2(b'\\', b'\r', prose.as_bytes()).is_none() {
        return escape(prose);
    }
    let prose = prose.replace('\r', "").replace("\\\"", "\"");
    let passed_through = escape(prose.clone());
    match literal::unescape(&passed_through) {
        Some(_) => passed_through,
        None => escape(prose.replace('\\', "\\\\")),
    }
}

/// The public part of a comment, reflowed.
fn prose(comment: CommentGroup, source: &Source) -> String {
    let mut lines = comment.lines(source);
    // The newline that ends a comment's text makes an empty last line.
    lines.push("");
    // One search of the whole comment spares nearly all of them a search of each line.
    if PRIVATE.find(source.slice(comment.span).as_bytes()).is_some() {
        cut_private_part(&mut lines);
    }
    let mut prose = reflow(lines.iter().copied());
    prose.truncate(prose.trim_end_matches('\n').len());
    prose
}

fn cut_private_part(lines: &mut Lines) {
    for (index, line) in lines.iter_mut().enumerate() {
        if let Some(at) = PRIVATE.find(line.as_bytes()) {
            *line = &line[..at];
            return lines.truncate(index + 1);
        }
    }
}

/// Joins the lines of each paragraph, keeps indented lines apart, and drops markers and to-dos.
pub(crate) fn reflow<'a>(lines: impl Iterator<Item = &'a str> + Clone) -> String {
    let mut prose = String::with_capacity(lines.clone().map(|line| line.len() + 2).sum());
    for line in lines.map(|line| line.trim_end_matches(' ')) {
        match line.as_bytes() {
            _ if is_private(line.trim_start_matches(' ')) => {}
            [] | [b' ' | b'\t', ..] => {
                prose.pop();
                prose.push('\n');
                prose.push_str(line);
                prose.push('\n');
            }
            _ => {
                prose.push_str(line);
                prose.push(' ');
            }
        }
    }
    prose
}

fn is_private(words: &str) -> bool {
    words.starts_with('+') || words.starts_with("TODO")
}

fn escape(prose: String) -> String {
    let mut escaped = String::new();
    let mut copied = 0;
    for at in memchr::memchr3_iter(b'"', b'\n', b'\t', prose.as_bytes()) {
        escaped.reserve(prose.len() - copied + 16);
        escaped.push_str(&prose[copied..at]);
        escaped.push_str(match prose.as_bytes()[at] {
            b'"' => "\\\"",
            b'\n' => "\\n",
            _ => "\\t",
        });
        copied = at + 1;
    }
    if copied == 0 { prose } else { escaped + &prose[copied..] }
}
