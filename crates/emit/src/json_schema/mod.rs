//! One strict, self-contained JSON Schema for each kind, for editors and validators of manifests.

mod node;

use std::path::PathBuf;

use serde_json::{Value, json};
use typekube_api::{Catalog, Resource};

use node::{Null, Translation};

/// Each schema's `$schema`: the newest draft that both kubeconform and the YAML language server
/// read in full.
pub const DRAFT: &str = "http://json-schema.org/draft-07/schema#";

/// `GROUP/KIND_VERSION.json`, as kubeconform's templates spell it: the kind is in lower case, and
/// the core group, which has no name, goes by its version.
pub fn path(resource: &Resource) -> PathBuf {
    let (version, kind) = (resource.group_version(), resource.kind.gvk.kind.to_lowercase());
    let group = if version.group.is_empty() { &version.version } else { &version.group };
    PathBuf::from(group).join(format!("{kind}_{}.json", version.version))
}

/// The schema of a resource's manifests.
pub fn schema(catalog: &Catalog, resource: &Resource) -> Value {
    let Some(root) = catalog.definition(&resource.kind.definition) else { return json!({}) };
    let mut schema = Translation { is_custom: resource.is_custom() }.value(root, Null::Refused);
    schema["$schema"] = DRAFT.into();
    schema["title"] = resource.kind.gvk.kind.clone().into();

    let identity = [
        ("apiVersion", resource.group_version().to_string()),
        ("kind", resource.kind.gvk.kind.clone()),
    ];
    let mut required = schema["required"].as_array().cloned().unwrap_or_default();
    for (name, value) in identity {
        schema["properties"][name]["type"] = "string".into();
        schema["properties"][name]["enum"] = json!([value]);
        if !required.contains(&name.into()) {
            required.push(name.into());
        }
    }
    schema["required"] = required.into();

    // Only built-in schemas are ever referred to.
    let built_in = Translation { is_custom: false };
    let definitions = catalog.reached(root.references()).into_iter();
    schema["definitions"] =
        definitions.map(|(name, each)| (name, built_in.value(each, Null::Taken))).collect();
    schema
}
