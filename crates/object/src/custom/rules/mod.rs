//! A schema's `x-kubernetes-validations`, run on a value.

mod compiled;
pub mod field_path;
mod trial;

use std::sync::{Arc, OnceLock};

pub use compiled::{Compiled, variables};
use rustc_hash::FxHashMap;
use serde_json::Value;
use trial::{Past, Trial};
use typekube_api::Schema;
use typekube_cel::Shape;

use crate::field::{FieldError, Path};

/// The parts of a schema that lead to rules. Each rule is compiled when it is first needed.
pub struct Rulebook(Option<Arc<Node>>);

struct Node {
    schema: Arc<Schema>,
    is_root: bool,
    /// One for each of the schema's.
    rules: Vec<OnceLock<Compiled>>,
    properties: Vec<(String, Arc<Node>)>,
    /// That of a list's items, or of a map's values.
    element: Option<Arc<Node>>,
}

/// The node of each schema, by its address and that of the schema which gives it its type.
type Shared = FxHashMap<[*const Schema; 2], Option<Arc<Node>>>;

impl Rulebook {
    /// That of a whole object.
    pub fn new(root: &Arc<Schema>) -> Self {
        Self(Node::new(root, Shape::resource(root), true, &mut Shared::default()))
    }

    /// That of a value inside an object.
    pub fn of_part(schema: &Arc<Schema>) -> Self {
        Self(Node::new(schema, Shape::of(schema), false, &mut Shared::default()))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    /// A broken rule is only a warning where an update leaves the value as it was.
    pub fn validate(
        &self,
        value: &Value,
        old: Option<&Value>,
        warnings: &mut Vec<String>,
    ) -> Vec<FieldError> {
        let trial = self.try_out(value, old, true, Path::Root);
        warnings.extend(trial.excused.iter().map(ToString::to_string));
        trial.errors
    }

    /// A default must do both as an update that changes nothing, and as a new value.
    pub fn validate_default(&self, default: &Value, path: Path) -> Vec<FieldError> {
        let errors = |old| self.try_out(default, old, false, path).errors;
        Some(errors(Some(default)))
            .filter(|errors| !errors.is_empty())
            .unwrap_or_else(|| errors(None))
    }

    fn try_out(&self, new: &Value, old: Option<&Value>, ratchets: bool, path: Path) -> Trial {
        let mut trial = Trial::new();
        if let Some(node) = &self.0 {
            // A break only says that the budget is spent, which an error says too.
            let _ = trial.visit(node, new, Past::new(&node.schema, new, old, ratchets), path);
        }
        trial
    }
}

impl Node {
    /// The server passes over the rules of whatever has no type.
    fn new(
        schema: &Arc<Schema>,
        shape: Shape,
        is_root: bool,
        shared: &mut Shared,
    ) -> Option<Arc<Self>> {
        let has_parts = !schema.properties.is_empty() || shape.element().is_some();
        if schema.rules.is_empty() && !has_parts || !shape.is_typed() {
            return None;
        }
        let addresses = [Arc::as_ptr(schema), shape.schema];
        if let Some(node) = shared.get(&addresses) {
            return node.clone();
        }
        let mut below = |schema, shape: Option<Shape>| Self::new(schema, shape?, false, shared);
        let element = schema.items.as_ref().or(schema.values());
        let element = element.and_then(|element| below(element, shape.element()));
        let properties = schema.properties.iter().filter_map(|(name, property)| {
            below(property, shape.property(name)).map(|node| (name.clone(), node))
        });
        let properties: Vec<_> = properties.collect();
        let rules: Vec<_> = schema.rules.iter().map(|_| OnceLock::new()).collect();
        let has_rules = !rules.is_empty() || !properties.is_empty() || element.is_some();
        let schema = Arc::clone(schema);
        let node =
            has_rules.then(|| Arc::new(Self { schema, is_root, rules, properties, element }));
        shared.insert(addresses, node.clone());
        node
    }

    fn shape(&self) -> Shape<'_> {
        if self.is_root { Shape::resource(&self.schema) } else { Shape::of(&self.schema) }
    }
}
