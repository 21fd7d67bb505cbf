//! The life of objects in the store, whoever asks: a client, or the server itself.

mod admission;
mod conclusion;
mod definitions;
mod delete;
mod deletion;
pub mod namespaces;
mod sharing;
pub mod standard;
mod write;

use std::sync::Arc;

use serde_json::Value;
use tokio::sync::{Mutex, RwLock, watch};
use typekube_api::Catalog;
use typekube_object::{FieldValidation, Manager, Status};

pub use admission::Requester;
pub use definitions::Given;
pub use delete::Deleted;
pub use deletion::{DeleteOptions, FOREGROUND, ORPHAN, Preconditions, finalizers};

use self::sharing::Followed;
use crate::access::{Authorizer, Mode};
use crate::api::{Api, Served};
use crate::store::{Key, Record, Refusal, Revision, Store, Write};
use crate::webhooks::Webhooks;

/// The store, and the API that its CRDs add up to.
pub struct Registry {
    pub store: Store,
    pub authorizer: Authorizer,
    webhooks: Webhooks,
    api: watch::Sender<Arc<Api>>,
    /// Shared by creates, from their checks to their commit. Whoever empties a resource passes
    /// through it first, so that no create that saw the resource open is still under way.
    creating: RwLock<()>,
    /// Held by a write that picks what its peers have left free.
    allocating: Mutex<()>,
    /// Held from reading a CRD until the API shows it, so that the last reader has the last word.
    redefining: parking_lot::Mutex<()>,
    followed: Followed,
}

/// What a write says beside its object.
#[derive(Default)]
pub struct Intent<'a> {
    pub namespace: &'a str,
    /// Empty for a create that takes the name from the object.
    pub name: &'a str,
    pub subresource: &'a str,
    pub is_patch: bool,
    pub requester: Option<Requester<'a>>,
    pub manager: Option<Manager<'a>>,
    pub is_dry_run: bool,
    pub field_validation: FieldValidation,
    /// What the client is to be told, even if the write fails.
    pub warnings: Vec<String>,
}

/// What an operation has to show.
pub enum Object {
    Stored(Record),
    /// One that is not in the store, such as that of a dry run.
    Loose(Value),
}

impl Registry {
    pub fn new(store: Store, catalog: Catalog, mode: Mode) -> Self {
        let api = watch::Sender::new(Arc::new(Api::default().with(catalog)));
        Self {
            authorizer: Authorizer::new(&store.cache, mode),
            webhooks: Webhooks::new(&store.cache),
            followed: Followed::new(&store.cache),
            store,
            api,
            creating: RwLock::default(),
            allocating: Mutex::default(),
            redefining: parking_lot::Mutex::default(),
        }
    }

    /// What is served now.
    pub fn api(&self) -> Arc<Api> {
        Arc::clone(&self.api.borrow())
    }

    /// What is served from now on.
    pub fn apis(&self) -> watch::Receiver<Arc<Api>> {
        self.api.subscribe()
    }

    pub fn get(&self, served: &Served, namespace: &str, name: &str) -> Result<Record, Status> {
        let record = self.store.cache.get(&served.key(namespace, name));
        record.ok_or_else(|| Status::not_found(served.resource(), name))
    }

    /// Ends when every create that was under way has.
    pub async fn await_creates(&self) {
        drop(self.creating.write().await);
    }

    /// Gives the write's revision, or `None` if another write came first.
    async fn commit(&self, write: Write) -> Result<Option<Revision>, Status> {
        self.commit_among_peers(write, None).await
    }

    /// The same for a write that may rest on the resource's other objects, as they were at a revision.
    async fn commit_among_peers(
        &self,
        write: Write,
        seen: Option<Revision>,
    ) -> Result<Option<Revision>, Status> {
        let (Key { resource, path }, backend) = (write.key.clone(), &self.store.backend);
        let outcome = match seen {
            Some(seen) => backend.commit_among_peers(write, seen),
            None => backend.commit(write),
        };
        let revision = match outcome.await {
            Ok(revision) => revision,
            Err(Refusal::Stale) => return Ok(None),
            Err(refusal) => return Err(refusal.into()),
        };
        if &*resource == definitions::COLLECTION {
            self.redefine(&path)?;
        }
        Ok(Some(revision))
    }
}

impl Object {
    /// As a version shows it.
    pub fn into_value(self, served: &Served) -> Result<Value, Status> {
        match self {
            Self::Stored(record) => served.read(&record),
            Self::Loose(value) => Ok(value),
        }
    }
}

/// One of an object's metadata that is a string, or else nothing.
pub fn metadata<'a>(object: &'a Value, key: &str) -> &'a str {
    object["metadata"][key].as_str().unwrap_or_default()
}

pub fn is_terminating(object: &Value) -> bool {
    !metadata(object, "deletionTimestamp").is_empty()
}
