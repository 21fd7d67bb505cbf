//! Writing Markdown in which nothing but our own marks has a meaning.

use pulldown_cmark::{CodeBlockKind, Event, LinkType, Tag, TagEnd};
use typekube_syntax::byte_set;

/// The bytes that may mean something in the middle of a line.
const IS_MARKUP: [bool; 256] = byte_set(b"<&\n\r\\`*_[]|~{$");

/// Appends a comment's events, without a final newline.
pub fn write(out: &mut String, events: &[Event]) {
    let mut writer = Writer {
        out,
        margin: String::new(),
        open: Vec::new(),
        breaks: 0,
        is_fresh: true,
        numbers: Vec::new(),
    };
    let (mut events, mut columns, mut address) = (events.iter(), 0, "");
    while let Some(event) = events.next() {
        match event {
            Event::Text(text) => writer.text(text),
            Event::Code(text) if columns > 0 => writer.mark(&cell_code(text)),
            Event::Code(text) => writer.mark(&code(text)),
            Event::SoftBreak => writer.gap(1),
            Event::HardBreak => writer.line("\\"),
            Event::Rule => writer.block("***"),
            Event::Start(Tag::Paragraph) | Event::End(TagEnd::Paragraph) => writer.gap(2),
            Event::Start(Tag::Emphasis) | Event::End(TagEnd::Emphasis) => writer.mark("*"),
            Event::Start(Tag::Strong) | Event::End(TagEnd::Strong) => writer.mark("**"),
            Event::Start(Tag::CodeBlock(kind)) => {
                let language =
                    if let CodeBlockKind::Fenced(language) = kind { language } else { "" };
                let lines = events.by_ref().map_while(|event| match event {
                    Event::Text(line) => Some(&**line),
                    _ => None,
                });
                writer.block(&code_block(language, &lines.collect::<String>()));
            }
            Event::Start(Tag::Link { link_type: LinkType::Autolink, dest_url, .. }) => {
                events.find(|event| matches!(event, Event::End(TagEnd::Link)));
                writer.mark(&format!("<{}>", encoded(dest_url)));
            }
            Event::Start(Tag::Link { dest_url, .. }) => {
                address = dest_url;
                if writer.out.ends_with('!') {
                    writer.out.insert(writer.out.len() - 1, '\\');
                }
                writer.mark("[");
            }
            Event::End(TagEnd::Link) => writer.mark(&format!("](<{}>)", encoded(address))),
            Event::Start(Tag::BlockQuote(_)) => {
                writer.gap(2);
                writer.enter("> ", "> ");
            }
            Event::Start(Tag::List(first)) => {
                writer.gap(if writer.numbers.is_empty() { 2 } else { 1 });
                writer.numbers.push(*first);
            }
            Event::End(TagEnd::List(_)) => drop(writer.numbers.pop()),
            Event::Start(Tag::Item) => writer.item(),
            Event::End(TagEnd::Item) => writer.leave(1),
            Event::End(TagEnd::BlockQuote(_)) => writer.leave(2),
            Event::Start(Tag::Table(alignments)) => {
                columns = alignments.len();
                writer.gap(2);
            }
            Event::End(TagEnd::Table) => {
                columns = 0;
                writer.gap(2);
            }
            Event::Start(Tag::TableCell) => writer.mark("| "),
            Event::End(TagEnd::TableCell) => writer.mark(" "),
            Event::End(TagEnd::TableRow) => writer.line("|"),
            Event::End(TagEnd::TableHead) => {
                writer.line("|");
                writer.line(&("|---".repeat(columns) + "|"));
            }
            _ => {}
        }
    }
}

/// Appends text on one line. Some characters have a meaning only at the start of a line.
pub fn push_text(out: &mut String, text: &str, starts_line: bool) {
    let (mut is_first, mut at) = (starts_line, 0);
    while let Some(letter) = text[at..].chars().next() {
        // Most of a comment needs no escape, and is copied in runs.
        let rest = if is_first { &[] } else { &text.as_bytes()[at..] };
        let plain = rest.iter().position(|&byte| IS_MARKUP[byte as usize]).unwrap_or(rest.len());
        if plain > 0 {
            out.push_str(&text[at..at + plain]);
            at += plain;
            continue;
        }
        let in_word = || {
            text[..at].ends_with(char::is_alphanumeric)
                && text[at + 1..].starts_with(char::is_alphanumeric)
        };
        match letter {
            '<' => out.push_str("&lt;"),
            '&' if !text[at + 1..].starts_with([' ', '&']) => out.push_str("&amp;"),
            '\n' | '\r' => out.push(' '),
            '_' if in_word() => out.push('_'),
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '{' | '$' => {
                out.extend(['\\', letter])
            }
            '#' | '>' | '-' | '+' | '=' if is_first => out.extend(['\\', letter]),
            '.' | ')' if is_first && at > 0 => out.extend(['\\', letter]),
            _ => out.push(letter),
        }
        is_first &= letter.is_ascii_digit() || letter.is_whitespace();
        at += letter.len_utf8();
    }
}

