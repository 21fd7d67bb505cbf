//! Types with their names resolved.

use std::fmt;

use typekube_syntax::ast::{self, TypeKind};
use typekube_syntax::{Diagnostic, MAX_NESTING, Span};

use super::{Basic, ConstantValue, FileScope, Named, Package, Struct, TypeDecl};

/// How many parts the arguments of a generic type may have. It stops a type that instantiates
/// itself with ever larger arguments, which Go refuses too.
const MAX_ARGUMENT_SIZE: usize = MAX_NESTING;

/// A Go type. The parts of a [`Named`] or [`Struct`] are resolved when they are asked for.
#[derive(Clone, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum Type<'a> {
    Basic(Basic),
    /// A declared type or an alias.
    Named(Named<'a>),
    Pointer(Box<Type<'a>>),
    Slice(Box<Type<'a>>),
    Array(Length, Box<Type<'a>>),
    Map(Box<Type<'a>>, Box<Type<'a>>),
    Struct(Struct<'a>),
    /// `any`, which openapi-gen tells from `interface{}`.
    Any,
    /// An interface literal, or `error`.
    Interface {
        is_empty: bool,
    },
    Function,
    Channel,
    /// A type parameter that has no argument.
    Parameter(&'a str),
}

/// The length of an array, unless it takes a compiler to work out. No schema depends on it.
pub type Length = Option<u64>;

/// Where a type is written: its file, and the type parameters in force there.
#[derive(Clone)]
pub(super) struct Context<'a> {
    pub scope: FileScope<'a>,
    pub parameters: &'a [Span],
    pub arguments: Vec<Type<'a>>,
    /// In a method's signature, the names that its receiver gives to the type's parameters.
    pub receiver_parameters: &'a [ast::Type],
}

impl<'a> Context<'a> {
    pub fn of_file(scope: FileScope<'a>) -> Self {
        Self { scope, parameters: &[], arguments: Vec::new(), receiver_parameters: &[] }
    }

    pub fn resolve(&self, written: &'a ast::Type) -> Result<Type<'a>, Diagnostic> {
        let boxed = |inner: &'a ast::Type| self.resolve(inner).map(Box::new);
        Ok(match &written.kind {
            TypeKind::Name { package, name, arguments } => {
                self.resolve_name(*package, *name, arguments)?
            }
            TypeKind::Pointer(element) => Type::Pointer(boxed(element)?),
            TypeKind::Slice(element) => Type::Slice(boxed(element)?),
            TypeKind::Array { length, element } => {
                Type::Array(self.length(length), boxed(element)?)
            }
            TypeKind::Map { key, value } => Type::Map(boxed(key)?, boxed(value)?),
            TypeKind::Struct(fields) => {
                Type::Struct(Struct::new(self.clone(), written.span, fields))
            }
            TypeKind::Interface { is_empty } => Type::Interface { is_empty: *is_empty },
            TypeKind::Function => Type::Function,
            TypeKind::Channel => Type::Channel,
        })
    }

    fn resolve_name(
        &self,
        qualifier: Option<Span>,
        span: Span,
        arguments: &'a [ast::Type],
    ) -> Result<Type<'a>, Diagnostic> {
        let (scope, name) = (self.scope, self.scope.text(span));
        let parameter = self.parameters.iter().position(|&parameter| scope.text(parameter) == name);
        if let (None, Some(index)) = (qualifier, parameter) {
            return Ok(self.arguments.get(index).cloned().unwrap_or(Type::Parameter(name)));
        }
        if qualifier.is_none()
            && self.receiver_parameters.iter().any(|own| scope.text(own.span) == name)
        {
            return Ok(Type::Parameter(name));
        }
        if let Some(decl) = scope.look_up(qualifier, name, Package::find_type)? {
            return self.instantiate(decl, span, arguments).map(Type::Named);
        }
        let predeclared = match name {
            "any" => Some(Type::Any),
            "error" | "comparable" => Some(Type::Interface { is_empty: false }),
            _ => Basic::named(name).map(Type::Basic),
        };
        predeclared.filter(|_| qualifier.is_none()).ok_or_else(|| {
            scope.undeclared("type", (qualifier, span), |package| {
                package.types().map(TypeDecl::name).collect()
            })
        })
    }

    fn instantiate(
        &self,
        decl: TypeDecl<'a>,
        span: Span,
        written: &'a [ast::Type],
    ) -> Result<Named<'a>, Diagnostic> {
        let error =
            |rule, message| Err(Diagnostic::error(rule, message).at(self.scope.locate(span)));
        let (name, wanted) = (decl.name(), decl.spec.parameters.len());
        if written.len() != wanted {
            return error(
                "unresolved",
                format!("`{name}` takes {wanted} type arguments, not {}", written.len()),
            );
        }
        let arguments: Vec<Type> =
            written.iter().map(|argument| self.resolve(argument)).collect::<Result<_, _>>()?;
        if arguments.iter().map(Type::size).sum::<usize>() > MAX_ARGUMENT_SIZE {
            return error(
                "limit",
                format!("the type arguments of `{name}` have over {MAX_ARGUMENT_SIZE} parts"),
            );
        }
        Ok(Named { decl, arguments })
    }

    fn length(&self, length: &'a ast::Expr) -> Length {
        match super::evaluate::expression(self.scope, length) {
            Ok(ConstantValue::Int(value)) => value.try_into().ok(),
            _ => None,
        }
    }
}

impl<'a> Type<'a> {
    /// The type that an alias stands for; any other type as it is.
    pub fn unaliased(&self) -> Result<Type<'a>, Diagnostic> {
        self.follow(|named| named.decl.spec.is_alias)
    }

    /// The type that is left when all names are followed. It is never a [`Type::Named`].
    pub fn underlying(&self) -> Result<Type<'a>, Diagnostic> {
        self.follow(|_| true)
    }

    /// The type with its leading `*`s removed, as far as they are written out.
    pub fn pointee(&self) -> &Type<'a> {
        match self {
            Type::Pointer(element) => element.pointee(),
            other => other,
        }
    }

    /// The declared type or alias, if it is one.
    pub fn as_named(&self) -> Option<&Named<'a>> {
        match self {
            Type::Named(named) => Some(named),
            _ => None,
        }
    }

    /// Whether it is the type `name` of the package at `path`, or an alias of that.
    pub fn is(&self, path: &str, name: &str) -> bool {
        matches!(self.unaliased(), Ok(Type::Named(named)) if named.decl.is(path, name))
    }

    /// The type spelt as a part of an identifier: `[]v1.Pod` is `List_v1_Pod`.
    pub(crate) fn as_word(&self) -> String {
        let text = self.to_string().replace("[]", "List.").replace('*', "Ptr.");
        let words = text
            .split(|character: char| !character.is_alphanumeric())
            .filter(|word| !word.is_empty());
        words.collect::<Vec<_>>().join("_")
    }

    fn follow(&self, through: impl Fn(&Named) -> bool) -> Result<Type<'a>, Diagnostic> {
        let mut current = self.clone();
        for step in 0.. {
            match &current {
                Type::Named(named) if through(named) && step == MAX_NESTING => {
                    return Err(named.decl.endless());
                }
                Type::Named(named) if through(named) => current = named.definition()?,
                _ => break,
            }
        }
        Ok(current)
    }

    fn size(&self) -> usize {
        1 + match self {
            Type::Named(named) => named.arguments.iter().map(Type::size).sum(),
            Type::Struct(fields) => fields.context.arguments.iter().map(Type::size).sum(),
            Type::Pointer(element) | Type::Slice(element) | Type::Array(_, element) => {
                element.size()
            }
            Type::Map(key, value) => key.size() + value.size(),
            _ => 0,
        }
    }
}

/// As a message shows it: `[]v1.Pod`.
impl fmt::Display for Type<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Type::Basic(basic) => formatter.write_str(basic.name()),
            Type::Named(named) => write!(formatter, "{}.{named}", named.decl.package().name()),
            Type::Pointer(element) => write!(formatter, "*{element}"),
            Type::Slice(element) => write!(formatter, "[]{element}"),
            Type::Array(Some(length), element) => write!(formatter, "[{length}]{element}"),
            Type::Array(None, element) => write!(formatter, "[…]{element}"),
            Type::Map(key, value) => write!(formatter, "map[{key}]{value}"),
            Type::Struct(_) => formatter.write_str("struct{…}"),
            Type::Any => formatter.write_str("any"),
            Type::Interface { is_empty: true } => formatter.write_str("interface{}"),
            Type::Interface { is_empty: false } => formatter.write_str("interface{…}"),
            Type::Function => formatter.write_str("func"),
            Type::Channel => formatter.write_str("chan"),
            Type::Parameter(name) => formatter.write_str(name),
        }
    }
}
