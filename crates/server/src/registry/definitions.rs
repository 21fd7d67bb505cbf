//! The life of a CustomResourceDefinition: the API follows it, and its objects go before it does.

use std::sync::Arc;

use futures_util::future::join_all;
use jiff::Timestamp;
use serde_json::{Value, json};
use typekube_api::crd::Crd;
use typekube_api::{Catalog, Resource};
use typekube_object::{Status, crd};

use super::deletion::{self, DeleteOptions};
use super::{Intent, Registry, is_terminating, metadata, standard};
use crate::api::Served;
use crate::store::{FIRST_REVISION, Key, Span, Write};

pub const COLLECTION: &str = "customresourcedefinitions.apiextensions.k8s.io";
const PATH: &str = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions";

/// The finalizer that holds a definition until its objects are gone.
const CLEAN_UP: &str = "customresourcecleanup.apiextensions.k8s.io";

/// What became of a definition that was given at the start.
pub enum Given {
    /// It is listed and served.
    Served,
    /// One of its name was written through the API, and is served in its place.
    Replaced,
}

impl Registry {
    /// Lists and serves a definition without storing it, so that its source stays in charge.
    pub fn give(&self, definition: Value) -> Result<Given, Status> {
        let served = self.definitions()?;
        let create =
            |write: &mut typekube_object::Write| served.strategy.create(definition.into(), write);
        let mut object = self.prepare(&served, &mut Intent::default(), create)?;
        let key = served.key("", metadata(&object, "name"));
        object["metadata"]["uid"] = standard::uid(&key).into();
        let _redefining = self.redefining.lock();
        if self.store.cache.get(&key).is_some_and(|old| old.revision != FIRST_REVISION) {
            return Ok(Given::Replaced);
        }
        self.serve(&key.path, Some(crd::read(&object)?));
        self.store.cache.presume(key, served.encode(object, None));
        Ok(Given::Served)
    }

    /// Takes over the definitions that are stored, and the `given` ones that the catalog lacks.
    pub fn replace_catalog(&self, mut catalog: Catalog, given: &[&str]) {
        let (_redefining, api) = (self.redefining.lock(), self.api());
        for (name, record) in self.store.cache.all(COLLECTION, "").records {
            let is_own = |crd: &&Arc<Crd>| *crd.metadata.name == *name;
            if record.is_presumed() && !given.contains(&&*name) {
                self.store.cache.stop_presuming(&key(&name));
            } else if !record.is_presumed() || served_crds(&catalog).find(is_own).is_none() {
                catalog.remove_crd(&name);
                served_crds(&api.catalog)
                    .find(is_own)
                    .into_iter()
                    .for_each(|crd| catalog.add_crd(crd));
            }
        }
        self.api.send_replace(Arc::new(api.with(catalog)));
    }

    pub fn serve_stored_definitions(&self) -> Result<(), Status> {
        let records = self.store.cache.all(COLLECTION, "").records;
        records.iter().try_for_each(|(name, _)| self.redefine(name))
    }

    /// Goes on with the deletions that the last run had begun. One may need a conversion webhook
    /// that is down; its definition then stays terminating until it is deleted again.
    pub async fn resume_deletions(&self) {
        let records = self.store.cache.all(COLLECTION, "").records;
        let stored = records.iter().filter(|(_, record)| !record.is_presumed());
        join_all(stored.map(|(name, _)| self.clean_up(name)).collect::<Vec<_>>()).await;
    }

    /// Brings the API in line with what is stored under a name.
    pub(super) fn redefine(&self, name: &str) -> Result<(), Status> {
        let _redefining = self.redefining.lock();
        let record = self.store.cache.get(&key(name));
        let object = record.map(|record| record.object.decode(record.revision)).transpose()?;
        self.serve(name, object.filter(is_established).as_ref().map(crd::read).transpose()?);
        Ok(())
    }

    fn serve(&self, name: &str, crd: Option<Crd>) {
        let api = self.api();
        let current = served_crds(&api.catalog).find(|crd| crd.metadata.name == name);
        // Watches end with their resource, so it stays unless what it serves has changed.
        if current.map(|crd| &crd.spec) == crd.as_ref().map(|crd| &crd.spec) {
            return;
        }
        let mut catalog = api.catalog.clone();
        catalog.remove_crd(name);
        if let Some(crd) = crd.filter(|crd| !is_built_in(&catalog, crd)) {
            catalog.add_crd(&Arc::new(crd));
        }
        self.api.send_replace(Arc::new(api.with(catalog)));
    }

    /// Takes back the status of a new definition if another of its group has one of its names.
    pub(super) fn check_names(&self, object: &mut Value) -> Result<(), Status> {
        let (new, api) = (crd::read(object)?, self.api());
        let is_rival = |other: &&Arc<Crd>| {
            other.spec.group == new.spec.group && other.metadata.name != new.metadata.name
        };
        let taken: Vec<_> =
            served_crds(&api.catalog).filter(is_rival).flat_map(|other| names(other)).collect();
        let is_taken = |&(_, is_kind, name): &(_, bool, &str)| {
            taken.iter().any(|&(_, other_is_kind, other)| (other_is_kind, other) == (is_kind, name))
        };
        if let Some((reason, _, name)) = names(&new).filter(is_taken).last() {
            let (now, in_use) = (Timestamp::now(), format!("{name:?} is already in use"));
            set_condition(object, ["NamesAccepted", "False", reason, &in_use], now);
            set_condition(
                object,
                ["Established", "False", "NotAccepted", "not all names are accepted"],
                now,
            );
        }
        Ok(())
    }

