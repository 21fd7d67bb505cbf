//! The parser's place among the tokens, and its words for one that does not belong there.
//!
//! The server's parser drops one stray token or supplies a missing one, and so does this. At any
//! other fault it stops, where the server may go on to report what follows from it.

use std::fmt::Display;

use super::lexer::{Sort, Token};
use super::parser::{Parsed, Parser, Stop};

/// In the order in which the server lists them.
const SYMBOLS: [&str; 14] =
    ["[", "]", "{", "}", "(", ")", ".", ",", "-", "!", "?", "true", "false", "null"];

impl<'a> Parser<'a, '_> {
    pub fn peek(&self, ahead: usize) -> Token<'a> {
        self.tokens[(self.next + ahead).min(self.tokens.len() - 1)]
    }

    pub fn advance(&mut self) -> Token<'a> {
        let token = self.peek(0);
        self.next += 1;
        token
    }

    /// Passes over a symbol, and returns where it was.
    pub fn eat(&mut self, symbol: &str) -> Option<usize> {
        (self.peek(0).text == symbol).then(|| self.advance().at)
    }

    pub fn expect(&mut self, symbol: &str) -> Parsed<usize> {
        let found = self.peek(0);
        if found.text == symbol {
            return Ok(self.advance().at);
        }
        let wanted = if symbol == "<EOF>" { symbol.to_owned() } else { format!("'{symbol}'") };
        if self.peek(1).text == symbol {
            self.drop_stray(&wanted);
            return Ok(self.advance().at);
        }
        let could_follow = match symbol {
            "<EOF>" => false,
            ":" => begins_operand(found),
            _ if found.sort == Sort::End => self.depth == 1,
            _ => {
                [".", "[", "-"].contains(&found.text)
                    || self.depth > 1 && ")]}".contains(found.text)
            }
        };
        if could_follow {
            self.complain(format_args!("missing {wanted} at {}", shown(found.text)));
            return Ok(found.at);
        }
        Err(self.mismatch(&wanted))
    }

    /// Makes sure that an operand comes next, or else one of a few other symbols.
    pub fn expect_operand_or(&mut self, others: &[&str]) -> Parsed<()> {
        let fits = |token: Token| begins_operand(token) || others.contains(&token.text);
        if fits(self.peek(0)) {
            return Ok(());
        }
        let wanted = operand_or(others);
        if !fits(self.peek(1)) {
            return Err(self.mismatch(&wanted));
        }
        self.drop_stray(&wanted);
        Ok(())
    }

    /// Gives up on what began with the last token, and cannot go on with the next.
    pub fn dead_end(&mut self) -> Stop {
        let read = [self.tokens[self.next - 1], self.peek(0)].into_iter();
        let text: String = read.filter(|it| it.sort != Sort::End).map(|token| token.text).collect();
        if matches!(text.as_str(), ".true" | ".false" | ".null") {
            return self.mismatch("IDENTIFIER");
        }
        self.complain(format_args!("no viable alternative at input {}", shown(&text)));
        Stop
    }

    pub fn drop_stray(&mut self, wanted: &str) {
        let found = shown(self.peek(0).text);
        self.complain(format_args!("extraneous input {found} expecting {wanted}"));
        self.next += 1;
    }

    pub fn mismatch(&mut self, wanted: &str) -> Stop {
        let found = shown(self.peek(0).text);
        self.complain(format_args!("mismatched input {found} expecting {wanted}"));
        Stop
    }

    fn complain(&mut self, message: impl Display) {
        self.issues.report(self.peek(0).at, format_args!("Syntax error: {message}"));
    }
}

pub fn begins_operand(token: Token) -> bool {
    match token.sort {
        Sort::Symbol => {
            matches!(token.text, "[" | "{" | "(" | "." | "-" | "!" | "true" | "false" | "null")
        }
        Sort::QuotedName | Sort::End => false,
        _ => true,
    }
}

/// The set of tokens that may begin an operand, with a few more.
pub fn operand_or(others: &[&str]) -> String {
    let fits = |text: &&&str| {
        others.contains(text) || begins_operand(Token { sort: Sort::Symbol, text, at: 0 })
    };
    let symbols: String = SYMBOLS.iter().filter(fits).map(|text| format!("'{text}', ")).collect();
    format!("{{{symbols}NUM_FLOAT, NUM_INT, NUM_UINT, STRING, BYTES, IDENTIFIER}}")
}

fn shown(text: &str) -> String {
    format!("'{}'", text.replace('\t', "\\t").replace('\n', "\\n").replace('\r', "\\r"))
}
