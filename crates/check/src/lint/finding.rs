//! What a rule has found.

use typekube_model::FileScope;
use typekube_syntax::ast::{DeclarationKind, TypeKind};
use typekube_syntax::{Diagnostic, Location};

use super::edit::Edit;

/// One finding, in a package that was asked for.
pub struct Finding<'a> {
    pub(super) diagnostic: Diagnostic,
    pub(super) file: FileScope<'a>,
    pub(super) offset: usize,
    pub(super) fix: Option<Edit>,
}

/// A finding whose file has not been looked at yet.
pub(super) struct Draft {
    pub diagnostic: Diagnostic,
    pub fix: Option<Edit>,
}

/// Where checks put what they find.
#[derive(Default)]
pub(super) struct Findings {
    /// The rule that is running.
    pub rule: &'static str,
    pub drafts: Vec<Draft>,
}

impl Findings {
    pub fn add(&mut self, at: Location, message: String, help: impl Into<Box<str>>) -> &mut Draft {
        self.take(Diagnostic::error(self.rule, message).at(at).help(help))
    }

    pub fn take(&mut self, diagnostic: Diagnostic) -> &mut Draft {
        let index = self.drafts.len();
        self.drafts.push(Draft { diagnostic, fix: None });
        &mut self.drafts[index]
    }
}

impl Draft {
    pub fn note(&mut self, note: impl Into<Box<str>>) -> &mut Self {
        self.diagnostic.note = Some(note.into());
        self
    }
}

impl Finding<'_> {
    /// What to tell the user.
    pub fn into_diagnostic(self) -> Diagnostic {
        match self.fix {
            Some(_) => self.diagnostic.note("`--fix` mends this"),
            None => self.diagnostic,
        }
    }

    /// The `Type`, `Type.Field` or `Constant` that it is at or above. Moving lines leaves this alone.
    pub(super) fn declaration(&self) -> String {
        let (file, offset) = (self.file, self.offset);
        let declarations = &file.syntax.declarations;
        let next = declarations.get(declarations.partition_point(|it| it.span.end() <= offset));
        let names = match next.filter(|_| offset > file.syntax.package.end()).map(|it| &it.kind) {
            Some(DeclarationKind::Types(specs)) => {
                let spec = specs.get(specs.partition_point(|spec| spec.ty.span.end() <= offset));
                let field = spec.and_then(|spec| match &spec.ty.kind {
                    TypeKind::Struct(fields) if offset > spec.ty.span.start() => {
                        fields.get(fields.partition_point(|field| field.span.end() <= offset))
                    }
                    _ => None,
                });
                let field = field.and_then(|it| it.names.first().copied().or(it.ty.base_name()));
                [spec.map(|spec| spec.name), field]
            }
            Some(DeclarationKind::Constants(specs)) => {
                let names = specs.iter().flat_map(|spec| &spec.names);
                [names.copied().find(|name| offset < name.end()), None]
            }
            _ => [None, None],
        };
        names.into_iter().flatten().map(|name| file.text(name)).collect::<Vec<_>>().join(".")
    }
}
