//! What a Go file declares. Names and literals are spans of the file's text.

use std::borrow::Cow;
use std::sync::Arc;

use smallvec::SmallVec;

use crate::{CommentGroup, Location, Source, Span, Tag, literal};

/// The names of one field or spec: nearly always one.
pub type Names = SmallVec<[Span; 2]>;

/// A parsed file.
#[derive(Debug)]
pub struct File {
    /// Its path and text.
    pub source: Arc<Source>,
    /// The comment on the package clause.
    pub doc: Option<CommentGroup>,
    /// The name in the package clause.
    pub package: Span,
    /// The top-level declarations, in order.
    pub declarations: Vec<Declaration>,
    /// Every comment group outside function bodies and composite literals, in order.
    pub comments: Vec<CommentGroup>,
}

/// One top-level declaration. A parenthesised group counts as one.
#[derive(Debug)]
pub struct Declaration {
    /// The comment on its keyword.
    pub doc: Option<CommentGroup>,
    /// From the keyword to the last token.
    pub span: Span,
    /// Whether its specs are in parentheses.
    pub grouped: bool,
    /// What it declares.
    pub kind: DeclarationKind,
}

/// The five keywords that start a declaration.
#[derive(Debug)]
#[allow(missing_docs)]
pub enum DeclarationKind {
    Imports(Vec<Import>),
    Types(Vec<TypeSpec>),
    Constants(Vec<ValueSpec>),
    Variables(Vec<ValueSpec>),
    Function(Function),
}

/// One imported package.
#[derive(Debug)]
pub struct Import {
    /// The name given to it here, which may be `.` or `_`.
    pub name: Option<Span>,
    /// Its import path, unquoted.
    pub path: String,
    /// The path's literal.
    pub span: Span,
}

/// `Name Type` or `Name = Type`.
#[derive(Debug)]
pub struct TypeSpec {
    /// The comment on the spec itself, which only a spec in a group can have.
    pub doc: Option<CommentGroup>,
    /// The declared name.
    pub name: Span,
    /// The names of its type parameters.
    pub parameters: Vec<Span>,
    /// Whether it is written with `=`.
    pub is_alias: bool,
    /// The type on the right.
    pub ty: Type,
}

/// One line of a `const` or `var` declaration.
#[derive(Debug)]
pub struct ValueSpec {
    /// The comment on the spec itself, which only a spec in a group can have.
    pub doc: Option<CommentGroup>,
    /// The declared names.
    pub names: Names,
    /// The type, if it is written.
    pub ty: Option<Type>,
    /// The values. A constant without any repeats those of the spec before.
    pub values: Vec<Expr>,
}

/// The header of a function or method.
#[derive(Debug)]
pub struct Function {
    /// The receiver's type, for a method.
    pub receiver: Option<Type>,
    /// The declared name.
    pub name: Span,
    /// What it takes.
    pub parameters: Vec<Parameter>,
    /// What it returns.
    pub results: Vec<Parameter>,
    /// The body with its braces. Assembly and linked functions have none.
    pub body: Option<Span>,
}

/// Parameters or results that share one written type, as in `a, b int`.
#[derive(Debug)]
pub struct Parameter {
    /// How many they are.
    pub count: usize,
    /// Their type. `...T` reads as `[]T`.
    pub ty: Type,
}

/// A type as it is written. Parentheses leave no trace.
#[derive(Debug)]
pub struct Type {
    /// Its text.
    pub span: Span,
    /// Its shape.
    pub kind: TypeKind,
}

/// The shapes of a written type.
#[derive(Debug)]
#[allow(missing_docs)]
pub enum TypeKind {
    /// `package.Name[Arguments]`.
    Name {
        package: Option<Span>,
        name: Span,
        arguments: Vec<Type>,
    },
    Pointer(Box<Type>),
    Slice(Box<Type>),
    Array {
        length: Box<Expr>,
        element: Box<Type>,
    },
    Map {
        key: Box<Type>,
        value: Box<Type>,
    },
    Struct(Vec<Field>),
    Interface {
        is_empty: bool,
    },
    Function,
    Channel,
}

