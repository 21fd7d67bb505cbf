//! Watches. Each is a place in its resource's history, and moves on only as its client reads. One
//! that the history leaves behind ends with 410.

use std::sync::Arc;
use std::time::Duration;
use std::vec;

use futures_util::stream;
use serde_json::{Value, json};
use tokio::sync::watch::Receiver;
use tokio::time::{Instant, sleep_until};
use typekube_api::Verb;
use typekube_object::{Reason, Status};

use super::Call;
use super::options::{self, Selection};
use super::present::Presenter;
use crate::api::Api;
use crate::encoded::write_json;
use crate::http::media::{self, Encoding};
use crate::http::reply::{self, Reply};
use crate::http::router;
use crate::registry::Object;
use crate::store::{Cache, Change, Expired, Record, Revision};

const USUAL_LIFE: Duration = Duration::from_secs(45 * 60);
const BOOKMARK_INTERVAL: Duration = Duration::from_secs(60);
/// How long before its end a watch gets a bookmark, for a client whose own clock ends it too.
const BOOKMARK_LEAD: Duration = Duration::from_secs(2);
/// A chunk takes no more events once it is this large.
const CHUNK_BYTES: usize = 64 << 10;

struct Watch {
    cache: Arc<Cache>,
    presenter: Presenter,
    selection: Selection,
    /// What is still to be sent of the changes up to `reached`.
    pending: vec::IntoIter<Change>,
    reached: Revision,
    /// The last revision that the client has been told of.
    told: Revision,
    owes_end_of_initial_events: bool,
    has_sent_columns: bool,
    /// `None` if the client wants none.
    next_bookmark: Option<Instant>,
    deadline: Instant,
    changed: Receiver<()>,
    apis: Receiver<Arc<Api>>,
    stopping: Receiver<bool>,
}

impl Call<'_> {
    pub(super) async fn watch(&self) -> Result<Reply, Status> {
        if !self.served.resource().verbs.contains(&Verb::Watch) {
            return Err(router::method_not_allowed());
        }
        let seconds = self.query.integer("timeoutSeconds")?.filter(|seconds| *seconds != 0);
        let life = seconds
            .map(|seconds| Duration::from_secs(seconds.clamp(0, i32::MAX.into()).unsigned_abs()));
        options::check_list(self.query, true)?;
        let selection = Selection::of(self)?;
        if self.presenter.encoding == Encoding::Yaml {
            return Err(media::not_acceptable(&[
                "application/json;stream=watch",
                "application/vnd.kubernetes.protobuf;stream=watch",
            ]));
        }

        let registry = &self.state.registry;
        let (cache, collection) = (&registry.store.cache, &self.served.collection);
        let asked = options::revision(self.query)?;
        let streams = self.query.flag("sendInitialEvents").unwrap_or(asked == 0);
        let (pending, reached) = if streams {
            if let Err(status) = options::check_reached(asked, cache) {
                let mut event = Vec::new();
                write_event(&mut event, "ERROR", &status.to_value());
                return Ok(reply::bytes(200, media::JSON, event));
            }
            let page = cache.all(collection, &selection.prefix);
            let added = |(path, record): (_, Record)| Change {
                path,
                revision: record.revision,
                before: None,
                after: Some(record),
            };
            (page.records.into_iter().map(added).collect(), page.revision)
        } else {
            (Vec::new(), if asked == 0 { cache.revision() } else { asked })
        };
        let has_bookmarks = self.query.flag("allowWatchBookmarks") == Some(true);
        let deadline = Instant::now() + life.unwrap_or(USUAL_LIFE);
        let mut watch = Watch {
            cache: Arc::clone(cache),
            presenter: self.presenter.clone(),
            selection,
            pending: pending.into_iter(),
            reached,
            told: asked,
            owes_end_of_initial_events: streams && has_bookmarks,
            has_sent_columns: false,
            next_bookmark: has_bookmarks.then(|| next_bookmark(deadline)),
            deadline,
            changed: cache.subscribe(collection),
            apis: registry.apis(),
            stopping: self.state.stopping.subscribe(),
        };
        watch.localize().await?;
        Ok(reply::stream(stream::unfold(Some(watch), async |watch| {
            let (mut watch, mut chunk) = (watch?, Vec::new());
            let goes_on = watch.fill(&mut chunk).await.unwrap_or_else(|status| {
                // The failure may have come in the middle of an event.
                chunk.truncate(
                    chunk.iter().rposition(|byte| *byte == b'\n').map_or(0, |end| end + 1),
                );
                write_event(&mut chunk, "ERROR", &status.to_value());
                false
            });
            (!chunk.is_empty()).then(|| (chunk, goes_on.then_some(watch)))
        })))
    }
}

