//! `Status`: how a request fails, and how a delete succeeds.

use std::fmt::{self, Display};

use serde::Serialize;
use serde_json::{Value, json};
use typekube_api::{GroupVersionKind, Resource};

use crate::field::{self, FieldError, Quoted};

/// A refusal, in the words of Kubernetes' own server. Clients match on them.
#[derive(Clone, Debug, PartialEq)]
pub struct Status {
    /// The HTTP status.
    pub code: u16,
    /// For programs.
    pub reason: Reason,
    /// For people.
    pub message: String,
    /// What it is about.
    pub details: Option<Box<Details>>,
    /// The `reason` and `details` of another server, which may be anything.
    foreign: Option<Box<Value>>,
}

/// Why a request failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[allow(missing_docs)]
pub enum Reason {
    BadRequest,
    Unauthorized,
    Forbidden,
    NotFound,
    MethodNotAllowed,
    NotAcceptable,
    AlreadyExists,
    Conflict,
    Expired,
    RequestEntityTooLarge,
    UnsupportedMediaType,
    Invalid,
    TooManyRequests,
    InternalError,
    ServiceUnavailable,
    Timeout,
    /// A 500 that gives no reason.
    Unknown,
}

/// The object that a status is about. `kind` is a resource's plural, except when it is invalid.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[allow(missing_docs)]
pub struct Details {
    #[serde(skip_serializing_if = "String::is_empty")]
    pub name: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub group: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub kind: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub uid: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub causes: Vec<Cause>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub retry_after_seconds: Option<u32>,
}

/// One of the faults behind a status.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[allow(missing_docs)]
pub struct Cause {
    #[serde(skip_serializing_if = "str::is_empty")]
    pub reason: &'static str,
    pub message: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub field: String,
}

impl Status {
    /// One with the reason's usual code and no details.
    pub fn new(reason: Reason, message: impl Display) -> Self {
        Self {
            code: reason.code(),
            reason,
            message: message.to_string(),
            details: None,
            foreign: None,
        }
    }

    /// Another server's Status, such as a webhook's, under a new code and message.
    pub fn relayed(code: u16, message: String, status: &Value) -> Self {
        let foreign = Some(Box::new(status.clone()));
        Self { code, foreign, ..Self::new(Reason::Unknown, message) }
    }

    /// The same, with details.
    pub fn with(self, details: Details) -> Self {
        Self { details: Some(Box::new(details)), ..self }
    }

    /// The request makes no sense.
    pub fn bad_request(message: impl Display) -> Self {
        Self::new(Reason::BadRequest, message)
    }

    /// The fault is ours.
    pub fn internal(error: impl Display) -> Self {
        let causes = vec![Cause { message: error.to_string(), ..Cause::default() }];
        Self::new(Reason::InternalError, format_args!("Internal error occurred: {error}"))
            .with(Details { causes, ..Details::default() })
    }

    /// There is no such object.
    pub fn not_found(resource: &Resource, name: &str) -> Self {
        let about = Details::of(resource, name);
        Self::new(Reason::NotFound, format_args!("{about} not found")).with(about)
    }

    /// The name is taken.
    pub fn already_exists(resource: &Resource, name: &str) -> Self {
        let about = Details::of(resource, name);
        Self::new(Reason::AlreadyExists, format_args!("{about} already exists")).with(about)
    }

    /// The stored object is not the one that the request expects.
    pub fn conflict(resource: &Resource, name: &str, why: impl Display) -> Self {
        let about = Details::of(resource, name);
        let message = format!("Operation cannot be fulfilled on {about}: {why}");
        Self::new(Reason::Conflict, message).with(about)
    }

    /// The request names an earlier resourceVersion.
    pub(crate) fn stale(resource: &Resource, name: &str) -> Self {
        let why = "the object has been modified; please apply your changes to the latest version \
                   and try again";
        Self::conflict(resource, name, why)
    }

    /// It is not allowed. The name may be empty.
    pub fn forbidden(resource: &Resource, name: &str, why: impl Display) -> Self {
        let about = Details::of(resource, name);
        Self::new(Reason::Forbidden, format_args!("{about} is forbidden: {why}")).with(about)
    }

    /// Fields of an object are at fault.
    pub fn invalid(gvk: &GroupVersionKind, name: &str, errors: &[FieldError]) -> Self {
        Self::invalid_as(&gvk.group_version.group, &gvk.kind, name, errors)
    }

    /// The same for what has no version, such as `ListOptions` of `meta.k8s.io`.
    pub fn invalid_as(group: &str, kind: &str, name: &str, errors: &[FieldError]) -> Self {
        let dot = if group.is_empty() { "" } else { "." };
        let mut message = format!("{kind}{dot}{group} {} is invalid", Quoted(name));
        if !errors.is_empty() {
            message = format!("{message}: {}", field::summary(errors));
        }
        Self::new(Reason::Invalid, message).with(Details {
            name: name.to_owned(),
            group: group.to_owned(),
            kind: kind.to_owned(),
            causes: errors.iter().map(Cause::from).collect(),
            ..Details::default()
        })
    }

    /// The body of the reply.
    pub fn to_value(&self) -> Value {
        let mut status = envelope("Failure");
        status["message"] = self.message.as_str().into();
        status["code"] = self.code.into();
        if self.reason != Reason::Unknown {
            status["reason"] = json!(self.reason);
        }
        if let Some(details) = &self.details {
            status["details"] = json!(details);
        }
        if let Some(foreign) = &self.foreign {
            ["reason", "details"]
                .into_iter()
                .for_each(|key| crate::json::copy(&mut status, foreign, key));
        }
        status
    }

    /// The body of the reply to a delete.
    pub fn success(details: &Details) -> Value {
        let mut status = envelope("Success");
        status["details"] = json!(details);
        status
    }
}

fn envelope(outcome: &str) -> Value {
    json!({ "kind": "Status", "apiVersion": "v1", "metadata": {}, "status": outcome })
}

impl Reason {
    fn code(self) -> u16 {
        match self {
            Self::BadRequest => 400,
            Self::Unauthorized => 401,
            Self::Forbidden => 403,
            Self::NotFound => 404,
            Self::MethodNotAllowed => 405,
            Self::NotAcceptable => 406,
            Self::AlreadyExists | Self::Conflict => 409,
            Self::Expired => 410,
            Self::RequestEntityTooLarge => 413,
            Self::UnsupportedMediaType => 415,
            Self::Invalid => 422,
            Self::TooManyRequests => 429,
            Self::InternalError | Self::Unknown => 500,
            Self::ServiceUnavailable => 503,
            Self::Timeout => 504,
        }
    }
}

impl Details {
    /// Names an object of a resource.
    pub fn of(resource: &Resource, name: &str) -> Self {
        Self {
            name: name.to_owned(),
            group: resource.group_version().group.clone(),
            kind: resource.plural.clone(),
            ..Self::default()
        }
    }
}

/// As messages name the object: `deployments.apps "web"`.
impl Display for Details {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.kind)?;
        if !self.group.is_empty() {
            write!(formatter, ".{}", self.group)?;
        }
        if !self.name.is_empty() {
            write!(formatter, " {}", Quoted(&self.name))?;
        }
        Ok(())
    }
}

impl From<&FieldError> for Cause {
    fn from(error: &FieldError) -> Self {
        Self { reason: error.fault.reason(), message: error.body(), field: error.field.clone() }
    }
}

impl Display for Status {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl std::error::Error for Status {}
