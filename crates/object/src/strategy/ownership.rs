//! The `managedFields` of a write, and the object that an apply asks for.

use std::sync::{Arc, OnceLock};

use serde_json::{Value, json};
use typekube_api::{Catalog, Kind, Meta, Resource};

use super::{FieldValidation, Form, Strategy, Write};
use crate::json::{self, text};
use crate::managed::entries::{self, Entry};
use crate::managed::{self, Reset, Source, Tracker, Version};
use crate::{Document, Status, builtin, custom, decode};

/// What only a write with a manager needs, made at the first.
pub(super) struct Ownership {
    catalog: Catalog,
    /// The strategy's own is the first.
    versions: OnceLock<Vec<Version>>,
    blank: OnceLock<Value>,
    /// That of the Scale, and its blank.
    scale: OnceLock<(Version, Value)>,
}

impl Ownership {
    pub(super) fn new(catalog: &Catalog, resource: &Resource) -> Self {
        // Each CRD makes a new catalog, so no custom kind should keep a whole one alive.
        let catalog = match resource.is_custom() {
            true => excerpt(catalog, [&Meta::ObjectMeta.definition(), &Kind::scale().definition]),
            false => catalog.clone(),
        };
        Self { catalog, versions: OnceLock::new(), blank: OnceLock::new(), scale: OnceLock::new() }
    }
}

fn excerpt(catalog: &Catalog, names: [&str; 2]) -> Catalog {
    let mut part = Catalog::default();
    for name in catalog.reached(names).into_keys() {
        if let Some(schema) = catalog.definition(name) {
            part.define(name.to_owned(), Arc::clone(schema));
        }
    }
    part
}

impl Strategy {
    /// The object, or the Scale, that an apply makes of a live one.
    pub(super) fn merge(
        &self,
        document: Document,
        live: Option<&Value>,
        (manager, force): (&str, bool),
        write: &mut Write,
    ) -> Result<Value, Status> {
        let Document { value: configuration, complaints } = document;
        let tracker = self.tracker(write);
        check_configuration(&configuration, tracker.blank)?;
        let mut base = live.unwrap_or(tracker.blank).clone();
        let entries = entries::stored(entries::detach(&mut base).unwrap_or_default());
        let (mut object, entries) = tracker.apply(manager, force, &base, configuration, entries)?;
        let outcome = match &self.form {
            _ if write.subresource == "scale" => Ok(()),
            Form::BuiltIn { .. } => self
                .conform(&mut object, &mut Vec::new())
                .map(|()| (self.rules.default)(&mut object)),
            // It is pruned only once it is valid, so a struct that has become null is refused.
            Form::Custom { root, .. } => custom::default(root, &mut object),
        };
        outcome.map_err(|why| {
            managed::failure("convert new object", &object, " to proper version", &why)
        })?;
        if write.field_validation == FieldValidation::Strict && !complaints.is_empty() {
            return Err(Status::bad_request(format_args!(
                "error strict decoding YAML: error converting YAML to JSON: yaml: unmarshal \
                 errors:\n  {}",
                complaints.join("\n  ")
            )));
        }
        write.judge(complaints).map_err(Status::bad_request)?;

        let metadata = json::field(&mut object, "metadata");
        let uid = text(&metadata["uid"]);
        if live.is_none() && !uid.is_empty() {
            let why = format!(
                "uid mismatch: the provided object specified uid {uid}, and no existing object was \
                 found"
            );
            return Err(Status::conflict(&self.resource, write.name, why));
        }
        json::remove(metadata, "selfLink");
        write.locate(metadata)?;
        entries::attach(&mut object, entries);
        Ok(object)
    }

    /// Records a write of a whole object, which has these entries so far.
    pub(super) fn track(
        &self,
        object: &mut Value,
        old: Option<&Value>,
        entries: Vec<Entry>,
        manager: &str,
        write: &Write,
    ) {
        let entries = self.tracker(write).update(manager, old, object, entries);
        entries::attach(object, entries);
    }

    fn tracker<'a>(&'a self, write: &Write<'a>) -> Tracker<'a> {
        let Write { subresource, convert, .. } = *write;
        let Ownership { catalog, versions, blank, scale } = &self.ownership;
        if subresource == "scale" {
            let (own, blank) = scale.get_or_init(|| {
                let Kind { gvk, definition } = self.scale_kind();
                let (api_version, kind) = (gvk.group_version.to_string(), gvk.kind);
                let status = json!({ "replicas": 0 });
                let blank = json!({ "apiVersion": api_version, "kind": kind, "spec": {}, "status": status });
                (Version::new(api_version, catalog, Source::Definition(definition), None), blank)
            });
            let versions = std::slice::from_ref(own);
            return Tracker { own, versions, subresource, reset: Reset::NOTHING, blank, convert };
        }
        let versions = versions.get_or_init(|| self.versions());
        let blank = blank.get_or_init(|| self.blank());
        let reset = Reset::of(&self.resource, subresource);
        Tracker { own: &versions[0], versions, subresource, reset, blank, convert }
    }

    fn versions(&self) -> Vec<Version> {
        let catalog = &self.ownership.catalog;
        let version = |resource: &Resource| {
            let (source, conversion) = match resource.crd_version() {
                Some(version) => (Source::Custom(Arc::clone(&version.schema.root)), None),
                None => (
                    Source::Definition(resource.kind.definition.clone()),
                    builtin::rules(&resource.kind.gvk).conversion,
                ),
            };
            Version::new(resource.group_version().to_string(), catalog, source, conversion)
        };
        let is_other = |other: &Resource| other.group_version() != self.resource.group_version();
        let mut versions = vec![version(&self.resource)];
        if let Some(crd) = &self.resource.crd {
            let all = crd.spec.versions.iter().map(|version| Resource::custom(crd, version));
            versions.extend(all.filter(is_other).map(|other| version(&other)));
        } else {
            let group = &self.resource.group_version().group;
            let all = catalog.group_versions().filter(|other| other.group == *group);
            let all = all.filter_map(|other| catalog.resource(other, &self.resource.plural));
            versions.extend(all.filter(|other| is_other(other)).map(|other| version(other)));
        }
        versions
    }

    /// Go's zero value, with the kind.
    fn blank(&self) -> Value {
        let mut blank = match &self.form {
            Form::BuiltIn { catalog, ty } => self.compiled(catalog, ty).zero(),
            Form::Custom { .. } => json!({}),
        };
        *json::field(&mut blank, "apiVersion") = self.api_version.as_str().into();
        blank["kind"] = self.resource.kind.gvk.kind.as_str().into();
        blank
    }
}

/// Unlike other bodies, a configuration must say what kind it is of.
fn check_configuration(configuration: &Value, blank: &Value) -> Result<(), Status> {
    let why = if decode::is_deeper_than(configuration, decode::MAX_DEPTH) {
        "error decoding YAML: exceeded max depth".to_owned()
    } else if !configuration.is_object() && !configuration.is_null() {
        format!(
            "error decoding YAML: error unmarshaling JSON: while decoding JSON: json: cannot \
             unmarshal {} into Go value of type map[string]interface {{}}",
            json::type_name(configuration)
        )
    } else if ["apiVersion", "kind"].iter().any(|name| configuration[name] != blank[name]) {
        format!("invalid object type: {}", managed::spell_kind(configuration))
    } else if configuration["metadata"][entries::KEY].is_array() {
        "metadata.managedFields must be nil".to_owned()
    } else {
        return Ok(());
    };
    Err(Status::bad_request(why))
}
