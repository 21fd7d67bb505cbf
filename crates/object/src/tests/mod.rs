//! Objects through whole strategies. The conformance suite holds the wording against the real server.

mod built_in;
mod cel;
mod custom;
mod definitions;
mod mutated;
mod ownership;
mod properties;
mod syntax;

use std::sync::Arc;

use serde::Deserialize;
use serde_json::{Value, json};
use typekube_api::crd::Crd;
use typekube_api::{Catalog, GroupVersion};

use crate::{Status, Strategy, Write, decode};

fn yaml(text: &str) -> Value {
    decode::yaml(text.as_bytes()).unwrap().value
}

/// A version of Bed, with both subresources, whose `spec` has these properties.
fn version(name: &str, properties: &str) -> Value {
    yaml(&format!(
        "{{name: {name}, served: true, storage: true,
          subresources: {{status: {{}}, scale: {{specReplicasPath: .spec.size, statusReplicasPath: .status.size}}}},
          selectableFields: [{{jsonPath: .spec.size}}],
          schema: {{openAPIV3Schema: {{type: object, properties: {{
            spec: {{type: object, properties: {{{properties}}}}},
            status: {{type: object, properties: {{size: {{type: integer}}}}}}}}}}}}}}"
    ))
}

fn definition(versions: Vec<Value>) -> Value {
    let names = json!({ "kind": "Bed", "plural": "beds" });
    let spec =
        json!({ "group": "garden.test", "scope": "Cluster", "names": names, "versions": versions });
    json!({ "metadata": { "name": "beds.garden.test" }, "spec": spec })
}

fn strategies(versions: Vec<Value>) -> Vec<Strategy> {
    let crd = Arc::new(Crd::deserialize(definition(versions)).unwrap());
    let mut catalog = Catalog::default();
    catalog.add_crd(&crd);
    let resource =
        |name| catalog.resource(&GroupVersion::new("garden.test", name), "beds").unwrap();
    crd.spec.versions.iter().map(|one| Strategy::new(&catalog, resource(&one.name))).collect()
}

fn beds(properties: &str) -> Strategy {
    strategies(vec![version("v1", properties)]).remove(0)
}

fn bed(spec: Value) -> Value {
    json!({ "apiVersion": "garden.test/v1", "kind": "Bed", "metadata": { "name": "b" }, "spec": spec })
}

/// The object as storage would return it.
fn create(strategy: &Strategy, object: Value) -> Result<Value, Status> {
    let mut made = strategy.create(object.into(), &mut Write::default())?;
    made["metadata"]["resourceVersion"] = "1".into();
    Ok(made)
}

fn update(
    strategy: &Strategy,
    subresource: &str,
    old: &Value,
    edit: impl FnOnce(&mut Value),
) -> Result<Value, Status> {
    let mut new = if subresource == "scale" { strategy.scale_to_patch(old) } else { old.clone() };
    edit(&mut new);
    strategy.update(new.into(), old, &mut Write { subresource, ..Write::default() })
}

/// Each cause of a refusal, as `field: message`.
fn causes(outcome: Result<Value, Status>) -> Vec<String> {
    let causes = outcome.unwrap_err().details.unwrap().causes;
    causes.iter().map(|cause| format!("{}: {}", cause.field, cause.message)).collect()
}
