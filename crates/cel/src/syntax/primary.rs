//! Operands: names, literals, lists and maps, with the selections and calls that follow them.

use super::lexer::{Sort, Token};
use super::parser::{Parsed, Parser};
use super::{Element, Expr, Kind, Literal, Selection, is_keyword, literal};
use crate::library;

impl<'a> Parser<'a, '_> {
    pub fn member(&mut self) -> Parsed<&'a Expr<'a>> {
        let mut expr = self.primary()?;
        loop {
            expr = if let Some(at) = self.eat(".") {
                self.selection(expr, at)?
            } else if let Some(at) = self.eat("[") {
                self.index(expr, at)?
            } else {
                return Ok(expr);
            };
        }
    }

    fn selection(&mut self, operand: &'a Expr<'a>, at: usize) -> Parsed<&'a Expr<'a>> {
        let is_optional = self.eat("?").is_some();
        let field = self.peek(0);
        match field.sort {
            Sort::Name => {}
            Sort::QuotedName => self.issues.report(field.at, "unsupported syntax: '`'"),
            _ if is_optional => return Err(self.mismatch("{IDENTIFIER, ESC_IDENTIFIER}")),
            _ => return Err(self.dead_end()),
        }
        self.next += 1;
        if is_optional {
            return self.node(at, Kind::Select(operand, field.text, Selection::Optional));
        }
        if self.peek(0).text != "(" {
            return self.node(at, Kind::Select(operand, field.text, Selection::Plain));
        }
        let qualified = match operand.kind {
            Kind::Name(namespace) => library::qualified(namespace, field.text),
            _ => None,
        };
        match qualified {
            Some(name) => self.call(name, None),
            None => self.call(field.text, Some(operand)),
        }
    }

    fn index(&mut self, operand: &'a Expr<'a>, at: usize) -> Parsed<&'a Expr<'a>> {
        self.expect_operand_or(&["?"])?;
        let name = if self.eat("?").is_some() { "_[?_]" } else { "_[_]" };
        let index = self.expression()?;
        self.expect("]")?;
        self.operator(at, name, &[operand, index])
    }

    /// Begins at the opening parenthesis.
    fn call(&mut self, name: &'a str, receiver: Option<&'a Expr<'a>>) -> Parsed<&'a Expr<'a>> {
        let at = self.advance().at;
        let mut arguments: smallvec::SmallVec<[_; 4]> = receiver.into_iter().collect();
        self.expect_operand_or(&[")"])?;
        let mut has_more = self.peek(0).text != ")";
        while has_more {
            arguments.push(self.expression()?);
            has_more = self.eat(",").is_some();
        }
        self.expect(")")?;
        let (is_method, arguments) =
            (receiver.is_some(), &*self.arena.alloc_slice_copy(&arguments));
        let expanded = self.expand(at, name, is_method, arguments);
        self.node(at, expanded.unwrap_or(Kind::Call { name, is_method, arguments }))
    }

    fn primary(&mut self) -> Parsed<&'a Expr<'a>> {
        let first = self.advance();
        match (first.text, self.peek(0).sort) {
            ("(", _) => {
                let inner = self.expression()?;
                self.expect(")").map(|_| inner)
            }
            ("[", _) => self.list(first.at),
            ("{", _) => self.map(first.at),
            (".", Sort::Name) => self.primary(),
            ("-", Sort::Int | Sort::Double) => {
                let number = self.advance();
                self.literal(first.at, number, true)
            }
            ("." | "-" | "!", _) => Err(self.dead_end()),
            _ if first.sort == Sort::Name => self.name(first),
            _ => self.literal(first.at, first, false),
        }
    }

    fn name(&mut self, name: Token<'a>) -> Parsed<&'a Expr<'a>> {
        if is_keyword(name.text) {
            self.issues.report(name.at, format_args!("reserved identifier: {}", name.text));
        }
        let mut ahead = 0;
        while self.peek(ahead).text == "." && self.peek(ahead + 1).sort == Sort::Name {
            ahead += 2;
        }
        match self.peek(ahead).text {
            "(" if ahead == 0 => self.call(name.text, None),
            "{" => self.message(name.text, ahead),
            _ => self.node(name.at, Kind::Name(name.text)),
        }
    }

    fn message(&mut self, first: &str, more_tokens: usize) -> Parsed<&'a Expr<'a>> {
        let rest: String = (0..more_tokens).map(|_| self.advance().text).collect();
        let at = self.advance().at;
        self.map(at)?;
        self.node(at, Kind::Message(self.arena.alloc_str(&[first, &rest].concat())))
    }

    fn literal(&mut self, at: usize, token: Token<'a>, is_negative: bool) -> Parsed<&'a Expr<'a>> {
        let value = literal::read(token, is_negative, self.arena);
        let value = value.inspect_err(|fault| self.issues.report(at, fault));
        self.node(at, Kind::Literal(value.unwrap_or(Literal::Null)))
    }

    fn list(&mut self, at: usize) -> Parsed<&'a Expr<'a>> {
        let items = self.elements("]", |parser, is_optional| {
            Ok(Element { value: parser.expression()?, is_optional })
        })?;
        self.node(at, Kind::List(items))
    }

    fn map(&mut self, at: usize) -> Parsed<&'a Expr<'a>> {
        let entries = self.elements("}", |parser, is_optional| {
            let key = parser.expression()?;
            parser.expect(":")?;
            Ok((key, Element { value: parser.expression()?, is_optional }))
        })?;
        self.node(at, Kind::Map(entries))
    }

    /// Reads up to a closing bracket, which a comma may come before.
    fn elements<T: Copy>(
        &mut self,
        closing: &str,
        read: impl Fn(&mut Self, bool) -> Parsed<T>,
    ) -> Parsed<&'a [T]> {
        self.expect_operand_or(&[closing, ",", "?"])?;
        let mut elements = Vec::new();
        let mut has_more = self.eat(",").is_none();
        while has_more && self.peek(0).text != closing {
            self.expect_operand_or(&["?"])?;
            let is_optional = self.eat("?").is_some();
            elements.push(read(self, is_optional)?);
            has_more = self.eat(",").is_some();
        }
        if self.peek(0).text != closing && self.peek(1).text != closing {
            return Err(self.mismatch(&format!("{{'{closing}', ','}}")));
        }
        self.expect(closing)?;
        Ok(self.arena.alloc_slice_copy(&elements))
    }
}
