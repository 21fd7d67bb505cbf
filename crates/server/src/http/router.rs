//! Finds a request's row of the route table. As in go-restful, the path narrows the rows down first
//! and then the method; media types come after that.

use std::borrow::Cow;
use std::sync::Arc;

use percent_encoding::percent_decode_str;
use typekube_api::route::{Action, Method, Route, Target};
use typekube_object::field::Quoted;
use typekube_object::{Details, Reason, Status, names};

use crate::api::{Api, Served};

/// The parts of a path below an API version. Those that it lacks are empty.
#[derive(Debug, Default, PartialEq)]
pub struct Address<'a> {
    pub group: Cow<'a, str>,
    pub version: Cow<'a, str>,
    /// Whether it has the old `/watch/` prefix.
    pub is_watch: bool,
    pub namespace: Cow<'a, str>,
    pub plural: Cow<'a, str>,
    pub name: Cow<'a, str>,
    pub subresource: Cow<'a, str>,
    /// Whether it goes on below the subresource.
    pub has_more: bool,
}

impl<'a> Address<'a> {
    pub fn parse(path: &'a str) -> Option<Self> {
        let segments: Vec<_> = path.trim_matches('/').split('/').collect();
        let (group, version, rest) = match &segments[..] {
            _ if segments.contains(&"") => return None,
            ["api", version, rest @ ..] => ("", *version, rest),
            ["apis", group, version, rest @ ..] => (*group, *version, rest),
            _ => return None,
        };
        let (is_watch, rest) = match rest {
            ["watch", rest @ ..] => (true, rest),
            _ => (false, rest),
        };
        let (namespace, rest) = match rest {
            // A namespace's own subresources stand where a resource in it would.
            ["namespaces", _, "status" | "finalize"] if group.is_empty() => ("", rest),
            ["namespaces", namespace, rest @ ..] if !rest.is_empty() => (*namespace, rest),
            _ => ("", rest),
        };
        let decode = |segment| percent_decode_str(segment).decode_utf8_lossy();
        let optional = |index| decode(rest.get(index).copied().unwrap_or_default());
        Some(Self {
            group: decode(group),
            version: decode(version),
            is_watch,
            namespace: decode(namespace),
            plural: decode(rest.first()?),
            name: optional(1),
            subresource: optional(2),
            has_more: rest.len() > 3,
        })
    }

    fn fits(&self, route: &Route) -> bool {
        route.is_namespaced() != self.namespace.is_empty()
            && route.is_named() != self.name.is_empty()
            && route.subresource.map_or("", |below| &below.name) == self.subresource
            && matches!(route.action, Action::Watch | Action::WatchList) == self.is_watch
            && (route.target == Target::Below) == self.has_more
    }
}

pub fn route<'a>(
    api: &'a Api,
    method: &hyper::Method,
    address: &Address,
) -> Result<(&'a Arc<Served>, Route<'a>), Status> {
    let served = served(api, address).ok_or_else(not_found)?;
    // An escaped slash would reach across the parts of a key.
    if address.name.contains('/') || address.namespace.contains('/') {
        return Err(not_found());
    }
    let (resource, name) = (served.resource(), &*address.name);
    let mut routes = resource.routes().filter(|route| address.fits(route)).peekable();
    if routes.peek().is_none() {
        let is_below_custom = resource.is_custom() && !address.subresource.is_empty();
        return Err(if is_below_custom { Status::not_found(resource, name) } else { not_found() });
    }
    let route = routes.find(|route| name_of(route.method) == method.as_str());
    let route = route.ok_or_else(method_not_allowed)?;
    match names::path_segment(name).join(", ") {
        faults if faults.is_empty() => Ok((served, route)),
        faults => Err(Status::bad_request(format_args!(
            "Name parameter invalid: {}: {faults}",
            Quoted(name)
        ))),
    }
}

/// The resource that an address is in.
pub fn served<'a>(api: &'a Api, address: &Address) -> Option<&'a Arc<Served>> {
    let Address { group, version, plural, .. } = address;
    api.served(&match &**group {
        "" => format!("/api/{version}/{plural}"),
        _ => format!("/apis/{group}/{version}/{plural}"),
    })
}

pub fn not_found() -> Status {
    Status::new(Reason::NotFound, "the server could not find the requested resource")
        .with(Details::default())
}

pub fn method_not_allowed() -> Status {
    let message = "the server does not allow this method on the requested resource";
    Status::new(Reason::MethodNotAllowed, message).with(Details::default())
}

fn name_of(method: Method) -> &'static str {
    match method {
        Method::Get => "GET",
        Method::Head => "HEAD",
        Method::Options => "OPTIONS",
        Method::Post => "POST",
        Method::Put => "PUT",
        Method::Patch => "PATCH",
        Method::Delete => "DELETE",
    }
}

#[cfg(test)]
mod tests {
    use super::Address;

    fn parts(path: &str) -> Option<String> {
        let Address { namespace, plural, name, subresource, .. } = Address::parse(path)?;
        Some([namespace, plural, name, subresource].join("|"))
    }

    #[test]
    fn a_namespace_is_an_object_until_a_resource_follows_it() {
        assert_eq!(parts("/api/v1/namespaces/a").unwrap(), "|namespaces|a|");
        assert_eq!(parts("/api/v1/namespaces/a/status").unwrap(), "|namespaces|a|status");
        assert_eq!(parts("/api/v1/namespaces/a/pods/").unwrap(), "a|pods||");
        assert_eq!(parts("/apis/g/v1/watch/namespaces/a/beds/x%3Ay").unwrap(), "a|beds|x:y|");
        assert_eq!(parts("/apis/g/v1"), None);
        assert_eq!(parts("/api/v1/namespaces//pods"), None);
    }
}
