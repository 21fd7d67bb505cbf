//! Who is asking. There is one user, the administrator, who may do anything.

use hyper::header::AUTHORIZATION;
use hyper::{HeaderMap, Method, Uri};
use subtle::ConstantTimeEq;
use typekube_object::field::Quoted;
use typekube_object::{Details, Reason, Status};

use super::query::Query;
use super::router::Address;

/// What a connection's handshake showed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Certificate {
    Absent,
    Trusted,
    Untrusted,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Caller {
    Administrator,
    Anonymous,
}

/// One good credential is enough. A caller with none but bad ones is refused, not anonymous.
pub fn identify(
    certificate: Certificate,
    headers: &HeaderMap,
    token: &str,
) -> Result<Caller, Status> {
    let authorization = headers.get(AUTHORIZATION).and_then(|value| value.to_str().ok());
    let bearer = authorization.and_then(|value| value.trim().split_once(' '));
    let bearer = bearer.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"));
    let is_ours = bearer.map(|(_, given)| given.as_bytes().ct_eq(token.as_bytes()).into());
    match (certificate, is_ours) {
        (Certificate::Trusted, _) | (_, Some(true)) => Ok(Caller::Administrator),
        (Certificate::Absent, None) => Ok(Caller::Anonymous),
        _ => Err(Status::new(Reason::Unauthorized, "Unauthorized")),
    }
}

/// The refusal says what was asked in RBAC's terms, whether or not there is such a thing.
pub fn forbid_anonymous(method: &Method, uri: &Uri) -> Status {
    const WHO: &str = r#"User "system:anonymous""#;
    let Some(address) = Address::parse(uri.path()) else {
        let (verb, path) = (method.as_str().to_lowercase(), Quoted(uri.path()));
        let message = format!("forbidden: {WHO} cannot {verb} path {path}");
        return Status::new(Reason::Forbidden, message).with(Details::default());
    };
    let Address { group, plural, name, subresource, .. } = &address;
    let is_watch =
        address.is_watch || name.is_empty() && Query::of(uri).flag("watch") == Some(true);
    let verb = match (method.as_str(), name.is_empty()) {
        ("GET" | "HEAD", _) if is_watch => "watch",
        ("GET" | "HEAD", true) => "list",
        ("GET" | "HEAD", false) => "get",
        ("POST", _) => "create",
        ("PUT", _) => "update",
        ("PATCH", _) => "patch",
        ("DELETE", true) => "deletecollection",
        ("DELETE", false) => "delete",
        _ => "",
    };
    let resource = [&**plural, subresource].join("/");
    let place = match if plural == "namespaces" { name } else { &address.namespace } {
        namespace if namespace.is_empty() => "at the cluster scope".to_owned(),
        namespace => format!("in the namespace {}", Quoted(namespace)),
    };
    let about = Details {
        name: name.to_string(),
        group: group.to_string(),
        kind: plural.to_string(),
        ..Details::default()
    };
    let (resource, group) = (Quoted(resource.trim_end_matches('/')), Quoted(group));
    let message = format!(
        "{about} is forbidden: {WHO} cannot {verb} resource {resource} in API group {group} {place}"
    );
    Status::new(Reason::Forbidden, message).with(about)
}