    /// Refuses a new object whose definition is going.
    pub(super) fn admit_to_definition(&self, served: &Served, name: &str) -> Result<(), Status> {
        let Some(crd) = &served.resource().crd else { return Ok(()) };
        if self.is_going(&crd.metadata.name)? {
            let why = "create not allowed while custom resource definition is terminating";
            return Err(Status::forbidden(served.resource(), name, why));
        }
        Ok(())
    }

    /// The last object to go may be all that a definition was waiting for.
    pub(super) async fn after_removal(&self, served: &Served) -> Result<(), Status> {
        match &served.resource().crd {
            Some(crd) if self.is_going(&crd.metadata.name)? => {
                self.release(&crd.metadata.name).await
            }
            _ => Ok(()),
        }
    }

    /// Deletes the objects of a definition, if it is going.
    pub(super) async fn clean_up(&self, name: &str) -> Result<(), Status> {
        let Some(record) = self.store.cache.get(&key(name)) else { return Ok(()) };
        if !self.is_going(name)? {
            return Ok(());
        }
        self.await_creates().await;
        // The version that objects are stored in need not be served.
        let crd = Arc::new(crd::read(&record.object.decode(record.revision)?)?);
        if let Some(version) = crd.spec.versions.iter().find(|version| version.storage) {
            let mut catalog = self.api().catalog.clone();
            if !is_built_in(&catalog, &crd) {
                let resource = Resource::custom(&crd, version);
                catalog.add(resource.clone());
                let served = Served::new(&catalog, &Arc::new(resource));
                let paths =
                    self.store.cache.all(name, "").records.into_iter().map(|(path, _)| path);
                let paths = paths.collect();
                self.delete_all(&served, paths, &DeleteOptions::default()).await?;
            }
        }
        self.release(name).await
    }

    /// Takes our finalizer off a definition that has no objects left.
    async fn release(&self, name: &str) -> Result<(), Status> {
        let left = self.store.cache.page(name, Span::default(), None, 1);
        if left.is_ok_and(|page| !page.records.is_empty()) {
            return Ok(());
        }
        let served = self.definitions()?;
        while let Some(record) = self.store.cache.get(&key(name)) {
            let mut object = served.read(&record)?;
            if deletion::finalizers(&object).all(|finalizer| finalizer != CLEAN_UP) {
                break;
            }
            let others = deletion::finalizers(&object).filter(|finalizer| *finalizer != CLEAN_UP);
            object["metadata"]["finalizers"] = others.collect();
            let done =
                ["Terminating", "False", "InstanceDeletionCompleted", "removed all instances"];
            set_condition(&mut object, done, Timestamp::now());
            let object =
                (!deletion::is_released(&served, &object)).then(|| served.encode(object, None));
            self.commit(Write { key: key(name), expected: Some(record.revision), object }).await?;
        }
        Ok(())
    }

    fn is_going(&self, name: &str) -> Result<bool, Status> {
        let Some(record) = self.store.cache.get(&key(name)) else {
            return Ok(served_crds(&self.api().catalog).all(|crd| crd.metadata.name != name));
        };
        Ok(is_terminating(&record.object.decode_metadata(record.revision)?))
    }

    fn definitions(&self) -> Result<Arc<Served>, Status> {
        let served = self.api().served(PATH).cloned();
        served.ok_or_else(|| Status::internal("CustomResourceDefinition is not served"))
    }
}

/// Makes a definition wait for its objects. It is always marked before it goes.
pub fn terminate(object: &mut Value, finalizers: &mut Vec<String>, now: Timestamp) -> bool {
    if !is_terminating(object) {
        finalizers.retain(|finalizer| finalizer != CLEAN_UP);
        finalizers.push(CLEAN_UP.to_owned());
        let message =
            "CustomResourceDefinition marked for deletion; CustomResource deletion will begin soon";
        set_condition(object, ["Terminating", "True", "InstanceDeletionPending", message], now);
    }
    true
}

fn key(name: &str) -> Key {
    Key::new(&COLLECTION.into(), "", name)
}

fn served_crds(catalog: &Catalog) -> impl Iterator<Item = &Arc<Crd>> {
    catalog.resources().filter_map(|resource| resource.crd.as_ref())
}

/// A definition can neither take the place of a built-in resource nor reach its objects.
fn is_built_in(catalog: &Catalog, crd: &Crd) -> bool {
    catalog.resources().any(|resource| {
        !resource.is_custom()
            && resource.plural == crd.spec.names.plural
            && resource.group_version().group == crd.spec.group
    })
}

/// Each name that a definition claims: what a clash is called, whether it is a kind, and the name.
fn names(crd: &Crd) -> impl Iterator<Item = (&'static str, bool, &str)> {
    let names = &crd.spec.names;
    let short = names.short_names.iter().map(|name| ("ShortNamesConflict", false, name));
    [("PluralConflict", false, &names.plural), ("SingularConflict", false, &names.singular)]
        .into_iter()
        .chain(short)
        .chain([("KindConflict", true, &names.kind), ("ListKindConflict", true, &names.list_kind)])
        .map(|(reason, is_kind, name)| (reason, is_kind, name.as_str()))
}

fn is_established(object: &Value) -> bool {
    let mut conditions = object["status"]["conditions"].as_array().into_iter().flatten();
    !conditions
        .any(|condition| condition["type"] == "Established" && condition["status"] == "False")
}

fn set_condition(object: &mut Value, [ty, status, reason, message]: [&str; 4], now: Timestamp) {
    let Some(Value::Array(conditions)) = object.pointer_mut("/status/conditions") else { return };
    let time = format!("{now:.0}");
    let condition = json!({
        "type": ty, "status": status, "reason": reason, "message": message, "lastTransitionTime": time,
    });
    match conditions.iter_mut().find(|old| old["type"] == ty) {
        Some(old) => *old = condition,
        None => conditions.push(condition),
    }
}
