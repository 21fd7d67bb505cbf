//! What every request passes first: authentication, impersonation and authorization.

use std::sync::Arc;

use hyper::Request;
use typekube_object::Status;

use super::State;
use super::query::Query;
use super::router::{self, Address};
use crate::access::{Certificate, Question, User};
use crate::api::Api;

/// The user that a request is made as.
pub fn identify<B>(
    state: &State,
    certificate: Certificate,
    request: &Request<B>,
) -> Result<Arc<User>, Status> {
    let (registry, headers) = (&state.registry, request.headers());
    let caller = state.authenticator.identify(certificate, headers, &registry.store.cache)?;
    Ok(registry.authorizer.impersonate(&caller, headers)?.map_or(caller, Arc::new))
}

/// Refuses a request that its user may not make.
pub fn authorize<B>(
    state: &State,
    api: &Api,
    user: &User,
    request: &Request<B>,
) -> Result<(), Status> {
    if user.is_master() {
        return Ok(());
    }
    let authorizer = &state.registry.authorizer;
    let (method, path) = (request.method(), request.uri().path());
    let Some(address) = Address::parse(path) else {
        let verb = &method.as_str().to_lowercase();
        let question = Question { verb, path: Some(path), ..Question::default() };
        return authorizer.check(user, &question);
    };
    // The selector is read just as the list will read it, so it cannot mean more there.
    let query = Query::of(request.uri());
    let selector = router::served(api, &address)
        .and_then(|served| served.strategy.selector("", query.text("fieldSelector")).ok());
    let selected = selector.as_ref().and_then(|selector| selector.name()).unwrap_or_default();
    let question = Question::of(method, &address, query.flag("watch") == Some(true), selected);
    authorizer.check(user, &question)
}
