//! The OpenAPI documents that kube-apiserver would publish for a catalog.

mod gnostic;
mod operation;
mod v2;
mod v3;

use std::collections::BTreeMap;

use serde_json::{Map, Value, json};

use crate::{Catalog, GroupVersion, Meta, Resource, Schema};
use operation::{Input, Operation};

pub use gnostic::encode as v2_protobuf;
pub use v2::document as v2;
pub use v3::document as v3;

/// What a document says, before it takes the shape of a version of OpenAPI.
struct Contents<'a> {
    resources: Vec<&'a Resource>,
    paths: BTreeMap<String, Path<'a>>,
    /// All that the paths reach.
    definitions: BTreeMap<&'a str, Schema>,
}

#[derive(Default)]
struct Path<'a> {
    operations: Vec<Operation<'a>>,
    /// The parameters that all of them take.
    shared: Vec<Input<'a>>,
}

impl<'a> Contents<'a> {
    fn new(catalog: &'a Catalog, versions: &[&GroupVersion]) -> Self {
        let resources = versions.iter().flat_map(|version| catalog.resources_in(version));
        let resources: Vec<&Resource> = resources.map(|resource| &**resource).collect();
        let is_built_in = |version: &&GroupVersion| {
            catalog.resources_in(version).any(|resource| !resource.is_custom())
        };
        let built_in: Vec<&GroupVersion> = versions.iter().copied().filter(is_built_in).collect();

        let routes = resources.iter().flat_map(|resource| resource.routes());
        let operations = routes.map(|route| Operation::of(&route, catalog));
        let mut paths = BTreeMap::<String, Path>::new();
        for operation in operations.chain(built_in.iter().copied().map(Operation::discovery)) {
            paths.entry(operation.path.clone()).or_default().operations.push(operation);
        }
        paths.values_mut().for_each(Path::share_inputs);

        let operations = paths.values().flat_map(|path| &path.operations);
        let reached = catalog.reached(operations.flat_map(Operation::definitions));
        let mut definitions: BTreeMap<_, _> =
            reached.into_iter().map(|(name, schema)| (name, schema.clone())).collect();
        // Each version has these two kinds as its own.
        let core = GroupVersion::new("", "v1");
        let owners = if built_in.is_empty() { vec![&core] } else { built_in };
        for meta in [Meta::DeleteOptions, Meta::WatchEvent] {
            if let Some(schema) = definitions.get_mut(&*meta.definition()) {
                let kinds: Vec<_> =
                    owners.iter().map(|owner| owner.with_kind(meta.name())).collect();
                schema.set_kinds(&kinds);
            }
        }
        Self { resources, paths, definitions }
    }

    fn paths(
        &self,
        operation: impl Fn(&Operation) -> Value,
        input: impl Fn(&Input) -> Value,
    ) -> Value {
        let item = |path: &Path| {
            let operations = path.operations.iter().map(|each| (each.method(), operation(each)));
            with_parameters(operations.collect(), path.shared.iter().map(&input))
        };
        self.paths.iter().map(|(name, path)| (name, item(path))).collect()
    }
}

impl Path<'_> {
    fn share_inputs(&mut self) {
        self.shared = self.operations.first().map(|first| first.inputs.clone()).unwrap_or_default();
        self.shared.retain(|input| self.operations.iter().all(|each| each.inputs.contains(input)));
        for operation in &mut self.operations {
            operation.inputs.retain(|input| !self.shared.contains(input));
        }
    }
}

fn with_parameters(
    mut owner: Map<String, Value>,
    parameters: impl Iterator<Item = Value>,
) -> Value {
    let parameters: Vec<Value> = parameters.collect();
    if !parameters.is_empty() {
        owner.insert("parameters".to_owned(), parameters.into());
    }
    owner.into()
}

/// The schema of a body: a definition, or else text.
fn payload(prefix: &str, definition: Option<&str>) -> Value {
    definition.map_or_else(
        || json!({ "type": "string" }),
        |name| json!({ "$ref": pointer(prefix, name) }),
    )
}

/// The `$ref` of a definition, in a document that keeps them under `prefix`.
pub fn pointer(prefix: &str, name: &str) -> String {
    format!("{prefix}{}", name.replace('~', "~0").replace('/', "~1"))
}

fn info() -> Value {
    json!({ "title": "Kubernetes", "version": "unversioned" })
}

fn security_schemes() -> Value {
    let description = "`Bearer`, a space and a token.";
    json!({
        "BearerToken": { "type": "apiKey", "in": "header", "name": "authorization", "description": description }
    })
}
