//! Deletes in the store.

use std::sync::Arc;

use futures_util::{StreamExt, stream};
use jiff::Timestamp;
use typekube_object::{Reason, Status};

use super::deletion::{self, DeleteOptions};
use super::{Object, Registry, definitions, namespaces};
use crate::api::Served;
use crate::store::{Key, Record, Write};

/// How many objects of a collection are deleted at once, so that they share a sync.
const AT_ONCE: usize = 256;

/// An object after a delete.
pub struct Deleted {
    pub object: Object,
    /// Otherwise it is only marked.
    pub is_gone: bool,
}

impl Registry {
    pub async fn delete(
        &self,
        served: &Served,
        key: &Key,
        options: &DeleteOptions,
    ) -> Result<Deleted, Status> {
        let deleted = self.mark_or_remove(served, key, options).await?;
        if !options.is_dry_run() {
            if deleted.is_gone {
                self.after_removal(served).await?;
            } else if &*served.collection == definitions::COLLECTION {
                Box::pin(self.clean_up(&key.path)).await?;
            }
        }
        Ok(deleted)
    }

    /// Deletes those of some objects that are still there.
    pub async fn delete_all(
        &self,
        served: &Served,
        paths: Vec<Arc<str>>,
        options: &DeleteOptions,
    ) -> Result<(), Status> {
        let delete = |path| async move {
            let key = Key { resource: Arc::clone(&served.collection), path };
            let status = self.delete(served, &key, options).await.err();
            status.filter(|status| status.reason != Reason::NotFound)
        };
        let deletes: Vec<_> = paths.into_iter().map(delete).collect();
        let failures: Vec<_> = stream::iter(deletes).buffered(AT_ONCE).collect().await;
        failures.into_iter().flatten().next().map_or(Ok(()), Err)
    }

    async fn mark_or_remove(
        &self,
        served: &Served,
        key: &Key,
        options: &DeleteOptions,
    ) -> Result<Deleted, Status> {
        let (namespace, name) = Key::split(&key.path);
        namespaces::check_mortal(served, name)?;
        let cache = &self.store.cache;
        loop {
            let mut record = self.get(served, namespace, name)?;
            let (old, stored) =
                served.read_for_update(&served.localized(record.clone(), cache).await?)?;
            options.check_preconditions(served, &old)?;
            self.admit_deletion(served, key, &old, options).await?;
            let marked = deletion::mark(served, &old, options, Timestamp::now());
            let is_gone =
                marked.as_ref().is_none_or(|marked| deletion::is_released(served, marked));
            if options.is_dry_run() {
                return Ok(Deleted { object: Object::Loose(marked.unwrap_or(old)), is_gone });
            }
            let write =
                |expected, object| Write { key: key.clone(), expected: Some(expected), object };
            if let Some(marked) = marked.filter(|marked| *marked != old) {
                let object = served
                    .encode_for_storage(marked, Some(stored.as_ref().unwrap_or(&old)), cache)
                    .await?;
                let marking = write(record.revision, Some(Arc::clone(&object)));
                let Some(revision) = self.commit(marking).await? else { continue };
                record = Record { revision, object };
            }
            if is_gone {
                let Some(revision) = self.commit(write(record.revision, None)).await? else {
                    continue;
                };
                record.revision = revision;
            }
            return Ok(Deleted { object: Object::Stored(record), is_gone });
        }
    }
}
