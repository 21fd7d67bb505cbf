//! Types, with the fields of structs and the elements of interfaces.

use super::Parser;
use crate::Span;
use crate::ast::{Expr, ExprKind, Field, Names, Type, TypeKind};
use crate::lexer::{Kind, Result};

impl Parser<'_> {
    pub(super) fn ty(&mut self) -> Result<Type> {
        if !self.kind().starts_type() {
            return Err(self.unexpected("a type"));
        }
        let keyword = self.kind();
        let start = self.advance()?;
        if keyword == Kind::Name {
            return self.type_name(start);
        }
        let kind = self.nested(|parser| parser.type_literal(keyword))?;
        Ok(Type { span: self.span_from(start), kind })
    }

    /// The rest of the type that `first`, now consumed, began.
    fn type_literal(&mut self, first: Kind) -> Result<TypeKind> {
        Ok(match first {
            Kind::Star => TypeKind::Pointer(Box::new(self.ty()?)),
            Kind::OpenBracket if self.eat(Kind::CloseBracket)? => {
                TypeKind::Slice(Box::new(self.ty()?))
            }
            Kind::OpenBracket => {
                let length = Box::new(self.array_length()?);
                TypeKind::Array { length, element: Box::new(self.ty()?) }
            }
            Kind::Map => {
                self.expect(Kind::OpenBracket, "`[`")?;
                let key = Box::new(self.ty()?);
                self.expect(Kind::CloseBracket, "`]`")?;
                TypeKind::Map { key, value: Box::new(self.ty()?) }
            }
            Kind::Struct => TypeKind::Struct(self.braced_lines(Self::field)?),
            Kind::Interface => TypeKind::Interface {
                is_empty: self.braced_lines(Self::interface_element)?.is_empty(),
            },
            Kind::Func => self.signature().map(|_| TypeKind::Function)?,
            Kind::Arrow => {
                self.expect(Kind::Chan, "`chan`")?;
                self.ty().map(|_| TypeKind::Channel)?
            }
            Kind::Chan => {
                self.eat(Kind::Arrow)?;
                self.ty().map(|_| TypeKind::Channel)?
            }
            _ => {
                let inner = self.ty()?;
                self.expect(Kind::CloseParen, "`)`")?;
                inner.kind
            }
        })
    }

    /// The rest of a type's name, whose first word is consumed.
    pub(super) fn type_name(&mut self, first: Span) -> Result<Type> {
        let (package, name) =
            if self.eat(Kind::Dot)? { (Some(first), self.name()?) } else { (None, first) };
        let mut arguments = Vec::new();
        if self.eat(Kind::OpenBracket)? {
            if self.kind() == Kind::CloseBracket {
                return Err(self.unexpected("a type argument"));
            }
            arguments = self.nested(|parser| parser.comma_list(Kind::CloseBracket, Self::ty))?;
        }
        Ok(Type { span: self.span_from(first), kind: TypeKind::Name { package, name, arguments } })
    }

    fn array_length(&mut self) -> Result<Expr> {
        let length = match self.kind() {
            Kind::Ellipsis => Expr { span: self.advance()?, kind: ExprKind::Other },
            _ => self.expression()?,
        };
        self.expect(Kind::CloseBracket, "`]`")?;
        Ok(length)
    }

    fn braced_lines<T>(&mut self, line: impl Fn(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        self.expect(Kind::OpenBrace, "`{`")?;
        let mut lines = Vec::new();
        while !self.eat(Kind::CloseBrace)? {
            lines.push(line(self)?);
        }
        Ok(lines)
    }

    fn field(&mut self) -> Result<Field> {
        let (doc, start) = (self.cursor.doc, self.span());
        let (names, ty) = if self.eat(Kind::Star)? {
            let first = self.name()?;
            let kind = TypeKind::Pointer(Box::new(self.type_name(first)?));
            (Names::new(), Type { span: self.span_from(start), kind })
        } else {
            let first = self.expect(Kind::Name, "a field or `}`")?;
            if self.kind() == Kind::Comma || self.type_follows_name()? {
                (self.more_names(first)?, self.ty()?)
            } else {
                (Names::new(), self.type_name(first)?)
            }
        };
        let tag = (self.kind() == Kind::String).then(|| self.advance()).transpose()?;
        let span = self.span_from(start);
        Ok(Field { doc, span, names, ty, tag, trailing: self.end_of_line()? })
    }

    /// After a word: whether that word names something of the type that starts here, or is a
    /// type itself. `a [N]T` and `A[N]` part ways only after the bracket.
    pub(super) fn type_follows_name(&mut self) -> Result<bool> {
        if self.kind() != Kind::OpenBracket {
            return Ok(self.kind().starts_type());
        }
        if self.source.text()[self.span().end()..].starts_with(']') {
            return Ok(true);
        }
        self.look_ahead(|parser| parser.skip_brackets().map(|_| parser.kind().starts_type()))
    }

    fn interface_element(&mut self) -> Result<()> {
        let is_method = self.kind() == Kind::Name
            && self
                .look_ahead(|parser| parser.advance().map(|_| parser.kind() == Kind::OpenParen))?;
        if is_method {
            self.advance()?;
            self.signature()?;
        } else {
            self.constraint()?;
        }
        self.end_of_line().map(drop)
    }

    /// A union of types, such as `~int | string`.
    pub(super) fn constraint(&mut self) -> Result<()> {
        loop {
            self.eat(Kind::Tilde)?;
            self.ty()?;
            if !self.eat(Kind::Pipe)? {
                return Ok(());
            }
        }
    }
}
