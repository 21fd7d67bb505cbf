//! Which comments controller-gen takes the markers of a package, type or field from.

use typekube_syntax::CommentGroup;
use typekube_syntax::ast::DeclarationKind;

use super::{Family, Markers, Target, registry};
use crate::{Field, FileScope, Package, TypeDecl};

/// The comments above a declaration that can hold its markers.
#[derive(Clone, Copy)]
pub struct Above {
    /// The last group before the doc comment, however many blank lines lie between.
    pub detached: Option<CommentGroup>,
    pub doc: Option<CommentGroup>,
}

impl Above {
    fn among(groups: &[CommentGroup], doc: Option<CommentGroup>) -> Self {
        Self { detached: without_doc(groups, doc).last().copied(), doc }
    }

    pub fn groups(self) -> impl Iterator<Item = CommentGroup> {
        self.detached.into_iter().chain(self.doc)
    }
}

impl<'a> Package<'a> {
    /// Its markers: those above `package`, and in top-level comments that document nothing.
    pub fn markers(&'a self, family: Family) -> Markers<'a> {
        let mut markers = Markers::default();
        for scope in self.files() {
            let free = free_groups(scope).into_iter().flat_map(|group| marker_lines(scope, group));
            free.for_each(|line| markers.read(scope, line, family, Target::Package));
        }
        // What lies loose above a type is the package's only if it cannot be the type's.
        for decl in self.types() {
            let loose =
                decl.above().detached.into_iter().flat_map(|group| marker_lines(decl.scope, group));
            let not_for_types = |line: &&str| {
                registry::look_up(line).is_some_and(|found| !found.definition.fits(Target::Type))
            };
            loose
                .filter(not_for_types)
                .for_each(|line| markers.read(decl.scope, line, family, Target::Package));
        }
        markers
    }
}

impl<'a> TypeDecl<'a> {
    /// Its markers.
    pub fn markers(self, family: Family) -> Markers<'a> {
        read(self.scope, self.above(), family, Target::Type)
    }

    /// Its markers as they are written, those of other tools too.
    pub fn marker_lines(self) -> impl Iterator<Item = &'a str> {
        self.above().groups().flat_map(move |group| marker_lines(self.scope, group))
    }

    pub(super) fn above(self) -> Above {
        let (declarations, name) = (&self.scope.syntax.declarations, self.spec.name);
        let previous_end = match &self.declaration.kind {
            DeclarationKind::Types(specs) if self.declaration.grouped => {
                let previous = specs[..specs.partition_point(|spec| spec.name < name)].last();
                previous.map_or(self.declaration.span.start(), |spec| spec.ty.span.end())
            }
            _ => {
                let previous = declarations
                    [..declarations.partition_point(|other| other.span.end() < name.start())]
                    .last();
                previous.map_or(self.scope.syntax.package, |other| other.span).end()
            }
        };
        Above::among(groups_below(self.scope, previous_end, name.start()), self.doc())
    }
}

impl<'a> Field<'a> {
    /// Its markers.
    pub fn markers(&self, family: Family) -> Markers<'a> {
        read(self.scope(), self.above(), family, Target::Field)
    }

    /// Its markers as they are written, those of other tools too.
    pub fn marker_lines(&self) -> impl Iterator<Item = &'a str> {
        self.above().groups().flat_map(|group| marker_lines(self.scope(), group))
    }

    pub(super) fn above(&self) -> Above {
        Above::among(
            self.scope().comments_between(self.comments_start, self.syntax.span.start()),
            self.syntax.doc,
        )
    }
}

fn read<'a>(scope: FileScope<'a>, above: Above, family: Family, target: Target) -> Markers<'a> {
    let mut markers = Markers::default();
    let lines = above.groups().flat_map(|group| marker_lines(scope, group));
    lines.for_each(|line| markers.read(scope, line, family, target));
    markers
}

/// The lines of a group that are markers, from their `+`. Block comments hold none.
pub fn marker_lines<'a>(
    scope: FileScope<'a>,
    group: CommentGroup,
) -> impl Iterator<Item = &'a str> {
    let source = &scope.syntax.source;
    let comments = group.from_first(b'+', source).comments(source);
    let bodies = comments.filter_map(|comment| comment.text.strip_prefix("//"));
    bodies.map(str::trim_start).filter(|body| body.starts_with('+')).map(str::trim_end)
}

/// The groups of a file that are the package's alone.
pub fn free_groups(scope: FileScope) -> Vec<CommentGroup> {
    let file = scope.syntax;
    let mut free = scope.comments_between(0, file.package.start()).to_vec();
    let mut previous_end = file.package.end();
    for declaration in &file.declarations {
        let groups = without_doc(
            groups_below(scope, previous_end, declaration.span.start()),
            declaration.doc,
        );
        let is_one_type =
            matches!(declaration.kind, DeclarationKind::Types(_)) && !declaration.grouped;
        free.extend(&groups[..groups.len().saturating_sub(is_one_type.into())]);
        previous_end = declaration.span.end();
    }
    free.extend(groups_below(scope, previous_end, usize::MAX));
    free
}

/// The groups between two offsets, less one that trails the code at `start`.
fn groups_below<'a>(scope: FileScope<'a>, start: usize, end: usize) -> &'a [CommentGroup] {
    match scope.comments_between(start, end) {
        [first, rest @ ..]
            if !scope.syntax.source.text()[start..first.span.start()].contains('\n') =>
        {
            rest
        }
        all => all,
    }
}

fn without_doc(groups: &[CommentGroup], doc: Option<CommentGroup>) -> &[CommentGroup] {
    groups.strip_suffix(doc.as_slice()).unwrap_or(groups)
}
