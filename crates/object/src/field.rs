//! Paths to fields, and what can be wrong at one.

use std::collections::HashSet;
use std::fmt::{self, Display};

use serde::Serialize;
use serde_json::Value;
pub use typekube_text::{Float, Quoted};

/// The way to a field. Each step borrows the one before, so a path costs nothing until it is shown.
#[derive(Clone, Copy, Debug)]
pub enum Path<'a> {
    /// The object itself.
    Root,
    /// `.name`
    Child(&'a Path<'a>, &'a str),
    /// `[3]`
    Index(&'a Path<'a>, usize),
    /// `[name]`
    Key(&'a Path<'a>, &'a str),
}

impl<'a> Path<'a> {
    /// A field of the object itself. The name may hold several steps: `spec.template`.
    pub const fn new(name: &'a str) -> Self {
        Self::Child(&Path::Root, name)
    }

    /// A field below this one.
    pub fn child(&'a self, name: &'a str) -> Self {
        Self::Child(self, name)
    }

    /// An item of this list.
    pub fn index(&'a self, index: usize) -> Self {
        Self::Index(self, index)
    }

    /// An entry of this map.
    pub fn key(&'a self, key: &'a str) -> Self {
        Self::Key(self, key)
    }
}

impl Display for Path<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Root => Ok(()),
            Self::Child(Path::Root, name) => formatter.write_str(name),
            Self::Child(parent, name) => write!(formatter, "{parent}.{name}"),
            Self::Index(parent, index) => write!(formatter, "{parent}[{index}]"),
            Self::Key(parent, key) => write!(formatter, "{parent}[{key}]"),
        }
    }
}

/// What is wrong with one field.
#[derive(Clone, Debug, PartialEq)]
pub struct FieldError {
    /// The sort of fault.
    pub fault: Fault,
    /// Its path.
    pub field: String,
    /// The value as the message shows it, if it does.
    pub value: Option<String>,
    /// The explanation, which may be empty.
    pub detail: String,
}

/// The sorts of fault that a field can have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Fault {
    Required,
    Invalid,
    TypeInvalid,
    NotSupported,
    NotFound,
    Duplicate,
    Forbidden,
    TooLong,
    TooMany,
    Internal,
}

impl FieldError {
    fn new(fault: Fault, path: impl Display, value: Option<String>, detail: impl Display) -> Self {
        let field = Some(path.to_string()).filter(|field| !field.is_empty());
        let field = field.unwrap_or_else(|| "<nil>".to_owned());
        Self { fault, field, value, detail: detail.to_string() }
    }

    /// It is missing.
    pub fn required(path: impl Display, detail: impl Display) -> Self {
        Self::new(Fault::Required, path, None, detail)
    }

    /// Its value breaks a rule.
    pub fn invalid(path: impl Display, value: impl Serialize, detail: impl Display) -> Self {
        Self::new(Fault::Invalid, path, show(value), detail)
    }

    /// Its value is of the wrong type or format.
    pub fn type_invalid(path: impl Display, value: impl Serialize, detail: impl Display) -> Self {
        Self::new(Fault::TypeInvalid, path, show(value), detail)
    }

    /// Its value is none of a few.
    pub fn not_supported(
        path: impl Display,
        value: impl Serialize,
        supported: &[impl AsRef<str>],
    ) -> Self {
        let quoted: Vec<_> = supported.iter().map(|one| Quoted(one.as_ref()).to_string()).collect();
        let detail = format!("supported values: {}", quoted.join(", "));
        Self::new(Fault::NotSupported, path, show(value), detail)
    }

    /// Its value refers to nothing.
    pub fn not_found(path: impl Display, value: impl Serialize) -> Self {
        Self::new(Fault::NotFound, path, show(value), "")
    }

    /// Its value has occurred before.
    pub fn duplicate(path: impl Display, value: impl Serialize) -> Self {
        Self::new(Fault::Duplicate, path, show(value), "")
    }

    /// It may not be set, or not be changed.
    pub fn forbidden(path: impl Display, detail: impl Display) -> Self {
        Self::new(Fault::Forbidden, path, None, detail)
    }

    /// It was changed, to this value.
    pub fn immutable(path: impl Display, value: impl Serialize) -> Self {
        Self::invalid(path, value, "field is immutable")
    }

    /// It has more bytes than `most`.
    pub fn too_long(path: impl Display, most: usize) -> Self {
        let unit = if most == 1 { "byte" } else { "bytes" };
        Self::new(Fault::TooLong, path, None, format_args!("may not be more than {most} {unit}"))
    }

    /// It has more items than `most`.
    pub fn too_many(path: impl Display, count: usize, most: usize) -> Self {
        let unit = if most == 1 { "item" } else { "items" };
        let detail = format!("must have at most {most} {unit}");
        Self::new(Fault::TooMany, path, show(count), detail)
    }

    /// The same fault, in a value that lies at `path`.
    pub(crate) fn below(self, path: impl Display) -> Self {
        let field = match self.field.as_str() {
            "<nil>" => path.to_string(),
            field => format!("{path}.{}", field.strip_prefix('.').unwrap_or(field)),
        };
        Self { field, ..self }
    }

    /// The message without the path.
    pub fn body(&self) -> String {
        let parts = [self.fault.words().1, self.value.as_deref().unwrap_or(""), &self.detail];
        parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(": ")
    }
}

impl Display for FieldError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}: {}", self.field, self.body())
    }
}

impl Fault {
    /// The reason of a cause.
    pub(crate) fn reason(self) -> &'static str {
        self.words().0
    }

    fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::Required => ("FieldValueRequired", "Required value"),
            Self::Invalid => ("FieldValueInvalid", "Invalid value"),
            Self::TypeInvalid => ("FieldValueTypeInvalid", "Invalid value"),
            Self::NotSupported => ("FieldValueNotSupported", "Unsupported value"),
            Self::NotFound => ("FieldValueNotFound", "Not found"),
            Self::Duplicate => ("FieldValueDuplicate", "Duplicate value"),
            Self::Forbidden => ("FieldValueForbidden", "Forbidden"),
            Self::TooLong => ("FieldValueTooLong", "Too long"),
            Self::TooMany => ("FieldValueTooMany", "Too many"),
            Self::Internal => ("InternalError", "Internal error"),
        }
    }
}

/// Each distinct message once, in brackets if there are several.
pub fn summary(errors: &[impl Display]) -> String {
    let mut seen = HashSet::new();
    let messages = errors.iter().map(ToString::to_string);
    match &messages.filter(|message| seen.insert(message.clone())).collect::<Vec<_>>()[..] {
        [only] => only.clone(),
        several => format!("[{}]", several.join(", ")),
    }
}

fn show(value: impl Serialize) -> Option<String> {
    match serde_json::to_value(&value).ok()? {
        Value::String(text) => Some(Quoted(&text).to_string()),
        Value::Number(number) if number.is_f64() => Some(Float(number.as_f64()?).to_string()),
        // From the original, because a struct keeps the order of its fields.
        _ => Some(crate::json::as_go_writes(&value)),
    }
}
