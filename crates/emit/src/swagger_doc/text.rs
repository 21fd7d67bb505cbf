//! A comment's text to the Go string that publishes it.

use std::sync::LazyLock;

use memchr::memmem::Finder;
use typekube_syntax::literal;

/// Ends the public part of a comment, even in the middle of a word, as in `rw-rw----`.
static PRIVATE: LazyLock<Finder> = LazyLock::new(|| Finder::new("---"));

/// What stands between the quotes for a comment with this text.
///
/// Upstream passes backslashes through, so Go reads them as escapes. Those bytes are kept if they
/// compile. If they do not, the author was not writing Go escapes, and every backslash is literal.
pub fn literal_body(comment: &str) -> String {
    let prose = prose(comment);
    if !prose.contains('\\') {
        return escape(prose, false);
    }
    let prose = prose.replace("\\\"", "\"");
    let passed_through = escape(prose.clone(), false);
    if literal::unescape(&passed_through).is_some() { passed_through } else { escape(prose, true) }
}

/// Joins the lines of each paragraph, and keeps indented lines apart.
fn prose(comment: &str) -> String {
    let public = PRIVATE.find(comment.as_bytes()).map_or(comment, |at| &comment[..at]);
    let mut prose = String::with_capacity(public.len() + 2);
    let mut start = 0;
    for end in memchr::memchr_iter(b'\n', public.as_bytes()).chain([public.len()]) {
        let line = public[start..end].trim_end_matches(' ');
        start = end + 1;
        let words = line.trim_start_matches(' ');
        if words.starts_with('+') || words.starts_with("TODO") {
            continue;
        }
        if line.is_empty() || line.starts_with([' ', '\t']) {
            prose.pop();
            prose.extend(["\n", line, "\n"]);
        } else {
            prose.extend([line, " "]);
        }
    }
    prose.truncate(prose.trim_end_matches('\n').len());
    prose
}

fn escape(prose: String, with_backslashes: bool) -> String {
    let prose = if with_backslashes { prose.replace('\\', "\\\\") } else { prose };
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
