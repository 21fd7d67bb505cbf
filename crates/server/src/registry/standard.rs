//! Objects that every cluster has. They are listed but not stored, so they cost a start nothing. One
//! that is changed through the API is stored, and one that is deleted is back at the next start.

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
        object["metadata"]["uid"] = uuid::Uuid::new_v4().to_string().into();
        object["metadata"]["creationTimestamp"] = time::now().into();
        cache.presume(key, Encoded::new(&object));
    }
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
