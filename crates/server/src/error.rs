//! Why a server could not start.

use std::fmt::{self, Display};

/// A failure to start, in words for the user.
#[derive(Debug)]
pub struct Error {
    /// What went wrong.
    pub message: String,
    /// What to do about it.
    pub help: Option<&'static str>,
}

impl Error {
    pub(crate) fn new(message: String) -> Self {
        Self { message, help: None }
    }

    pub(crate) fn failed(action: &str, subject: impl Display, cause: impl Display) -> Self {
        Self::new(format!("cannot {action} {subject}: {cause}"))
    }

    pub(crate) fn help(self, help: &'static str) -> Self {
        Self { help: Some(help), ..self }
    }
}

impl Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl std::error::Error for Error {}
