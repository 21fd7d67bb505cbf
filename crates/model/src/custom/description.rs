//! A doc comment as the description of a schema.

use typekube_syntax::CommentGroup;

use crate::FileScope;
use crate::markers::marker_lines;

/// Unicode's sentence terminals, in the scripts that have them in common use.
const SENTENCE_ENDS: &str = ".!?։؟۔।॥።‼‽⁇⁈⁉。！．？｡";

/// The comment without its markers, its to-do lines and all after `---`. Code fences keep those two.
pub fn description(
    scope: FileScope,
    doc: Option<CommentGroup>,
    max_length: Option<usize>,
) -> String {
    let Some(doc) = doc.filter(|_| max_length != Some(0)) else { return String::new() };
    let source = &scope.syntax.source;
    let has_block =
        doc.from_first(b'*', source).comments(source).any(|it| it.text.starts_with("/*"));
    let is_marker = |line: &str| {
        let line = line.trim_start();
        line.starts_with('+')
            && (!has_block
                || marker_lines(scope, doc).any(|marker| marker.as_ptr() == line.as_ptr()))
    };
    let mut lines = doc.lines(source);
    // Taking markers out can leave blank lines side by side, or at either end.
    let mut follows_text = false;
    lines.retain(|line| {
        !is_marker(line) && (std::mem::replace(&mut follows_text, !line.is_empty()) || follows_text)
    });
    if lines.last() == Some(&"") {
        lines.pop();
    }
    let mut text = String::with_capacity(lines.iter().map(|line| line.len() + 1).sum());
    let mut is_fenced = false;
    for line in lines.iter().map(|line| if has_block { line.trim() } else { line }) {
        is_fenced ^= line.starts_with("```") || line.starts_with("~~~");
        if !is_fenced && line.starts_with("---") {
            break;
        } else if is_fenced || !line.starts_with("TODO") {
            text.push_str(line);
            text.push('\n');
        }
    }
    text.pop();
    match max_length {
        Some(limit) if text.len() > limit => shortened(&text, limit),
        _ => text,
    }
}

/// Cuts back to the end of a sentence, or else of a word. The limit counts bytes, and what is left
/// of a character that it splits becomes U+FFFD, byte for byte.
fn shortened(text: &str, limit: usize) -> String {
    let whole = &text[..(0..=limit).rfind(|&at| text.is_char_boundary(at)).unwrap_or(0)];
    let after_first = |at: Option<usize>| at.filter(|&at| at > 0);
    if let Some(at) = after_first(whole.rfind(|character| SENTENCE_ENDS.contains(character))) {
        return whole.get(..=at).map_or_else(|| format!("{}\u{fffd}", &whole[..at]), str::to_owned);
    }
    match after_first(whole.rfind(char::is_whitespace)) {
        Some(at) => format!("{}...", &whole[..at]),
        None => format!("{whole}{}...", "\u{fffd}".repeat(limit - whole.len())),
    }
}
