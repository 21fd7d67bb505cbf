//! Declared constants.

use std::sync::OnceLock;

use typekube_syntax::ast::{self, Expr, ExprKind, TypeKind, ValueSpec};
use typekube_syntax::{Diagnostic, Location, MAX_NESTING, Span};

use super::{ConstantValue, FileScope, Package, Type, TypeDecl, evaluate};

/// One name of a `const` declaration.
#[derive(Clone, Copy)]
pub struct Constant<'a> {
    /// Its file.
    pub scope: FileScope<'a>,
    pub(super) entry: &'a ConstantEntry<'a>,
}

pub(super) struct ConstantEntry<'a> {
    file: usize,
    pub name: Span,
    pub iota: usize,
    /// A spec without values takes these two from the last that has some.
    pub ty: Option<&'a ast::Type>,
    pub expression: Option<&'a Expr>,
    pub value: OnceLock<ConstantValue>,
    named_type: OnceLock<Option<TypeDecl<'a>>>,
}

impl<'a> ConstantEntry<'a> {
    pub fn of_group(file: usize, specs: &'a [ValueSpec]) -> impl Iterator<Item = Self> {
        let mut last_with_values = None;
        specs.iter().enumerate().flat_map(move |(iota, spec)| {
            let source = last_with_values.filter(|_| spec.values.is_empty()).unwrap_or(spec);
            last_with_values = Some(source);
            spec.names.iter().enumerate().map(move |(index, &name)| Self {
                file,
                name,
                iota,
                ty: source.ty.as_ref(),
                expression: source.values.get(index),
                value: OnceLock::new(),
                named_type: OnceLock::new(),
            })
        })
    }
}

impl<'a> Constant<'a> {
    pub(super) fn new(package: &'a Package<'a>, entry: &'a ConstantEntry<'a>) -> Self {
        Self { scope: FileScope::new(package, entry.file), entry }
    }

    /// The declared name.
    pub fn name(self) -> &'a str {
        self.scope.text(self.entry.name)
    }

    pub(crate) fn name_span(self) -> Span {
        self.entry.name
    }

    /// Where its name is written.
    pub fn location(self) -> Location {
        self.scope.locate(self.entry.name)
    }

    /// Whether its value is a string literal and nothing more.
    pub fn is_string_literal(self) -> bool {
        self.entry.expression.is_some_and(|expression| matches!(expression.kind, ExprKind::String))
    }

    /// Its value.
    pub fn value(self) -> Result<&'a ConstantValue, Diagnostic> {
        evaluate::constant(self, 0)
    }

    /// Its type, if that is a declared one from outside the standard library. Its value is not
    /// needed for this, so a constant that cannot be evaluated harms no search for an enum's.
    pub fn named_type(self) -> Option<TypeDecl<'a>> {
        self.named_type_at(0)
    }

    fn named_type_at(self, depth: usize) -> Option<TypeDecl<'a>> {
        if let Some(known) = self.entry.named_type.get() {
            return *known;
        }
        let found = match self.entry.ty.map(|ty| &ty.kind) {
            Some(&TypeKind::Name { package, name, .. }) => self.declared(package, name),
            Some(_) => None,
            None => self.type_of(self.entry.expression?, depth),
        };
        *self.entry.named_type.get_or_init(|| found)
    }

    fn type_of(self, expression: &'a Expr, depth: usize) -> Option<TypeDecl<'a>> {
        let inner =
            |operand| (depth < MAX_NESTING).then(|| self.type_of(operand, depth + 1)).flatten();
        match &expression.kind {
            ExprKind::Parenthesized(operand) | ExprKind::Unary(_, operand) => inner(operand),
            ExprKind::Binary(first, rest) => {
                let operators = rest.iter().map(|(operator, _)| self.scope.text(*operator));
                if operators.clone().any(evaluate::is_comparison) {
                    return None;
                }
                let operands =
                    operators.zip(rest).filter(|(operator, _)| !matches!(*operator, "<<" | ">>"));
                inner(first).or_else(|| operands.map(|(_, (_, operand))| operand).find_map(inner))
            }
            ExprKind::Call(function, _) => match function.kind {
                ExprKind::Name { package, name } => self.declared(package, name),
                _ => None,
            },
            ExprKind::Name { package, .. }
                if package.is_some_and(|name| self.scope.is_standard(name)) =>
            {
                None
            }
            &ExprKind::Name { package, name } if depth < MAX_NESTING => {
                let other =
                    self.scope.look_up(package, self.scope.text(name), Package::find_constant);
                other.ok()??.named_type_at(depth + 1)
            }
            _ => None,
        }
    }

    fn declared(self, qualifier: Option<Span>, name: Span) -> Option<TypeDecl<'a>> {
        if qualifier.is_some_and(|qualifier| self.scope.is_standard(qualifier)) {
            return None;
        }
        let decl =
            self.scope.look_up(qualifier, self.scope.text(name), Package::find_type).ok()??;
        Some(Type::Named(decl.named()).unaliased().ok()?.as_named()?.decl)
    }
}
