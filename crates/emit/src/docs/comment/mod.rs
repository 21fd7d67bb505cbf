//! A Go comment, read as the Markdown that most authors mean by it.
//!
//! It keeps its lists, tables, code and web links. All else, HTML above all, is text.

mod indented;
pub mod markdown;

use pulldown_cmark::{CodeBlockKind, Event, LinkType, Options, Parser, Tag, TagEnd};

pub use indented::fence_indented;

/// What is safe to show of a comment. No event is HTML, an image, a heading or a relative link.
pub fn events(text: &str) -> Vec<Event<'_>> {
    let mut kept = Kept::default();
    let mut events = Parser::new_ext(text, Options::ENABLE_TABLES).into_offset_iter();
    while let Some((event, range)) = events.next() {
        let (before, written) = (&text[..range.start], &text[range]);
        match event {
            Event::Text(words) if kept.is_in_code => kept.push(Event::Text(words)),
            Event::Text(words) => {
                // In `\.` the author means a regular expression, not an escaped full stop.
                if before.ends_with('\\')
                    && !kept.text.ends_with('\\')
                    && words.starts_with(|first| ".-+/\\()[]{}$^?\"'".contains(first))
                {
                    kept.text.push('\\');
                }
                kept.text.push_str(&words);
            }
            Event::Html(words) | Event::InlineHtml(words) => kept.text.push_str(&words),
            Event::Start(Tag::HtmlBlock) => kept.push(Event::Start(Tag::Paragraph)),
            Event::End(TagEnd::HtmlBlock) => kept.push(Event::End(TagEnd::Paragraph)),
            // A heading of its own would break the page's outline.
            Event::Start(Tag::Heading { .. }) => [Tag::Paragraph, Tag::Strong]
                .into_iter()
                .for_each(|tag| kept.push(Event::Start(tag))),
            Event::End(TagEnd::Heading(_)) => [TagEnd::Strong, TagEnd::Paragraph]
                .into_iter()
                .for_each(|tag| kept.push(Event::End(tag))),
            Event::Start(Tag::Emphasis) | Event::End(TagEnd::Emphasis)
                if !is_stress(before, written, 1) =>
            {
                kept.text.push_str(&written[..1])
            }
            Event::Start(Tag::Strong) | Event::End(TagEnd::Strong)
                if !is_stress(before, written, 2) =>
            {
                kept.text.push_str(&written[..2])
            }
            Event::Start(Tag::Link { link_type, dest_url, .. })
                if is_web(&dest_url) && !kept.is_in_link =>
            {
                kept.push(link(link_type, &dest_url))
            }
            Event::Start(Tag::Link { .. } | Tag::Image { .. }) => {
                kept.text.push_str(written);
                let mut depth = 1;
                events.find(|(inner, _)| {
                    depth += i32::from(matches!(inner, Event::Start(_)));
                    depth -= i32::from(matches!(inner, Event::End(_)));
                    depth == 0
                });
            }
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))) => {
                let language: String =
                    info.chars().take_while(char::is_ascii_alphanumeric).collect();
                kept.push(Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(language.into()))));
            }
            other => kept.push(other),
        }
    }
    kept.events
}

/// The first sentence of the first paragraph, on one line.
pub fn first_sentence(text: &str) -> String {
    let mut sentence = String::new();
    let is_prose = |line: &&str| !line.is_empty() && !line.starts_with("```");
    for word in text.lines().take_while(is_prose).flat_map(str::split_whitespace) {
        sentence.extend([if sentence.is_empty() { "" } else { " " }, word]);
        if word.ends_with('.')
            && !["e.g.", "i.e.", "vs.", "ex."]
                .iter()
                .any(|short| word.trim_start_matches('(') == *short)
        {
            break;
        }
    }
    sentence
}

/// Whether a comment says that what it describes is deprecated, as Go's and Kubernetes' do.
pub fn is_deprecation(text: &str) -> bool {
    text.match_indices('D').any(|(at, _)| {
        let (before, rest) = text.split_at(at);
        let rest = rest.strip_prefix("Deprecated").or(rest.strip_prefix("DEPRECATED"));
        let starts_line = before.is_empty() || before.ends_with('\n');
        rest.is_some_and(|rest| {
            let is_label =
                rest.is_empty() || rest.starts_with([':', '.', '\n']) || rest.starts_with(" -");
            is_label && (starts_line || before.ends_with(". "))
        })
    })
}

/// Events so far, and the text that follows them, which is gathered so that addresses are whole.
#[derive(Default)]
struct Kept<'a> {
    events: Vec<Event<'a>>,
    text: String,
    is_in_link: bool,
    is_in_code: bool,
}

impl<'a> Kept<'a> {
    fn push(&mut self, event: Event<'a>) {
        let mut text = std::mem::take(&mut self.text);
        if !self.is_in_link && text.contains("://") {
            let mut rest = text.as_str();
            while let Some((before, address, after)) = split_at_address(rest) {
                let words = |text: &str| Event::Text(text.to_owned().into());
                let start = link(LinkType::Autolink, address);
                self.events.extend([
                    words(before),
                    start,
                    words(address),
                    Event::End(TagEnd::Link),
                ]);
                rest = after;
            }
            text = rest.to_owned();
        }
        if !text.is_empty() {
            self.events.push(Event::Text(text.into()));
        }
        match event {
            Event::Start(Tag::Link { .. }) | Event::End(TagEnd::Link) => self.is_in_link ^= true,
            Event::Start(Tag::CodeBlock(_)) | Event::End(TagEnd::CodeBlock) => {
                self.is_in_code ^= true
            }
            _ => {}
        }
        self.events.push(event);
    }
}

/// Tells `*very*` from the stars of `"*" or "*.a"` and `2*3*4`, and from `__name__`.
fn is_stress(before: &str, written: &str, width: usize) -> bool {
    let inner = &written[width..written.len() - width];
    !written.starts_with("__")
        && !before.ends_with(char::is_alphanumeric)
        && inner.starts_with(char::is_alphabetic)
        && (width == 2 || inner.ends_with(char::is_alphanumeric))
}

fn is_web(address: &str) -> bool {
    let rest = address.strip_prefix("https://").or(address.strip_prefix("http://"));
    rest.is_some_and(|rest| rest.starts_with(char::is_alphanumeric))
}

fn link<'a>(link_type: LinkType, address: &str) -> Event<'a> {
    let dest_url = address.to_owned().into();
    Event::Start(Tag::Link { link_type, dest_url, title: "".into(), id: "".into() })
}

/// The text before the first bare web address, the address, and the text after it.
fn split_at_address(text: &str) -> Option<(&str, &str, &str)> {
    let (start, _) = text.match_indices("http").find(|&(at, _)| is_web(&text[at..]))?;
    let mut open = 0_usize;
    let ends = |letter: char| match letter {
        '(' => {
            open += 1;
            false
        }
        ')' => open.checked_sub(1).map(|fewer| open = fewer).is_none(),
        _ => letter.is_whitespace() || "<>\"`|\\[]".contains(letter),
    };
    let address =
        text[start..].split(ends).next()?.trim_end_matches(['.', ',', ';', ':', '!', '?', '\'']);
    Some((&text[..start], address, &text[start + address.len()..]))
}
