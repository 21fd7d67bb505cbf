//! What a cluster's controllers do about deletion: they collect the objects whose owners are gone,
//! and empty the namespaces that are going.
//!
//! Each round reads what has changed into the [`Graph`], which says what needs a look. The look is
//! taken at the store itself, so a round can be repeated, by this process or by another.

mod graph;
mod namespaces;
mod owners;

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::time::Duration;

use futures_util::future::select_all;
use futures_util::{FutureExt, StreamExt, stream};
use serde_json::Value;
use tokio::sync::watch;
use tokio::time::{Instant, sleep, sleep_until};
use typekube_api::Verb;
use typekube_api::crd::Scope;
use typekube_object::{Manager, Operation, Reason, Status};

use self::graph::Graph;
use crate::access::User;
use crate::api::{Api, Served};
use crate::http::State;
use crate::http::query::Query;
use crate::registry::{DeleteOptions, Intent, Preconditions, Registry, Requester, metadata};
use crate::store::{Key, Revision};

/// The least time between rounds, so that a busy server pays for few.
const PACE: Duration = Duration::from_millis(10);
/// The time until what has failed is tried again, as when a webhook is down.
const RETRY: Duration = Duration::from_secs(1);
/// How many objects are worked on at once, so that their writes share a sync.
const AT_ONCE: usize = 64;

struct Collector<'a> {
    registry: &'a Registry,
    graph: Graph,
    feeds: HashMap<Arc<str>, Feed>,
    /// The resource of each `apiVersion` and `kind` that has been served. One stays here when its
    /// CRD goes, since its objects may have had dependents.
    kinds: HashMap<(String, String), (Arc<str>, Scope)>,
    /// What could not be settled yet, and when it is to be tried again.
    postponed: HashSet<Key>,
    retry_at: Option<Instant>,
}

/// How far a resource has been read.
struct Feed {
    /// `None` once it is no longer served.
    served: Option<Arc<Served>>,
    reached: Revision,
    changed: watch::Receiver<()>,
}

/// Runs for as long as the server does.
pub async fn run(state: Arc<State>) {
    let registry = &state.registry;
    let mut collector = Collector {
        registry,
        graph: Graph::default(),
        feeds: HashMap::new(),
        kinds: HashMap::new(),
        postponed: HashSet::new(),
        retry_at: None,
    };
    let mut apis = registry.apis();
    apis.mark_changed();
    loop {
        if apis.has_changed().unwrap_or(false) {
            let api = Arc::clone(&apis.borrow_and_update());
            collector.follow(&api);
        }
        collector.round().await;
        let mut later_apis = apis.clone();
        let changes =
            collector.feeds.values_mut().map(|feed| feed.changed.changed().map(drop).boxed());
        let retry = collector.retry_at.map(|due| sleep_until(due).boxed());
        select_all(changes.chain([later_apis.changed().map(drop).boxed()]).chain(retry)).await;
        sleep(PACE).await;
    }
}

impl Collector<'_> {
    fn follow(&mut self, api: &Api) {
        self.feeds.values_mut().for_each(|feed| feed.served = None);
        for served in
            api.all_served().filter(|served| served.resource().verbs.contains(&Verb::Delete))
        {
            let (resource, collection) = (served.resource(), &served.collection);
            let kind = (resource.group_version().to_string(), resource.kind.gvk.kind.clone());
            self.kinds.insert(kind, (Arc::clone(collection), resource.scope));
            let feed = self.feeds.entry(Arc::clone(collection)).or_insert_with(|| {
                let cache = &self.registry.store.cache;
                let changed = cache.subscribe(collection);
                Feed { served: None, reached: self.graph.scan(cache, collection), changed }
            });
            // The version that is stored needs no conversion.
            if feed.served.is_none()
                || resource.crd_version().is_some_and(|version| version.storage)
            {
                feed.served = Some(Arc::clone(served));
            }
        }
        self.graph.doubt_all();
    }

    async fn round(&mut self) {
        let cache = &self.registry.store.cache;
        self.feeds.values_mut().for_each(|feed| feed.changed.mark_unchanged());
        let horizon = cache.revision();
        for (collection, feed) in &mut self.feeds {
            feed.reached = self.graph.catch_up(cache, collection, feed.reached, horizon);
        }
        if self.retry_at.take_if(|due| *due <= Instant::now()).is_some() {
            self.postponed.drain().for_each(|key| self.graph.doubt(key));
        }
        let doubted = self.graph.take_doubted();
        let looks: Vec<_> = doubted.into_iter().map(|key| self.look_at(key, horizon)).collect();
        let outcomes: Vec<_> = stream::iter(looks).buffer_unordered(AT_ONCE).collect().await;
        for (key, status) in outcomes.into_iter().filter_map(Result::err) {
            match status.reason {
                Reason::Conflict => self.graph.doubt(key),
                _ => {
                    self.postponed.insert(key);
                    self.retry_at.get_or_insert_with(|| Instant::now() + RETRY);
                }
            }
        }
    }

    async fn look_at(&self, key: Key, horizon: Revision) -> Result<(), (Key, Status)> {
        let served = self.feeds.get(&key.resource).and_then(|feed| feed.served.as_deref());
        let Some((served, record)) = served.zip(self.registry.store.cache.get(&key)) else {
            return Ok(());
        };
        let look = async {
            // The graph may lack dependents that were there before a change as late as this.
            if record.revision > horizon {
                return Err(Status::stale(served.resource(), &key.path));
            }
            let object = record.object.decode_metadata(record.revision)?;
            let subject = Subject { served, key: &key, object: &object };
            self.settle_ownership(subject).await?;
            self.empty_if_namespace(subject).await
        };
        match look.await {
            Err(status) if status.reason != Reason::NotFound => Err((key, status)),
            _ => Ok(()),
        }
    }

    /// Deletes an object, unless it has changed since it was looked at.
    async fn delete(&self, subject: Subject<'_>, policy: &str, by: &str) -> Result<(), Status> {
        let resource_version = Some(metadata(subject.object, "resourceVersion").to_owned());
        let options = DeleteOptions {
            propagation_policy: Some(policy.to_owned()),
            preconditions: Some(Preconditions { uid: None, resource_version }),
            user: Some(Arc::new(controller(by))),
            ..DeleteOptions::default()
        };
        self.registry.delete(subject.served, subject.key, &options).await.map(drop)
    }

    /// Patches an object as a client would, unless another has taken its name.
    async fn edit(
        &self,
        subject: Subject<'_>,
        subresource: &str,
        by: &str,
        change: impl Fn(&mut Value),
    ) -> Result<(), Status> {
        let ((namespace, name), user) = (Key::split(&subject.key.path), controller(by));
        let query = Query::of(&hyper::Uri::default());
        let mut intent = Intent {
            namespace,
            name,
            subresource,
            is_patch: true,
            requester: Some(Requester { user: &user, query: &query }),
            manager: Some(Manager {
                name: "kube-controller-manager",
                operation: Operation::Update,
            }),
            ..Intent::default()
        };
        let propose = |current: &Value| {
            let mut object = current.clone();
            if metadata(current, "uid") == metadata(subject.object, "uid") {
                change(&mut object);
            }
            Ok(object.into())
        };
        self.registry.update(subject.served, &mut intent, propose).await.map(drop)
    }
}

/// An object that is being looked at.
#[derive(Clone, Copy)]
struct Subject<'a> {
    served: &'a Served,
    key: &'a Key,
    /// Its metadata alone.
    object: &'a Value,
}

/// Who webhooks are told is asking.
fn controller(name: &str) -> User {
    User::service_account("kube-system", name).known()
}
