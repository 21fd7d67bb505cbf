//! The `scale` subresource: a view of an object's replicas, through which they can be changed.

use serde_json::{Value, json};
use typekube_api::{Kind, crd};

use super::{Strategy, Write};
use crate::decode::complain;
use crate::field::{FieldError, Path, Quoted};
use crate::json::{self, text};
use crate::managed::Scaling;
use crate::managed::entries::{self, Entry};
use crate::{Document, Status, selector, typed};

/// The replicas of a custom object that does not say how many it wants.
const UNSET: i64 = i32::MIN as i64;

impl Strategy {
    /// An object's Scale. A custom object that does not say how many replicas it wants has none.
    pub fn scale(&self, object: &Value) -> Result<Value, Status> {
        let (wanted, _) = self.replica_paths();
        if self.resource.is_custom() && json::at(object, wanted).is_null() {
            let why = format!("the spec replicas field {} does not exist", Quoted(wanted));
            return Err(Status::internal(why));
        }
        Ok(self.scale_to_patch(object))
    }

    /// The Scale that a patch is applied to, which every object has.
    pub fn scale_to_patch(&self, object: &Value) -> Value {
        let (gvk, (wanted, actual)) = (self.scale_kind().gvk, self.replica_paths());
        let count = |path| json::at(object, path).as_i64().unwrap_or_default();
        let mut scale = json!({
            "apiVersion": gvk.group_version.to_string(),
            "kind": gvk.kind,
            "spec": {},
            "status": { "replicas": count(actual) },
        });
        for name in ["name", "namespace", "uid", "resourceVersion", "creationTimestamp"] {
            json::copy(&mut scale["metadata"], &object["metadata"], name);
        }
        if self.resource.is_custom() && json::at(object, wanted).is_null() {
            scale["spec"]["replicas"] = UNSET.into();
        } else if count(wanted) != 0 {
            scale["spec"]["replicas"] = count(wanted).into();
        }
        let labels = &object["spec"]["selector"];
        let selector = match self.custom_scale().map(|scale| &scale.label_selector_path) {
            Some(Some(path)) => text(json::at(object, path)).to_owned(),
            Some(None) => String::new(),
            None => selector::spell(labels),
        };
        match gvk.group_version.group.as_str() {
            _ if selector.is_empty() => {}
            "autoscaling" => scale["status"]["selector"] = selector.into(),
            // The beta versions of `apps` have a Scale of their own.
            _ => {
                scale["status"]["targetSelector"] = selector.into();
                if labels.get("matchExpressions").is_none() {
                    scale["status"]["selector"] = labels["matchLabels"].clone();
                }
            }
        }
        scale
    }

    /// The same with the owners of the replicas, which a write needs and only a webhook sees.
    pub fn owned_scale(&self, object: &Value) -> Value {
        let mut scale = self.scale_to_patch(object);
        let owners = self.with_scaling(|scaling| scaling.of_scale(owners(object)));
        entries::attach(&mut scale, owners);
        scale
    }

    /// The old Scale with the replicas, and the preconditions, of a document.
    pub(super) fn read_scale(
        &self,
        document: Document,
        old: &Value,
        write: &mut Write,
    ) -> Result<Value, Status> {
        let Document { value: mut given, complaints } = document;
        let replicas =
            read_replicas(&given, complaints, write).map_err(|why| self.no_scale(&why))?;
        let metadata = json::field(&mut given, "metadata");
        write.locate(metadata)?;
        let mut scale = old.clone();
        entries::detach(&mut scale);
        for name in ["uid", "resourceVersion"] {
            json::copy(&mut scale["metadata"], metadata, name);
        }
        scale["spec"] = if replicas == 0 { json!({}) } else { json!({ "replicas": replicas }) };
        Ok(scale)
    }

    /// The old object with the replicas, their owners and the preconditions of a Scale.
    pub(super) fn scaled(
        &self,
        mut scale: Value,
        old: &Value,
        write: &Write,
    ) -> Result<Value, Status> {
        let replicas = replicas_of(&scale).map_err(|why| self.no_scale(&why))?;
        let path = self.replica_paths().0;
        // For a custom kind the fault is found in the object.
        if replicas < 0 && !self.resource.is_custom() {
            let detail = "must be greater than or equal to 0";
            let error = FieldError::invalid("spec.replicas", replicas, detail);
            return Err(Status::invalid(&self.scale_kind().gvk, write.name, &[error]));
        } else if replicas == UNSET {
            let path = Quoted(path);
            return Err(Status::bad_request(format_args!(
                "the spec replicas field {path} cannot be empty"
            )));
        }
        let mut object = old.clone();
        for name in ["uid", "resourceVersion"] {
            if !text(&scale["metadata"][name]).is_empty() {
                object["metadata"][name] = scale["metadata"][name].take();
            }
        }
        *json::field_at(&mut object, path) = replicas.into();
        self.conform(&mut object, &mut Vec::new()).map_err(Status::internal)?;
        if write.manager.is_some() {
            let owners =
                self.with_scaling(|scaling| scaling.of_object(owners(old), owners(&scale)));
            entries::attach(&mut object, owners);
        }
        Ok(object)
    }

