//! Recursive descent over declarations. This file is the cursor: tokens, and the comments that
//! attach to them. The grammar is in the files beside it.

mod declarations;
mod expressions;
mod signatures;
mod types;

use std::sync::Arc;

use crate::ast::File;
use crate::lexer::{Kind, Lexer, Result, Token};
use crate::{CommentGroup, Diagnostic, Source, Span};

/// How deep brackets, types and expressions may nest.
pub const MAX_NESTING: usize = 200;

/// Reads a file's declarations, or returns its first syntax error.
///
/// In function bodies and composite literals only brackets, quotes and characters are checked.
pub fn parse(source: &Arc<Source>) -> std::result::Result<File, Diagnostic> {
    Parser::new(source).and_then(Parser::file).map_err(|error| *error)
}

struct Parser<'a> {
    source: &'a Arc<Source>,
    cursor: Cursor<'a>,
    comments: Vec<CommentGroup>,
    depth: usize,
}

/// All that must be put back after looking ahead.
#[derive(Clone, Copy)]
struct Cursor<'a> {
    lexer: Lexer<'a>,
    token: Token,
    previous: Span,
    /// The group that ends on the line above `token`.
    doc: Option<CommentGroup>,
    /// The group that follows the previous token and ends its line.
    trailing: Option<CommentGroup>,
}

impl<'a> Parser<'a> {
    fn new(source: &'a Arc<Source>) -> Result<Self> {
        let token = Token { kind: Kind::End, span: Span::default(), line: 0 };
        let lexer = Lexer::new(source)?;
        let cursor = Cursor { lexer, token, previous: token.span, doc: None, trailing: None };
        let mut parser = Self { source, cursor, comments: Vec::new(), depth: 0 };
        parser.advance()?;
        Ok(parser)
    }

    fn kind(&self) -> Kind {
        self.cursor.token.kind
    }

    fn span(&self) -> Span {
        self.cursor.token.span
    }

    /// From `start` to the last token consumed.
    fn span_from(&self, start: Span) -> Span {
        start.to(self.cursor.previous)
    }

    /// Consumes the current token and returns its span.
    fn advance(&mut self) -> Result<Span> {
        let consumed = self.cursor.token;
        self.cursor.previous = consumed.span;
        (self.cursor.doc, self.cursor.trailing) = (None, None);
        self.cursor.token = self.cursor.lexer.next()?;
        if self.kind() == Kind::Comment {
            self.attach_comments(consumed.line)?;
        }
        Ok(consumed.span)
    }

    /// Groups the comments before the next token by go/parser's rules.
    #[inline(never)]
    fn attach_comments(&mut self, previous_line: u32) -> Result<()> {
        if self.cursor.token.line == previous_line {
            let (group, end_line) = self.comment_group(0)?;
            let ends_line = matches!(self.kind(), Kind::Newline | Kind::Semicolon | Kind::End);
            if ends_line || self.cursor.token.line != end_line {
                self.cursor.trailing = Some(group);
            }
        }
        while self.kind() == Kind::Comment {
            let (group, end_line) = self.comment_group(1)?;
            self.cursor.doc = (end_line + 1 == self.cursor.token.line).then_some(group);
        }
        Ok(())
    }

    /// Consumes comments that each start at most `reach` lines after the one before.
    fn comment_group(&mut self, reach: u32) -> Result<(CommentGroup, u32)> {
        let (mut span, mut end_line) = (self.span(), self.cursor.token.line);
        while self.kind() == Kind::Comment && self.cursor.token.line <= end_line + reach {
            span = span.to(self.span());
            if reach > 0 {
                span = self.cursor.lexer.extend_over_line_comments(span);
            }
            end_line = self.cursor.lexer.line();
            self.cursor.token = self.cursor.lexer.next()?;
        }
        self.comments.push(CommentGroup { span });
        Ok((CommentGroup { span }, end_line))
    }

    fn eat(&mut self, kind: Kind) -> Result<bool> {
        let is_next = self.kind() == kind;
        if is_next {
            self.advance()?;
        }
        Ok(is_next)
    }

    fn expect(&mut self, kind: Kind, wanted: &str) -> Result<Span> {
        if self.kind() == kind { self.advance() } else { Err(self.unexpected(wanted)) }
    }

    fn name(&mut self) -> Result<Span> {
        self.expect(Kind::Name, "a name")
    }

    /// Consumes the end of a spec or field, and returns the comment that trails it.
    fn end_of_line(&mut self) -> Result<Option<CommentGroup>> {
        let before = self.cursor.trailing;
        match self.kind() {
            Kind::CloseParen | Kind::CloseBrace => Ok(None),
            Kind::Newline => self.advance().map(|_| before),
            Kind::Semicolon => self.advance().map(|_| self.cursor.trailing),
            _ => Err(self.unexpected("the end of the line")),
        }
    }

    /// Consumes the current bracket, its partner and all between them.
    fn skip_brackets(&mut self) -> Result<Span> {
        self.cursor.token.span = self.cursor.lexer.skip_brackets(self.span().start())?;
        self.advance()
    }

    /// Items separated by commas, one of which may trail, and then the closing bracket.
    fn comma_list<T>(
        &mut self,
        close: Kind,
        mut item: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        let mut items = Vec::new();
        while self.kind() != close {
            items.push(item(self)?);
            if !self.eat(Kind::Comma)? {
                break;
            }
        }
        self.expect(close, if close == Kind::CloseParen { "`,` or `)`" } else { "`,` or `]`" })?;
        Ok(items)
    }

    /// Runs `look`, then returns to where it began.
    fn look_ahead<T>(&mut self, look: impl FnOnce(&mut Self) -> T) -> T {
        let (cursor, comments) = (self.cursor, self.comments.len());
        let seen = look(self);
        self.cursor = cursor;
        self.comments.truncate(comments);
        seen
    }

    /// Runs `step` one level deeper. Every cycle in the grammar passes through here.
    fn nested<T>(&mut self, step: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth == MAX_NESTING {
            return Err(self.cursor.lexer.too_deep(self.span()));
        }
        self.depth += 1;
        let result = step(self);
        self.depth -= 1;
        result
    }

    #[cold]
    fn unexpected(&self, wanted: &str) -> Box<Diagnostic> {
        let found = match self.kind() {
            Kind::End => "the end of the file".into(),
            Kind::Newline => "the end of the line".into(),
            Kind::String => "a string".into(),
            _ => format!("`{}`", self.source.slice(self.span())),
        };
        self.error(self.span(), format!("expected {wanted}, found {found}"))
    }

    fn error(&self, span: Span, message: impl Into<String>) -> Box<Diagnostic> {
        self.cursor.lexer.error(span, message)
    }
}
