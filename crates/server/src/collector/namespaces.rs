//! A namespace that is being deleted loses its objects first, and says which are left.

use std::collections::BTreeMap;
use std::sync::Arc;

use futures_util::{StreamExt, stream};
use serde_json::{Value, json};
use typekube_api::crd::Scope;
use typekube_object::{Reason, Status, time};

use super::look::{Look, Subject};
use super::owners::retain;
use super::{AT_ONCE, RETRY};
use crate::api::Served;
use crate::registry::{finalizers, is_terminating, metadata};
use crate::store::Key;

const CONTROLLER: &str = "namespace-controller";

/// What is still there: how many of each resource, and with each finalizer.
#[derive(Default)]
struct Remains {
    resources: BTreeMap<String, usize>,
    finalizers: BTreeMap<String, usize>,
}

impl Look {
    /// Each delete is a change within the namespace, and so brings it here again.
    pub(super) async fn empty_if_namespace(&self, namespace: Subject<'_>) -> Result<(), Status> {
        let Some(notice) = self.notice else { return Ok(()) };
        // Other servers on the same store must have stopped taking objects for it.
        if notice < RETRY {
            return Err(Status::new(Reason::TooManyRequests, "it is too soon"));
        }
        self.registry().await_creates().await;
        let (prefix, mut remains, mut standing) =
            (format!("{}/", namespace.key.path), Remains::default(), Vec::new());
        for served in self.kinds.all() {
            if served.resource().scope == Scope::Cluster {
                continue;
            }
            for (path, record) in
                self.registry().store.cache.all(&served.collection, &prefix).records
            {
                let object = record.object.decode_metadata(record.revision)?;
                if is_terminating(&object) {
                    remains.count(served, &object);
                } else {
                    let key = Key { resource: Arc::clone(&served.collection), path };
                    standing.push((served, key, object));
                }
            }
        }
        // Another server may have finished it meanwhile, and a new one have taken its name.
        let uid = metadata(namespace.object, "uid");
        if self.metadata(namespace.key).is_none_or(|now| metadata(&now, "uid") != uid) {
            return Ok(());
        }
        let subjects = standing.iter().map(|(served, key, object)| Subject { served, key, object });
        let deletes: Vec<_> =
            subjects.map(|subject| self.delete(subject, "Background", CONTROLLER)).collect();
        let outcomes: Vec<_> = stream::iter(deletes).buffered(AT_ONCE).collect().await;
        if !standing.is_empty() && outcomes.iter().all(Result::is_ok) {
            return Ok(());
        }
        let refused = standing.iter().zip(&outcomes).filter(|(_, outcome)| outcome.is_err());
        refused.for_each(|((served, _, object), _)| remains.count(served, object));
        self.edit(namespace, "status", CONTROLLER, |object| remains.report(object)).await?;
        if !remains.resources.is_empty() {
            return outcomes.into_iter().collect();
        }
        let finalize =
            |object: &mut Value| retain(object, "/spec/finalizers", |one| one != "kubernetes");
        self.edit(namespace, "finalize", CONTROLLER, finalize).await
    }
}

impl Remains {
    fn count(&mut self, served: &Served, object: &Value) {
        let resource = served.resource();
        let resource = format!("{}.{}", resource.plural, resource.group_version().group);
        *self.resources.entry(resource).or_default() += 1;
        for finalizer in finalizers(object) {
            *self.finalizers.entry(finalizer.to_owned()).or_default() += 1;
        }
    }

    /// The two conditions that `kubectl describe` shows of a namespace that is stuck.
    fn report(&self, namespace: &mut Value) {
        let listed = |counts: &BTreeMap<String, usize>, verb: &str| {
            let parts = counts
                .iter()
                .map(|(name, count)| format!("{name} {verb} {count} resource instances"));
            parts.collect::<Vec<_>>().join(", ")
        };
        let content = match self.resources.is_empty() {
            true => {
                ["False", "ContentRemoved", "All content successfully removed"].map(str::to_owned)
            }
            false => [
                "True".to_owned(),
                "SomeResourcesRemain".to_owned(),
                format!("Some resources are remaining: {}", listed(&self.resources, "has")),
            ],
        };
        let holds = match self.finalizers.is_empty() {
            true => {
                ["False", "ContentHasNoFinalizers", "All content-preserving finalizers finished"]
                    .map(str::to_owned)
            }
            false => [
                "True".to_owned(),
                "SomeFinalizersRemain".to_owned(),
                format!(
                    "Some content in the namespace has finalizers remaining: {}",
                    listed(&self.finalizers, "in")
                ),
            ],
        };
        let Some(Value::Object(status)) = namespace.get_mut("status") else { return };
        let Value::Array(conditions) = status.entry("conditions").or_insert(json!([])) else {
            return;
        };
        for (ty, [truth, reason, message]) in
            [("NamespaceContentRemaining", content), ("NamespaceFinalizersRemaining", holds)]
        {
            let place = conditions.iter().position(|old| old["type"] == ty);
            let former = place.map(|place| &conditions[place]).filter(|old| old["status"] == truth);
            let since =
                former.map_or_else(|| time::now().into(), |old| old["lastTransitionTime"].clone());
            let new = json!({ "type": ty, "status": truth, "reason": reason, "message": message, "lastTransitionTime": since });
            match place {
                Some(place) => conditions[place] = new,
                None => conditions.push(new),
            }
        }
    }
}