    fn with_scaling(&self, translate: impl FnOnce(Scaling) -> Vec<Entry>) -> Vec<Entry> {
        let path_in = |api_version: &str| match &self.resource.crd {
            Some(crd) => {
                let (_, name) = api_version.split_once('/')?;
                let version = crd.spec.versions.iter().find(|version| version.name == name)?;
                Some(version.subresources.as_ref()?.scale.as_ref()?.spec_replicas_path.as_str())
            }
            None => Some(self.replica_paths().0),
        };
        let scale_version = &self.scale_kind().gvk.group_version.to_string();
        translate(Scaling { object_version: &self.api_version, scale_version, path_in: &path_in })
    }

    fn no_scale(&self, why: &str) -> Status {
        let version = self.scale_kind().gvk.group_version.version;
        let version = Quoted(&version);
        Status::bad_request(format_args!(
            "Scale in version {version} cannot be handled as a Scale: {why}"
        ))
    }

    /// A custom object must keep where its Scale looks what a Scale can hold.
    pub(super) fn validate_replicas(&self, object: &Value, errors: &mut Vec<FieldError>) {
        let Some(scale) = self.custom_scale() else { return };
        for path in [&scale.spec_replicas_path, &scale.status_replicas_path] {
            let (count, detail) = match count_at(object, path) {
                Ok(count @ ..0) => (count, "should be a non-negative integer".to_owned()),
                Ok(count) if count > i32::MAX.into() => {
                    (count, format!("should be less than or equal to {}", i32::MAX))
                }
                Ok(_) => continue,
                Err(why) => (0, why),
            };
            errors.push(FieldError::invalid(path, count, detail));
        }
    }

    fn custom_scale(&self) -> Option<&crd::Scale> {
        self.resource.crd_version()?.subresources.as_ref()?.scale.as_ref()
    }

    /// Where an object says how many replicas it wants, and how many it has.
    fn replica_paths(&self) -> (&str, &str) {
        self.custom_scale().map_or((".spec.replicas", ".status.replicas"), |scale| {
            (&scale.spec_replicas_path, &scale.status_replicas_path)
        })
    }

    pub(super) fn scale_kind(&self) -> Kind {
        let own = self.resource.subresources.iter().find(|below| below.name == "scale");
        own.map_or_else(Kind::scale, |below| below.kind.clone())
    }
}

fn owners(object: &Value) -> Vec<Entry> {
    entries::stored(object["metadata"][entries::KEY].clone())
}

fn read_replicas(
    scale: &Value,
    mut complaints: Vec<String>,
    write: &mut Write,
) -> Result<i64, String> {
    let is_map = |value: &Value| value.is_object() || value.is_null();
    if !is_map(scale) || !is_map(&scale["spec"]) || !matches!(text(&scale["kind"]), "" | "Scale") {
        return Err("it is another kind".to_owned());
    }
    let known: [(Path, &Value, &[&str]); 2] = [
        (Path::Root, scale, &["apiVersion", "kind", "metadata", "spec", "status"]),
        (Path::new("spec"), &scale["spec"], &["replicas"]),
    ];
    for (path, value, names) in known {
        for (name, _) in json::entries(value).filter(|(name, _)| !names.contains(&name.as_str())) {
            complain(&mut complaints, "unknown", path.child(name));
        }
    }
    write.judge(complaints)?;
    replicas_of(scale)
}

fn replicas_of(scale: &Value) -> Result<i64, String> {
    typed::int32(&scale["spec"]["replicas"], "ScaleSpec", Path::new("spec.replicas"))
}

/// The number at a path, or 0 if there is nothing.
fn count_at(object: &Value, path: &str) -> Result<i64, String> {
    let refusal = |value: &Value, expected| {
        let ty = json::go_type(value);
        let shown = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        format!("{path} accessor error: {shown} is of the type {ty}, expected {expected}")
    };
    let value = path.split('.').skip(1).try_fold(object, |parent, name| match parent {
        Value::Object(_) | Value::Null => Ok(&parent[name]),
        _ => Err(refusal(parent, "map[string]interface{}")),
    })?;
    value.as_i64().or(value.is_null().then_some(0)).ok_or_else(|| refusal(value, "int64"))
}
