//! A request in RBAC's terms, and the words of its refusal.

use hyper::Method;
use typekube_object::field::Quoted;
use typekube_object::{Details, Reason, Status};

use super::User;
use crate::http::router::Address;

/// What a caller wants to do. The parts that it lacks are empty.
#[derive(Clone, Copy, Debug, Default)]
pub struct Question<'a> {
    pub verb: &'a str,
    /// If it is about no resource.
    pub path: Option<&'a str>,
    pub group: &'a str,
    pub resource: &'a str,
    pub subresource: &'a str,
    pub namespace: &'a str,
    pub name: &'a str,
}

impl<'a> Question<'a> {
    /// That of a request below an API version, whether or not there is such a resource. `selected`
    /// is the one name that its field selector allows.
    pub fn of(
        method: &Method,
        address: &'a Address,
        asks_to_watch: bool,
        selected: &'a str,
    ) -> Self {
        let Address { group, plural, name, subresource, namespace, .. } = address;
        let verb = match (method.as_str(), name.is_empty()) {
            ("GET" | "HEAD", _) if address.is_watch => "watch",
            ("GET" | "HEAD", true) if asks_to_watch => "watch",
            ("GET" | "HEAD", true) => "list",
            ("GET" | "HEAD", false) => "get",
            ("POST", _) => "create",
            ("PUT", _) => "update",
            ("PATCH", _) => "patch",
            ("DELETE", true) => "deletecollection",
            ("DELETE", false) => "delete",
            _ => "",
        };
        let is_selected = name.is_empty() && matches!(verb, "list" | "watch");
        Self {
            verb,
            path: None,
            group,
            resource: plural,
            subresource,
            // A namespace is in itself.
            namespace: if plural == "namespaces" && namespace.is_empty() {
                name
            } else {
                namespace
            },
            name: if is_selected { selected } else { name },
        }
    }

    /// The authorizer's reason may be empty.
    pub(super) fn refusal(&self, user: &User, reason: &str) -> Status {
        let asked = match self.path {
            Some(path) => format!("path {}", Quoted(path)),
            None => {
                let resource = [self.resource, self.subresource].join("/");
                let (resource, group) =
                    (Quoted(resource.trim_end_matches('/')), Quoted(self.group));
                let place = match self.namespace {
                    "" => "at the cluster scope".to_owned(),
                    namespace => format!("in the namespace {}", Quoted(namespace)),
                };
                format!("resource {resource} in API group {group} {place}")
            }
        };
        let why = format!("User {} cannot {} {asked}", Quoted(&user.name), self.verb);
        let why = why.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
        let colon = if reason.is_empty() { "" } else { ": " };
        let about = Details {
            name: self.name.to_owned(),
            group: self.group.to_owned(),
            kind: self.resource.to_owned(),
            ..Details::default()
        };
        let subject = if self.path.is_some() { String::new() } else { format!("{about} is ") };
        Status::new(Reason::Forbidden, format_args!("{subject}forbidden: {why}{colon}{reason}"))
            .with(about)
    }
}
