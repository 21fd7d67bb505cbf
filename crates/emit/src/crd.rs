//! CustomResourceDefinitions as controller-gen's files hold them.

use serde_json::{Value, json};
use typekube_api::crd::{Crd, Validation};

use crate::yaml;

/// The annotation that names the version of controller-gen.
pub const STAMP: &str = "controller-gen.kubebuilder.io/version";

/// `GROUP_PLURAL.yaml`.
pub fn file_name(crd: &Crd) -> String {
    format!("{}_{}.yaml", crd.spec.group, crd.spec.names.plural)
}

/// The manifest after `header`, stamped with a version of controller-gen if one is given.
pub fn file(header: &str, crd: &Crd, stamp: Option<&str>) -> String {
    let mut outline = crd.clone();
    outline.spec.versions.iter_mut().for_each(|version| version.schema = Validation::default());
    let mut document = json!(outline);
    document["apiVersion"] = "apiextensions.k8s.io/v1".into();
    document["kind"] = "CustomResourceDefinition".into();
    if let Some(version) = stamp {
        document["metadata"]["annotations"][STAMP] = version.into();
    }
    for version in document["spec"]["versions"].as_array_mut().into_iter().flatten() {
        version["schema"]["openAPIV3Schema"] = Value::Null;
    }
    let schemas: Vec<_> = crd.spec.versions.iter().map(|version| &version.schema.root).collect();
    // Room that is never written to costs nothing, and growing would copy the text again and again.
    let mut text = String::with_capacity(1 << 20);
    text.extend([header, "---\n"]);
    yaml::write_with_schemas(&mut text, &document, &schemas);
    text.shrink_to_fit();
    text
}
