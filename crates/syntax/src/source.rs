//! The text of one file, and places in it.

use std::fmt;
use std::iter::once;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use crate::Diagnostic;

/// The largest file that is read, in bytes.
pub const MAX_FILE_SIZE: usize = 64 << 20;

/// A range of bytes in a [`Source`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    start: u32,
    end: u32,
}

impl Span {
    /// The bytes from `start` up to `end`. [`MAX_FILE_SIZE`] keeps both within 32 bits.
    pub fn new(start: usize, end: usize) -> Self {
        Self { start: start as u32, end: end as u32 }
    }

    /// The offset of the first byte.
    pub fn start(self) -> usize {
        self.start as usize
    }

    /// The offset after the last byte.
    pub fn end(self) -> usize {
        self.end as usize
    }

    /// The span from the start of this one to the end of `last`.
    pub fn to(self, last: Span) -> Self {
        Self { start: self.start, end: last.end }
    }

    /// The span as an index into the text.
    pub fn range(self) -> Range<usize> {
        self.start()..self.end()
    }
}

/// A line and a column as an editor shows them: from 1, in characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    /// The line.
    pub line: usize,
    /// The column.
    pub column: usize,
}

/// A text file that has been read.
pub struct Source {
    path: PathBuf,
    text: String,
    /// Built on first use, because a run without diagnostics needs no line numbers.
    index: OnceLock<Index>,
}

impl Source {
    /// Takes a file's bytes, which must be UTF-8. A byte order mark is dropped.
    pub fn new(
        path: impl Into<PathBuf>,
        bytes: impl Into<Vec<u8>>,
    ) -> Result<Arc<Self>, Diagnostic> {
        let (path, bytes) = (path.into(), bytes.into());
        Self::check_size(&path, bytes.len() as u64)?;
        match String::from_utf8(bytes) {
            Ok(mut text) => {
                if text.starts_with('\u{feff}') {
                    text.remove(0);
                }
                Ok(Self::of_text(path, text))
            }
            Err(error) => {
                let at = error.utf8_error().valid_up_to();
                let shown = &error.as_bytes()[..error.as_bytes().len().min(at + 80)];
                let source = Self::of_text(path, String::from_utf8_lossy(shown).into_owned());
                Err(Diagnostic::error("encoding", "this file is not UTF-8")
                    .at(source.locate(Span::new(at, at + char::REPLACEMENT_CHARACTER.len_utf8())))
                    .help("save it as UTF-8"))
            }
        }
    }

    /// Refuses a file past [`MAX_FILE_SIZE`], so that a caller need not read it first.
    pub fn check_size(path: &Path, size: u64) -> Result<(), Diagnostic> {
        if size <= MAX_FILE_SIZE as u64 {
            return Ok(());
        }
        let message =
            format!("{} is over the limit of {} MiB", path.display(), MAX_FILE_SIZE >> 20);
        Err(Diagnostic::error("limit", message).help("split the file"))
    }

    /// Refuses a file whose lines end in CR alone. To Go and TOML it is one line, and perhaps one
    /// comment, so any other message would mislead.
    pub fn check_line_ends(&self) -> Result<(), Diagnostic> {
        let text = self.text.trim_end().as_bytes();
        match memchr::memchr2(b'\r', b'\n', text) {
            Some(at) if memchr::memchr(b'\n', &text[at..]).is_none() => {
                let first_line = Self::of_text(self.path.clone(), self.text[..at].to_owned());
                Err(Diagnostic::error(
                    "encoding",
                    "this file's lines end in a carriage return alone",
                )
                .at(first_line.locate(Span::new(at, at)))
                .help("save it with LF or CRLF line ends"))
            }
            _ => Ok(()),
        }
    }

    fn of_text(path: PathBuf, text: String) -> Arc<Self> {
        Arc::new(Self { path, text, index: OnceLock::new() })
    }

    /// Where the file is.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// All of the text.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The text of a span.
    pub fn slice(&self, span: Span) -> &str {
        &self.text[span.range()]
    }

    /// The span of `part` if it is a slice of this text.
    pub fn span_of(&self, part: &str) -> Option<Span> {
        let start = part.as_ptr().addr().checked_sub(self.text.as_ptr().addr())?;
        (start + part.len() <= self.text.len()).then(|| Span::new(start, start + part.len()))
    }

    /// A span together with this file.
    pub fn locate(self: &Arc<Self>, span: Span) -> Location {
        Location { source: Arc::clone(self), span }
    }

    /// The line and column of an offset.
    pub fn position(&self, offset: usize) -> Position {
        let index = self.index();
        let (line, start) = index.line(offset);
        let before = |offset| index.characters_before(&self.text, offset);
        Position { line, column: before(offset) - before(start) + 1 }
    }

    /// The line that holds an offset, without its line end.
    pub fn line_at(&self, offset: usize) -> Span {
        let (line, start) = self.index().line(offset);
        let next =
            self.index().line_starts.get(line).map_or(self.text.len(), |&next| next as usize);
        let line = self.text[start..next].trim_end_matches(['\r', '\n']);
        Span::new(start, offset.max(start + line.len()))
    }

    fn index(&self) -> &Index {
        self.index.get_or_init(|| Index::of(&self.text))
    }
}

impl fmt::Debug for Source {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.path.fmt(formatter)
    }
}

/// Finds a line and a column without reading the line, which may be the whole file.
struct Index {
    line_starts: Vec<u32>,
    /// How many characters come before each [`Index::BLOCK`] of bytes.
    characters: OnceLock<Vec<u32>>,
}

impl Index {
    const BLOCK: usize = 1024;

    fn of(text: &str) -> Self {
        let breaks = memchr::memchr_iter(b'\n', text.as_bytes()).map(|at| at as u32 + 1);
        Self { line_starts: once(0).chain(breaks).collect(), characters: OnceLock::new() }
    }

    /// The number of the line that holds an offset, and where that line starts.
    fn line(&self, offset: usize) -> (usize, usize) {
        let line = self.line_starts.partition_point(|&start| start as usize <= offset);
        (line, self.line_starts[line - 1] as usize)
    }

    fn characters_before(&self, text: &str, offset: usize) -> usize {
        let characters = self.characters.get_or_init(|| {
            let totals = text.as_bytes().chunks(Self::BLOCK).scan(0, |total, block| {
                *total += count_characters(block) as u32;
                Some(*total)
            });
            once(0).chain(totals).collect()
        });
        let block = offset / Self::BLOCK;
        characters[block] as usize + count_characters(&text.as_bytes()[block * Self::BLOCK..offset])
    }
}

/// Counts the bytes that start a character, since a block may begin in the middle of one.
fn count_characters(bytes: &[u8]) -> usize {
    bytes.iter().filter(|byte| !matches!(byte, 0x80..0xc0)).count()
}

/// A span in a known file.
#[derive(Clone, Debug)]
pub struct Location {
    /// The file.
    pub source: Arc<Source>,
    /// The bytes in it.
    pub span: Span,
}

impl Location {
    /// Where the span starts.
    pub fn position(&self) -> Position {
        self.source.position(self.span.start())
    }
}
