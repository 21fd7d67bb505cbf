//! The backend in an etcd cluster, which several servers may share. Each write is a transaction, and
//! the cache learns of it from one watch, as it learns of the others' writes.

mod follower;
mod layout;
mod load;
mod member;
mod messages;
mod start;

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use futures_util::future::BoxFuture;
use parking_lot::Mutex;
use tokio::sync::{oneshot, watch};
use tokio::time::{Instant, sleep, timeout_at};

pub use start::{EtcdCluster, open};

use self::layout::{FENCE, HEAD, WITHDRAWN};
use self::member::{Failure, Member};
use self::messages::{Call, Condition, Operation, Range, Transaction};
use super::{Backend, Cache, FIRST_REVISION, Refusal, Revision, Write};

/// How long one call may take. etcd itself waits much longer for a leader that has died.
const ATTEMPT: Duration = Duration::from_secs(2);
/// How long a request waits for etcd: enough for an election and a change of member. Once etcd has
/// been away for so long, requests fail at once.
const PATIENCE: Duration = Duration::from_secs(8);
/// Between attempts.
const PAUSE: Duration = Duration::from_millis(50);

const MAKE_ROOM: &str = "compact and defragment etcd or raise its --quota-backend-bytes, and then \
                         run `etcdctl alarm disarm`";

struct Etcd {
    shared: Arc<Shared>,
    /// The follower ends when this is dropped.
    _stop: oneshot::Sender<()>,
}

/// What requests and the follower have in common.
struct Shared {
    cache: Arc<Cache>,
    link: watch::Sender<Link>,
    /// The cache's revision, to be waited for.
    reached: watch::Sender<Revision>,
    /// The revision of the last fence.
    fenced: AtomicU64,
    /// The writes under way by their IDs, each with its revision once it has been seen.
    sent: Mutex<HashMap<Id, Option<Revision>>>,
    /// How many reads of the head have begun.
    head_reads: AtomicU64,
    /// The number of the last that found it, and what it found. Locked during a read.
    last_head: tokio::sync::Mutex<(u64, Revision)>,
}

type Id = [u8; 16];

enum Link {
    Up(Arc<Member>),
    Down { since: Instant, why: String },
}

impl Backend for Etcd {
    fn commit(&self, write: Write) -> BoxFuture<'_, Result<Revision, Refusal>> {
        Box::pin(self.shared.commit(write, None))
    }

    fn commit_among_peers(
        &self,
        write: Write,
        seen: Revision,
    ) -> BoxFuture<'_, Result<Revision, Refusal>> {
        Box::pin(self.shared.commit(write, Some(seen)))
    }

    fn is_shared(&self) -> bool {
        true
    }

    fn catch_up(&self) -> BoxFuture<'_, Result<(), Refusal>> {
        Box::pin(async {
            self.shared.catch_up(Instant::now() + PATIENCE).await.map_err(unavailable)
        })
    }

    fn outage(&self) -> Option<String> {
        match &*self.shared.link.borrow() {
            Link::Up(_) => None,
            Link::Down { why, .. } => Some(why.clone()),
        }
    }
}

impl Shared {
    fn new(cache: Arc<Cache>) -> Self {
        Self {
            link: watch::Sender::new(Link::Down {
                since: Instant::now(),
                why: "connecting".into(),
            }),
            reached: watch::Sender::new(cache.revision()),
            cache,
            fenced: AtomicU64::new(0),
            sent: Mutex::default(),
            head_reads: AtomicU64::new(0),
            last_head: tokio::sync::Mutex::default(),
        }
    }

    async fn commit(
        &self,
        write: Write,
        peers_seen: Option<Revision>,
    ) -> Result<Revision, Refusal> {
        let ticket = Ticket::new(self);
        let deadline = Instant::now() + PATIENCE;
        while Instant::now() < deadline {
            let member = self.member(deadline).await.map_err(unavailable)?;
            let seen = self.cache.revision();
            match member.ask(&transaction(&write, &ticket.id, seen, peers_seen), ATTEMPT).await {
                Ok(reply) if reply.has_succeeded => {
                    // It has taken place even if etcd goes away before the cache shows it.
                    let _ = self.reach(reply.header.revision, deadline).await;
                    return Ok(reply.header.revision);
                }
                Ok(_) => {
                    self.catch_up(deadline).await.map_err(unavailable)?;
                    if self.fenced.load(Ordering::SeqCst) <= seen {
                        return Err(Refusal::Stale);
                    }
                }
                Err(failure) if failure.is_too_large() => {
                    let limit = "etcd's limit is --max-request-bytes, 1.5 MiB by default";
                    return Err(Refusal::TooLarge(format!("{failure}; {limit}")));
                }
                Err(failure) if failure.is_full() => {
                    return Err(Refusal::Failed(format!("{failure}; {MAKE_ROOM}")));
                }
                Err(failure) if failure.is_lasting() => {
                    return Err(Refusal::Failed(failure.message));
                }
                Err(_) => {
                    let outcome = ticket.settle(deadline).await;
                    if let Some(revision) = outcome.map_err(|why| Refusal::InDoubt(why.message))? {
                        return Ok(revision);
                    }
                }
            }
        }
        Err(unavailable(Failure::new("it does not take writes in time")))
    }

