//! What is served at one moment: a catalog, and how each of its resources is read and written.

use std::collections::HashMap;
use std::sync::Arc;

use serde_json::Value;
use typekube_api::{Catalog, Resource};
use typekube_object::{Status, Strategy};

use crate::discovery::Published;
use crate::encoded::{Encoded, Reader, write_json};
use crate::store::{Key, Record};
use crate::webhooks::Converter;

/// It never changes: a change to a CRD makes a new one.
#[derive(Default)]
pub struct Api {
    pub catalog: Catalog,
    pub published: Published,
    /// By the path of the version and the plural, such as `/apis/apps/v1/deployments`.
    served: HashMap<String, Arc<Served>>,
}

/// One version of a resource.
pub struct Served {
    pub strategy: Strategy,
    /// What the store calls the resource, in all its versions.
    pub collection: Arc<str>,
    /// With one, records are to be [localized](Self::localize) before they are read.
    pub converter: Option<Converter>,
    reader: Reader,
}

impl Api {
    /// The API of another catalog. Resources that are the same keep their compiled schemas.
    pub fn with(&self, catalog: Catalog) -> Self {
        let serve = |resource: &Arc<Resource>| {
            let path = path_of(resource);
            let kept = self.served.get(&path).filter(|old| Arc::ptr_eq(old.resource(), resource));
            (path, kept.cloned().unwrap_or_else(|| Arc::new(Served::new(&catalog, resource))))
        };
        let published = self.published.succeed(&self.catalog, &catalog);
        Self { served: catalog.resources().map(serve).collect(), published, catalog }
    }

    /// The resource at a path such as `/api/v1/pods`.
    pub fn served(&self, path: &str) -> Option<&Arc<Served>> {
        self.served.get(path)
    }

    /// The other resources that show the same objects.
    pub fn versions_of<'a>(&'a self, served: &'a Served) -> impl Iterator<Item = &'a Served> {
        let own = served.resource();
        let namesakes = self.catalog.resources().filter(|other| {
            other.plural == own.plural && other.group_version() != own.group_version()
        });
        let namesakes = namesakes.filter_map(|other| Some(&**self.served(&path_of(other))?));
        namesakes.filter(|other| other.collection == served.collection)
    }

    pub fn all_served(&self) -> impl Iterator<Item = &Arc<Served>> {
        self.served.values()
    }

    /// Whether a resource is served just as it was by an earlier API.
    pub fn still_serves(&self, served: &Arc<Served>) -> bool {
        self.served(&path_of(served.resource())).is_some_and(|current| Arc::ptr_eq(current, served))
    }
}

fn path_of(resource: &Resource) -> String {
    format!("{}/{}", resource.group_version().path(), resource.plural)
}

impl Served {
    pub fn new(catalog: &Catalog, resource: &Arc<Resource>) -> Self {
        let strategy = Strategy::new(catalog, resource);
        let collection = match strategy.collection() {
            ("", plural) => plural.into(),
            (group, plural) => format!("{plural}.{group}").into(),
        };
        let converter = resource.crd.as_ref().and_then(|crd| Converter::of(catalog, crd));
        Self { strategy, collection, converter, reader: Reader::unique() }
    }

    pub fn resource(&self) -> &Arc<Resource> {
        self.strategy.resource()
    }

    pub fn key(&self, namespace: &str, name: &str) -> Key {
        Key::new(&self.collection, namespace, name)
    }

    /// What to store for an object of this version, in place of what was `stored`.
    pub fn encode(&self, object: Value, stored: Option<&Value>) -> Arc<Encoded> {
        let object = self.strategy.store(object, stored);
        let encoded = Encoded::new(&object);
        if self.strategy.reads_verbatim(&object, Some(&self.strategy)) {
            encoded.mark_verbatim_for(self.reader);
        }
        encoded
    }

    /// A record as this version shows it.
    pub fn read(&self, record: &Record) -> Result<Value, Status> {
        Ok(self.read_for_update(record)?.0)
    }

    /// The same, and the stored object too if that is another.
    pub fn read_for_update(&self, record: &Record) -> Result<(Value, Option<Value>), Status> {
        let stored = record.object.decode(record.revision)?;
        if record.object.is_verbatim_for(self.reader) {
            return Ok((stored, None));
        }
        let shown = self.strategy.read(stored.clone());
        if shown == stored {
            record.object.mark_verbatim_for(self.reader);
            return Ok((shown, None));
        }
        Ok((shown, Some(stored)))
    }

    /// Appends a record as this version shows it, in JSON.
    pub fn copy(&self, record: &Record, with_kind: bool, out: &mut Vec<u8>) -> Result<(), Status> {
        if record.object.is_verbatim_for(self.reader) {
            record.object.copy(record.revision, with_kind, out);
            return Ok(());
        }
        let mut object = self.read(record)?;
        if let Some(members) = object.as_object_mut().filter(|_| !with_kind) {
            members.retain(|key, _| key != "kind" && key != "apiVersion");
        }
        write_json(out, &object);
        Ok(())
    }
}
