//! CustomResourceDefinitions as controller-gen's files hold them.

use serde_json::{Value, json};
use typekube_api::crd::Crd;

/// The annotation that names the version of controller-gen.
pub const STAMP: &str = "controller-gen.kubebuilder.io/version";

/// `GROUP_PLURAL.yaml`.
pub fn file_name(crd: &Crd) -> String {
    format!("{}_{}.yaml", crd.spec.group, crd.spec.names.plural)
}

/// The manifest, stamped with a version of controller-gen if one is given.
pub fn document(crd: &Crd, stamp: Option<&str>) -> Value {
    let mut document = json!(crd);
    document["apiVersion"] = "apiextensions.k8s.io/v1".into();
    document["kind"] = "CustomResourceDefinition".into();
    if let Some(version) = stamp {
        document["metadata"]["annotations"][STAMP] = version.into();
    }
    document
}
