//! Everything that an API serves.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use crate::crd::Crd;
use crate::protobuf::Message;
use crate::{GroupVersion, Kind, Resource, Schema, SchemaType, Verb, envelope};

/// Resources, and the schemas and options that they name. A clone shares all with the original, and
/// a change copies only the index that it touches.
#[derive(Clone, Debug, Default)]
pub struct Catalog {
    resources: Arc<BTreeMap<GroupVersion, BTreeMap<String, Arc<Resource>>>>,
    definitions: Arc<BTreeMap<String, Arc<Schema>>>,
    options: Arc<BTreeMap<String, Arc<[Parameter]>>>,
    messages: Arc<BTreeMap<String, Message>>,
}

/// A query parameter.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs)]
pub struct Parameter {
    pub name: String,
    pub ty: SchemaType,
    pub description: String,
}

impl Catalog {
    /// Names a schema.
    pub fn define(&mut self, name: String, schema: Arc<Schema>) {
        Arc::make_mut(&mut self.definitions).insert(name, schema);
    }

    /// Names the parameters that a type of options stands for.
    pub fn define_options(&mut self, name: String, parameters: Vec<Parameter>) {
        Arc::make_mut(&mut self.options).insert(name, parameters.into());
    }

    /// Says how a definition is laid out in protobuf.
    pub fn define_message(&mut self, name: String, message: Message) {
        Arc::make_mut(&mut self.messages).insert(name, message);
    }

    /// Serves a resource, in place of any other at its path. The meta types should be defined first:
    /// they complete a custom kind's schema, and that of a list which has none.
    pub fn add(&mut self, resource: Resource) {
        if let Some(version) = resource.crd_version() {
            let schema = envelope::object(self, &resource, &version.schema.root, |_| true);
            self.define(resource.kind.definition.clone(), Arc::new(schema));
        }
        let lacks_list = resource.verbs.contains(&Verb::List)
            && self.definition(&resource.list.definition).is_none();
        if resource.is_custom() || lacks_list {
            self.define(
                resource.list.definition.clone(),
                Arc::new(envelope::list(self, &resource)),
            );
        }
        let scale = Kind::scale();
        if resource.subresources.iter().any(|below| below.kind == scale)
            && self.definition(&scale.definition).is_none()
        {
            self.define(scale.definition, Arc::new(envelope::scale(self)));
        }
        let version = Arc::make_mut(&mut self.resources).entry(resource.group_version().clone());
        version.or_default().insert(resource.plural.clone(), Arc::new(resource));
    }

    /// Serves each version of a CRD that is marked as served.
    pub fn add_crd(&mut self, crd: &Arc<Crd>) {
        for version in crd.spec.versions.iter().filter(|version| version.served) {
            self.add(Resource::custom(crd, version));
        }
    }

    /// Stops serving the CRD of a name, in all its versions.
    pub fn remove_crd(&mut self, name: &str) {
        let definitions = Arc::make_mut(&mut self.definitions);
        Arc::make_mut(&mut self.resources).retain(|_, resources| {
            resources.retain(|_, resource| {
                let goes = resource.crd.as_ref().is_some_and(|crd| crd.metadata.name == name);
                if goes {
                    definitions.remove(&resource.kind.definition);
                    definitions.remove(&resource.list.definition);
                }
                !goes
            });
            !resources.is_empty()
        });
    }

    /// The versions that have a resource, sorted by name.
    pub fn group_versions(&self) -> impl Iterator<Item = &GroupVersion> {
        self.resources.keys()
    }

    /// All resources, sorted by their version and plural.
    pub fn resources(&self) -> impl Iterator<Item = &Arc<Resource>> {
        self.resources.values().flat_map(BTreeMap::values)
    }

    /// The resources of one version, sorted by their plural.
    pub fn resources_in<'a>(
        &'a self,
        version: &GroupVersion,
    ) -> impl Iterator<Item = &'a Arc<Resource>> + use<'a> {
        self.resources.get(version).into_iter().flat_map(BTreeMap::values)
    }

    /// The resource at a path.
    pub fn resource(&self, version: &GroupVersion, plural: &str) -> Option<&Arc<Resource>> {
        self.resources.get(version)?.get(plural)
    }

    /// The schema of a name.
    pub fn definition(&self, name: &str) -> Option<&Arc<Schema>> {
        self.definitions.get(name)
    }

    /// How a definition is laid out in protobuf, if it can be sent that way.
    pub fn message(&self, name: &str) -> Option<&Message> {
        self.messages.get(name)
    }

    /// The parameters of a type of options.
    pub(crate) fn options(&self, name: &str) -> &[Parameter] {
        self.options.get(name).map_or(&[], |parameters| parameters)
    }

    /// The definitions of these names, and all that they refer to.
    pub fn reached<'a>(&self, names: impl IntoIterator<Item = &'a str>) -> BTreeMap<&str, &Schema> {
        let mut reached = BTreeMap::new();
        let mut pending: BTreeSet<&str> = names.into_iter().collect();
        while let Some(name) = pending.pop_first() {
            if let Some((name, schema)) = self.definitions.get_key_value(name)
                && reached.insert(name.as_str(), &**schema).is_none()
            {
                pending.extend(schema.references());
            }
        }
        reached
    }
}
