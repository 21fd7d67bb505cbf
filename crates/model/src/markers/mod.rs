//! Markers: the `+name=value` lines of comments.
//!
//! Upstream has two dialects. controller-gen parses typed arguments and looks at two comment
//! groups: that is [`Markers`]. Kubernetes' own generators split at `=` and go by line numbers:
//! that is [`Tags`]. One registry names the markers of both.

mod advice;
pub mod arguments;
mod attachment;
mod registry;
mod tags;

use serde::Deserialize;
use serde_json::Value;
use typekube_api::Origin;
use typekube_syntax::{Diagnostic, Location, Span};

pub use advice::check;
pub(crate) use attachment::marker_lines;
pub use registry::{Definition, Family, MarkerId, Target};
pub use tags::Tags;

use crate::FileScope;

/// One marker with its arguments parsed.
#[derive(Clone)]
pub struct Marker<'a> {
    /// Which it is.
    pub id: MarkerId,
    /// Whether it is the `items:` form, which is about the items of a list.
    pub is_for_items: bool,
    /// Its one value, or an object of its named arguments, or null.
    pub value: Value,
    scope: FileScope<'a>,
    span: Span,
}

/// One family's markers on a package, type or field, in source order.
#[derive(Clone, Default)]
pub struct Markers<'a> {
    found: Vec<Marker<'a>>,
    /// One for each marker that does not parse, and so is not among the others.
    pub errors: Vec<Diagnostic>,
}

impl<'a> Marker<'a> {
    /// Where it is written.
    pub fn location(&self) -> Location {
        self.scope.locate(self.span)
    }

    /// [`Self::location`], in the form that a schema carries.
    pub fn origin(&self) -> Origin {
        self.scope.origin(self.span)
    }

    /// An error at this marker.
    pub fn error(&self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error("invalid-marker", message).at(self.location())
    }

    /// Its arguments as a Rust value. This fails on a word that an enum among them does not have.
    pub fn parse<'de, T: Deserialize<'de>>(&'de self) -> Result<T, Diagnostic> {
        T::deserialize(&self.value)
            .map_err(|cause| self.error(cause.to_string().replace("variant", "value")))
    }
}

impl<'a> Markers<'a> {
    /// All of them.
    pub fn iter(&self) -> std::slice::Iter<'_, Marker<'a>> {
        self.found.iter()
    }

    /// Each that is `id`, and not in its `items:` form.
    pub fn all(&self, id: MarkerId) -> impl Iterator<Item = &Marker<'a>> {
        self.iter().filter(move |marker| marker.id == id && !marker.is_for_items)
    }

    /// The first of [`Self::all`].
    pub fn get(&self, id: MarkerId) -> Option<&Marker<'a>> {
        self.all(id).next()
    }

    /// Whether there is any of [`Self::all`].
    pub fn has(&self, id: MarkerId) -> bool {
        self.get(id).is_some()
    }

    /// Adds another family's.
    pub(crate) fn append(&mut self, other: Self) {
        self.found.extend(other.found);
        self.errors.extend(other.errors);
    }

    /// Adds `line`, which starts with `+`, if it is one of the family's markers for this target.
    fn read(&mut self, scope: FileScope<'a>, line: &'a str, family: Family, target: Target) {
        let Some(found) =
            registry::look_up(line).filter(|found| found.definition.serves(family, target))
        else {
            return;
        };
        let span = scope.syntax.source.span_of(line).unwrap_or_default();
        match found.parse(line) {
            Ok(parsed) => {
                let (id, is_for_items) = (found.definition.id, found.is_for_items);
                self.found.push(Marker { id, is_for_items, value: parsed.value, scope, span });
            }
            Err(cause) => self.errors.push(
                Diagnostic::error("invalid-marker", cause)
                    .at(scope.locate(span))
                    .help(format!("the form is `{}`", found.definition.usage())),
            ),
        }
    }
}

#[cfg(test)]
mod tests;
