//! Keeping up with what other servers write to a shared store.

use std::collections::BTreeMap;
use std::sync::Arc;

use parking_lot::Mutex;
use tokio::sync::watch::Receiver;
use typekube_object::Status;

use super::{Registry, definitions};
use crate::store::{Cache, Revision};

/// The CRDs as they were when the API was last brought in line with them.
pub(super) struct Followed(Mutex<(Receiver<()>, Revisions)>);

/// By name.
type Revisions = BTreeMap<Arc<str>, Revision>;

impl Followed {
    pub(super) fn new(cache: &Cache) -> Self {
        let changed = cache.subscribe(&definitions::COLLECTION.into());
        Self(Mutex::new((changed, revisions(cache))))
    }
}

fn revisions(cache: &Cache) -> Revisions {
    let records = cache.all(definitions::COLLECTION, "").records;
    records.into_iter().map(|(name, record)| (name, record.revision)).collect()
}

impl Registry {
    /// Ends when the cache and the API show every write that any server has answered.
    pub async fn catch_up(&self) -> Result<(), Status> {
        if self.store.backend.is_shared() {
            self.store.backend.catch_up().await?;
            self.follow_definitions();
        }
        Ok(())
    }

    /// Serves the CRDs that other servers write, even while no request comes: watches end with them.
    pub async fn follow_others(&self) {
        let mut changed = self.store.cache.subscribe(&definitions::COLLECTION.into());
        changed.mark_changed();
        while self.store.backend.is_shared() && changed.changed().await.is_ok() {
            self.follow_definitions();
        }
    }

    pub(super) fn follow_definitions(&self) {
        let (changed, known) = &mut *self.followed.0.lock();
        if !self.store.backend.is_shared() || !changed.has_changed().unwrap_or_default() {
            return;
        }
        changed.mark_unchanged();
        let current = revisions(&self.store.cache);
        let gone = known.keys().filter(|name| !current.contains_key(*name));
        let written = current.keys().filter(|name| known.get(*name) != current.get(*name));
        for name in gone.chain(written) {
            // One that this release cannot read is not served, and must not hold up the rest.
            let _ = self.redefine(name);
        }
        *known = current;
    }
}
