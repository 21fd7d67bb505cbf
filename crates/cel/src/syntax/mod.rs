//! From an expression's text to its tree, which lives in an arena.

mod lexer;
mod literal;
mod macros;
mod parser;
mod primary;
mod tokens;

use std::cell::Cell;

pub use parser::parse;

use crate::library::Callee;
use crate::types::Type;

pub struct Expr<'a> {
    /// The byte that messages point at: an operator, a dot, an opening bracket.
    pub at: usize,
    pub kind: Kind<'a>,
    /// The longest way down, and the number of nodes. The parser bounds both.
    height: usize,
    weight: usize,
    pub ty: Cell<Type<'a>>,
    pub meaning: Cell<Meaning>,
}

#[derive(Clone, Copy)]
pub enum Kind<'a> {
    Literal(Literal<'a>),
    Name(&'a str),
    Select(&'a Expr<'a>, &'a str, Selection),
    /// Operators are calls too. A method's receiver is its first argument.
    Call {
        name: &'a str,
        is_method: bool,
        arguments: &'a [&'a Expr<'a>],
    },
    List(&'a [Element<'a>]),
    Map(&'a [(&'a Expr<'a>, Element<'a>)]),
    /// `Name{…}`, which no type of a schema allows.
    Message(&'a str),
    Fold(&'a Fold<'a>),
    /// A name for a value, and the expression that uses it.
    Bind(&'a str, &'a Expr<'a>, &'a Expr<'a>),
}

#[derive(Clone, Copy)]
pub enum Literal<'a> {
    Null,
    Bool(bool),
    Int(i64),
    Uint(u64),
    Double(f64),
    String(&'a str),
    Bytes(&'a [u8]),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Selection {
    /// `a.b`
    Plain,
    /// `a.?b`
    Optional,
    /// `has(a.b)`
    Presence,
}

/// A list's item or a map's value. An optional one, marked `?`, is left out when it is none.
#[derive(Clone, Copy)]
pub struct Element<'a> {
    pub value: &'a Expr<'a>,
    pub is_optional: bool,
}

/// A macro that loops: `range.all(variable, body)`.
pub struct Fold<'a> {
    pub purpose: Purpose,
    pub range: &'a Expr<'a>,
    /// With a second variable, the first is the index or the key.
    pub variables: (&'a str, Option<&'a str>),
    pub filter: Option<&'a Expr<'a>>,
    pub body: &'a Expr<'a>,
    /// The same loop as the server spells it out, on which its messages and estimates depend.
    pub expansion: Expansion<'a>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    All,
    Exists,
    ExistsOne,
    /// A list of the bodies.
    List,
    /// A map from the first variable to the body.
    Map,
    /// A map of the entries of all bodies.
    Entries,
}

/// `ACCUMULATOR = start; while condition { ACCUMULATOR = step }; result`
pub struct Expansion<'a> {
    pub start: &'a Expr<'a>,
    pub condition: &'a Expr<'a>,
    pub step: &'a Expr<'a>,
    pub result: &'a Expr<'a>,
}

pub const ACCUMULATOR: &str = "@result";

/// What the checker found a name to stand for, beyond a variable or a field.
#[derive(Clone, Copy)]
pub enum Meaning {
    Plain,
    Type(&'static str),
    Function(Callee),
}

impl<'a> Kind<'a> {
    /// Calls `visit` with each expression directly inside, as the user wrote them.
    pub fn for_each_part(self, mut visit: impl FnMut(&'a Expr<'a>)) {
        match self {
            Self::Literal(_) | Self::Name(_) | Self::Message(_) => {}
            Self::Select(operand, ..) => visit(operand),
            Self::Call { arguments, .. } => arguments.iter().copied().for_each(visit),
            Self::List(items) => items.iter().for_each(|item| visit(item.value)),
            Self::Map(entries) => {
                entries.iter().flat_map(|(key, element)| [key, element.value]).for_each(visit);
            }
            Self::Fold(fold) => {
                [fold.range].into_iter().chain(fold.filter).chain([fold.body]).for_each(visit);
            }
            Self::Bind(_, value, body) => [value, body].into_iter().for_each(visit),
        }
    }
}

impl<'a> Expr<'a> {
    /// Its text, if it is a string literal.
    pub fn text(&self) -> Option<&'a str> {
        match self.kind {
            Kind::Literal(Literal::String(text)) => Some(text),
            _ => None,
        }
    }
}

pub fn is_keyword(word: &str) -> bool {
    const KEYWORDS: [&str; 21] = [
        "as",
        "break",
        "const",
        "continue",
        "else",
        "false",
        "for",
        "function",
        "if",
        "import",
        "in",
        "let",
        "loop",
        "namespace",
        "null",
        "package",
        "return",
        "true",
        "var",
        "void",
        "while",
    ];
    KEYWORDS.contains(&word)
}
