//! Go text to declarations, comments and tags.
//!
//! [`parse`] reads what a file declares and skips function bodies, so it runs at the speed of a
//! scanner. The tree holds [`Span`]s into the text and copies none of it.

pub mod ast;
mod comment;
mod diagnostic;
mod lexer;
pub mod literal;
mod parser;
mod source;
mod tag;

pub use comment::{Comment, CommentGroup, Lines};
pub use diagnostic::{Diagnostic, Severity};
pub use lexer::byte_set;
pub use parser::{MAX_NESTING, parse};
pub use source::{Location, MAX_FILE_SIZE, Position, Source, Span};
pub use tag::Tag;

/// Whether other packages can see an identifier.
pub fn is_exported(name: &str) -> bool {
    use unicode_general_category::{GeneralCategory, get_general_category};
    name.starts_with(|first| get_general_category(first) == GeneralCategory::UppercaseLetter)
}