/// One line of a struct.
#[derive(Debug)]
pub struct Field {
    /// The comment above it.
    pub doc: Option<CommentGroup>,
    /// The comment that ends its last line.
    pub trailing: Option<CommentGroup>,
    /// From its first name to its tag.
    pub span: Span,
    /// Its names: none if it is embedded.
    pub names: Names,
    /// Its type.
    pub ty: Type,
    /// The tag's literal, quotes included.
    pub tag: Option<Span>,
}

/// An expression, in as much detail as constants need.
#[derive(Debug)]
pub struct Expr {
    /// Its text.
    pub span: Span,
    /// Its shape.
    pub kind: ExprKind,
}

/// The shapes of an expression.
#[derive(Debug)]
#[allow(missing_docs)]
pub enum ExprKind {
    Number,
    Rune,
    String,
    /// `package.Name`, or a selector on a variable, which reads the same.
    Name {
        package: Option<Span>,
        name: Span,
    },
    /// An operator's text and its operand.
    Unary(Span, Box<Expr>),
    /// Operators to apply from left to right. It is flat so that a long sum is no deep tree.
    Binary(Box<Expr>, Vec<(Span, Expr)>),
    /// A call or a conversion.
    Call(Box<Expr>, Vec<Expr>),
    Parenthesized(Box<Expr>),
    /// A type literal, such as `[]byte`.
    Type,
    /// What no constant is made of: a composite or function literal, an index, an assertion.
    Other,
}

impl File {
    /// The text of a span.
    pub fn text(&self, span: Span) -> &str {
        self.source.slice(span)
    }

    /// A span together with this file.
    pub fn locate(&self, span: Span) -> Location {
        self.source.locate(span)
    }

    /// The file's name, without its folder.
    pub fn name(&self) -> &str {
        self.source.path().file_name().and_then(|name| name.to_str()).unwrap_or_default()
    }

    /// Every import, in order.
    pub fn imports(&self) -> impl Iterator<Item = &Import> {
        let groups = self.declarations.iter().map_while(|declaration| match &declaration.kind {
            DeclarationKind::Imports(imports) => Some(imports),
            _ => None,
        });
        groups.flatten()
    }

    /// Every type spec, with the declaration that holds it.
    pub fn types(&self) -> impl Iterator<Item = (&Declaration, &TypeSpec)> {
        self.declarations.iter().flat_map(|declaration| {
            let specs = match &declaration.kind {
                DeclarationKind::Types(specs) => specs.as_slice(),
                _ => &[],
            };
            specs.iter().map(move |spec| (declaration, spec))
        })
    }

    /// Every method, with the name of the type that it is declared on.
    pub fn methods(&self) -> impl Iterator<Item = (&str, &Function)> {
        self.declarations.iter().filter_map(|declaration| match &declaration.kind {
            DeclarationKind::Function(function) => {
                Some((self.text(function.receiver.as_ref()?.base_name()?), function))
            }
            _ => None,
        })
    }

    /// A field's tag, empty if it has none.
    pub fn tag(&self, field: &Field) -> Tag<'_> {
        let text = field.tag.and_then(|span| literal::unquote(self.text(span)));
        Tag::new(text.unwrap_or(Cow::Borrowed("")))
    }

    /// Whether the file has Go's standard notice of generated code above its package clause.
    pub fn is_generated(&self) -> bool {
        let header = self.comments.iter().take_while(|group| group.span < self.package);
        header.flat_map(|group| group.comments(&self.source)).any(|comment| {
            comment.text.starts_with("// Code generated ")
                && comment.text.ends_with(" DO NOT EDIT.")
        })
    }
}

impl Type {
    /// The `T` of `T`, `*T`, `package.T` or `T[A]`: what names an embedded field or a receiver.
    pub fn base_name(&self) -> Option<Span> {
        match &self.kind {
            TypeKind::Name { name, .. } => Some(*name),
            TypeKind::Pointer(element) => element.base_name(),
            _ => None,
        }
    }
}
