//! Every object, and each resource's recent changes. Watchers read these at their own pace, so a
//! writer never waits for one.

use std::collections::{BTreeMap, HashMap, VecDeque};
use std::ops::Bound;
use std::sync::Arc;

use parking_lot::RwLock;
use tokio::sync::watch;

use super::{Change, FIRST_REVISION, Key, Record, Revision, Write};
use crate::encoded::Encoded;

/// How far back one resource can be listed and watched: in changes, and in the bytes of the
/// objects that they replaced.
pub(super) const HISTORY_CHANGES: usize = 10_000;
const HISTORY_BYTES: usize = 32 << 20;

/// How many changes a watcher takes at a time.
const BATCH: usize = 256;

pub struct Cache {
    state: RwLock<State>,
}

struct State {
    /// The revision at which the objects were loaded, before which no history is known.
    origin: Revision,
    revision: Revision,
    collections: HashMap<Arc<str>, Collection>,
}

#[derive(Default)]
struct Collection {
    records: BTreeMap<Arc<str>, Record>,
    history: VecDeque<Change>,
    history_bytes: usize,
    /// The last change that was dropped from the history.
    forgotten: Revision,
    changed: watch::Sender<()>,
}

/// The paths that start with a prefix and come after another.
#[derive(Clone, Copy, Default)]
pub struct Span<'a> {
    pub prefix: &'a str,
    pub after: Option<&'a str>,
}

/// Some of a span's objects, as they were at one revision.
pub struct Page {
    pub revision: Revision,
    pub records: Vec<(Arc<str>, Record)>,
    /// How many more the span holds.
    pub remaining: usize,
}

/// The history no longer reaches the revision that was asked for.
#[derive(Debug, PartialEq)]
pub struct Expired {
    pub oldest: Revision,
}

impl Cache {
    pub fn new(revision: Revision, records: impl IntoIterator<Item = (Key, Record)>) -> Self {
        let mut collections = HashMap::<_, Collection>::new();
        for (key, record) in records {
            collections.entry(key.resource).or_default().records.insert(key.path, record);
        }
        Self { state: RwLock::new(State { origin: revision, revision, collections }) }
    }

    /// The revision of the last write.
    pub fn revision(&self) -> Revision {
        self.state.read().revision
    }

    pub fn get(&self, key: &Key) -> Option<Record> {
        self.state.read().collections.get(&key.resource)?.records.get(&key.path).cloned()
    }

    /// The objects whose paths start with a prefix, as they are now.
    pub fn all(&self, resource: &str, prefix: &str) -> Page {
        let state = self.state.read();
        let records = state.collections.get(resource).into_iter();
        let records =
            records.flat_map(|collection| collection.within(Span { prefix, after: None }));
        let records = records.map(|(path, record)| (Arc::clone(path), record.clone())).collect();
        Page { revision: state.revision, records, remaining: 0 }
    }

    /// The first objects of a span, as they were at a past revision or else as they are now.
    pub fn page(
        &self,
        resource: &str,
        span: Span,
        at: Option<Revision>,
        limit: usize,
    ) -> Result<Page, Expired> {
        let state = self.state.read();
        let revision = at.unwrap_or(state.revision);
        let collection = state.collections.get(resource);
        state.check_reach(collection, revision)?;
        let mut records = collection.into_iter().flat_map(|found| found.as_of(revision, span));
        let owned = |(path, record): (&Arc<str>, &Record)| (Arc::clone(path), record.clone());
        let first = records.by_ref().take(limit).map(owned).collect();
        Ok(Page { revision, records: first, remaining: records.count() })
    }

    /// The next changes after a revision, and the revision up to which they are complete.
    pub fn changes(
        &self,
        resource: &str,
        after: Revision,
    ) -> Result<(Vec<Change>, Revision), Expired> {
        let state = self.state.read();
        let collection = state.collections.get(resource);
        state.check_reach(collection, after)?;
        let later = || collection.into_iter().flat_map(|found| found.since(after));
        // In etcd, changes can share a revision.
        let reached = later().nth(BATCH - 1).map_or(state.revision, |last| last.revision);
        let changes = later().take_while(|change| change.revision <= reached).cloned().collect();
        Ok((changes, reached.max(after)))
    }

    /// A signal that a resource has changed.
    pub fn subscribe(&self, resource: &Arc<str>) -> watch::Receiver<()> {
        self.state.write().collections.entry(Arc::clone(resource)).or_default().changed.subscribe()
    }

