//! How current the server must be for a request, and whether it is ready for any.

use hyper::{Method, Request};
use typekube_object::Status;

use super::State;
use super::query::Query;
use super::reply::{self, Reply};
use crate::store::{Refusal, Revision};

pub fn is_health_check(path: &str) -> bool {
    matches!(path.trim_end_matches('/'), "/healthz" | "/livez" | "/readyz")
}

/// A server whose store is away is alive, but not ready.
pub fn health(state: &State, path: &str) -> Result<Reply, Status> {
    match state.registry.store.backend.outage().filter(|_| !path.starts_with("/livez")) {
        Some(why) => Err(Refusal::Unavailable(why).into()),
        None => Ok(reply::text("ok")),
    }
}

/// Whether a request must wait for what other servers have written. A read that names a revision
/// which this one has reached need not.
pub fn needs_latest<B>(state: &State, request: &Request<B>) -> bool {
    let (store, path) = (&state.registry.store, request.uri().path());
    // The router does not mind how many slashes a path begins with.
    let path = path.trim_start_matches('/');
    if !store.backend.is_shared() || !(path.starts_with("api") || path.starts_with("openapi")) {
        return false;
    }
    let asked = Query::of(request.uri()).text("resourceVersion").parse::<Revision>();
    request.method() != Method::GET || !asked.is_ok_and(|asked| asked <= store.cache.revision())
}
