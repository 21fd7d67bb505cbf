//! Go text to tokens, one at a time, with the semicolons that line ends stand for.

mod number;
mod skip;
mod token;

use std::sync::Arc;

use unicode_general_category::{GeneralCategory, get_general_category};

pub use token::{Kind, Token};

use number::is_number;

use crate::{Diagnostic, Source, Span, literal};

/// Boxed, so that the result of each step of parsing stays small.
pub type Result<T> = std::result::Result<T, Box<Diagnostic>>;

/// The ASCII bytes of a name.
const IN_WORD: [bool; 256] =
    byte_set(b"0123456789_abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ");

/// A place in the text. Copy it to look ahead.
#[derive(Clone, Copy)]
pub struct Lexer<'a> {
    source: &'a Arc<Source>,
    bytes: &'a [u8],
    at: usize,
    line: u32,
    /// Whether a line end here would stand for a semicolon.
    can_end_line: bool,
    /// The line of the semicolon that a block comment of several lines stands for.
    pending_newline: Option<u32>,
}

impl<'a> Lexer<'a> {
    pub fn new(source: &'a Arc<Source>) -> Result<Self> {
        let bytes = source.text().as_bytes();
        let lexer =
            Self { source, bytes, at: 0, line: 1, can_end_line: false, pending_newline: None };
        // Go allows neither a NUL nor a late byte order mark, not even in a comment.
        let mut suspects = memchr::memchr2_iter(0, 0xef, bytes);
        match suspects.find(|&at| source.text()[at..].starts_with(['\0', '\u{feff}'])) {
            Some(at) => Err(lexer.illegal_character(at)),
            None => Ok(lexer),
        }
    }

