//! One look at one object. It runs by itself, so a webhook that hangs holds up no other.

use std::sync::Arc;
use std::time::Duration;

use serde_json::Value;
use typekube_object::{Manager, Operation, Status};

use super::kinds::Kinds;
use crate::access::User;
use crate::api::Served;
use crate::http::State;
use crate::http::query::Query;
use crate::registry::{DeleteOptions, Intent, Preconditions, Registry, Requester, metadata};
use crate::store::Key;

/// What the graph knew of the object when the look began.
pub(super) struct Look {
    pub state: Arc<State>,
    pub kinds: Arc<Kinds>,
    pub dependents: Vec<Key>,
    /// Whether a dependent has asked it to wait.
    pub is_blocked: bool,
    /// For how long it has been known to be going, if it is a namespace.
    pub notice: Option<Duration>,
}

impl Look {
    pub(super) async fn take(&self, key: &Key, object: &Value) -> Result<(), Status> {
        let Some(served) = self.kinds.served(&key.resource) else { return Ok(()) };
        let subject = Subject { served, key, object };
        self.settle_ownership(subject).await?;
        self.empty_if_namespace(subject).await
    }

    pub(super) fn registry(&self) -> &Registry {
        &self.state.registry
    }

    /// An object as it is now, with nothing but its metadata.
    pub(super) fn metadata(&self, key: &Key) -> Option<Value> {
        let record = self.registry().store.cache.get(key)?;
        record.object.decode_metadata(record.revision).ok()
    }

    /// Deletes an object, unless it has changed since it was looked at.
    pub(super) async fn delete(
        &self,
        subject: Subject<'_>,
        policy: &str,
        by: &str,
    ) -> Result<(), Status> {
        let resource_version = Some(metadata(subject.object, "resourceVersion").to_owned());
        let options = DeleteOptions {
            propagation_policy: Some(policy.to_owned()),
            preconditions: Some(Preconditions { uid: None, resource_version }),
            user: Some(Arc::new(controller(by))),
            ..DeleteOptions::default()
        };
        self.registry().delete(subject.served, subject.key, &options).await.map(drop)
    }

    /// Patches an object as a client would, unless another has taken its name.
    pub(super) async fn edit(
        &self,
        subject: Subject<'_>,
        subresource: &str,
        by: &str,
        change: impl Fn(&mut Value),
    ) -> Result<(), Status> {
        let ((namespace, name), user) = (Key::split(&subject.key.path), controller(by));
        let query = Query::of(&hyper::Uri::default());
        let mut intent = Intent {
            namespace,
            name,
            subresource,
            is_patch: true,
            requester: Some(Requester { user: &user, query: &query }),
            manager: Some(Manager {
                name: "kube-controller-manager",
                operation: Operation::Update,
            }),
            ..Intent::default()
        };
        let propose = |current: &Value| {
            let mut object = current.clone();
            if metadata(current, "uid") == metadata(subject.object, "uid") {
                change(&mut object);
            }
            Ok(object.into())
        };
        self.registry().update(subject.served, &mut intent, propose).await.map(drop)
    }
}

/// An object that is being looked at.
#[derive(Clone, Copy)]
pub(super) struct Subject<'a> {
    pub served: &'a Served,
    pub key: &'a Key,
    /// Its metadata alone.
    pub object: &'a Value,
}

/// Who webhooks are told is asking.
fn controller(name: &str) -> User {
    User::service_account("kube-system", name).known()
}
