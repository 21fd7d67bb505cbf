//! The package clause and the top-level declarations.

use std::sync::Arc;

use super::Parser;
use crate::ast::{
    Declaration, DeclarationKind, Expr, File, Function, Import, Names, TypeSpec, ValueSpec,
};
use crate::lexer::{Kind, Result};
use crate::{CommentGroup, Span, literal};

impl Parser<'_> {
    pub(super) fn file(mut self) -> Result<File> {
        let doc = self.cursor.doc;
        self.expect(Kind::Package, "`package`")?;
        let package = self.name()?;
        self.end_of_line()?;
        let mut declarations = Vec::new();
        while self.kind() == Kind::Import {
            declarations.push(self.declaration()?);
        }
        while self.kind() != Kind::End {
            if self.kind() == Kind::Import {
                return Err(self.error(self.span(), "imports come before all other declarations"));
            }
            declarations.push(self.declaration()?);
        }
        let source = Arc::clone(self.source);
        Ok(File { source, doc, package, declarations, comments: self.comments })
    }

    fn declaration(&mut self) -> Result<Declaration> {
        let (doc, start, keyword) = (self.cursor.doc, self.span(), self.kind());
        if !matches!(keyword, Kind::Import | Kind::Type | Kind::Const | Kind::Var | Kind::Func) {
            return Err(self.unexpected("a declaration"));
        }
        self.advance()?;
        let grouped = keyword != Kind::Func && self.eat(Kind::OpenParen)?;
        let kind = match keyword {
            Kind::Import => {
                DeclarationKind::Imports(self.specs(grouped, |parser, _| parser.import())?)
            }
            Kind::Type => DeclarationKind::Types(self.specs(grouped, Self::type_spec)?),
            Kind::Const => DeclarationKind::Constants(self.specs(grouped, Self::value_spec)?),
            Kind::Var => DeclarationKind::Variables(self.specs(grouped, Self::variable_spec)?),
            _ => DeclarationKind::Function(self.function()?),
        };
        let span = self.span_from(start);
        self.end_of_line()?;
        Ok(Declaration { doc, span, grouped, kind })
    }

    /// One spec, or all of a group and its `)`.
    fn specs<T>(
        &mut self,
        grouped: bool,
        spec: impl Fn(&mut Self, Option<CommentGroup>) -> Result<T>,
    ) -> Result<Vec<T>> {
        if !grouped {
            return Ok(vec![spec(self, None)?]);
        }
        let mut specs = Vec::new();
        while !self.eat(Kind::CloseParen)? {
            if self.kind() == Kind::End {
                return Err(self.unexpected("`)`"));
            }
            specs.push(spec(self, self.cursor.doc)?);
            self.end_of_line()?;
        }
        Ok(specs)
    }

    fn import(&mut self) -> Result<Import> {
        let is_named = matches!(self.kind(), Kind::Name | Kind::Dot);
        let name = is_named.then(|| self.advance()).transpose()?;
        let span = self.expect(Kind::String, "an import path in quotes")?;
        let path = literal::unquote(self.source.slice(span)).unwrap_or_default().into_owned();
        Ok(Import { name, path, span })
    }

    fn type_spec(&mut self, doc: Option<CommentGroup>) -> Result<TypeSpec> {
        let name = self.name()?;
        let is_generic = self.kind() == Kind::OpenBracket && self.starts_type_parameters();
        let parameters = if is_generic { self.type_parameters()? } else { Vec::new() };
        let is_alias = self.eat(Kind::Assign)?;
        Ok(TypeSpec { doc, name, parameters, is_alias, ty: self.ty()? })
    }

    fn variable_spec(&mut self, doc: Option<CommentGroup>) -> Result<ValueSpec> {
        let spec = self.value_spec(doc)?;
        if spec.ty.is_none() && spec.values.is_empty() {
            return Err(self.unexpected("a type or `=`"));
        }
        Ok(spec)
    }

    fn value_spec(&mut self, doc: Option<CommentGroup>) -> Result<ValueSpec> {
        let first = self.name()?;
        let names = self.more_names(first)?;
        let ty = self.kind().starts_type().then(|| self.ty()).transpose()?;
        let mut values: Vec<Expr> = Vec::new();
        while self.eat(if values.is_empty() { Kind::Assign } else { Kind::Comma })? {
            values.push(self.expression()?);
        }
        Ok(ValueSpec { doc, names, ty, values })
    }

    /// `first` and the names that follow it after commas.
    pub(super) fn more_names(&mut self, first: Span) -> Result<Names> {
        let mut names = Names::from_elem(first, 1);
        while self.eat(Kind::Comma)? {
            names.push(self.name()?);
        }
        Ok(names)
    }

    fn function(&mut self) -> Result<Function> {
        let is_method = self.kind() == Kind::OpenParen;
        let receiver = if is_method { self.parameters()?.pop().map(|only| only.ty) } else { None };
        let name = self.name()?;
        if !is_method && self.kind() == Kind::OpenBracket {
            self.type_parameters()?;
        }
        let (parameters, results) = self.signature()?;
        let body = (self.kind() == Kind::OpenBrace).then(|| self.skip_brackets()).transpose()?;
        Ok(Function { receiver, name, parameters, results, body })
    }
}