    /// Shows an object that no backend keeps, as if it had always been there.
    pub fn presume(&self, key: Key, object: Arc<Encoded>) {
        let mut state = self.state.write();
        let records = &mut state.collections.entry(key.resource).or_default().records;
        // Another server may just have stored one.
        if records.get(&key.path).is_none_or(Record::is_presumed) {
            records.insert(key.path, Record { revision: FIRST_REVISION, object });
        }
    }

    pub fn stop_presuming(&self, key: &Key) {
        if let Some(Collection { records, .. }) =
            self.state.write().collections.get_mut(&key.resource)
            && records.get(&key.path).is_some_and(Record::is_presumed)
        {
            records.remove(&key.path);
        }
    }

    /// Shows writes that a backend has kept, in the order of their revisions.
    pub(super) fn apply(&self, writes: impl IntoIterator<Item = (Revision, Write)>) {
        let mut state = self.state.write();
        for (revision, Write { key, object, .. }) in writes {
            state.revision = revision;
            let collection = state.collections.entry(key.resource).or_default();
            let after = object.map(|object| Record { revision, object });
            let before = match &after {
                Some(record) => collection.records.insert(Arc::clone(&key.path), record.clone()),
                None => collection.records.remove(&key.path),
            };
            collection.remember(Change { path: key.path, revision, before, after });
        }
    }

    /// Notes that no object has changed up to a revision.
    pub(super) fn advance(&self, revision: Revision) {
        self.state.write().revision = revision;
    }

    /// Shows the objects of a later revision. The changes between are unknown, so every watch expires.
    pub(super) fn replace(&self, revision: Revision, records: Vec<(Key, Record)>) {
        let mut state = self.state.write();
        (state.origin, state.revision) = (revision, revision);
        for collection in state.collections.values_mut() {
            collection.records.retain(|_, record| record.is_presumed());
            (collection.history, collection.history_bytes) = (VecDeque::new(), 0);
            collection.changed.send_replace(());
        }
        for (key, record) in records {
            state.collections.entry(key.resource).or_default().records.insert(key.path, record);
        }
    }
}

impl State {
    fn check_reach(&self, collection: Option<&Collection>, to: Revision) -> Result<(), Expired> {
        let oldest = collection.map_or(0, |found| found.forgotten).max(self.origin);
        if to < oldest { Err(Expired { oldest }) } else { Ok(()) }
    }
}

impl Collection {
    fn remember(&mut self, change: Change) {
        let weight =
            |change: &Change| change.before.as_ref().map_or(0, |old| old.object.bytes().len());
        self.history_bytes += weight(&change);
        self.history.push_back(change);
        while (self.history.len() > HISTORY_CHANGES || self.history_bytes > HISTORY_BYTES)
            && let Some(oldest) = self.history.pop_front()
        {
            self.history_bytes -= weight(&oldest);
            self.forgotten = oldest.revision;
        }
        self.changed.send_replace(());
    }

    fn since(&self, revision: Revision) -> impl DoubleEndedIterator<Item = &Change> {
        self.history.range(self.history.partition_point(|change| change.revision <= revision)..)
    }

    fn within<'a>(&'a self, span: Span<'a>) -> impl Iterator<Item = (&'a Arc<str>, &'a Record)> {
        let after = span.after.filter(|after| *after >= span.prefix);
        let start = after.map_or(Bound::Included(span.prefix), Bound::Excluded);
        let records = self.records.range::<str, _>((start, Bound::Unbounded));
        records.take_while(move |(path, _)| path.starts_with(span.prefix))
    }

    /// The records that have not changed since a revision, merged with those that were replaced.
    fn as_of<'a>(
        &'a self,
        revision: Revision,
        span: Span<'a>,
    ) -> impl Iterator<Item = (&'a Arc<str>, &'a Record)> {
        let was_there = move |(_, record): &(_, &Record)| record.revision <= revision;
        let replaced = self.since(revision).filter(|change| span.holds(&change.path));
        let replaced = replaced.filter_map(|change| Some((&change.path, change.before.as_ref()?)));
        let replaced: BTreeMap<_, _> = replaced.filter(was_there).collect();
        let mut replaced = replaced.into_iter().peekable();
        let mut unchanged = self.within(span).filter(was_there).peekable();
        std::iter::from_fn(move || {
            let comes_first =
                |(old, _): &(&Arc<str>, _)| unchanged.peek().is_none_or(|(path, _)| old < path);
            replaced.next_if(comes_first).or_else(|| unchanged.next())
        })
    }
}

impl Span<'_> {
    fn holds(&self, path: &str) -> bool {
        path.starts_with(self.prefix) && self.after.is_none_or(|after| path > after)
    }
}
