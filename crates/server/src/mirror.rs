//! A resource's objects in a form that the server itself acts on, such as roles and webhooks.

use std::collections::BTreeMap;
use std::sync::Arc;

use parking_lot::Mutex;
use serde::de::DeserializeOwned;
use tokio::sync::watch::Receiver;

use crate::store::{Cache, Record, Revision};

/// It is brought up to date when it is asked for, so it shows every write that has been answered,
/// and costs a writer nothing. Each object is parsed once.
pub struct Mirror<T> {
    cache: Arc<Cache>,
    collection: Arc<str>,
    last: Mutex<(Receiver<()>, Arc<Objects<T>>)>,
}

/// The objects at one moment, by their paths in the store.
pub struct Objects<T>(BTreeMap<Arc<str>, (Revision, Arc<T>)>);

impl<T: DeserializeOwned> Mirror<T> {
    pub fn new(cache: &Arc<Cache>, collection: &str) -> Self {
        let collection = collection.into();
        let mut changed = cache.subscribe(&collection);
        changed.mark_changed();
        let last = Mutex::new((changed, Arc::new(Objects(BTreeMap::new()))));
        Self { cache: Arc::clone(cache), collection, last }
    }

    pub fn now(&self) -> Arc<Objects<T>> {
        let (changed, objects) = &mut *self.last.lock();
        if changed.has_changed().unwrap_or(true) {
            changed.mark_unchanged();
            let read = |(path, Record { revision, object }): (Arc<str>, Record)| {
                let known = objects.0.get(&path).filter(|(known, _)| *known == revision);
                let parsed = match known {
                    Some((_, parsed)) => Arc::clone(parsed),
                    None => Arc::new(T::deserialize(object.decode(revision).ok()?).ok()?),
                };
                Some((path, (revision, parsed)))
            };
            let records = self.cache.all(&self.collection, "").records;
            *objects = Arc::new(Objects(records.into_iter().filter_map(read).collect()));
        }
        Arc::clone(objects)
    }
}

impl<T> Objects<T> {
    pub fn get(&self, path: &str) -> Option<&T> {
        self.0.get(path).map(|(_, object)| &**object)
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &T)> {
        self.0.iter().map(|(path, (_, object))| (&**path, &**object))
    }

    /// Those of one namespace, by their names.
    pub fn within<'a>(&'a self, namespace: &str) -> impl Iterator<Item = (&'a str, &'a T)> {
        let prefix: Arc<str> = format!("{namespace}/").into();
        let onwards = self.0.range(Arc::clone(&prefix)..);
        onwards
            .map_while(move |(path, (_, object))| Some((path.strip_prefix(&*prefix)?, &**object)))
    }
}

/// Reads the `null` that Go writes for a list that is not set.
pub fn or_empty<'de, D, T>(deserializer: D) -> Result<T, D::Error>
where
    D: serde::Deserializer<'de>,
    T: serde::Deserialize<'de> + Default,
{
    Ok(<Option<T> as serde::Deserialize>::deserialize(deserializer)?.unwrap_or_default())
}