    // Inlined, so that a token goes straight into the parser's cursor.
    #[inline(always)]
    pub fn next(&mut self) -> Result<Token> {
        if let Some(line) = self.pending_newline.take() {
            return Ok(Token { kind: Kind::Newline, span: Span::new(self.at, self.at), line });
        }
        let (mut start, mut line) = (self.at, self.line);
        while let Some(&byte) = self.bytes.get(start) {
            match byte {
                b' ' | b'\t' | b'\r' => {}
                b'\n' if !self.can_end_line => line += 1,
                _ => break,
            }
            start += 1;
        }
        self.line = line;
        let (kind, end) = match &self.bytes[start..] {
            [] | [b'\n', ..] if self.can_end_line => (Kind::Newline, start),
            [] => (Kind::End, start),
            [b'/', b'/', ..] => (Kind::Comment, self.line_end(start)),
            [b'/', b'*', ..] => (Kind::Comment, self.block_comment(start)?),
            [b'a'..=b'z' | b'A'..=b'Z' | b'_' | 0x80.., ..] => {
                let end = self.word_end(start)?;
                (Kind::of_word(&self.bytes[start..end]), end)
            }
            [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => {
                (Kind::Number, self.checked_number_end(start)?)
            }
            [b'"', ..] => (Kind::String, self.checked_quoted_end(start)?),
            [b'\'', ..] => (Kind::Rune, self.checked_quoted_end(start)?),
            [b'`', ..] => (Kind::String, self.raw_string(start)?),
            rest => {
                let found = Kind::of_punctuation(rest);
                let (kind, length) = found.ok_or_else(|| self.illegal_character(start))?;
                (kind, start + length)
            }
        };
        if kind != Kind::Comment {
            self.can_end_line = kind.can_end_line();
        }
        self.at = end;
        Ok(Token { kind, span: Span::new(start, end), line })
    }

    /// After a comment: consumes the `//` comments on the lines right below. They are most of an API
    /// types file, and this is faster than making a token of each.
    pub fn extend_over_line_comments(&mut self, comments: Span) -> Span {
        if self.can_end_line || self.pending_newline.is_some() {
            return comments;
        }
        while let [b'\n', next_line @ ..] = &self.bytes[self.at..] {
            let indent =
                next_line.iter().take_while(|&&byte| byte == b'\t' || byte == b' ').count();
            if !next_line[indent..].starts_with(b"//") {
                break;
            }
            (self.at, self.line) = (self.line_end(self.at + 1 + indent), self.line + 1);
        }
        Span::new(comments.start(), self.at)
    }

    /// The line that the last token ended on.
    pub fn line(&self) -> u32 {
        self.line
    }

    /// A syntax error at `span`, unless its line shows that the cause is an unfinished merge.
    #[cold]
    pub fn error(&self, span: Span, message: impl Into<String>) -> Box<Diagnostic> {
        let line = self.source.line_at(span.start());
        Box::new(if is_conflict_marker(self.source.slice(line).as_bytes()) {
            Diagnostic::error("merge-conflict", "this file has a merge conflict marker")
                .at(self.source.locate(line))
                .help("resolve the conflict and delete its markers")
        } else {
            Diagnostic::error("syntax", message).at(self.source.locate(span))
        })
    }

    fn illegal_character(&self, at: usize) -> Box<Diagnostic> {
        let character = self.source.text()[at..].chars().next().unwrap_or_default();
        let message = format!("Go does not allow {character:?} (U+{:04X}) here", character as u32);
        self.error(Span::new(at, at + character.len_utf8()), message)
    }

    fn count_lines(&mut self, start: usize, end: usize) {
        self.line += memchr::memchr_iter(b'\n', &self.bytes[start..end]).count() as u32;
    }

    fn line_end(&self, start: usize) -> usize {
        memchr::memchr(b'\n', &self.bytes[start..])
            .map_or(self.bytes.len(), |length| start + length)
    }

    fn block_comment(&mut self, start: usize) -> Result<usize> {
        let (end, first_line) = (self.block_comment_end(start)?, self.line);
        self.count_lines(start, end);
        if self.can_end_line && self.line > first_line {
            (self.can_end_line, self.pending_newline) = (false, Some(first_line));
        }
        Ok(end)
    }

    fn block_comment_end(&self, start: usize) -> Result<usize> {
        let length = memchr::memmem::find(&self.bytes[start + 2..], b"*/");
        let unclosed = || self.error(Span::new(start, start + 2), "this comment is never closed");
        Ok(start + length.ok_or_else(unclosed)? + 4)
    }

    fn raw_string(&mut self, start: usize) -> Result<usize> {
        // Nearly all are struct tags, which have no line ends to count.
        let inside = &self.bytes[start + 1..];
        if let Some(length) = memchr::memchr2(b'`', b'\n', inside).filter(|&at| inside[at] == b'`')
        {
            return Ok(start + length + 2);
        }
        let end = self.raw_string_end(start)?;
        self.count_lines(start, end);
        Ok(end)
    }

    fn raw_string_end(&self, start: usize) -> Result<usize> {
        let length = memchr::memchr(b'`', &self.bytes[start + 1..]);
        let unclosed =
            || self.error(Span::new(start, start + 1), "this raw string is never closed");
        Ok(start + length.ok_or_else(unclosed)? + 2)
    }

    /// The end of the string or rune whose quote is at `start`.
    fn quoted_end(&self, start: usize) -> Result<usize> {
        let mut at = start + 1;
        loop {
            match self.bytes.get(at) {
                Some(b'\\') if self.bytes.get(at + 1) != Some(&b'\n') => at += 2,
                Some(&byte) if byte == self.bytes[start] => return Ok(at + 1),
                Some(b'\n') | None => {
                    let quote = Span::new(start, start + 1);
                    return Err(self.error(quote, "this quote is not closed on its line"));
                }
                Some(_) => at += 1,
            }
        }
    }

    fn checked_quoted_end(&self, start: usize) -> Result<usize> {
        let span = Span::new(start, self.quoted_end(start)?);
        let text = self.source.slice(span);
        match self.bytes[start] {
            b'"' if literal::unquote(text).is_none() => {
                Err(self.error(span, "this string has an escape that Go does not know"))
            }
            b'\'' if literal::rune(text).is_none() => {
                Err(self.error(span, "a rune literal holds exactly one character"))
            }
            _ => Ok(span.end()),
        }
    }

    #[inline(always)]
    fn word_end(&self, start: usize) -> Result<usize> {
        let mut at = start;
        loop {
            match self.bytes.get(at) {
                Some(&byte) if IN_WORD[byte as usize] => at += 1,
                Some(0x80..) => match self.source.text()[at..].chars().next() {
                    Some(character) if is_word_character(character, at == start) => {
                        at += character.len_utf8();
                    }
                    _ => return Err(self.illegal_character(at)),
                },
                _ => return Ok(at),
            }
        }
    }

    fn checked_number_end(&self, start: usize) -> Result<usize> {
        let span = Span::new(start, self.number_end(start));
        match is_number(self.source.slice(span)) {
            true => Ok(span.end()),
            false => Err(self.error(span, "this number is malformed")),
        }
    }

    fn number_end(&self, start: usize) -> usize {
        let is_hex = matches!(self.bytes[start..], [b'0', b'x' | b'X', ..]);
        let exponent = if is_hex { b'p' } else { b'e' };
        let mut at = start + 1;
        loop {
            match self.bytes.get(at) {
                Some(b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_' | b'.') => at += 1,
                Some(b'+' | b'-') if self.bytes[at - 1].to_ascii_lowercase() == exponent => at += 1,
                _ => return at,
            }
        }
    }
}

/// A table that says of each byte whether it is one of these.
pub const fn byte_set(members: &[u8]) -> [bool; 256] {
    let mut set = [false; 256];
    let mut index = 0;
    while index < members.len() {
        set[members[index] as usize] = true;
        index += 1;
    }
    set
}

fn is_word_character(character: char, is_first: bool) -> bool {
    use GeneralCategory::*;
    match get_general_category(character) {
        UppercaseLetter | LowercaseLetter | TitlecaseLetter | ModifierLetter | OtherLetter => true,
        DecimalNumber => !is_first,
        _ => false,
    }
}

fn is_conflict_marker(line: &[u8]) -> bool {
    [b"<<<<<<<", b"=======", b">>>>>>>", b"|||||||"].iter().any(|marker| line.starts_with(*marker))
}
