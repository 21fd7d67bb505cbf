//! Structs, their fields, and what a `json` tag says.

use std::borrow::Cow;
use std::hash::{Hash, Hasher};

use typekube_api::Origin;
use typekube_syntax::ast::{self, TypeKind};
use typekube_syntax::{Diagnostic, Location, Span, Tag};

use super::types::Context;
use super::{FileScope, Type};

/// A struct literal. Two are equal if they are the same text with the same type arguments.
#[derive(Clone)]
pub struct Struct<'a> {
    pub(super) context: Context<'a>,
    span: Span,
    lines: &'a [ast::Field],
}

/// One field. `A, B int` makes two, which share their comments and tag.
#[derive(Clone)]
pub struct Field<'a> {
    context: Context<'a>,
    /// The line that declares it.
    pub syntax: &'a ast::Field,
    name: Span,
    /// Where the comments above it can begin.
    pub(crate) comments_start: usize,
}

/// The value of a `json` tag.
#[derive(Clone, Debug)]
pub struct JsonTag<'a>(Cow<'a, str>);

impl<'a> Struct<'a> {
    pub(super) fn new(context: Context<'a>, span: Span, lines: &'a [ast::Field]) -> Self {
        Self { context, span, lines }
    }

    /// Where it is written.
    pub fn location(&self) -> Location {
        self.context.scope.locate(self.span)
    }

    /// Its field, if it has exactly one.
    pub fn only_field(&self) -> Option<Field<'a>> {
        (self.lines.len() == 1 && self.lines[0].names.len() < 2)
            .then(|| self.fields().pop())
            .flatten()
    }

    /// Its own fields, in order.
    pub fn fields(&self) -> Vec<Field<'a>> {
        let mut fields = Vec::with_capacity(self.lines.len());
        let mut comments_start = self.span.start();
        for syntax in self.lines {
            let embedded = syntax.ty.base_name().filter(|_| syntax.names.is_empty());
            let names = syntax.names.iter().copied().chain(embedded);
            fields.extend(names.map(|name| Field {
                context: self.context.clone(),
                syntax,
                name,
                comments_start,
            }));
            comments_start = syntax.trailing.map_or(syntax.span, |comment| comment.span).end();
        }
        fields
    }
}

impl PartialEq for Struct<'_> {
    fn eq(&self, other: &Self) -> bool {
        let is_same_text = self.span == other.span
            && std::ptr::eq(self.context.scope.syntax, other.context.scope.syntax);
        is_same_text && self.context.arguments == other.context.arguments
    }
}

impl Eq for Struct<'_> {}

impl Hash for Struct<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.span.hash(state);
    }
}

impl<'a> Field<'a> {
    /// Its file.
    pub fn scope(&self) -> FileScope<'a> {
        self.context.scope
    }

    /// Its Go name. An embedded field goes by its type's.
    pub fn name(&self) -> &'a str {
        self.scope().text(self.name)
    }

    pub(crate) fn name_span(&self) -> Span {
        self.name
    }

    /// The struct that is written out in its type, as in `[]struct{…}`. This loads nothing.
    pub(crate) fn own_struct(&self) -> Option<Struct<'a>> {
        let mut ty = &self.syntax.ty;
        loop {
            ty = match &ty.kind {
                TypeKind::Struct(lines) => {
                    return Some(Struct::new(self.context.clone(), ty.span, lines));
                }
                TypeKind::Pointer(inner) | TypeKind::Slice(inner) => inner,
                TypeKind::Array { element: inner, .. } | TypeKind::Map { value: inner, .. } => {
                    inner
                }
                _ => return None,
            };
        }
    }

    /// Whether it is written as a type alone.
    pub fn is_embedded(&self) -> bool {
        self.syntax.names.is_empty()
    }

    /// Where its name is written.
    pub fn location(&self) -> Location {
        self.scope().locate(self.name)
    }

    /// Where its type is written.
    pub fn type_location(&self) -> Location {
        self.scope().locate(self.syntax.ty.span)
    }

    /// [`Self::location`], in the form that a schema carries.
    pub fn origin(&self) -> Origin {
        self.scope().origin(self.name)
    }

    /// Its type, which may load the package that declares it.
    pub fn ty(&self) -> Result<Type<'a>, Diagnostic> {
        self.context.resolve(&self.syntax.ty)
    }

    /// Its tag, empty if it has none.
    pub fn tag(&self) -> Tag<'a> {
        self.scope().syntax.tag(self.syntax)
    }

    /// The `json` part of its tag.
    pub fn json(&self) -> Option<JsonTag<'a>> {
        self.tag().get("json").map(JsonTag)
    }
}

impl JsonTag<'_> {
    /// All of it, such as `name,omitempty`.
    pub fn text(&self) -> &str {
        &self.0
    }

    /// The part before the first comma, which may be empty.
    pub fn name(&self) -> &str {
        self.0.split(',').next().unwrap_or_default()
    }

    /// The parts after the name.
    pub fn options(&self) -> impl Iterator<Item = &str> {
        self.0.split(',').skip(1)
    }

    /// Whether it has an option, such as `omitempty`.
    pub fn has(&self, option: &str) -> bool {
        self.options().any(|present| present == option)
    }
}
