//! Composite literals with one element on each line.

use std::borrow::Cow;

use super::{Entry, paddings};

/// A Go expression, in as much structure as its layout needs.
pub enum Expr<'a> {
    /// Text on one line.
    Line(Cow<'a, str>),
    /// `Type{…}`, whose type may be left out.
    Composite(&'static str, Elements<'a>),
    /// `[]string{`, and on the next line all of the items and the `}`.
    Wrapped(String),
}

/// Keys with their values. A list's keys are empty.
#[derive(Default)]
pub struct Elements<'a>(Vec<(Cow<'a, str>, Expr<'a>)>);

impl<'a> Elements<'a> {
    pub fn push(&mut self, key: impl Into<Cow<'a, str>>, value: impl Into<Expr<'a>>) {
        self.0.push((key.into(), value.into()));
    }

    pub fn with(mut self, key: impl Into<Cow<'a, str>>, value: impl Into<Expr<'a>>) -> Self {
        self.push(key, value);
        self
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The literal of these elements.
    pub fn of(self, ty: &'static str) -> Expr<'a> {
        Expr::Composite(ty, self)
    }
}

impl<'a> FromIterator<Expr<'a>> for Elements<'a> {
    fn from_iter<T: IntoIterator<Item = Expr<'a>>>(items: T) -> Self {
        Self(items.into_iter().map(|item| (Cow::Borrowed(""), item)).collect())
    }
}

impl<'a> From<&'a str> for Expr<'a> {
    fn from(text: &'a str) -> Self {
        Self::Line(text.into())
    }
}

impl From<String> for Expr<'_> {
    fn from(text: String) -> Self {
        Self::Line(text.into())
    }
}

impl Expr<'_> {
    /// Appends it to a line that is indented by `depth` tabs.
    pub fn write(&self, out: &mut String, depth: usize) {
        let new_line = |out: &mut String, depth| {
            out.push('\n');
            out.extend(std::iter::repeat_n('\t', depth));
        };
        match self {
            Self::Line(text) => out.push_str(text),
            Self::Wrapped(items) => {
                out.push_str("[]string{");
                new_line(out, depth + 1);
                out.extend([items, "}"]);
            }
            Self::Composite(ty, Elements(elements)) => {
                out.extend([ty, "{"]);
                let entries: Vec<_> = elements
                    .iter()
                    .map(|(key, value)| Entry { key, value_length: value.length() })
                    .collect();
                for ((key, value), padding) in elements.iter().zip(paddings(&entries)) {
                    new_line(out, depth + 1);
                    if !key.is_empty() {
                        out.extend([key, ":"]);
                        out.extend(std::iter::repeat_n(' ', padding));
                    }
                    value.write(out, depth + 1);
                    out.push(',');
                }
                if !elements.is_empty() {
                    new_line(out, depth);
                }
                out.push('}');
            }
        }
    }

    /// Its length, if it takes one line.
    fn length(&self) -> Option<usize> {
        match self {
            Self::Line(text) => Some(text.len()),
            Self::Composite(ty, elements) if elements.is_empty() => Some(ty.len() + 2),
            _ => None,
        }
    }
}
