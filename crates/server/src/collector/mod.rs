//! What a cluster's controllers do about deletion: they collect the objects whose owners are gone,
//! and empty the namespaces that are going.
//!
//! Each round reads what has changed into the [`Graph`], which says what needs a [`Look`]. The look
//! is taken at the store itself, so it can be repeated, by this process or by another.

mod graph;
mod kinds;
mod look;
mod namespaces;
mod owners;

use std::collections::{BTreeSet, HashMap, HashSet};
use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::time::Duration;

use futures_util::FutureExt;
use futures_util::future::select_all;
use tokio::sync::watch;
use tokio::task::JoinSet;
use tokio::time::{Instant, sleep, sleep_until};

use self::graph::Graph;
use self::kinds::Kinds;
use self::look::Look;
use crate::api::Api;
use crate::http::State;
use crate::registry::metadata;
use crate::store::{Key, Revision};

/// The least time between the rounds that changes call for, so that a busy server pays for few.
const PACE: Duration = Duration::from_millis(10);
/// The time until what has failed is tried again, as when a webhook is down.
const RETRY: Duration = Duration::from_secs(1);
/// How many objects of one resource are worked on at once, so that their writes share a sync.
const AT_ONCE: usize = 64;

struct Collector {
    state: Arc<State>,
    graph: Graph,
    kinds: Arc<Kinds>,
    feeds: HashMap<Arc<str>, Feed>,
    /// Each ends with whether its object is settled.
    looks: JoinSet<(Key, bool)>,
    /// What could not be settled yet, and when it is to be tried again.
    postponed: HashSet<Key>,
    retry_at: Option<Instant>,
}

/// How far a resource has been read, and the paths that await a look or are having one.
struct Feed {
    reached: Revision,
    changed: watch::Receiver<()>,
    waiting: BTreeSet<Arc<str>>,
    busy: BTreeSet<Arc<str>>,
}

/// Runs for as long as the server does.
pub async fn run(state: Arc<State>) {
    let mut apis = state.registry.apis();
    let mut collector = Collector {
        state,
        graph: Graph::default(),
        kinds: Arc::default(),
        feeds: HashMap::new(),
        looks: JoinSet::new(),
        postponed: HashSet::new(),
        retry_at: None,
    };
    apis.mark_changed();
    loop {
        if apis.has_changed().unwrap_or(false) {
            let api = Arc::clone(&apis.borrow_and_update());
            collector.follow(&api);
        }
        let horizon = collector.read_changes();
        collector.begin_looks(horizon);
        collector.wait(apis.clone()).await;
    }
}

impl Collector {
    fn follow(&mut self, api: &Api) {
        Arc::make_mut(&mut self.kinds).learn(api);
        let cache = &self.state.registry.store.cache;
        for collection in self.kinds.all().map(|served| &served.collection) {
            self.feeds.entry(Arc::clone(collection)).or_insert_with(|| Feed {
                changed: cache.subscribe(collection),
                reached: self.graph.scan(cache, collection),
                waiting: BTreeSet::new(),
                busy: BTreeSet::new(),
            });
        }
        self.graph.doubt_all();
    }

    /// Gives the revision up to which the graph is then complete.
    fn read_changes(&mut self) -> Revision {
        let cache = &self.state.registry.store.cache;
        self.feeds.values_mut().for_each(|feed| feed.changed.mark_unchanged());
        let horizon = cache.revision();
        for (collection, feed) in &mut self.feeds {
            feed.reached = self.graph.catch_up(cache, collection, feed.reached, horizon);
        }
        let is_due = self.retry_at.take_if(|due| *due <= Instant::now()).is_some();
        let retried = if is_due { std::mem::take(&mut self.postponed) } else { HashSet::new() };
        for Key { resource, path } in self.graph.take_doubted().into_iter().chain(retried) {
            if let Some(feed) = self.feeds.get_mut(&resource) {
                feed.waiting.insert(path);
            }
        }
        horizon
    }

    fn begin_looks(&mut self, horizon: Revision) {
        let cache = &self.state.registry.store.cache;
        for (collection, Feed { waiting, busy, .. }) in &mut self.feeds {
            let mut later = Vec::new();
            while busy.len() < AT_ONCE
                && let Some(path) = waiting.pop_first()
            {
                let key = Key { resource: Arc::clone(collection), path };
                let Some(record) = cache.get(&key) else { continue };
                // Past the horizon, the graph may lack dependents that were there before the change.
                if record.revision > horizon || busy.contains(&key.path) {
                    later.push(key.path);
                    continue;
                }
                let Ok(object) = record.object.decode_metadata(record.revision) else { continue };
                let uid = metadata(&object, "uid");
                let look = Look {
                    state: Arc::clone(&self.state),
                    kinds: Arc::clone(&self.kinds),
                    dependents: self.graph.dependents(uid).cloned().collect(),
                    is_blocked: self.graph.is_blocked(uid),
                    notice: self.graph.namespace_notice(&key),
                };
                busy.insert(Arc::clone(&key.path));
                self.looks.spawn(async move {
                    let outcome = AssertUnwindSafe(look.take(&key, &object)).catch_unwind().await;
                    (key, matches!(outcome, Ok(Ok(()))))
                });
            }
            waiting.extend(later);
        }
    }

    /// Ends when there may be more to do.
    async fn wait(&mut self, mut apis: watch::Receiver<Arc<Api>>) {
        let changes = self.feeds.values_mut().map(|feed| feed.changed.changed().map(drop).boxed());
        let retry = self.retry_at.map(|due| sleep_until(due).boxed());
        let calls = select_all(changes.chain([apis.changed().map(drop).boxed()]).chain(retry));
        let first = tokio::select! {
            Some(ended) = self.looks.join_next() => Some(ended),
            () = calls.map(drop) => None,
        };
        if first.is_none() {
            sleep(PACE).await;
        }
        let others = std::iter::from_fn(|| self.looks.try_join_next());
        for (key, is_settled) in first.into_iter().chain(others).flatten() {
            if let Some(feed) = self.feeds.get_mut(&key.resource) {
                feed.busy.remove(&key.path);
            }
            if !is_settled {
                self.postponed.insert(key);
                self.retry_at.get_or_insert_with(|| Instant::now() + RETRY);
            }
        }
    }
}
