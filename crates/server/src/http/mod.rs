//! From a socket to a verb: TLS, authentication, routes and media types.

mod authentication;
mod connection;
#[expect(dead_code)]
pub mod connector;
pub mod media;
pub mod query;
pub mod reply;
pub mod router;
mod tls;

use std::net::SocketAddr;
use std::sync::Arc;

use hyper::body::Incoming;
use hyper::{Method, Request};
use tokio::sync::watch;
use typekube_api::Release;
use typekube_object::Status;

pub use connection::accept;
pub use tls::Tls;

use self::authentication::{Caller, Certificate};
use self::reply::Reply;
use crate::registry::Registry;
use crate::{discovery, explorer, verbs};

/// What all requests share.
pub struct State {
    pub registry: Registry,
    pub release: Release,
    /// Where clients reach the server.
    pub address: SocketAddr,
    /// The administrator's bearer token.
    pub token: String,
    pub stopping: watch::Sender<bool>,
}

/// Answers any request.
async fn answer(
    state: Arc<State>,
    certificate: Certificate,
    request: Request<Incoming>,
) -> Result<Reply, Status> {
    let caller = authentication::identify(certificate, request.headers(), &state.token)?;
    let path = request.uri().path();
    if let Some(file) = explorer::file_at(path) {
        return explorer::answer(file, request.method(), request.headers());
    }
    let is_health = matches!(path.trim_end_matches('/'), "/healthz" | "/livez" | "/readyz");
    let is_public = is_health || path.trim_end_matches('/') == "/version";
    if caller == Caller::Anonymous && !(is_public && request.method() == Method::GET) {
        return Err(authentication::forbid_anonymous(request.method(), request.uri()));
    }
    if is_health {
        return Ok(reply::text("ok"));
    }
    let api = state.registry.api();
    match discovery::Topic::of(path) {
        Some(topic) => discovery::answer(&state, api, topic, request.into_parts().0).await,
        None => verbs::answer(state, api, request).await,
    }
}
