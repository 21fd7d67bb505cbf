//! What it takes to run the server for others: a bound on its load, metrics and a log.

mod load;
mod log;
mod metrics;

use std::sync::{Arc, OnceLock};
use std::time::Instant;

use hyper::{Method, Request, Uri};

use self::load::Load;
use self::log::Log;
use self::metrics::Metrics;
use crate::access::{Question, User};
use crate::api::Api;
use crate::http::query::Query;
use crate::http::reply::Reply;
use crate::http::router::{self, Address};
use crate::registry::Registry;

/// How a server is to be run.
#[derive(Clone, Copy)]
pub struct Operation {
    /// Whether it deletes the objects whose owners are gone, and empties deleted namespaces.
    pub collects_garbage: bool,
    /// How many requests are worked on at once. Open watches and health checks do not count.
    pub max_in_flight: u32,
    /// Whether the group `system:masters` is free of that bound, as on a cluster.
    pub exempts_masters: bool,
    /// Whether each request gets a line of JSON on standard error.
    pub logs_requests: bool,
}

impl Operation {
    /// kube-apiserver's two limits, added up.
    pub const USUAL_IN_FLIGHT: u32 = 600;
    /// As good as no bound.
    pub const MOST_IN_FLIGHT: u32 = 1_000_000;
}

/// What all requests pass.
pub struct Monitor {
    pub load: Load,
    metrics: Metrics,
    log: Option<Log>,
}

/// A request under way.
pub struct Visit {
    began: Instant,
    method: Method,
    uri: Uri,
    /// Set once it is known.
    pub user: OnceLock<Arc<User>>,
}

/// What a request is about. Only what is served is named, so a client cannot make up new series.
#[derive(
    Clone, Debug, Default, PartialEq, Eq, Hash, prometheus_client::encoding::EncodeLabelSet,
)]
struct Topic {
    verb: String,
    group: String,
    version: String,
    resource: String,
    subresource: String,
}

impl Monitor {
    pub fn new(operation: Operation) -> Self {
        let log = operation.logs_requests.then(Log::start);
        Self { load: Load::new(operation), metrics: Metrics::default(), log }
    }

    /// Counts and logs a request when its reply begins.
    pub fn record(&self, visit: &Visit, api: &Api, code: u16) {
        let (topic, seconds) = (Topic::of(visit, api), visit.began.elapsed().as_secs_f64());
        if let Some(log) = &self.log {
            log.write(visit, &topic.verb, code, seconds);
        }
        self.metrics.count(topic, code, seconds);
    }

    /// The answer to `/metrics`.
    pub fn report(&self, registry: &Registry) -> Reply {
        self.metrics.report(registry, self.load.in_flight())
    }
}

impl Visit {
    pub fn begin<B>(request: &Request<B>) -> Self {
        let (method, uri) = (request.method().clone(), request.uri().clone());
        Self { began: Instant::now(), method, uri, user: OnceLock::new() }
    }
}

impl Topic {
    fn of(visit: &Visit, api: &Api) -> Self {
        let verb = match visit.method.as_str() {
            known @ ("GET" | "HEAD" | "POST" | "PUT" | "PATCH" | "DELETE") => known,
            _ => "other",
        };
        let Some(address) = Address::parse(visit.uri.path()) else {
            return Self { verb: verb.to_owned(), ..Self::default() };
        };
        let asks_to_watch = Query::of(&visit.uri).flag("watch") == Some(true);
        let verb = match Question::of(&visit.method, &address, asks_to_watch, "").verb {
            "list" => "LIST",
            "watch" => "WATCH",
            _ => verb,
        };
        let Some(resource) = router::served(api, &address).map(|served| served.resource()) else {
            return Self { verb: verb.to_owned(), ..Self::default() };
        };
        let below = resource.subresources.iter().find(|below| below.name == address.subresource);
        Self {
            verb: verb.to_owned(),
            group: resource.group_version().group.clone(),
            version: resource.group_version().version.clone(),
            resource: resource.plural.clone(),
            subresource: below.map(|below| below.name.to_string()).unwrap_or_default(),
        }
    }
}
