//! The `scale` subresource: a view of an object's replicas, through which they can be changed.

use serde_json::{Value, json};
use typekube_api::{GroupVersionKind, Kind, crd};

use super::{Strategy, Write};
use crate::decode::complain;
use crate::field::{FieldError, Path, Quoted};
use crate::json::{self, entries, text};
use crate::{Document, Status, selector, typed};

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
        let (gvk, (wanted, actual)) = (self.scale_kind(), self.replica_paths());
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
        if count(wanted) != 0 {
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

    /// The old object with the replicas, and the preconditions, of a Scale.
    pub(super) fn scaled(
        &self,
        document: Document,
        old: &Value,
        write: &mut Write,
    ) -> Result<Value, Status> {
        let gvk = self.scale_kind();
        let Document { value: mut scale, complaints } = document;
        let replicas = read_replicas(&scale, complaints, write).map_err(|why| {
            let version = Quoted(&gvk.group_version.version);
            Status::bad_request(format_args!(
                "Scale in version {version} cannot be handled as a Scale: {why}"
            ))
        })?;
        let metadata = json::field(&mut scale, "metadata");
        write.locate(metadata)?;
        // For a custom kind the fault is found in the object.
        if replicas < 0 && !self.resource.is_custom() {
            let detail = "must be greater than or equal to 0";
            let error = FieldError::invalid("spec.replicas", replicas, detail);
            return Err(Status::invalid(&gvk, write.name, &[error]));
        }
        let mut object = old.clone();
        for name in ["uid", "resourceVersion"] {
            if !text(&metadata[name]).is_empty() {
                object["metadata"][name] = metadata[name].take();
            }
        }
        *json::field_at(&mut object, self.replica_paths().0) = replicas.into();
        self.conform(&mut object, &mut Vec::new()).map_err(Status::internal)?;
        Ok(object)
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

    fn scale_kind(&self) -> GroupVersionKind {
        let own = self.resource.subresources.iter().find(|below| below.name == "scale");
        own.map_or_else(|| Kind::scale().gvk, |below| below.kind.gvk.clone())
    }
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
        for (name, _) in entries(value).filter(|(name, _)| !names.contains(&name.as_str())) {
            complain(&mut complaints, "unknown", path.child(name));
        }
    }
    write.judge(complaints)?;
    typed::int32(&scale["spec"]["replicas"], "ScaleSpec", Path::new("spec.replicas"))
}

/// The number at a path, or 0 if there is nothing.
fn count_at(object: &Value, path: &str) -> Result<i64, String> {
    let refusal = |value: &Value, expected| {
        let ty = match value {
            Value::String(_) => "string",
            Value::Bool(_) => "bool",
            Value::Number(number) if number.is_i64() => "int64",
            Value::Number(_) => "float64",
            Value::Array(_) => "[]interface {}",
            _ => "map[string]interface {}",
        };
        let shown = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        format!("{path} accessor error: {shown} is of the type {ty}, expected {expected}")
    };
    let value = path.split('.').skip(1).try_fold(object, |parent, name| match parent {
        Value::Object(_) | Value::Null => Ok(&parent[name]),
        _ => Err(refusal(parent, "map[string]interface{}")),
    })?;
    value.as_i64().or(value.is_null().then_some(0)).ok_or_else(|| refusal(value, "int64"))
}
