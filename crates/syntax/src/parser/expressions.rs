//! Expressions: the values of constants and variables, and the lengths of arrays.

use super::Parser;
use crate::ast::{Expr, ExprKind};
use crate::lexer::{Kind, Result};

impl Parser<'_> {
    pub(super) fn expression(&mut self) -> Result<Expr> {
        self.binary(1)
    }

    /// Operands joined by operators of precedence `lowest` or more.
    fn binary(&mut self, lowest: u8) -> Result<Expr> {
        let first = self.nested(Self::unary)?;
        let mut rest = Vec::new();
        while let Some(precedence) = self.kind().precedence().filter(|&found| found >= lowest) {
            let operator = self.advance()?;
            rest.push((operator, self.nested(|parser| parser.binary(precedence + 1))?));
        }
        if rest.is_empty() {
            return Ok(first);
        }
        Ok(Expr { span: self.span_from(first.span), kind: ExprKind::Binary(Box::new(first), rest) })
    }

    fn unary(&mut self) -> Result<Expr> {
        if !matches!(self.source.slice(self.span()), "+" | "-" | "!" | "^" | "*" | "&" | "<-" | "~")
        {
            return self.primary();
        }
        let operator = self.advance()?;
        let operand = Box::new(self.nested(Self::unary)?);
        Ok(Expr { span: self.span_from(operator), kind: ExprKind::Unary(operator, operand) })
    }

    /// An operand with its selectors, calls, indices and literal bodies.
    fn primary(&mut self) -> Result<Expr> {
        let mut expression = self.operand()?;
        loop {
            let start = expression.span;
            let kind = match self.kind() {
                Kind::Dot => self.selector(&expression)?,
                Kind::OpenParen => self.call(expression)?,
                Kind::OpenBracket | Kind::OpenBrace => {
                    self.skip_brackets().map(|_| ExprKind::Other)?
                }
                _ => return Ok(expression),
            };
            expression = Expr { span: self.span_from(start), kind };
        }
    }

    fn operand(&mut self) -> Result<Expr> {
        let start = self.span();
        let kind = match self.kind() {
            Kind::Name => ExprKind::Name { package: None, name: self.advance()? },
            Kind::Number => self.advance().map(|_| ExprKind::Number)?,
            Kind::Rune => self.advance().map(|_| ExprKind::Rune)?,
            Kind::String => self.advance().map(|_| ExprKind::String)?,
            Kind::OpenParen => {
                self.advance()?;
                let inner = self.expression()?;
                self.expect(Kind::CloseParen, "`)`")?;
                ExprKind::Parenthesized(Box::new(inner))
            }
            kind if kind.starts_type() => self.ty().map(|_| ExprKind::Type)?,
            _ => return Err(self.unexpected("a value")),
        };
        Ok(Expr { span: self.span_from(start), kind })
    }

    fn selector(&mut self, operand: &Expr) -> Result<ExprKind> {
        self.advance()?;
        if self.kind() == Kind::OpenParen {
            return self.skip_brackets().map(|_| ExprKind::Other);
        }
        let name = self.name()?;
        Ok(match operand.kind {
            ExprKind::Name { package: None, name: package } => {
                ExprKind::Name { package: Some(package), name }
            }
            _ => ExprKind::Other,
        })
    }

    fn call(&mut self, function: Expr) -> Result<ExprKind> {
        self.advance()?;
        let arguments = self.comma_list(Kind::CloseParen, |parser| {
            let argument = parser.expression()?;
            parser.eat(Kind::Ellipsis)?;
            Ok(argument)
        })?;
        // A call's result is no constant function, and dropping it keeps `f()()…` a shallow tree.
        Ok(match function.kind {
            ExprKind::Call(..) => ExprKind::Other,
            _ => ExprKind::Call(Box::new(function), arguments),
        })
    }
}