/// A code span.
pub fn code(text: &str) -> String {
    let fence = "`".repeat(longest_backticks(text) + 1);
    let is_padded = text.is_empty() || text.starts_with(['`', ' ']) || text.ends_with(['`', ' ']);
    let space = if is_padded { " " } else { "" };
    let span = [&fence, space, text, space, &fence].concat();
    match memchr::memchr2(b'\n', b'\r', text.as_bytes()) {
        Some(_) => span.replace(['\n', '\r'], " "),
        None => span,
    }
}

/// Code in a table. Readers of Markdown disagree on pipes in a span, so those go in an element.
pub fn cell_code(text: &str) -> String {
    if !text.contains('|') {
        return code(text);
    }
    let mut escaped = String::new();
    push_text(&mut escaped, text, false);
    format!("<code>{escaped}</code>")
}

/// A fenced block, which no line of the text can end.
pub fn code_block(language: &str, text: &str) -> String {
    let fence = "`".repeat(longest_backticks(text).max(2) + 1);
    [&fence, language, "\n", text.replace('\r', "").trim_end_matches('\n'), "\n", &fence].concat()
}

fn longest_backticks(text: &str) -> usize {
    let from_first = text.find('`').map_or("", |first| &text[first..]);
    from_first.split(|letter| letter != '`').map(str::len).max().unwrap_or(0)
}

fn encoded(address: &str) -> String {
    let encode = |letter: char| match letter.is_ascii_control() || " <>|\\`".contains(letter) {
        true => format!("%{:02X}", letter as u32),
        false => letter.into(),
    };
    address.chars().map(encode).collect()
}

struct Writer<'a> {
    out: &'a mut String,
    /// What each line starts with, inside the items and quotes that are open.
    margin: String,
    /// The margin's length outside each of those.
    open: Vec<usize>,
    /// How many newlines are due before more is written.
    breaks: usize,
    /// Whether the comment, item or quote is still empty.
    is_fresh: bool,
    /// For each open list, the next item's number.
    numbers: Vec<Option<u64>>,
}

impl Writer<'_> {
    fn gap(&mut self, breaks: usize) {
        if !self.is_fresh {
            self.breaks = self.breaks.max(breaks);
        }
    }

    fn mark(&mut self, mark: &str) {
        for left in (0..std::mem::take(&mut self.breaks)).rev() {
            self.out.extend(["\n", if left == 0 { &self.margin } else { self.margin.trim_end() }]);
        }
        self.out.push_str(mark);
        self.is_fresh = false;
    }

    fn text(&mut self, text: &str) {
        let starts_line = self.is_fresh || self.breaks > 0;
        self.mark("");
        push_text(self.out, if starts_line { text.trim_start() } else { text }, starts_line);
    }

    fn line(&mut self, mark: &str) {
        self.mark(mark);
        self.gap(1);
    }

    fn block(&mut self, lines: &str) {
        self.gap(2);
        lines.lines().for_each(|line| self.line(line));
        self.gap(2);
    }

    fn item(&mut self) {
        let number = self.numbers.last_mut().and_then(Option::as_mut);
        let marker = number
            .map_or("- ".to_owned(), |next| format!("{}. ", std::mem::replace(next, *next + 1)));
        self.enter(&marker, &" ".repeat(marker.len()));
    }

    fn enter(&mut self, marker: &str, margin: &str) {
        self.mark(marker);
        self.open.push(self.margin.len());
        self.margin.push_str(margin);
        self.is_fresh = true;
    }

    fn leave(&mut self, breaks: usize) {
        self.margin.truncate(self.open.pop().unwrap_or(0));
        self.is_fresh = false;
        self.gap(breaks);
    }
}
