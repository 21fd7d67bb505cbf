//! What is done to the objects of one resource: the pipeline of a write, and the views of a read.

mod accept;
mod mutated;
mod ownership;
mod pipeline;
mod scale;
mod validate;

use std::sync::{Arc, OnceLock};

use serde_json::Value;
use typekube_api::{Catalog, GroupVersion, Meta, Resource, Schema};

use self::ownership::Ownership;
use crate::custom::{self, Judge, Pruner};
use crate::field::Path;
use crate::managed::Convert;
use crate::rules::Rules;
use crate::table::{self, Include};
use crate::typed::Type;
use crate::{Manager, Selector, Status, builtin, crd, json};

/// All that is done to the objects of one resource, in one version. Making one is cheap, and its
/// schema is compiled at first use, so keep it for as long as the resource stays the same.
///
/// Objects go in and come out in the resource's version. [`Self::store`] and [`Self::read`] convert
/// to and from what the versions share.
pub struct Strategy {
    resource: Arc<Resource>,
    api_version: String,
    rules: Rules,
    form: Form,
    /// Whether other versions may have written its objects.
    is_shared: bool,
    ownership: Ownership,
}

/// What says which fields an object has.
enum Form {
    BuiltIn { catalog: Catalog, ty: OnceLock<Type> },
    Custom { root: Arc<Schema>, metadata: Type, judge: OnceLock<Judge> },
}

/// What a request says beside its body.
#[derive(Default)]
pub struct Write<'a> {
    /// From the path. Empty if the resource has no namespaces.
    pub namespace: &'a str,
    /// From the path. Empty in a POST.
    pub name: &'a str,
    /// Such as `status` or `scale`. Empty for the object itself.
    pub subresource: &'a str,
    /// Whether the document is the outcome of a patch, whose faults are worded differently.
    pub is_patch: bool,
    /// Whether nothing will be stored.
    pub is_dry_run: bool,
    /// Without one, `managedFields` stay as they are, and cost nothing.
    pub manager: Option<Manager<'a>>,
    /// What to do about unknown and repeated fields.
    pub field_validation: FieldValidation,
    /// Gives the resource's stored objects, of all namespaces. Only a kind that allocates calls it.
    pub peers: Option<&'a dyn Fn() -> Vec<Value>>,
    /// For a custom kind whose versions differ in more than their names.
    pub convert: Option<Convert<'a>>,
    /// What the client is to be warned of, whether or not the write succeeds.
    pub warnings: Vec<String>,
}

/// The values of the parameter `fieldValidation`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum FieldValidation {
    Ignore,
    #[default]
    Warn,
    Strict,
}

impl Strategy {
    /// The strategy of one of a catalog's resources.
    pub fn new(catalog: &Catalog, resource: &Arc<Resource>) -> Self {
        let gvk = &resource.kind.gvk;
        let (rules, form, is_shared) = match resource.crd.as_ref().zip(resource.crd_version()) {
            Some((crd, version)) => {
                let form = Form::Custom {
                    root: Arc::clone(&version.schema.root),
                    metadata: Type::new(catalog, &Meta::ObjectMeta.definition()),
                    judge: OnceLock::new(),
                };
                let rules = Rules { needs_resource_version: true, ..Rules::PLAIN };
                (rules, form, crd.spec.versions.len() > 1)
            }
            None => {
                let rules = if crd::is_definition(gvk) { crd::RULES } else { builtin::rules(gvk) };
                let has_it = |version: &&_| catalog.resource(version, &resource.plural).is_some();
                let is_shared = catalog.group_versions().filter(has_it).count() > 1;
                (rules, Form::BuiltIn { catalog: catalog.clone(), ty: OnceLock::new() }, is_shared)
            }
        };
        let api_version = gvk.group_version.to_string();
        let ownership = Ownership::new(catalog, resource);
        Self { resource: Arc::clone(resource), api_version, rules, form, is_shared, ownership }
    }

    /// Whose strategy it is.
    pub fn resource(&self) -> &Arc<Resource> {
        &self.resource
    }

    /// The kind's own rules.
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// The group and plural under which objects are stored. Resources that agree on it share them.
    pub fn collection(&self) -> (&str, &str) {
        let own = self.resource.group_version().group.as_str();
        (self.rules.conversion.map_or(own, |conversion| conversion.group), &self.resource.plural)
    }

    /// What to store for an object. What only other versions can see of the `stored` one is kept.
    pub fn store(&self, mut object: Value, stored: Option<&Value>) -> Value {
        if let Some(conversion) = self.rules.conversion {
            (conversion.to_stored)(&mut object, stored);
            let version = GroupVersion::new(conversion.group, conversion.version);
            *json::field(&mut object, "apiVersion") = version.to_string().into();
        } else if let Some(stored) = stored.filter(|_| self.is_shared) {
            match &self.form {
                Form::BuiltIn { catalog, ty } => {
                    self.compiled(catalog, ty).keep_unknown(&mut object, stored);
                }
                Form::Custom { root, .. } => custom::keep_unknown(root, &mut object, stored),
            }
        }
        object
    }

    /// A stored object as this version shows it.
    pub fn read(&self, mut stored: Value) -> Value {
        let is_foreign = stored["apiVersion"] != self.api_version;
        if let Some(conversion) = self.rules.conversion.filter(|_| is_foreign) {
            (conversion.from_stored)(&mut stored);
        }
        *json::field(&mut stored, "apiVersion") = self.api_version.as_str().into();
        stored["kind"] = self.resource.kind.gvk.kind.as_str().into();
        // A field may have had another type when it was stored. It is shown as it is, so that the
        // object can still be listed, mended and deleted.
        if self.conform(&mut stored, &mut Vec::new()).is_ok() && is_foreign {
            (self.rules.default)(&mut stored);
        }
        stored
    }

    /// Whether [`Self::read`] is sure to leave a stored object as it is, so that its bytes can be
    /// sent. `writer` is the strategy that stored it, if that is known.
    pub fn reads_verbatim(&self, stored: &Value, writer: Option<&Self>) -> bool {
        writer.is_some_and(|writer| std::ptr::eq(writer, self))
            && !self.is_shared
            && stored["apiVersion"] == self.api_version
    }

    /// Parses the parameters `labelSelector` and `fieldSelector`. Either may be empty.
    pub fn selector(&self, labels: &str, fields: &str) -> Result<Selector, Status> {
        Selector::new(labels, fields, &self.resource, self.rules.fields)
            .map_err(Status::bad_request)
    }

    /// A Table of `meta.k8s.io/v1`, or of another `version`. Its `metadata` is left empty.
    pub fn table<'a>(
        &self,
        objects: impl IntoIterator<Item = &'a Value>,
        include: Include,
        version: &str,
    ) -> Value {
        table::Layout::new(&self.resource, self.rules.columns).table(objects, include, version)
    }

    /// Gives an object the fields, and the defaults, that its schema says.
    fn conform(&self, object: &mut Value, complaints: &mut Vec<String>) -> Result<(), String> {
        match &self.form {
            Form::BuiltIn { catalog, ty } => {
                self.compiled(catalog, ty).conform(object, Path::Root, complaints)
            }
            Form::Custom { root, metadata, .. } => {
                Pruner { metadata, complaints }.object(root, object)?;
                custom::default(root, object)
            }
        }
    }

    fn compiled<'a>(&self, catalog: &Catalog, ty: &'a OnceLock<Type>) -> &'a Type {
        ty.get_or_init(|| Type::new(catalog, &self.resource.kind.definition))
    }
}
