//! Comments as Kubernetes' own generators (gengo) read them.

use typekube_syntax::{CommentGroup, Diagnostic, Lines, Location};

use super::MarkerId;
use crate::{Constant, Field, FileScope, Package, TypeDecl};

/// The lines of a comment, and the `+name=value` tags among them.
#[derive(Clone, Default)]
pub struct Tags<'a> {
    scope: Option<FileScope<'a>>,
    lines: Lines<'a>,
}

impl<'a> Tags<'a> {
    fn of(scope: FileScope<'a>, group: Option<CommentGroup>) -> Self {
        Self {
            scope: Some(scope),
            lines: group.map(|group| group.lines(&scope.syntax.source)).unwrap_or_default(),
        }
    }

    /// Every line, tags included.
    pub fn lines(&self) -> &[&'a str] {
        &self.lines
    }

    /// Each tag's name and value. Without `=`, the value is the empty text at the end of the line.
    pub fn iter(&self) -> impl Iterator<Item = (&'a str, &'a str)> {
        let tags =
            self.lines.iter().filter_map(|line| line.trim_start_matches(' ').strip_prefix('+'));
        tags.map(|tag| tag.split_once('=').unwrap_or((tag, &tag[tag.len()..])))
    }

    /// The value of each tag that is `id`.
    pub fn values(&self, id: MarkerId) -> impl Iterator<Item = &'a str> {
        self.iter().filter(move |(name, _)| *name == id.name()).map(|(_, value)| value)
    }

    /// Whether any tag is `id`.
    pub fn has(&self, id: MarkerId) -> bool {
        self.values(id).next().is_some()
    }

    /// The value of a tag that may be given once.
    pub fn single(&self, id: MarkerId) -> Result<Option<&'a str>, Diagnostic> {
        let mut values = self.values(id);
        match (values.next(), values.next()) {
            (_, Some(second)) => {
                Err(self.error(second, format!("`+{}` is given twice", id.name())).help("keep one"))
            }
            (only, None) => Ok(only),
        }
    }

    /// An error at the line that `part` is a slice of.
    pub fn error(&self, part: &str, message: impl Into<String>) -> Diagnostic {
        Diagnostic { location: self.locate(part), ..Diagnostic::error("invalid-marker", message) }
    }

    /// A warning at the line that `part` is a slice of.
    pub fn warning(&self, rule: &'static str, part: &str, message: String) -> Diagnostic {
        Diagnostic { location: self.locate(part), ..Diagnostic::warning(rule, message) }
    }

    fn locate(&self, part: &str) -> Option<Location> {
        let source = &self.scope?.syntax.source;
        let offset = source.span_of(part)?.start();
        let mut spans = self.lines.iter().filter_map(|line| source.span_of(line.trim_start()));
        Some(source.locate(spans.rfind(|span| span.start() <= offset)?))
    }
}

/// The last group that ends exactly `distance` lines above the line of `offset`.
fn group_above(scope: FileScope, offset: usize, distance: usize) -> Option<CommentGroup> {
    let text = &scope.syntax.source.text().as_bytes()[..offset];
    let mut line_ends = memchr::memrchr_iter(b'\n', text).skip(distance - 1);
    let (line_end, line_start) = (line_ends.next()?, line_ends.next().unwrap_or(0));
    let groups = &scope.syntax.comments;
    let last = groups[..groups.partition_point(|group| group.span.end() <= line_end)].last()?;
    (last.span.end() > line_start).then_some(*last)
}

impl<'a> Package<'a> {
    /// All comments of doc.go, the one file whose tags speak for the package.
    pub fn tags(&'a self) -> Tags<'a> {
        let Some(scope) = self.files().find(|file| file.syntax.name() == "doc.go") else {
            return Tags::default();
        };
        let lines =
            scope.syntax.comments.iter().flat_map(|group| group.lines(&scope.syntax.source));
        Tags { scope: Some(scope), lines: lines.collect() }
    }

    /// A warning for each `id` that is above `package` in another file, unless doc.go has one.
    pub fn stray_tags(&'a self, id: MarkerId) -> Vec<Diagnostic> {
        let mut warnings = Vec::new();
        if self.tags().has(id) {
            return warnings;
        }
        for scope in self.files() {
            for &group in scope.comments_between(0, scope.syntax.package.start()) {
                let tags = Tags::of(scope, Some(group));
                warnings.extend(tags.values(id).map(|value| {
                    let message = format!("`+{}` has no effect here", id.name());
                    tags.warning("misplaced-marker", value, message).help("move it to doc.go")
                }));
            }
        }
        warnings
    }
}

impl<'a> TypeDecl<'a> {
    /// The comment that ends on the line above its name.
    pub fn tags(self) -> Tags<'a> {
        Tags::of(self.scope, group_above(self.scope, self.spec.name.start(), 1))
    }

    /// The comment that one blank line parts from [`Self::tags`], where `+genclient` often is.
    pub fn detached_tags(self) -> Tags<'a> {
        let name = self.spec.name.start();
        let start = group_above(self.scope, name, 1).map_or(name, |group| group.span.start());
        Tags::of(self.scope, group_above(self.scope, start, 2))
    }
}

impl<'a> Field<'a> {
    /// The comment that ends on the line above it, even if that trails the field before.
    pub fn tags(&self) -> Tags<'a> {
        Tags::of(self.scope(), group_above(self.scope(), self.name_span().start(), 1))
    }
}

impl<'a> Constant<'a> {
    /// The comment that ends on the line above its name.
    pub fn tags(self) -> Tags<'a> {
        Tags::of(self.scope, group_above(self.scope, self.name_span().start(), 1))
    }
}
