//! Declared types, alone and with type arguments.

use std::fmt;
use std::hash::{Hash, Hasher};

use typekube_api::Origin;
use typekube_syntax::ast::{Declaration, TypeKind, TypeSpec};
use typekube_syntax::{CommentGroup, Diagnostic, Location, MAX_NESTING};

use super::types::Context;
use super::{FileScope, Method, Package, Struct, Type};

/// The declaration of a type or an alias. Handles to it compare by identity.
#[derive(Clone, Copy)]
pub struct TypeDecl<'a> {
    /// Its file.
    pub scope: FileScope<'a>,
    /// The `type` declaration, which may be a group.
    pub declaration: &'a Declaration,
    /// Its own part of that.
    pub spec: &'a TypeSpec,
}

/// A use of a declared type or alias.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Named<'a> {
    /// What is used.
    pub decl: TypeDecl<'a>,
    /// Its type arguments. A generic type that is given none stands for itself.
    pub arguments: Vec<Type<'a>>,
}

impl<'a> TypeDecl<'a> {
    /// The declared name.
    pub fn name(self) -> &'a str {
        self.scope.text(self.spec.name)
    }

    /// The package that declares it.
    pub fn package(self) -> &'a Package<'a> {
        self.scope.package
    }

    /// Whether it is `name` of the package at `path`.
    pub fn is(self, path: &str, name: &str) -> bool {
        self.name() == name && self.package().path() == path
    }

    /// Whether it has type parameters.
    pub fn is_generic(self) -> bool {
        !self.spec.parameters.is_empty()
    }

    /// Where its name is written.
    pub fn location(self) -> Location {
        self.scope.locate(self.spec.name)
    }

    /// [`Self::location`], in the form that a schema carries.
    pub fn origin(self) -> Origin {
        self.scope.origin(self.spec.name)
    }

    /// Its doc comment. The comment above `type (` belongs to none of the group.
    pub fn doc(self) -> Option<CommentGroup> {
        if self.declaration.grouped { self.spec.doc } else { self.declaration.doc }
    }

    /// The type that it declares, with any type parameters left open.
    pub fn named(self) -> Named<'a> {
        Named { decl: self, arguments: Vec::new() }
    }

    /// The struct that is written out in this very declaration. This loads nothing.
    pub fn own_struct(self) -> Option<Struct<'a>> {
        let TypeKind::Struct(lines) = &self.spec.ty.kind else { return None };
        Some(Struct::new(self.context(), self.spec.ty.span, lines))
    }

    /// A method that is declared on it or on a pointer to it, not one that it gets by embedding.
    pub fn method(self, name: &str) -> Option<Method<'a>> {
        self.package().find_method(self.name(), name)
    }

    fn context(self) -> Context<'a> {
        Context { parameters: &self.spec.parameters, ..Context::of_file(self.scope) }
    }

    /// The error for a type that never comes to an end without passing through a struct.
    pub fn endless(self) -> Diagnostic {
        let message = format!(
            "`{}` is defined by itself, or through over {MAX_NESTING} other types",
            self.name()
        );
        Diagnostic::error("limit", message).at(self.location())
    }
}

impl<'a> Named<'a> {
    /// The type on the right of the declaration, with the arguments put in.
    pub fn definition(&self) -> Result<Type<'a>, Diagnostic> {
        Context { arguments: self.arguments.clone(), ..self.decl.context() }
            .resolve(&self.decl.spec.ty)
    }

    /// Its name and arguments as an identifier: `Span[int32]` is `Span_int32`.
    pub fn as_word(&self) -> String {
        self.arguments.iter().fold(self.decl.name().to_owned(), |name, argument| {
            format!("{name}_{}", argument.as_word())
        })
    }

    /// See [`Type::underlying`].
    pub fn underlying(&self) -> Result<Type<'a>, Diagnostic> {
        self.definition()?.underlying()
    }
}

/// The name with its arguments, and without its package: `Span[int32]`.
impl fmt::Display for Named<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.decl.name())?;
        for (index, argument) in self.arguments.iter().enumerate() {
            write!(formatter, "{}{argument}", if index == 0 { "[" } else { ", " })?;
        }
        formatter.write_str(if self.arguments.is_empty() { "" } else { "]" })
    }
}

impl PartialEq for TypeDecl<'_> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.spec, other.spec)
    }
}

impl Eq for TypeDecl<'_> {}

impl Hash for TypeDecl<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        std::ptr::hash(self.spec, state);
    }
}
