//! Where each part of a document is written. It is a pass of its own, as only a fault needs it.

use std::ops::Range;

use granit_parser::Event;

use super::{Events, resolve};

/// A node of a document. An alias has nothing below it.
#[derive(Debug, Default)]
pub struct Outline {
    /// The key of an entry. An item has none.
    pub key: Option<String>,
    /// What to point at: an entry's key, an item that is a scalar, or another item's first key.
    pub span: Range<usize>,
    /// The entries of a map or the items of a list.
    pub children: Vec<Outline>,
}

impl Outline {
    /// That of the first document, as far as it can be read. JSON has one too.
    pub fn of(text: &str) -> Self {
        node(&mut Events::new(text)).unwrap_or_default()
    }
}

/// The parser has a limit on nesting, which bounds this recursion.
fn node(events: &mut Events) -> Option<Outline> {
    let (event, span) = events.next().ok()??;
    let mut outline = Outline { span, ..Outline::default() };
    match event {
        Event::SequenceStart { .. } => outline.children.extend(std::iter::from_fn(|| node(events))),
        Event::MappingStart { .. } => {
            while let Some((Event::Scalar { value, style, tag, .. }, span)) =
                events.next().ok().flatten()
            {
                let key = resolve::scalar(value, style, tag.as_deref())
                    .ok()
                    .and_then(|key| resolve::key(key).ok());
                outline.children.push(Outline { key, span, ..node(events).unwrap_or_default() });
            }
            outline.span =
                outline.children.first().map_or(outline.span, |first| first.span.clone());
        }
        _ => {}
    }
    Some(outline)
}
