//! Requests for objects: one module for each kind of thing that can be asked.

mod delete;
mod list;
mod options;
mod pods;
mod posted;
mod present;
mod reviews;
mod token;
mod watch;
mod write;

use std::sync::Arc;

use hyper::Request;
use hyper::body::{Body, Incoming};
use hyper::header::USER_AGENT;
use typekube_api::Exchange;
use typekube_api::route::{Action, Route};
use typekube_object::{Manager, Reason, Status};

use self::present::Presenter;
use crate::access::User;
use crate::api::{Api, Served};
use crate::http::State;
use crate::http::media::{self, Encoding};
use crate::http::query::Query;
use crate::http::reply::{self, Reply};
use crate::http::router::{self, Address};
use crate::registry::Object;

/// A request that has a route.
struct Call<'a> {
    state: &'a Arc<State>,
    api: &'a Api,
    user: &'a Arc<User>,
    served: &'a Arc<Served>,
    route: Route<'a>,
    address: &'a Address<'a>,
    query: &'a Query,
    content_type: &'static str,
    /// Who a write is recorded under.
    manager: &'a str,
    presenter: Presenter,
    warnings: Vec<String>,
}

pub async fn answer(
    state: Arc<State>,
    api: Arc<Api>,
    user: &Arc<User>,
    request: Request<Incoming>,
) -> Result<Reply, Status> {
    let (head, body) = request.into_parts();
    let address = Address::parse(head.uri.path()).ok_or_else(router::not_found)?;
    let (served, route) = router::route(&api, &head.method, &address)?;
    if route.subresource.is_some_and(|below| !matches!(below.exchange, Exchange::Objects(_))) {
        state.registry.get(served, &address.namespace, &address.name)?;
        let message = format!("typekube runs no containers, so it has no {}", address.subresource);
        return Err(Status::new(Reason::BadRequest, message));
    }
    let (content_type, mut encoding, view) =
        media::negotiate(&route, &head.headers, !body.is_end_stream())?;
    let query = &Query::of(&head.uri);
    let agent = head.headers.get(USER_AGENT).and_then(|agent| agent.to_str().ok());
    let is_person = agent.is_some_and(|agent| {
        ["curl", "Wget", "Mozilla"].iter().any(|name| agent.starts_with(name))
    });
    if encoding == Encoding::Json && query.flag("pretty").unwrap_or(is_person) {
        encoding = Encoding::IndentedJson;
    }

    let manager = match query.text("fieldManager") {
        "" if head.method.is_safe() => String::new(),
        "" => Manager::name_of_agent(agent.unwrap_or_default()),
        name => name.to_owned(),
    };

    let presenter = Presenter::new(served, encoding, view, query)?;
    let warnings = served.resource().deprecation().into_iter().collect();
    let (state, api, address, manager) = (&state, &*api, &address, &*manager);
    let mut call = Call {
        state,
        api,
        user,
        served,
        route,
        address,
        query,
        content_type,
        manager,
        presenter,
        warnings,
    };
    let outcome = call.perform(body).await;
    let mut reply = outcome.unwrap_or_else(|status| reply::failure_as(&status, encoding));
    reply::warn(&mut reply, &call.warnings);
    Ok(reply)
}

impl Call<'_> {
    async fn perform(&mut self, body: Incoming) -> Result<Reply, Status> {
        match self.route.action {
            Action::Get => self.get().await,
            Action::List if self.query.flag("watch") != Some(true) => self.list().await,
            Action::List | Action::Watch | Action::WatchList => self.watch().await,
            Action::Post => match self.asked() {
                Some(asked) => self.answer_post(asked, &media::read(body).await?).await,
                None => self.create(&media::read(body).await?).await,
            },
            Action::Put => self.update(&media::read(body).await?).await,
            Action::Patch => self.patch(&media::read(body).await?).await,
            Action::Delete => self.delete(&media::read(body).await?).await,
            Action::DeleteCollection => self.delete_collection(&media::read(body).await?).await,
            Action::Connect => Err(router::method_not_allowed()),
        }
    }

    async fn get(&self) -> Result<Reply, Status> {
        let registry = &self.state.registry;
        options::check_reached(options::revision(self.query)?, &registry.store.cache)?;
        let record = registry.get(self.served, &self.address.namespace, &self.address.name)?;
        self.show(200, Object::Stored(record)).await
    }

    /// Replies with an object, or with its scale if the route is about that.
    async fn show(&self, code: u16, mut object: Object) -> Result<Reply, Status> {
        if let Object::Stored(record) = &mut object {
            self.served.localize([record], &self.state.registry.store.cache).await?;
        }
        if self.address.subresource != "scale" {
            return self.presenter.object(code, object);
        }
        let scale = self.served.strategy.scale(&object.into_value(self.served)?)?;
        Ok(reply::value(code, &scale, self.presenter.encoding))
    }
}
