//! The kinds of token that declarations are made of.

use crate::Span;

#[derive(Clone, Copy, Debug)]
pub struct Token {
    pub kind: Kind,
    pub span: Span,
    /// Good for comparing neighbours only: lines inside skipped brackets are not counted.
    pub line: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Name,
    Number,
    Rune,
    String,
    Comment,

    Package,
    Import,
    Const,
    Var,
    Type,
    Func,
    Struct,
    Interface,
    Map,
    Chan,
    /// A keyword or operator that belongs in a function body.
    Statement,

    OpenParen,
    CloseParen,
    OpenBracket,
    CloseBracket,
    OpenBrace,
    CloseBrace,
    Comma,
    Dot,
    Ellipsis,
    Assign,
    Arrow,
    Tilde,
    Not,
    Star,
    Pipe,
    /// Any other binary operator, with its precedence.
    Operator(u8),
    Semicolon,
    /// A line end that stands for a semicolon.
    Newline,
    End,
}

impl Kind {
    pub fn of_word(word: &[u8]) -> Self {
        match word {
            b"package" => Self::Package,
            b"import" => Self::Import,
            b"const" => Self::Const,
            b"var" => Self::Var,
            b"type" => Self::Type,
            b"func" => Self::Func,
            b"struct" => Self::Struct,
            b"interface" => Self::Interface,
            b"map" => Self::Map,
            b"chan" => Self::Chan,
            b"break" | b"case" | b"continue" | b"default" | b"defer" | b"else" | b"fallthrough"
            | b"for" | b"go" | b"goto" | b"if" | b"range" | b"return" | b"select" | b"switch" => {
                Self::Statement
            }
            _ => Self::Name,
        }
    }

    /// The punctuation that `text` starts with, and its length.
    pub fn of_punctuation(text: &[u8]) -> Option<(Self, usize)> {
        Some(match text {
            [b'(', ..] => (Self::OpenParen, 1),
            [b')', ..] => (Self::CloseParen, 1),
            [b'[', ..] => (Self::OpenBracket, 1),
            [b']', ..] => (Self::CloseBracket, 1),
            [b'{', ..] => (Self::OpenBrace, 1),
            [b'}', ..] => (Self::CloseBrace, 1),
            [b',', ..] => (Self::Comma, 1),
            [b';', ..] => (Self::Semicolon, 1),
            [b'.', b'.', b'.', ..] => (Self::Ellipsis, 3),
            [b'.', ..] => (Self::Dot, 1),
            [b'<', b'-', ..] => (Self::Arrow, 2),
            [b'+', b'+', ..] | [b'-', b'-', ..] | [b':', b'=', ..] => (Self::Statement, 2),
            [b':', ..] => (Self::Statement, 1),
            [b'|', b'|', ..] => (Self::Operator(1), 2),
            [b'&', b'&', ..] => (Self::Operator(2), 2),
            [b'=' | b'!' | b'<' | b'>', b'=', ..] => (Self::Operator(3), 2),
            [b'<', b'<', ..] | [b'>', b'>', ..] | [b'&', b'^', ..] => (Self::Operator(5), 2),
            [b'<' | b'>', ..] => (Self::Operator(3), 1),
            [b'+' | b'-' | b'^', ..] => (Self::Operator(4), 1),
            [b'/' | b'%' | b'&', ..] => (Self::Operator(5), 1),
            [b'*', ..] => (Self::Star, 1),
            [b'|', ..] => (Self::Pipe, 1),
            [b'=', ..] => (Self::Assign, 1),
            [b'~', ..] => (Self::Tilde, 1),
            [b'!', ..] => (Self::Not, 1),
            _ => return None,
        })
    }

    /// How tightly it binds as a binary operator.
    pub fn precedence(self) -> Option<u8> {
        match self {
            Self::Operator(precedence) => Some(precedence),
            Self::Pipe => Some(4),
            Self::Star => Some(5),
            _ => None,
        }
    }

    /// Whether a line end after it stands for a semicolon.
    pub fn can_end_line(self) -> bool {
        use Kind::*;
        matches!(self, Name | Number | Rune | String | CloseParen | CloseBracket | CloseBrace)
    }

    pub fn starts_type(self) -> bool {
        use Kind::*;
        matches!(
            self,
            Name | OpenBracket | OpenParen | Star | Arrow | Func | Struct | Interface | Map | Chan
        )
    }
}
