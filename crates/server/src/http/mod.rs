//! From a socket to a verb: TLS, authentication, routes and media types.

mod connection;
pub mod connector;
mod currency;
mod gate;
pub mod media;
pub mod query;
pub mod reply;
pub mod router;
mod tls;
mod unread;

use std::net::SocketAddr;
use std::sync::Arc;

use hyper::Request;
use hyper::body::Incoming;
use tokio::sync::watch;
use typekube_api::Release;
use typekube_object::Status;

pub use connection::accept;
pub use tls::Tls;

use self::reply::Reply;
use crate::access::{Authenticator, Certificate};
use crate::operation::{Monitor, Visit};
use crate::registry::Registry;
use crate::{discovery, explorer, verbs};

/// What all requests share.
pub struct State {
    pub registry: Registry,
    pub release: Release,
    /// Where clients reach the server.
    pub address: SocketAddr,
    pub authenticator: Authenticator,
    pub monitor: Monitor,
    pub stopping: watch::Sender<bool>,
}

/// Answers any request.
async fn answer(
    state: Arc<State>,
    certificate: Certificate,
    request: Request<Incoming>,
    visit: &Visit,
) -> Result<Reply, Status> {
    let path = request.uri().path();
    if let Some(file) = explorer::file_at(path) {
        return explorer::answer(file, request.method(), request.headers());
    }
    let caught_up = match currency::needs_latest(&state, &request) {
        true => state.registry.catch_up().await,
        false => Ok(()),
    };
    let api = state.registry.api();
    let user = gate::identify(&state, certificate, &request)?;
    visit.user.get_or_init(|| Arc::clone(&user));
    gate::authorize(&state, &api, &user, &request)?;
    // These two are needed most when the server is full.
    if currency::is_health_check(path) {
        return currency::health(&state, path);
    } else if path == "/metrics" {
        return Ok(state.monitor.report(&state.registry));
    }
    let _seat = state.monitor.load.seat(&user, &request)?;
    match discovery::Topic::of(path) {
        Some(topic) => discovery::answer(&state, api, topic, request.into_parts().0).await,
        // Discovery would rather be late than fail, and objects would not.
        None => {
            caught_up?;
            verbs::answer(Arc::clone(&state), api, &user, request).await
        }
    }
}
