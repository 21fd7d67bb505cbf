//! The backend that keeps nothing but the cache.

use std::future::ready;
use std::sync::Arc;

use futures_util::future::BoxFuture;
use parking_lot::Mutex;

use super::{Backend, Cache, Refusal, Revision, Write};

pub struct Memory {
    /// Locked from a write's check until it shows.
    cache: Mutex<Arc<Cache>>,
}

impl Memory {
    pub fn new(cache: Arc<Cache>) -> Self {
        Self { cache: Mutex::new(cache) }
    }
}

impl Backend for Memory {
    fn commit(&self, write: Write) -> BoxFuture<'_, Result<Revision, Refusal>> {
        let cache = self.cache.lock();
        if cache.get(&write.key).map(|record| record.revision) != write.expected {
            return Box::pin(ready(Err(Refusal::Stale)));
        }
        let revision = cache.revision() + 1;
        cache.apply([(revision, write)]);
        Box::pin(ready(Ok(revision)))
    }
}
