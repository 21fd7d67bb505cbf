//! Every kind that has been served. One that is no longer may have objects still, and they dependents.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use typekube_api::Verb;
use typekube_api::crd::Scope;

use crate::api::{Api, Served};

#[derive(Clone, Default)]
pub struct Kinds {
    /// How each collection was last served.
    served: HashMap<Arc<str>, Arc<Served>>,
    /// By `apiVersion` and `kind`.
    homes: HashMap<(String, String), Home>,
}

/// Where the objects of a kind are.
#[derive(Clone)]
pub struct Home {
    pub scope: Scope,
    /// There are several once its plural has been edited.
    pub collections: BTreeSet<Arc<str>>,
}

impl Kinds {
    pub fn learn(&mut self, api: &Api) {
        let mut all: Vec<_> = api.all_served().collect();
        all.retain(|served| served.resource().verbs.contains(&Verb::Delete));
        // The last one stays, and the version that is stored needs no conversion.
        all.sort_by_key(|served| served.resource().crd_version().is_some_and(|own| own.storage));
        for served in all {
            let (resource, collection) = (served.resource(), &served.collection);
            let kind = (resource.group_version().to_string(), resource.kind.gvk.kind.clone());
            let scope = resource.scope;
            let home = self.homes.entry(kind).or_insert(Home { scope, collections: [].into() });
            home.scope = scope;
            home.collections.insert(Arc::clone(collection));
            self.served.insert(Arc::clone(collection), Arc::clone(served));
        }
    }

    pub fn served(&self, collection: &str) -> Option<&Served> {
        self.served.get(collection).map(Arc::as_ref)
    }

    pub fn all(&self) -> impl Iterator<Item = &Served> {
        self.served.values().map(Arc::as_ref)
    }

    pub fn home(&self, api_version: &str, kind: &str) -> Option<&Home> {
        self.homes.get(&(api_version.into(), kind.into()))
    }
}
