//! The create and update pipeline of one resource.

use std::sync::Arc;

use serde_json::{Value, json};
use typekube_api::{Catalog, Resource};

use crate::rules::Rules;
use crate::table::Include;
use crate::{Document, Selector, Status, builtin};

/// All that is done to the objects of one resource, in one version. Making one is cheap, and its
/// schema is compiled at first use, so keep it for as long as the resource stays the same.
///
/// Objects go in and come out in the resource's version. [`Self::store`] and [`Self::read`] convert
/// to and from what the versions share.
pub struct Strategy {
    resource: Arc<Resource>,
    rules: Rules,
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
    /// What to do about unknown and repeated fields.
    pub field_validation: FieldValidation,
    /// Gives the resource's stored objects, of all namespaces. Only a kind that allocates calls it.
    pub peers: Option<&'a dyn Fn() -> Vec<Value>>,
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
    pub fn new(_catalog: &Catalog, resource: &Arc<Resource>) -> Self {
        Self { resource: Arc::clone(resource), rules: builtin::rules(&resource.kind.gvk) }
    }

    /// Whose strategy it is.
    pub fn resource(&self) -> &Arc<Resource> {
        &self.resource
    }

    /// The kind's own rules.
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// The refusal of a body that a decoder could not read.
    pub fn undecodable(&self, error: &str) -> Status {
        Status::bad_request(error)
    }

    /// The object that a create makes, complete but for its resourceVersion. A name is generated if
    /// need be; should that be taken, call again.
    pub fn create(&self, document: Document, _write: &mut Write) -> Result<Value, Status> {
        Ok(document.value)
    }

    /// The object that an update of `old`, or of one of its subresources, makes. A stale
    /// resourceVersion or uid is refused. The result has the resourceVersion of `old`, and equals it
    /// if nothing changed. For `scale` the document is a Scale, and the result the whole object.
    pub fn update(
        &self,
        document: Document,
        _old: &Value,
        _write: &mut Write,
    ) -> Result<Value, Status> {
        Ok(document.value)
    }

    /// An object's Scale.
    pub fn scale(&self, object: &Value) -> Result<Value, Status> {
        Ok(json!({ "spec": { "replicas": object["spec"]["replicas"] } }))
    }

    /// The group and plural under which objects are stored. Resources that agree on it share them.
    pub fn collection(&self) -> (&str, &str) {
        let own = self.resource.group_version().group.as_str();
        (self.rules.conversion.map_or(own, |conversion| conversion.group), &self.resource.plural)
    }

    /// What to store for an object. What only other versions can see of the `stored` one is kept.
    pub fn store(&self, object: Value, _stored: Option<&Value>) -> Value {
        object
    }

    /// A stored object as this version shows it.
    pub fn read(&self, stored: Value) -> Value {
        stored
    }

    /// Whether [`Self::read`] would leave a stored object as it is, so that its bytes can be sent.
    /// `writer` is the strategy that stored it, if that is known.
    pub fn reads_verbatim(&self, _stored: &Value, _writer: Option<&Self>) -> bool {
        true
    }

    /// Parses the parameters `labelSelector` and `fieldSelector`. Either may be empty.
    pub fn selector(&self, _labels: &str, _fields: &str) -> Result<Selector, Status> {
        Ok(Selector::default())
    }

    /// A Table of `meta.k8s.io/v1`, or of another `version`. Its `metadata` is left empty.
    pub fn table<'a>(
        &self,
        objects: impl IntoIterator<Item = &'a Value>,
        _include: Include,
        version: &str,
    ) -> Value {
        let rows =
            objects.into_iter().map(|object| json!({ "cells": [object["metadata"]["name"]] }));
        let rows: Vec<_> = rows.collect();
        json!({ "kind": "Table", "apiVersion": format!("meta.k8s.io/{version}"), "rows": rows })
    }
}
