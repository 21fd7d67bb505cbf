//! Creates and updates. Each works on what it read, and starts again if that has changed meanwhile.

use std::sync::Arc;

use serde_json::Value;
use typekube_api::Verb;
use typekube_object::{Document, Operation, Reason, Status};

use super::conclusion::allocates;
use super::{Intent, Object, Registry, definitions, deletion, metadata};
use crate::api::Served;
use crate::encoded::Encoded;
use crate::store::{FIRST_REVISION, Key, Record, Refusal, Revision, Write};
use crate::webhooks;

/// How many generated names may turn out to be taken.
const NAME_ATTEMPTS: usize = 8;
/// In bytes. Patches and YAML aliases can make an object that no body could hold.
const LARGEST_OBJECT: usize = 3 << 20;

impl Registry {
    pub async fn create(
        &self,
        served: &Served,
        document: Document,
        intent: &mut Intent<'_>,
    ) -> Result<Object, Status> {
        let is_generated = metadata(&document.value, "name").is_empty();
        let mut spare_names = if is_generated { NAME_ATTEMPTS - 1 } else { 0 };
        while spare_names > 0 || allocates(served) {
            match self.try_create(served, document.clone(), intent).await {
                Err(status) if status.reason == Reason::AlreadyExists && spare_names > 0 => {
                    spare_names -= 1
                }
                Err(status) if status == Refusal::Stale.into() => {}
                outcome => return outcome,
            }
        }
        self.try_create(served, document, intent).await
    }

    async fn try_create(
        &self,
        served: &Served,
        document: Document,
        intent: &mut Intent<'_>,
    ) -> Result<Object, Status> {
        let (cache, namespace) = (&self.store.cache, intent.namespace);
        let mut object = self.accept(served, document, None, intent).await?;
        let asked = ["name", "generateName"].map(|key| metadata(&object, key));
        let asked = asked.into_iter().find(|name| !name.is_empty()).unwrap_or_default().to_owned();
        let check_open = || {
            self.admit_to_namespace(served, namespace, &asked)?;
            self.admit_to_definition(served, &asked)
        };
        let admission = self.admission(served, webhooks::Operation::Create, intent);
        if let Some(admission) = &admission {
            check_open()?;
            object = Box::pin(admission.mutate(object, &Value::Null, &mut intent.warnings)).await?;
        }
        let prepared = async {
            let (mut object, turn) =
                self.conclude(served, object, None, admission.as_ref(), intent).await?;
            let key = served.key(namespace, metadata(&object, "name"));
            let expected = self.claim(served, &key, &mut object)?;
            let outcome = match intent.is_dry_run {
                true => Object::Loose(served.rehearse(object, cache).await?),
                false => {
                    let object = served.encode_for_storage(object, None, cache).await?;
                    let object = fit(object, 0, intent)?;
                    // Its revision is not known until it is committed.
                    Object::Stored(Record { revision: FIRST_REVISION, object })
                }
            };
            Ok((key, expected, outcome, turn))
        };
        let prepared = prepared.await;
        // Only after the last webhook, so that a slow one holds up no one else.
        let _creating = self.creating.read().await;
        let (key, expected, outcome, turn) = check_open().and(prepared)?;
        let Object::Stored(Record { object, .. }) = outcome else { return Ok(outcome) };
        let (_allocating, seen) = turn.unzip();
        let write = Write { key: key.clone(), expected, object: Some(Arc::clone(&object)) };
        match self.commit_among_peers(write, seen).await? {
            Some(revision) => Ok(Object::Stored(Record { revision, object })),
            None if seen.is_some() => Err(Refusal::Stale.into()),
            None => Err(Status::already_exists(served.resource(), Key::split(&key.path).1)),
        }
    }

    /// Refuses a new object whose place is taken, or else gives the revision that it replaces.
    fn claim(
        &self,
        served: &Served,
        key: &Key,
        object: &mut Value,
    ) -> Result<Option<Revision>, Status> {
        if !served.resource().verbs.contains(&Verb::Get) {
            let why = "typekube keeps objects, and does not answer requests of this kind";
            return Err(Status::forbidden(served.resource(), "", why));
        }
        let is_definition = &*served.collection == definitions::COLLECTION;
        if is_definition {
            self.check_names(object)?;
        }
        match self.store.cache.get(key) {
            None => Ok(None),
            // A definition that is only presumed gives way to one that is written.
            Some(record) if is_definition && record.is_presumed() => Ok(Some(record.revision)),
            Some(_) => Err(Status::already_exists(served.resource(), metadata(object, "name"))),
        }
    }

