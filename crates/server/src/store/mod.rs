//! Storage. All reads come from the [`Cache`]; a [`Backend`] orders the writes and feeds it.

mod cache;
mod embedded;
mod etcd;
mod memory;
#[cfg(test)]
mod tests;

use std::future::ready;
use std::path::Path;
use std::sync::Arc;

use futures_util::future::BoxFuture;
use typekube_object::{Details, Reason, Status};

pub use cache::{Cache, Expired, Page, Span};
pub use etcd::EtcdCluster;

use crate::Error;
use crate::credentials::Credentials;
use crate::encoded::Encoded;

/// The number of a write. One counter covers all resources, and clients see it as resourceVersion.
pub type Revision = u64;

/// The revision of an empty store, which no write has. Zero is taken: to a client it means "any".
pub const FIRST_REVISION: Revision = 1;

/// Where an object is kept.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Key {
    /// The resource with its group, such as `deployments.apps`.
    pub resource: Arc<str>,
    /// `NAMESPACE/NAME`, or a name alone. Lists are in its order.
    pub path: Arc<str>,
}

/// An encoded object, and the write that made it so.
#[derive(Clone, Debug)]
pub struct Record {
    pub revision: Revision,
    pub object: Arc<Encoded>,
}

/// A write that holds only if the object is still as the writer saw it.
pub struct Write {
    pub key: Key,
    /// The revision that the object must have, or `None` if it must not exist.
    pub expected: Option<Revision>,
    /// `None` removes the object.
    pub object: Option<Arc<Encoded>>,
}

/// A write that took place.
#[derive(Clone, Debug)]
pub struct Change {
    pub path: Arc<str>,
    pub revision: Revision,
    pub before: Option<Record>,
    pub after: Option<Record>,
}

/// Why a write did not take place.
#[derive(Clone, Debug, PartialEq)]
pub enum Refusal {
    /// Another write came first.
    Stale,
    /// The backend could not keep it.
    Failed(String),
    /// The backend takes no object of that size.
    TooLarge(String),
    /// The backend is away. The write has not taken place, and may be sent again.
    Unavailable(String),
    /// The backend went away during the write, which may have taken place all the same.
    InDoubt(String),
}

/// What keeps the objects.
pub trait Backend: Send + Sync {
    /// Ends when the write is as safe as this backend can make it, and the cache shows it.
    fn commit(&self, write: Write) -> BoxFuture<'_, Result<Revision, Refusal>>;

    /// The same for a write that has picked what its resource's other objects left free, as they
    /// were at a revision. It is stale if another server has written one of them since.
    fn commit_among_peers(
        &self,
        write: Write,
        _: Revision,
    ) -> BoxFuture<'_, Result<Revision, Refusal>> {
        self.commit(write)
    }

    /// Whether other servers may write to it.
    fn is_shared(&self) -> bool {
        false
    }

    /// Ends when the cache shows every write that any server has answered.
    fn catch_up(&self) -> BoxFuture<'_, Result<(), Refusal>> {
        Box::pin(ready(Ok(())))
    }

    /// Why it is away, if it is.
    fn outage(&self) -> Option<String> {
        None
    }

    /// Finishes the writes under way and refuses later ones.
    fn close(&self) {}
}

/// A backend, and the cache that it feeds.
pub struct Store {
    pub cache: Arc<Cache>,
    pub backend: Box<dyn Backend>,
}

impl Store {
    /// One that forgets everything when the process ends.
    pub fn in_memory() -> Self {
        let cache = Arc::new(Cache::new(FIRST_REVISION, []));
        Self { backend: Box::new(memory::Memory::new(Arc::clone(&cache))), cache }
    }

    /// One in a file, which is made if it is missing.
    pub fn embedded(file: &Path) -> Result<Self, Error> {
        embedded::open(file).map_err(|cause| Error::failed("open", file.display(), cause))
    }

    /// The credentials that all servers on an etcd cluster share, and the store there.
    pub fn in_etcd(cluster: EtcdCluster) -> Result<(Credentials, Self), Error> {
        etcd::open(cluster)
    }
}

impl From<Refusal> for Status {
    fn from(refusal: Refusal) -> Self {
        match refusal {
            Refusal::Stale => Self::new(Reason::Conflict, "another write came first"),
            Refusal::Failed(cause) => Self::internal(cause),
            Refusal::TooLarge(cause) => Self::new(
                Reason::RequestEntityTooLarge,
                format_args!("Request entity too large: {cause}"),
            ),
            Refusal::Unavailable(cause) => {
                Self::new(Reason::ServiceUnavailable, format_args!("etcd is unavailable: {cause}"))
                    .with(Details { retry_after_seconds: Some(1), ..Details::default() })
            }
            // With a time to retry after, client-go would repeat the write unasked.
            Refusal::InDoubt(cause) => Self::new(
                Reason::Timeout,
                format_args!("Timeout: etcd did not say whether the write took place: {cause}"),
            ),
        }
    }
}

impl Record {
    pub fn is_presumed(&self) -> bool {
        self.revision == FIRST_REVISION
    }
}

impl Key {
    /// The namespace is empty for an object that has none.
    pub fn new(resource: &Arc<str>, namespace: &str, name: &str) -> Self {
        let path = match namespace {
            "" => name.into(),
            _ => [namespace, "/", name].concat().into(),
        };
        Self { resource: Arc::clone(resource), path }
    }

    /// The namespace and the name in a path.
    pub fn split(path: &str) -> (&str, &str) {
        path.split_once('/').unwrap_or(("", path))
    }
}
