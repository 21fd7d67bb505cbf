//! Operators, from the loosest to the tightest.

use std::cell::Cell;

use bumpalo::Bump;

use super::lexer::{Sort, Token, tokens};
use super::tokens::{begins_operand, operand_or};
use super::{Expr, Kind, Meaning};
use crate::issues::Issues;
use crate::types::Type;

const MOST_CHARACTERS: usize = 100_000;
const DEEPEST: usize = 250;
/// `optMap` repeats its receiver, so a short chain of them can stand for a huge tree.
const MOST_NODES: usize = 1 << 20;

pub struct Parser<'a, 'i> {
    pub arena: &'a Bump,
    pub issues: &'i mut Issues,
    pub tokens: Vec<Token<'a>>,
    pub next: usize,
    /// How many expressions have begun and not ended.
    pub depth: usize,
}

/// Parsing cannot go on. The reason is among the issues.
pub struct Stop;

pub type Parsed<T> = Result<T, Stop>;

/// A tree is of use only if no issue was reported.
pub fn parse<'a>(source: &'a str, arena: &'a Bump, issues: &mut Issues) -> Option<&'a Expr<'a>> {
    let size = source.chars().count();
    if size > MOST_CHARACTERS {
        let limit = format!("size: {size}, limit {MOST_CHARACTERS}");
        issues.report(None, format_args!("expression code point size exceeds limit: {limit}"));
        return None;
    }
    let mut parser = Parser { arena, tokens: tokens(source, issues), issues, next: 0, depth: 0 };
    let expr = parser.expression().ok()?;
    parser.expect("<EOF>").ok().map(|_| expr)
}

impl<'a> Parser<'a, '_> {
    pub fn expression(&mut self) -> Parsed<&'a Expr<'a>> {
        self.depth += 1;
        if self.depth > DEEPEST {
            self.issues
                .report(None, format_args!("expression recursion limit exceeded: {DEEPEST}"));
            return Err(Stop);
        }
        let mut expr = self.binary(0)?;
        if let Some(at) = self.eat("?") {
            let then = self.binary(0)?;
            self.expect(":")?;
            let otherwise = self.expression()?;
            expr = self.operator(at, "_?_:_", &[expr, then, otherwise])?;
        }
        self.depth -= 1;
        Ok(expr)
    }

    /// Reads the operators that bind more tightly than `floor`.
    fn binary(&mut self, floor: u8) -> Parsed<&'a Expr<'a>> {
        let mut left = self.unary()?;
        while let Some((name, level)) = infix(self.peek(0)).filter(|&(_, level)| level > floor) {
            left = if matches!(name, "_||_" | "_&&_") {
                self.chain(left, name, level)?
            } else {
                let at = self.advance().at;
                let right = self.binary(level)?;
                self.operator(at, name, &[left, right])?
            };
        }
        Ok(left)
    }

    fn chain(&mut self, first: &'a Expr<'a>, name: &'a str, level: u8) -> Parsed<&'a Expr<'a>> {
        let mut rest = Vec::new();
        while infix(self.peek(0)) == Some((name, level)) {
            rest.push((self.advance().at, self.binary(level)?));
        }
        self.balance(name, first, &rest)
    }

    /// Keeps a long run of `&&` or `||` shallow.
    fn balance(
        &mut self,
        name: &'a str,
        first: &'a Expr<'a>,
        rest: &[(usize, &'a Expr<'a>)],
    ) -> Parsed<&'a Expr<'a>> {
        let (before, [(at, middle), after @ ..]) = rest.split_at(rest.len() / 2) else {
            return Ok(first);
        };
        let halves = [self.balance(name, first, before)?, self.balance(name, middle, after)?];
        self.operator(*at, name, &halves)
    }

    fn unary(&mut self) -> Parsed<&'a Expr<'a>> {
        self.expect_operand_or(&[])?;
        let first = self.peek(0);
        let name = match first.text {
            "!" => "!_",
            "-" if !matches!(self.peek(1).sort, Sort::Int | Sort::Double) => "-_",
            _ => return self.member(),
        };
        if name == "-_" && !begins_operand(self.peek(1)) {
            self.next += 1;
            return Err(self.dead_end());
        }
        let count = std::iter::from_fn(|| self.eat(first.text)).count();
        if !begins_operand(self.peek(0)) {
            self.drop_stray(&operand_or(&[]));
            if !begins_operand(self.peek(0)) {
                return Err(Stop);
            }
        }
        let operand = self.member()?;
        if count % 2 == 0 { Ok(operand) } else { self.operator(first.at, name, &[operand]) }
    }

    pub fn operator(
        &mut self,
        at: usize,
        name: &'a str,
        operands: &[&'a Expr<'a>],
    ) -> Parsed<&'a Expr<'a>> {
        let arguments = self.arena.alloc_slice_copy(operands);
        self.node(at, Kind::Call { name, is_method: false, arguments })
    }

    /// Makes a node that the user wrote, if it is within the limits.
    pub fn node(&mut self, at: usize, kind: Kind<'a>) -> Parsed<&'a Expr<'a>> {
        let expr = self.made_up(at, kind);
        if expr.height > DEEPEST || expr.weight > MOST_NODES {
            self.issues.report(None, "max recursion depth exceeded");
            return Err(Stop);
        }
        Ok(expr)
    }

    /// Makes a node of a macro's expansion.
    pub fn made_up(&self, at: usize, kind: Kind<'a>) -> &'a Expr<'a> {
        let (mut height, mut weight) = (0, 1);
        kind.for_each_part(|part| {
            height = height.max(part.height + 1);
            weight += part.weight;
        });
        let (ty, meaning) = (Cell::new(Type::Error), Cell::new(Meaning::Plain));
        self.arena.alloc(Expr { at, kind, height, weight, ty, meaning })
    }
}

/// An operator's function, and how tightly it binds.
fn infix(token: Token) -> Option<(&'static str, u8)> {
    Some(match token.text {
        "||" => ("_||_", 1),
        "&&" => ("_&&_", 2),
        "==" => ("_==_", 3),
        "!=" => ("_!=_", 3),
        "<" => ("_<_", 3),
        "<=" => ("_<=_", 3),
        ">" => ("_>_", 3),
        ">=" => ("_>=_", 3),
        "in" => ("@in", 3),
        "+" => ("_+_", 4),
        "-" => ("_-_", 4),
        "*" => ("_*_", 5),
        "/" => ("_/_", 5),
        "%" => ("_%_", 5),
        _ => return None,
    })
}
