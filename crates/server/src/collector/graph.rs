//! Who owns whom, and which objects a change calls into doubt. An object that has no owner and is
//! not being deleted takes no room here.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::time::{Duration, Instant};

use memchr::memmem;
use serde_json::Value;

use crate::registry::{is_terminating, metadata, namespaces};
use crate::store::{Cache, Key, Record, Revision};

#[derive(Default)]
pub struct Graph {
    /// The `ownerReferences` of each dependent.
    references: HashMap<Key, Vec<Value>>,
    /// By the uid of the owner, which need not exist.
    dependents: HashMap<String, HashSet<Key>>,
    /// The objects that are being deleted, by their uids.
    going: HashMap<String, Key>,
    /// Those of them that are namespaces, by their names, and since when that is known.
    going_namespaces: HashMap<Arc<str>, (Key, Instant)>,
    doubted: HashSet<Key>,
}

impl Graph {
    /// Reads a whole resource, and gives the revision that it was at.
    pub fn scan(&mut self, cache: &Cache, collection: &Arc<str>) -> Revision {
        let known = self.references.keys().chain(self.going.values());
        let known: Vec<_> = known.filter(|key| key.resource == *collection).cloned().collect();
        self.going.retain(|_, key| key.resource != *collection);
        known.iter().for_each(|key| self.observe(key, None, None));
        let page = cache.all(collection, "");
        for (path, record) in page.records {
            self.observe(&Key { resource: Arc::clone(collection), path }, None, Some(&record));
        }
        page.revision
    }

    /// Reads a resource's changes up to a revision at least, and gives the one that it reached.
    pub fn catch_up(
        &mut self,
        cache: &Cache,
        collection: &Arc<str>,
        mut reached: Revision,
        to: Revision,
    ) -> Revision {
        while reached < to {
            let Ok((changes, further)) = cache.changes(collection, reached) else {
                // Any owner may have gone in the part of the history that is lost.
                self.doubt_all();
                return self.scan(cache, collection);
            };
            for change in changes {
                let key = Key { resource: Arc::clone(collection), path: change.path };
                self.observe(&key, change.before.as_ref(), change.after.as_ref());
            }
            reached = further;
        }
        reached
    }

    fn observe(&mut self, key: &Key, before: Option<&Record>, after: Option<&Record>) {
        let read = |record: &Record| record.object.decode_metadata(record.revision).ok();
        let is_involved = |record: &&Record| {
            let mentions =
                |word: &str| memmem::find(record.object.bytes(), word.as_bytes()).is_some();
            mentions("\"ownerReferences\"") || mentions("\"deletionTimestamp\"")
        };
        let object = after.filter(is_involved).and_then(read).unwrap_or_default();
        self.relate(key, references(&object));
        let (namespace, name) = Key::split(&key.path);
        if is_terminating(&object) {
            let uid = metadata(&object, "uid");
            self.going.insert(uid.to_owned(), key.clone());
            if &*key.resource == namespaces::COLLECTION {
                self.going_namespaces
                    .entry(name.into())
                    .or_insert_with(|| (key.clone(), Instant::now()));
            }
            self.doubted.insert(key.clone());
            self.doubt_dependents(uid);
        } else if after.is_none() {
            if &*key.resource == namespaces::COLLECTION {
                self.going_namespaces.remove(name);
            }
            let may_matter = !self.dependents.is_empty() || !self.going.is_empty();
            if let Some(gone) = before.filter(|_| may_matter).and_then(read) {
                self.going.remove(metadata(&gone, "uid"));
                self.doubt_dependents(metadata(&gone, "uid"));
            }
        }
        self.doubted.extend(self.going_namespaces.get(namespace).map(|(key, _)| key.clone()));
    }

    fn relate(&mut self, key: &Key, references: &[Value]) {
        if self.references.get(key).map_or(&[][..], Vec::as_slice) == references {
            return;
        }
        let former = self.references.remove(key).unwrap_or_default();
        for uid in former.iter().map(uid_of) {
            if self.dependents.get_mut(uid).is_some_and(|keys| keys.remove(key) && keys.is_empty())
            {
                self.dependents.remove(uid);
            }
        }
        for uid in references.iter().map(uid_of) {
            self.dependents.entry(uid.to_owned()).or_default().insert(key.clone());
        }
        // An owner may have been waiting for this dependent, or have to now.
        let owners = former.iter().chain(references).filter_map(|one| self.going.get(uid_of(one)));
        self.doubted.extend(owners.cloned());
        if !references.is_empty() {
            self.references.insert(key.clone(), references.to_vec());
            self.doubted.insert(key.clone());
        }
    }

    pub fn dependents(&self, uid: &str) -> impl Iterator<Item = &Key> {
        self.dependents.get(uid).into_iter().flatten()
    }

    /// Whether a dependent has asked its owner to wait for it.
    pub fn is_blocked(&self, uid: &str) -> bool {
        let mut references =
            self.dependents(uid).filter_map(|key| self.references.get(key)).flatten();
        references.any(|one| uid_of(one) == uid && one["blockOwnerDeletion"] == true)
    }

    /// For how long a namespace has been known to be going.
    pub fn namespace_notice(&self, key: &Key) -> Option<Duration> {
        let (_, since) = self.going_namespaces.get(&key.path).filter(|(own, _)| own == key)?;
        Some(since.elapsed())
    }

    pub fn doubt_all(&mut self) {
        self.doubted.extend(self.references.keys().chain(self.going.values()).cloned());
    }

    pub fn take_doubted(&mut self) -> HashSet<Key> {
        std::mem::take(&mut self.doubted)
    }

    fn doubt_dependents(&mut self, uid: &str) {
        self.doubted.extend(self.dependents.get(uid).into_iter().flatten().cloned());
    }
}

pub fn references(object: &Value) -> &[Value] {
    object["metadata"]["ownerReferences"].as_array().map_or(&[], Vec::as_slice)
}

pub fn uid_of(reference: &Value) -> &str {
    reference["uid"].as_str().unwrap_or_default()
}
