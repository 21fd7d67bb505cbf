//! Lists of parameters, results and type parameters.

use super::Parser;
use crate::Span;
use crate::ast::{Expr, ExprKind, Parameter, Type, TypeKind};
use crate::lexer::{Kind, Result};

impl Parser<'_> {
    /// A function's parameters and results.
    pub(super) fn signature(&mut self) -> Result<(Vec<Parameter>, Vec<Parameter>)> {
        let parameters = self.parameters()?;
        let results = match self.kind() {
            Kind::OpenParen => self.parameters()?,
            kind if kind.starts_type() => vec![Parameter { count: 1, ty: self.ty()? }],
            _ => Vec::new(),
        };
        Ok((parameters, results))
    }

    pub(super) fn parameters(&mut self) -> Result<Vec<Parameter>> {
        self.expect(Kind::OpenParen, "`(`")?;
        let mut parameters: Vec<Parameter> = Vec::new();
        // Bare words are types until a named parameter shows that they were names too.
        let (mut bare_words, mut named) = (0, 0);
        let mut first_unnamed = None;
        self.comma_list(Kind::CloseParen, |parser| {
            let (is_named, ty) = parser.parameter()?;
            let count = if is_named { bare_words + 1 } else { 1 };
            parameters.truncate(parameters.len() + 1 - count);
            let is_word = matches!(&ty.kind, TypeKind::Name { name, .. } if *name == ty.span);
            bare_words = if is_word && !is_named { bare_words + 1 } else { 0 };
            named += usize::from(is_named);
            if !is_named && !is_word {
                first_unnamed.get_or_insert(ty.span);
            }
            parameters.push(Parameter { count, ty });
            Ok(())
        })?;
        if let Some(last) = parameters.last().filter(|_| named > 0 && named < parameters.len()) {
            let span = first_unnamed.unwrap_or(last.ty.span);
            return Err(self.error(span, "this parameter needs both a name and a type"));
        }
        let is_variadic = |ty: &Type| self.source.slice(ty.span).starts_with("...");
        let mut before_last = parameters.iter().rev().skip(1);
        match before_last.find(|parameter| is_variadic(&parameter.ty)) {
            Some(early) => Err(self.error(early.ty.span, "only the last parameter can take `...`")),
            None => Ok(parameters),
        }
    }

    /// One entry between commas: whether it has a name, and its type.
    fn parameter(&mut self) -> Result<(bool, Type)> {
        let is_named = self.kind() == Kind::Name;
        if is_named {
            let first = self.advance()?;
            if self.kind() != Kind::Ellipsis && !self.type_follows_name()? {
                return Ok((false, self.type_name(first)?));
            }
        }
        let start = self.span();
        if self.eat(Kind::Ellipsis)? {
            let kind = TypeKind::Slice(Box::new(self.ty()?));
            return Ok((is_named, Type { span: self.span_from(start), kind }));
        }
        Ok((is_named, self.ty()?))
    }

    /// The names in `[K comparable, V any]`.
    pub(super) fn type_parameters(&mut self) -> Result<Vec<Span>> {
        self.advance()?;
        if self.kind() == Kind::CloseBracket {
            return Err(self.unexpected("a type parameter"));
        }
        self.comma_list(Kind::CloseBracket, |parser| {
            let name = parser.name()?;
            if parser.kind() != Kind::Comma {
                parser.constraint()?;
            }
            Ok(name)
        })
    }

    /// After a declared type's name, at `[`: whether type parameters follow, not an array's
    /// length. The Go specification reads `[P *C]` as a length if that is a valid expression.
    pub(super) fn starts_type_parameters(&mut self) -> bool {
        let is_generic = self.look_ahead(|parser| -> Result<bool> {
            parser.advance()?;
            if parser.kind() != Kind::Name {
                return Ok(false);
            }
            if parser.look_ahead(|parser| parser.advance().map(|_| parser.kind()))?
                == Kind::OpenBracket
            {
                return Ok(true);
            }
            let length = parser.expression()?;
            Ok(parser.kind() != Kind::CloseBracket || parser.holds_type(&length))
        });
        // An error comes up again on the real pass.
        is_generic.unwrap_or(false)
    }

    /// Whether an expression has an operand that can only be a type.
    fn holds_type(&self, expression: &Expr) -> bool {
        match &expression.kind {
            ExprKind::Type => true,
            ExprKind::Unary(operator, _) => self.source.slice(*operator) == "~",
            ExprKind::Parenthesized(inner) => self.holds_type(inner),
            ExprKind::Call(_, arguments) => {
                matches!(&arguments[..], [only] if self.holds_type(only))
            }
            ExprKind::Binary(first, rest) => {
                self.holds_type(first) || rest.iter().any(|(_, operand)| self.holds_type(operand))
            }
            _ => false,
        }
    }
}
