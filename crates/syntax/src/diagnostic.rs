//! A problem to tell the user of: where, what, and what to do.

use std::fmt;
use std::path::Path;

use crate::Location;

/// How much a diagnostic weighs on the run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    /// Advice. The output is still written.
    Warning,
    /// A problem in the input.
    Error,
    /// Wrong usage, or a failure of the machine.
    Fatal,
}

/// One warning or error.
#[derive(Clone, Debug)]
pub struct Diagnostic {
    /// Its weight.
    pub severity: Severity,
    /// The stable name of its kind, such as `syntax`.
    pub rule: &'static str,
    /// What is wrong, in lower case and without a full stop.
    pub message: String,
    /// Where, if the cause is in a file.
    pub location: Option<Location>,
    /// Context, such as how the place was reached.
    pub note: Option<Box<str>>,
    /// What to do about it.
    pub help: Option<Box<str>>,
}

impl Diagnostic {
    /// A diagnostic of any severity.
    pub fn new(severity: Severity, rule: &'static str, message: impl Into<String>) -> Self {
        Self { severity, rule, message: message.into(), location: None, note: None, help: None }
    }

    /// A [`Severity::Warning`].
    pub fn warning(rule: &'static str, message: impl Into<String>) -> Self {
        Self::new(Severity::Warning, rule, message)
    }

    /// A [`Severity::Error`].
    pub fn error(rule: &'static str, message: impl Into<String>) -> Self {
        Self::new(Severity::Error, rule, message)
    }

    /// A [`Severity::Fatal`] for a command line that cannot be followed.
    pub fn usage(message: impl Into<String>) -> Self {
        Self::new(Severity::Fatal, "usage", message)
    }

    /// A [`Severity::Fatal`] for a failed `action` on a file, such as `read`.
    pub fn io(action: &str, path: &Path, cause: &std::io::Error) -> Self {
        Self::new(Severity::Fatal, "io", format!("cannot {action} {}: {cause}", path.display()))
    }

    /// Sets the location.
    pub fn at(self, location: Location) -> Self {
        Self { location: Some(location), ..self }
    }

    /// Sets the note.
    pub fn note(self, note: impl Into<Box<str>>) -> Self {
        Self { note: Some(note.into()), ..self }
    }

    /// Sets the help.
    pub fn help(self, help: impl Into<Box<str>>) -> Self {
        Self { help: Some(help.into()), ..self }
    }
}

/// The one-line form: `FILE:LINE:COLUMN: MESSAGE`.
impl fmt::Display for Diagnostic {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(location) = &self.location {
            let (path, position) = (location.source.path().display(), location.position());
            write!(formatter, "{path}:{}:{}: ", position.line, position.column)?;
        }
        formatter.write_str(&self.message)
    }
}

impl From<Diagnostic> for Vec<Diagnostic> {
    fn from(diagnostic: Diagnostic) -> Self {
        vec![diagnostic]
    }
}
