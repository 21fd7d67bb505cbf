//! Passing over bracketed code without making tokens. Most of a Go package is function bodies, so
//! this loop sets the speed of loading.

use super::{Lexer, Result, byte_set, is_conflict_marker};
use crate::{Diagnostic, MAX_NESTING, Span};

/// The bytes that can open or close something, or that Go never allows in code.
const STOPS: [bool; 256] = byte_set(b"()[]{}\"'`/<#$?@\\");

impl Lexer<'_> {
    /// Moves past the bracket that closes the one at `open`, and returns the span of the pair.
    pub fn skip_brackets(&mut self, open: usize) -> Result<Span> {
        let mut unclosed = [0_u32; MAX_NESTING];
        let mut depth = 0;
        let mut at = open;
        loop {
            let Some(distance) = self.bytes[at..].iter().position(|&byte| STOPS[byte as usize])
            else {
                return Err(self.unclosed(unclosed[depth - 1] as usize));
            };
            at += distance;
            at = match self.bytes[at..] {
                [b'(' | b'[' | b'{', ..] if depth == MAX_NESTING => {
                    return Err(self.too_deep(Span::new(at, at + 1)));
                }
                [b'(' | b'[' | b'{', ..] => {
                    unclosed[depth] = at as u32;
                    depth += 1;
                    at + 1
                }
                [close @ (b')' | b']' | b'}'), ..] => {
                    depth -= 1;
                    let opener = unclosed[depth] as usize;
                    if !matches!(
                        (self.bytes[opener], close),
                        (b'(', b')') | (b'[', b']') | (b'{', b'}')
                    ) {
                        return Err(self.mismatched(opener, at));
                    }
                    if depth == 0 {
                        (self.at, self.can_end_line) = (at + 1, true);
                        return Ok(Span::new(open, at + 1));
                    }
                    at + 1
                }
                [b'"' | b'\'', ..] => self.quoted_end(at)?,
                [b'`', ..] => self.raw_string_end(at)?,
                [b'/', b'/', ..] => self.line_end(at),
                [b'/', b'*', ..] => self.block_comment_end(at)?,
                [b'<', ..] if is_conflict_marker(&self.bytes[at..]) => {
                    return Err(self.illegal_character(at));
                }
                [b'/' | b'<', ..] => at + 1,
                _ => return Err(self.illegal_character(at)),
            };
        }
    }

    #[cold]
    pub fn too_deep(&self, span: Span) -> Box<Diagnostic> {
        let message = format!("this is nested more than {MAX_NESTING} levels deep");
        let diagnostic = Diagnostic::error("limit", message).at(self.source.locate(span));
        Box::new(diagnostic.help("give an inner part a name of its own"))
    }

    #[cold]
    fn unclosed(&self, open: usize) -> Box<Diagnostic> {
        let message = format!("this `{}` is never closed", self.bytes[open] as char);
        self.error(Span::new(open, open + 1), message)
    }

    #[cold]
    fn mismatched(&self, open: usize, close: usize) -> Box<Diagnostic> {
        let (opener, closer) = (self.bytes[open] as char, self.bytes[close] as char);
        let line = self.source.position(open).line;
        let message = format!("this `{closer}` does not close the `{opener}` on line {line}");
        self.error(Span::new(close, close + 1), message)
    }
}
