//! Keeps the cache in step with etcd, through whichever member answers.

use std::convert::Infallible;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use tokio::time::{Instant, sleep, timeout};

use super::layout::{self, FENCE, HEAD, ROOT, WITHDRAWN};
use super::load::{self, Snapshot};
use super::member::{Failure, Member, Replies};
use super::messages::{Compaction, Entry, Event, Watch, WatchReply, WatchedRange, end_of};
use super::{ATTEMPT, Link, PATIENCE, PAUSE, Shared};
use crate::encoded::Encoded;
use crate::http::connector::Connector;
use crate::store::Write;

/// How often the member is asked whether it is still there.
const HEARTBEAT: Duration = Duration::from_millis(500);

const REWOUND: &str =
    "it lacks writes that this server has seen, as after a restore; restart typekube";

pub struct Follower {
    pub shared: Arc<Shared>,
    /// The head as the cache has it.
    pub head: Entry,
}

impl Follower {
    pub async fn run(mut self, urls: impl Iterator<Item = &String>, connector: &Connector) {
        for url in urls {
            let Err(failure) = self.follow(Member::new(url, connector).into()).await;
            self.shared.link.send_modify(|link| {
                let since =
                    if let Link::Down { since, .. } = link { *since } else { Instant::now() };
                *link = Link::Down { since, why: format!("{url}: {failure}") };
            });
            sleep(PAUSE).await;
        }
    }

    async fn follow(&mut self, member: Arc<Member>) -> Result<Infallible, Failure> {
        match load::entry(&member, HEAD, self.shared.cache.revision()).await {
            Ok(head) if head == self.head => {}
            Err(failure) if failure.is_compacted() => self.start_over(&member).await?,
            Err(failure) if !failure.is_in_the_future() => return Err(failure),
            _ => return Err(Failure::new(REWOUND)),
        }
        let first_revision = self.shared.cache.revision() + 1;
        let watch =
            Watch { create: WatchedRange { key: ROOT.into(), end: end_of(ROOT), first_revision } };
        let events = timeout(ATTEMPT, member.open(&watch)).await.map_err(Failure::new)??;
        let shared = Arc::clone(&self.shared);
        shared.link.send_replace(Link::Up(Arc::clone(&member)));
        tokio::select! {
            failure = self.apply_all(events) => failure,
            failure = check_pulse(&shared, &member) => failure,
        }
    }

    /// etcd has forgotten the changes that the cache has missed.
    async fn start_over(&mut self, member: &Member) -> Result<(), Failure> {
        let Snapshot { head, records } = load::snapshot(member).await?;
        if head.revision <= self.shared.cache.revision() {
            return Err(Failure::new(REWOUND));
        }
        // Whether these took place can no longer be told.
        self.shared.sent.lock().retain(|_, revision| revision.is_some());
        self.shared.fenced.store(head.revision, Ordering::SeqCst);
        self.shared.cache.replace(head.revision, records);
        self.shared.reached.send_replace(head.revision);
        self.head = head;
        Ok(())
    }

    async fn apply_all(&mut self, mut replies: Replies<WatchReply>) -> Result<Infallible, Failure> {
        loop {
            let WatchReply { is_cancelled, reason, events } = replies.next().await?;
            if is_cancelled {
                return Err(Failure::new(format_args!("it ended the watch. {reason}")));
            }
            let Some(last) = events.last().map(|event| event.entry.revision) else { continue };
            let writes = events
                .into_iter()
                .filter_map(|event| Some((event.entry.revision, self.note(event)?)));
            let writes: Vec<_> = writes.collect();
            self.shared.cache.apply(writes);
            self.shared.cache.advance(last);
            self.shared.reached.send_replace(last);
        }
    }

    /// Gives the write if the event is about an object.
    fn note(&mut self, Event { is_delete, entry }: Event) -> Option<Write> {
        let (place, object) = match str::from_utf8(&entry.key).ok()? {
            WITHDRAWN => (&entry.value, None),
            FENCE => {
                self.shared.fenced.store(entry.revision, Ordering::SeqCst);
                return None;
            }
            HEAD => {
                if let Some(outcome) = self.shared.sent.lock().get_mut(&entry.value[..]) {
                    *outcome = Some(entry.revision);
                }
                self.head = entry;
                return None;
            }
            _ => (&entry.key, (!is_delete).then(|| Encoded::from_bytes(&entry.value))),
        };
        Some(Write { key: layout::key_at(place)?, expected: None, object })
    }
}

/// A member that hangs, or whose watch does, breaks no connection.
async fn check_pulse(shared: &Shared, member: &Member) -> Result<Infallible, Failure> {
    loop {
        sleep(HEARTBEAT).await;
        let head = load::entry(member, HEAD, 0).await?;
        shared.reach(head.revision, Instant::now() + PATIENCE).await?;
    }
}

/// Has etcd forget what is older than the interval. It would otherwise fill up.
pub async fn compact(shared: &Shared, interval: Duration) {
    loop {
        let revision = shared.cache.revision();
        sleep(interval).await;
        // Another process may have come first, and there is always a next time.
        let _ = shared.insist(&Compaction { revision }, Instant::now()).await;
    }
}
