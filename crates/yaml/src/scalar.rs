//! Strings: which of YAML's four styles each gets, and where its lines fold.

use std::fmt::Write;

use memchr::memchr_iter;

use super::{Writer, implicit};

/// A line folds at the first space past this column.
const WIDTH: usize = 80;

#[derive(Clone, Copy, PartialEq)]
enum Style {
    Plain,
    SingleQuoted,
    DoubleQuoted,
    Literal,
}

impl Writer<'_> {
    /// Writes `text`, with `indent` before its further lines. Without one it stays on its line.
    pub(super) fn string(&mut self, text: &str, indent: Option<usize>) {
        match style(text) {
            Style::Literal => self.literal(text, indent.unwrap_or_default()),
            Style::Plain if self.out.len() - self.line_start + text.len() <= WIDTH => {
                self.out.push_str(text);
            }
            Style::Plain => self.folded(text, Style::Plain, indent),
            quoted => {
                let quote = if quoted == Style::SingleQuoted { '\'' } else { '"' };
                self.out.push(quote);
                self.folded(text, quoted, indent);
                self.out.push(quote);
            }
        }
    }

    fn literal(&mut self, text: &str, indent: usize) {
        self.out.push('|');
        if text.starts_with(|first| first == ' ' || is_break(first)) {
            self.out.push('2');
        }
        match text.strip_suffix(is_break) {
            None => self.out.push('-'),
            Some(rest) if rest.is_empty() || rest.ends_with(is_break) => self.out.push('+'),
            Some(_) => {}
        }
        self.line_break('\n');
        let mut start = 0;
        let mut line = |writer: &mut Self, end: usize, ending: Option<char>| {
            if start < end {
                writer.pad(indent);
                writer.out.push_str(&text[start..end]);
            }
            if let Some(ending) = ending {
                writer.line_break(ending);
                start = end + ending.len_utf8();
            }
        };
        if text.is_ascii() {
            memchr_iter(b'\n', text.as_bytes()).for_each(|end| line(self, end, Some('\n')));
        } else {
            let breaks = text.char_indices().filter(|&(_, character)| is_break(character));
            breaks.for_each(|(end, ending)| line(self, end, Some(ending)));
        }
        line(self, text.len(), None);
    }

    /// [`Self::folded`] for text that is written as it is, a line at a time.
    fn folded_ascii(&mut self, mut text: &str, indent: usize) {
        loop {
            let column = self.out[self.line_start..].chars().count();
            let is_lone_space = |&at: &usize| matches!(text.as_bytes()[at - 1..], [before, b' ', after, ..] if before != b' ' && after != b' ');
            let Some(fold) =
                ((WIDTH + 1).saturating_sub(column).max(1)..text.len()).find(is_lone_space)
            else {
                return self.out.push_str(text);
            };
            self.out.push_str(&text[..fold]);
            self.new_line(indent);
            text = &text[fold + 1..];
        }
    }

    fn folded(&mut self, text: &str, style: Style, indent: Option<usize>) {
        let double = style == Style::DoubleQuoted;
        let is_verbatim =
            text.is_ascii() && (style == Style::Plain || !double && !text.contains('\''));
        if let (true, Some(indent)) = (is_verbatim, indent) {
            return self.folded_ascii(text, indent);
        }
        // go-yaml's test for a byte order mark looks at the first character, wherever it stands.
        let escape_all = text.starts_with('\u{feff}');
        let mut column = self.out[self.line_start..].chars().count();
        let mut previous = ' ';
        for (offset, character) in text.char_indices() {
            let next = text.as_bytes().get(offset + 1);
            let folds = character == ' '
                && column > WIDTH
                && previous != ' '
                && next.is_some_and(|&next| double || next != b' ');
            if double && (escape_all || needs_escape(character)) {
                let before = self.out.len();
                escape(self.out, character);
                column += self.out.len() - before;
            } else if let (true, Some(indent)) = (folds, indent) {
                self.new_line(indent);
                column = indent;
                if next == Some(&b' ') {
                    self.out.push('\\');
                    column += 1;
                }
            } else if is_break(character) {
                self.line_break(character);
                column = 0;
            } else {
                if !double && is_break(previous) {
                    column = indent.unwrap_or_default();
                    self.pad(column);
                }
                if character == '\'' && style == Style::SingleQuoted {
                    self.out.push('\'');
                    column += 1;
                }
                self.out.push(character);
                column += 1;
            }
            previous = character;
        }
    }
}

