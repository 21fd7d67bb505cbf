//! From the path of a field, as a server's message spells it, to where the field is written.

use std::ops::Range;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use typekube_syntax::{Diagnostic, Location, Source, Span};
use typekube_yaml::read::Outline;

/// A document, which is outlined when a fault is first found in it.
pub struct Page {
    source: Arc<Source>,
    range: Range<usize>,
    outline: OnceLock<Outline>,
}

/// Where an object is written.
#[derive(Clone)]
pub struct Place {
    page: Arc<Page>,
    /// Which item of a `List` it is.
    item: Option<usize>,
}

/// One step down from an object: a key, or else into a list.
pub type Step<'a> = Option<&'a str>;

impl Page {
    pub fn new(source: &Arc<Source>, range: Range<usize>) -> Arc<Self> {
        Arc::new(Self { source: Arc::clone(source), range, outline: OnceLock::new() })
    }

    pub fn root(self: &Arc<Self>) -> Place {
        Place { page: Arc::clone(self), item: None }
    }

    pub fn item(self: &Arc<Self>, index: usize) -> Place {
        Place { page: Arc::clone(self), item: Some(index) }
    }

    /// The place of some bytes of the document.
    pub fn locate(&self, span: Range<usize>) -> Location {
        self.source.locate(Span::new(self.range.start + span.start, self.range.start + span.end))
    }
}

impl Place {
    pub fn file(&self) -> &Path {
        self.page.source.path()
    }

    /// Puts a diagnostic at a field or, if that is missing, at the nearest above it. The path may
    /// stand in quotes within a message.
    pub fn point(&self, diagnostic: Diagnostic, path: &str) -> Diagnostic {
        diagnostic.at(self.page.locate(self.follow(path).0.span.clone()))
    }

    /// The steps to a field, unless it is missing.
    pub fn steps(&self, path: &str) -> Option<Vec<Step<'_>>> {
        let (_, steps, is_found) = self.follow(path);
        is_found.then_some(steps)
    }

    fn follow(&self, path: &str) -> (&Outline, Vec<Step<'_>>, bool) {
        let Page { source, range, outline } = &*self.page;
        let mut node = outline.get_or_init(|| Outline::of(&source.text()[range.clone()]));
        if let Some(index) = self.item {
            node = step(node, "items")
                .and_then(|(items, _)| items.children.get(index))
                .unwrap_or(node);
        }
        let path = as_written(unquoted(path));
        let (mut steps, mut rest) = (Vec::new(), path.as_str());
        while let Some((child, after)) = step(node, rest) {
            steps.push(child.key.as_deref());
            (node, rest) = (child, after);
        }
        (node, steps, rest.is_empty())
    }
}

/// The path in `unknown field "a.b"` or in `"a.b" must …`. Any other quote is part of a key.
fn unquoted(text: &str) -> &str {
    let quoted =
        text.split_once('"').filter(|(lead, _)| lead.is_empty() || lead.ends_with(" field "));
    quoted.and_then(|(_, rest)| rest.split('"').next()).unwrap_or(text)
}

/// The server names the parts that a CRD's versions share as its older form had them.
fn as_written(path: &str) -> String {
    let path = path.replace(".JSONPath", ".jsonPath");
    let shared = [
        ("spec.validation.openAPIV3Schema", "schema.openAPIV3Schema"),
        ("spec.additionalPrinterColumns", "additionalPrinterColumns"),
        ("spec.selectableFields", "selectableFields"),
        ("spec.subresources.scale", "subresources.scale"),
    ];
    let moved = |(old, new)| Some(format!("spec.versions[0].{new}{}", path.strip_prefix(old)?));
    shared.into_iter().find_map(moved).unwrap_or_else(|| path.clone())
}

/// The child that a path begins with, and the rest. A key may have dots, so the longest is taken.
fn step<'a, 'p>(node: &'a Outline, path: &'p str) -> Option<(&'a Outline, &'p str)> {
    let bracketed = path.strip_prefix('[');
    if node.children.first()?.key.is_none() {
        let (index, rest) = bracketed?.split_once(']')?;
        return Some((node.children.get(index.parse::<usize>().ok()?)?, rest));
    }
    let after = |key: &str| match bracketed {
        Some(rest) => rest.strip_prefix(key)?.strip_prefix(']'),
        None => {
            let rest = path.strip_prefix('.').unwrap_or(path).strip_prefix(key)?;
            (!path.is_empty() && (rest.is_empty() || rest.starts_with(['.', '[']))).then_some(rest)
        }
    };
    // Backwards, since of repeated keys the last counts.
    let matches =
        node.children.iter().rev().filter_map(|child| Some((child, after(child.key.as_deref()?)?)));
    matches.min_by_key(|(_, rest)| rest.len())
}