    /// Ends when the cache shows every write that was answered before the call. Callers that wait
    /// together share one read.
    async fn catch_up(&self, deadline: Instant) -> Result<(), Failure> {
        let begun = self.head_reads.load(Ordering::SeqCst);
        let mut last = timeout_at(deadline, self.last_head.lock()).await.map_err(Failure::new)?;
        if last.0 <= begun {
            let number = self.head_reads.fetch_add(1, Ordering::SeqCst) + 1;
            let reply = self.insist(&Range::of(HEAD, 0), deadline).await?;
            *last = (number, reply.entries.first().map_or(0, |head| head.revision));
        }
        let revision = last.1;
        drop(last);
        self.reach(revision, deadline).await
    }

    async fn reach(&self, revision: Revision, deadline: Instant) -> Result<(), Failure> {
        let mut reached = self.reached.subscribe();
        let outcome = timeout_at(deadline, reached.wait_for(|&reached| reached >= revision)).await;
        outcome.map(drop).map_err(|_| Failure::new("its watch lags behind"))
    }

    /// Repeats a call that does no harm if it takes place twice.
    async fn insist<C: Call>(&self, call: &C, deadline: Instant) -> Result<C::Reply, Failure> {
        loop {
            match self.member(deadline).await?.ask(call, ATTEMPT).await {
                Err(failure) if !failure.is_lasting() && Instant::now() < deadline => {
                    sleep(PAUSE).await
                }
                outcome => return outcome,
            }
        }
    }

    async fn member(&self, deadline: Instant) -> Result<Arc<Member>, Failure> {
        let mut link = self.link.subscribe();
        loop {
            let (since, why) = match &*link.borrow_and_update() {
                Link::Up(member) => return Ok(Arc::clone(member)),
                Link::Down { since, why } => (*since, why.clone()),
            };
            let waiting = timeout_at(deadline.min(since + PATIENCE), link.changed());
            let _ = waiting.await.map_err(|_| Failure::new(why))?;
        }
    }
}

/// Holds if the object is as expected, and neither a fence nor a peer has come since the writer looked.
fn transaction(
    write: &Write,
    id: &Id,
    seen: Revision,
    peers_seen: Option<Revision>,
) -> Transaction {
    let place = layout::place_of(&write.key);
    let stored = write.expected.filter(|&revision| revision != FIRST_REVISION);
    let mut conditions = vec![
        Condition::written_at(&place, stored.unwrap_or(0)),
        Condition::unchanged_since(FENCE, seen),
    ];
    let peers = |seen| Condition::unchanged_since(&layout::folder_of(&write.key.resource), seen);
    conditions.extend(peers_seen.map(peers));
    let change = match &write.object {
        Some(object) => Operation::put(&place, object.bytes()),
        None if stored.is_some() => Operation::delete(&place),
        None => Operation::put(WITHDRAWN, place.as_bytes()),
    };
    Transaction { conditions, operations: vec![change, Operation::put(HEAD, id)] }
}

fn unavailable(failure: Failure) -> Refusal {
    Refusal::Unavailable(failure.message)
}

/// A write's place among those that the follower looks out for.
struct Ticket<'a> {
    shared: &'a Shared,
    id: Id,
}

impl<'a> Ticket<'a> {
    fn new(shared: &'a Shared) -> Self {
        let id = uuid::Uuid::new_v4().into_bytes();
        shared.sent.lock().insert(id, None);
        Self { shared, id }
    }

    /// The revision of a write that got no answer, or `None` if it has not taken place and never will.
    async fn settle(&self, deadline: Instant) -> Result<Option<Revision>, Failure> {
        let fence = self.shared.insist(&layout::fence(), deadline).await?;
        self.shared.reach(fence.header.revision, deadline).await?;
        let outcome = self.shared.sent.lock().get(&self.id).copied();
        outcome.ok_or_else(|| Failure::new("it has compacted its record of the write"))
    }
}

impl Drop for Ticket<'_> {
    fn drop(&mut self) {
        self.shared.sent.lock().remove(&self.id);
    }
}
