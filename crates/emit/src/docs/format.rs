//! The two languages of the pages, and how text stays text in each.

use std::fmt::Write;

use super::comment::{self, markdown};

/// What pages are written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// CommonMark, with GitHub's tables.
    Markdown,
    /// A site that needs no server.
    Html,
}

impl Format {
    /// Whether a text is a page that the built-in templates made, by its link to the index.
    pub fn is_page(self, text: &str) -> bool {
        text.contains(match self {
            Self::Markdown => "\n[API reference](index.md) › ",
            Self::Html => r#"<a class="home" href="index.html">"#,
        })
    }

    pub(super) fn extension(self) -> &'static str {
        match self {
            Self::Markdown => "md",
            Self::Html => "html",
        }
    }

    /// Plain text on one line. In HTML it may be an attribute's value.
    pub(super) fn text(self, text: &str) -> String {
        let mut out = String::with_capacity(text.len());
        match self {
            Self::Markdown => markdown::push_text(&mut out, text, true),
            Self::Html => text.chars().for_each(|letter| match letter {
                '&' => out.push_str("&amp;"),
                '<' => out.push_str("&lt;"),
                '>' => out.push_str("&gt;"),
                '"' => out.push_str("&quot;"),
                '\'' => out.push_str("&#39;"),
                _ => out.push(letter),
            }),
        }
        out
    }

    pub(super) fn code(self, text: &str) -> String {
        match self {
            Self::Markdown => markdown::code(text),
            Self::Html => format!("<code>{}</code>", self.text(text)),
        }
    }

    /// Code that may stand in a table.
    pub(super) fn cell_code(self, text: &str) -> String {
        match self {
            Self::Markdown => markdown::cell_code(text),
            Self::Html => self.code(text),
        }
    }

    pub(super) fn code_block(self, language: &str, text: &str) -> String {
        match self {
            Self::Markdown => markdown::code_block(language, text),
            Self::Html => {
                format!("<pre><code class=\"language-{language}\">{}</code></pre>", self.text(text))
            }
        }
    }

    /// A link within the site. The label is in this format already.
    pub(super) fn link(self, label: &str, target: &str) -> String {
        match self {
            Self::Markdown => format!("[{label}]({target})"),
            Self::Html => format!("<a href=\"{target}\">{label}</a>"),
        }
    }

    /// A whole comment, with its lists, tables and code.
    pub(super) fn comment(self, text: &str) -> String {
        let text = comment::fence_indented(text);
        let (events, mut out) = (comment::events(&text), String::with_capacity(text.len() * 5 / 4));
        match self {
            Self::Markdown => markdown::write(&mut out, &events),
            Self::Html => pulldown_cmark::html::push_html(&mut out, events.into_iter()),
        }
        out
    }

    /// A sentence that may have code in backticks, for one line or one cell.
    pub(super) fn sentence(self, sentence: &str) -> String {
        let is_paired = sentence.matches('`').count().is_multiple_of(2) && !sentence.contains("``");
        let parts = sentence.split(|letter| is_paired && letter == '`').enumerate();
        parts
            .map(|(at, part)| if at % 2 == 0 { self.text(part) } else { self.cell_code(part) })
            .collect()
    }
}

/// A name as it is written in a file's name or after `#`. No two names give the same.
pub fn slug(name: &str) -> String {
    name.bytes().fold(String::with_capacity(name.len()), |mut slug, byte| {
        match byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_') {
            true => slug.push(byte.into()),
            false => drop(write!(slug, "~{byte:02X}")),
        }
        slug
    })
}