    /// Replaces an object, or its subresource, by what `propose` makes of the current one. It is
    /// `None` if there is no such object.
    pub async fn update(
        &self,
        served: &Served,
        intent: &mut Intent<'_>,
        propose: impl Fn(&Value) -> Result<Document, Status>,
    ) -> Result<Option<Object>, Status> {
        let (key, cache) = (served.key(intent.namespace, intent.name), &self.store.cache);
        let admission = self.admission(served, webhooks::Operation::Update, intent);
        let (strategy, is_scale) = (&served.strategy, intent.subresource == "scale");
        while let Some(record) = cache.get(&key) {
            let (old, stored) =
                served.read_for_update(&served.localized(record.clone(), cache).await?)?;
            let mut new = self.accept(served, propose(&old)?, Some(&old), intent).await?;
            if let Some(admission) = &admission {
                let scale = is_scale.then(|| strategy.owned_scale(&old));
                let old = scale.as_ref().unwrap_or(&old);
                new = Box::pin(admission.mutate(new, old, &mut intent.warnings)).await?;
            }
            let (new, turn) =
                self.conclude(served, new, Some(&old), admission.as_ref(), intent).await?;
            let (_allocating, seen) = turn.unzip();
            let (key, expected) = (key.clone(), Some(record.revision));
            if intent.is_dry_run {
                return Ok(Some(Object::Loose(served.rehearse(new, cache).await?)));
            } else if deletion::is_released(served, &new) {
                if self.commit(Write { key, expected, object: None }).await?.is_some() {
                    self.after_removal(served).await?;
                    return Ok(Some(Object::Loose(new)));
                }
            } else if new == old && served.converter.is_none() {
                return Ok(Some(Object::Stored(record)));
            } else {
                let object = served
                    .encode_for_storage(new, Some(stored.as_ref().unwrap_or(&old)), cache)
                    .await?;
                // What a conversion loses is no change, and a new storage version is one.
                if object.bytes() == record.object.bytes() {
                    return Ok(Some(Object::Stored(record)));
                }
                let object = fit(object, record.object.bytes().len(), intent)?;
                let write = Write { key, expected, object: Some(Arc::clone(&object)) };
                if let Some(revision) = self.commit_among_peers(write, seen).await? {
                    return Ok(Some(Object::Stored(Record { revision, object })));
                }
            }
        }
        Ok(None)
    }

    /// Changes an object as only the server may, past its strategy.
    pub async fn amend(
        &self,
        served: &Served,
        key: &Key,
        is_dry_run: bool,
        change: impl Fn(&mut Value) -> Result<(), Status>,
    ) -> Result<(), Status> {
        let (namespace, name) = Key::split(&key.path);
        loop {
            let record = self.get(served, namespace, name)?;
            let (mut object, stored) = served.read_for_update(&record)?;
            change(&mut object)?;
            let object = Some(served.encode(object, stored.as_ref()));
            let write = Write { key: key.clone(), expected: Some(record.revision), object };
            if is_dry_run || self.commit(write).await?.is_some() {
                return Ok(());
            }
        }
    }

    /// Refuses a body that is no object of the resource, or not the one that the path names.
    pub fn check_body(
        &self,
        served: &Served,
        document: Document,
        intent: &mut Intent,
    ) -> Result<(), Status> {
        match self.prepare(served, intent, |write| served.strategy.accept(document, None, write)) {
            Err(status) if status.reason == Reason::BadRequest => Err(status),
            _ => Ok(()),
        }
    }

    /// Runs a step of the strategy, and adds its warnings to the intent's.
    pub(super) fn prepare(
        &self,
        served: &Served,
        intent: &mut Intent,
        pipeline: impl FnOnce(&mut typekube_object::Write) -> Result<Value, Status>,
    ) -> Result<Value, Status> {
        let peers = || {
            let records = self.store.cache.all(&served.collection, "").records;
            records.iter().filter_map(|(_, record)| served.read(record).ok()).collect()
        };
        let mut write = typekube_object::Write {
            namespace: intent.namespace,
            name: intent.name,
            subresource: intent.subresource,
            is_patch: intent.is_patch,
            is_dry_run: intent.is_dry_run,
            convert: None,
            manager: intent.manager,
            field_validation: intent.field_validation,
            peers: Some(&peers),
            warnings: std::mem::take(&mut intent.warnings),
        };
        let outcome = pipeline(&mut write);
        intent.warnings = write.warnings;
        outcome
    }
}

/// One that is too large already may still shrink, as when it loses a finalizer. Any but an apply
/// would rather go without its `managedFields` than fail.
fn fit(
    mut object: Arc<Encoded>,
    former_size: usize,
    intent: &Intent,
) -> Result<Arc<Encoded>, Status> {
    let fits = |object: &Encoded| object.bytes().len() <= LARGEST_OBJECT.max(former_size);
    if !fits(&object)
        && intent.manager.is_some_and(|manager| manager.operation == Operation::Update)
    {
        let mut stored = object.decode(FIRST_REVISION)?;
        stored["metadata"].as_object_mut().and_then(|metadata| metadata.remove("managedFields"));
        object = Encoded::new(&stored);
    }
    if fits(&object) {
        return Ok(object);
    }
    let size = object.bytes().len();
    let message = format!(
        "Request entity too large: the object would have {size} bytes, and the limit is {LARGEST_OBJECT}"
    );
    Err(Status::new(Reason::RequestEntityTooLarge, message))
}
