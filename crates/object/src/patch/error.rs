//! How a patch fails, and the words that Kubernetes' server has for it.

use std::fmt::{self, Display};

use serde_json::Value;

use super::Type;
use crate::{Details, Reason, Status, json};

/// Why a patch was refused.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Error {
    /// It is no patch of its type.
    Malformed(String),
    /// It asks for more work than a request may.
    TooLarge(String),
    /// It does not fit the object. The server does not tell its clients why.
    Inapplicable(String),
    /// A strategic merge went wrong in a way that the server has no status for.
    Unmergeable(String),
}

impl Error {
    pub(super) fn undecodable(ty: Type, cause: impl Display) -> Self {
        let prefix = if ty == Type::Strategic { "" } else { "error decoding patch: " };
        Self::Malformed(format!("{prefix}{cause}"))
    }
}

impl From<Error> for Status {
    fn from(error: Error) -> Self {
        match error {
            Error::Malformed(message) => Self::bad_request(message),
            Error::TooLarge(message) => Self::new(
                Reason::RequestEntityTooLarge,
                format_args!("Request entity too large: {message}"),
            ),
            Error::Inapplicable(_) => {
                let message = "the server rejected our request due to an error in our request";
                Self::new(Reason::Invalid, message).with(Details::default())
            }
            Error::Unmergeable(message) => Self::new(Reason::Unknown, message),
        }
    }
}

impl Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Self::Malformed(message)
        | Self::TooLarge(message)
        | Self::Inapplicable(message)
        | Self::Unmergeable(message)) = self;
        formatter.write_str(message)
    }
}

impl std::error::Error for Error {}

pub fn cannot_unmarshal(value: &Value, target: impl Display) -> String {
    format!("json: cannot unmarshal {} into Go {target}", json::type_name(value))
}
