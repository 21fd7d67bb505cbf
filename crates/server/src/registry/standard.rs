//! Objects that every cluster has. They are listed but not stored, so they cost a start nothing. One
//! that is changed through the API is stored, and one that is deleted is back at the next start.

use ring::digest::{SHA256, digest};
use serde_json::{Value, json};
use typekube_object::time;

use super::{Registry, metadata};
use crate::encoded::Encoded;
use crate::store::{Cache, Key};

/// Shows an object, unless one of its name is stored.
pub fn presume(cache: &Cache, collection: &str, mut object: Value) {
    let key =
        Key::new(&collection.into(), metadata(&object, "namespace"), metadata(&object, "name"));
    if cache.get(&key).is_none() {
        object["metadata"]["uid"] = uid(&key).into();
        object["metadata"]["creationTimestamp"] = time::now().into();
        cache.presume(key, Encoded::new(&object));
    }
}

/// The same at each start and on each server, or what a presumed object owns would be garbage.
pub(super) fn uid(key: &Key) -> String {
    let hash = digest(&SHA256, format!("{}/{}", key.resource, key.path).as_bytes());
    let bytes = hash.as_ref().first_chunk().copied().unwrap_or_default();
    uuid::Builder::from_custom_bytes(bytes).into_uuid().to_string()
}

impl Registry {
    /// The Service by which a cluster's pods reach its API server.
    pub fn presume_own_service(&self, port: u16) {
        let labels = json!({ "component": "apiserver", "provider": "kubernetes" });
        let service = json!({
            "apiVersion": "v1",
            "kind": "Service",
            "metadata": { "name": "kubernetes", "namespace": "default", "labels": labels },
            "spec": {
                "type": "ClusterIP",
                "ports": [{ "name": "https", "protocol": "TCP", "port": 443, "targetPort": port }],
                "clusterIP": "10.0.0.1",
                "clusterIPs": ["10.0.0.1"],
                "ipFamilies": ["IPv4"],
                "ipFamilyPolicy": "SingleStack",
                "sessionAffinity": "None",
                "internalTrafficPolicy": "Cluster",
            },
            "status": { "loadBalancer": {} },
        });
        presume(&self.store.cache, "services", service);
    }
}