fn style(text: &str) -> Style {
    let bytes = text.as_bytes();
    // Most keys and values are one word.
    if bytes.iter().all(u8::is_ascii_alphanumeric) {
        return if implicit::is_string(text) { Style::Plain } else { Style::DoubleQuoted };
    }
    // These scans have no early exit, so that they are vectorised.
    let unusual =
        bytes.iter().fold(false, |found, byte| found | !matches!(byte, b'\n' | b' '..=b'~'));
    let has_pair = |first: u8, second: u8| {
        let pairs = bytes.iter().zip(bytes.get(1..).unwrap_or_default());
        pairs.fold(false, |found, (&a, &b)| found | ((a == first) & (b == second)))
    };
    let has_adjacent = |test: fn(char, char) -> bool| {
        unusual && text.chars().zip(text.chars().skip(1)).any(|(a, b)| test(a, b))
    };

    if unusual && !text.chars().all(is_printable) || has_adjacent(|a, b| a == ' ' && is_break(b)) {
        Style::DoubleQuoted
    } else if bytes.contains(&b'\n') {
        let hides_a_space = text.ends_with(' ') || has_pair(b' ', b'\n');
        if hides_a_space { Style::DoubleQuoted } else { Style::Literal }
    } else if !implicit::is_string(text) || has_adjacent(|a, b| is_break(a) && b == ' ') {
        Style::DoubleQuoted
    } else if starts_with_indicator(bytes)
        || text.ends_with([' ', ':'])
        || has_pair(b':', b' ')
        || has_pair(b' ', b'#')
        || unusual && text.contains(is_break)
    {
        Style::SingleQuoted
    } else {
        Style::Plain
    }
}

fn starts_with_indicator(text: &[u8]) -> bool {
    match text {
        [b'-', b'-', b'-', ..] | [b'.', b'.', b'.', ..] => true,
        [b'-' | b'?'] | [b'-' | b'?', b' ', ..] => true,
        [first, ..] => b" #,[]{}&*!|>'\"%@`".contains(first),
        [] => false,
    }
}

pub(super) fn is_break(character: char) -> bool {
    matches!(character, '\n' | '\r' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

/// go-yaml counts neither tabs nor anything past the basic plane, such as emoji.
fn is_printable(character: char) -> bool {
    matches!(character, '\n' | ' '..='~' | '\u{a0}'..='\u{fffd}') && character != '\u{feff}'
}

fn needs_escape(character: char) -> bool {
    !is_printable(character) || is_break(character) || matches!(character, '"' | '\\')
}

fn escape(out: &mut String, character: char) {
    let letter = match character {
        '\0' => '0',
        '\x07' => 'a',
        '\x08' => 'b',
        '\t' => 't',
        '\n' => 'n',
        '\x0b' => 'v',
        '\x0c' => 'f',
        '\r' => 'r',
        '\x1b' => 'e',
        '\u{85}' => 'N',
        '\u{a0}' => '_',
        '\u{2028}' => 'L',
        '\u{2029}' => 'P',
        '"' | '\\' => character,
        _ => {
            let _ = match u32::from(character) {
                code @ ..=0xff => write!(out, "\\x{code:02X}"),
                code @ ..=0xffff => write!(out, "\\u{code:04X}"),
                code => write!(out, "\\U{code:08X}"),
            };
            return;
        }
    };
    out.extend(['\\', letter]);
}