impl Watch {
    /// Waits until there is something to send, and tells whether more may follow it.
    async fn fill(&mut self, chunk: &mut Vec<u8>) -> Result<bool, Status> {
        loop {
            // Asked first, so that the last changes before the end are still sent.
            let is_over = self.is_over();
            let has_caught_up = self.catch_up(chunk).await?;
            if has_caught_up
                && self.next_bookmark.is_some_and(|due| is_over || due <= Instant::now())
            {
                self.next_bookmark = Some(next_bookmark(self.deadline));
                if self.reached > self.told && self.reached <= self.cache.revision() {
                    self.write_bookmark(json!({}), chunk);
                }
            }
            if is_over && has_caught_up {
                return Ok(false);
            } else if !chunk.is_empty() {
                return Ok(true);
            }
            tokio::select! {
                _ = self.changed.changed() => {}
                _ = self.apis.changed() => {}
                _ = self.stopping.changed() => {}
                () = sleep_until(self.next_bookmark.unwrap_or(self.deadline)) => {}
            }
        }
    }

    /// A change to its CRD ends a watch too, and the client starts another on the new schema.
    fn is_over(&mut self) -> bool {
        Instant::now() >= self.deadline
            || *self.stopping.borrow_and_update()
            || !self.apis.borrow_and_update().still_serves(&self.presenter.served)
    }

    /// Writes events until there are no more, or else until the chunk is full.
    async fn catch_up(&mut self, chunk: &mut Vec<u8>) -> Result<bool, Status> {
        while chunk.len() < CHUNK_BYTES {
            if let Some(change) = self.pending.next() {
                self.write_change(change, chunk)?;
            } else if std::mem::take(&mut self.owes_end_of_initial_events) {
                let metadata = json!({ "annotations": { "k8s.io/initial-events-end": "true" } });
                self.write_bookmark(metadata, chunk);
            } else {
                self.changed.mark_unchanged();
                let changes = self.cache.changes(&self.presenter.served.collection, self.reached);
                let (changes, reached) = changes.map_err(|Expired { oldest }| {
                    let message = format!("too old resource version: {} ({oldest})", self.reached);
                    Status::new(Reason::Expired, message)
                })?;
                (self.pending, self.reached) = (changes.into_iter(), reached);
                if self.pending.len() == 0 {
                    return Ok(true);
                }
                self.localize().await?;
            }
        }
        Ok(false)
    }

    /// Converts what the pending changes will show, or be selected by.
    async fn localize(&mut self) -> Result<(), Status> {
        let Self { selection, pending, presenter, cache, .. } = self;
        let changes =
            pending.as_mut_slice().iter_mut().filter(|change| selection.may_hold(&change.path));
        let records = changes.flat_map(|Change { before, after, .. }| {
            let before = before.as_mut().filter(|_| after.is_none() || !selection.is_whole());
            before.into_iter().chain(after)
        });
        presenter.served.localize(records, cache).await
    }

    /// An object that enters the selection is added, and one that leaves it is deleted.
    fn write_change(&mut self, change: Change, chunk: &mut Vec<u8>) -> Result<(), Status> {
        let Change { path, revision, before, after } = change;
        let selected = |record: Option<Record>| match record {
            Some(record) if self.selection.holds(&self.presenter.served, &path, &record)? => {
                Ok(Some(record))
            }
            _ => Ok::<_, Status>(None),
        };
        let (ty, record) = match (selected(before)?, selected(after)?) {
            (None, None) => return Ok(()),
            (None, Some(after)) => ("ADDED", after),
            (Some(_), Some(after)) => ("MODIFIED", after),
            (Some(before), None) => ("DELETED", Record { revision, ..before }),
        };
        self.told = revision;
        open_event(chunk, ty);
        let with_columns = !std::mem::replace(&mut self.has_sent_columns, true);
        self.presenter.write(Object::Stored(record), with_columns, chunk)?;
        chunk.extend(EVENT_END);
        Ok(())
    }

    fn write_bookmark(&mut self, mut metadata: Value, chunk: &mut Vec<u8>) {
        self.told = self.reached;
        metadata["resourceVersion"] = self.reached.to_string().into();
        write_event(chunk, "BOOKMARK", &self.presenter.bookmark(metadata));
    }
}

fn next_bookmark(deadline: Instant) -> Instant {
    let now = Instant::now();
    let last = deadline.checked_sub(BOOKMARK_LEAD).filter(|last| *last > now);
    last.unwrap_or(deadline).min(now + BOOKMARK_INTERVAL)
}

const EVENT_END: &[u8] = b"}\n";

fn open_event(chunk: &mut Vec<u8>, ty: &str) {
    for part in [r#"{"type":""#, ty, r#"","object":"#] {
        chunk.extend(part.as_bytes());
    }
}

fn write_event(chunk: &mut Vec<u8>, ty: &str, object: &Value) {
    open_event(chunk, ty);
    write_json(chunk, object);
    chunk.extend(EVENT_END);
}
