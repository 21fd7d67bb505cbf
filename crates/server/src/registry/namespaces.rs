//! Namespaces: those that are always there, and what one that is missing or going means for others.

use futures_util::future::try_join_all;
use serde_json::{Value, json};
use typekube_object::{Cause, Details, Manager, Operation, Reason, Status};

use super::{Intent, Registry, is_terminating};
use crate::api::Served;
use crate::store::{Cache, Key};

pub const COLLECTION: &str = "namespaces";

const IMMORTAL: [&str; 3] = ["default", "kube-system", "kube-public"];
const NODE_LEASES: &str = "kube-node-lease";

impl Registry {
    /// Creates those of the standard namespaces that are missing.
    pub async fn create_standard_namespaces(&self) -> Result<(), Status> {
        let api = self.api();
        let Some(served) = api.served("/api/v1/namespaces") else { return Ok(()) };
        let create = async |name| {
            let object =
                json!({ "apiVersion": "v1", "kind": "Namespace", "metadata": { "name": name } });
            let manager = Some(Manager { name: "kube-apiserver", operation: Operation::Update });
            self.create(served, object.into(), &mut Intent { manager, ..Intent::default() })
                .await
                .map(drop)
                .or_else(|status| {
                    // Another server on the same etcd may be starting too.
                    if status.reason == Reason::AlreadyExists { Ok(()) } else { Err(status) }
                })
        };
        let names = IMMORTAL.into_iter().chain([NODE_LEASES]);
        try_join_all(names.filter(|name| self.get(served, "", name).is_err()).map(create)).await?;
        Ok(())
    }

    /// Refuses a new object unless its namespace, if it has one, is there to stay.
    pub(super) fn admit_to_namespace(
        &self,
        served: &Served,
        namespace: &str,
        name: &str,
    ) -> Result<(), Status> {
        if namespace.is_empty() || IMMORTAL.contains(&namespace) {
            return Ok(());
        }
        if !is_terminating(&metadata_of(&self.store.cache, namespace)?) {
            return Ok(());
        }
        let why = format!(
            "unable to create new content in namespace {namespace} because it is being terminated"
        );
        let cause = Cause {
            reason: "NamespaceTerminating",
            message: format!("namespace {namespace} is being terminated"),
            field: "metadata.namespace".into(),
        };
        let about = Details { causes: vec![cause], ..Details::of(served.resource(), name) };
        Err(Status::forbidden(served.resource(), name, why).with(about))
    }
}

/// A namespace with nothing but its metadata.
pub fn metadata_of(cache: &Cache, namespace: &str) -> Result<Value, Status> {
    let record = cache.get(&Key::new(&COLLECTION.into(), "", namespace)).ok_or_else(|| {
        let about =
            Details { name: namespace.into(), kind: COLLECTION.into(), ..Details::default() };
        Status::new(Reason::NotFound, format_args!("{about} not found")).with(about)
    })?;
    record.object.decode_metadata(record.revision)
}

/// Refuses to delete a namespace that must stay.
pub fn check_mortal(served: &Served, name: &str) -> Result<(), Status> {
    if &*served.collection == COLLECTION && IMMORTAL.contains(&name) {
        return Err(Status::forbidden(
            served.resource(),
            name,
            "this namespace may not be deleted",
        ));
    }
    Ok(())
}

/// Says in a namespace's status that it is going. It is always marked before it goes.
pub fn terminate(namespace: &mut Value) -> bool {
    if let Some(Value::Object(status)) = namespace.get_mut("status") {
        status.insert("phase".into(), "Terminating".into());
    }
    true
}

/// A namespace has finalizers in its spec too.
pub fn is_held(namespace: &Value) -> bool {
    namespace["spec"]["finalizers"].as_array().is_some_and(|finalizers| !finalizers.is_empty())
}
