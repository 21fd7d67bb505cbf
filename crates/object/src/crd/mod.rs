//! CustomResourceDefinitions as objects. Their strategy defaults and checks them, and gives them
//! their status: what it returns is established.

mod check;
mod conversion;
mod review;
mod rules;
mod schema;
mod versions;

use std::collections::BTreeSet;

use serde::Deserialize;
use serde_json::{Value, json};
use typekube_api::GroupVersionKind;
use typekube_api::crd::Crd;

pub use conversion::restore_metadata;
pub use review::{Objection, review};
pub use rules::UnboundedField;

use crate::field::Quoted;
use crate::json::{self, items, text};
use crate::rules::Rules;
use crate::{Status, Write, decode, time};

pub(crate) const RULES: Rules = Rules {
    default,
    prepare,
    generation: &["/spec"],
    validate: check::definition,
    needs_resource_version: true,
    ..Rules::PLAIN
};

const APPROVAL: &str = "api-approved.kubernetes.io";

/// What a CRD object defines.
pub fn read(object: &Value) -> Result<Crd, Status> {
    Crd::deserialize(object).map_err(Status::bad_request)
}

pub(crate) fn is_definition(gvk: &GroupVersionKind) -> bool {
    gvk.group_version.group == "apiextensions.k8s.io" && gvk.kind == "CustomResourceDefinition"
}

/// What the writer of a valid definition is warned of.
pub(crate) fn warnings(object: &Value, old: Option<&Value>) -> Vec<String> {
    let [new, old] = [Some(object), old].map(|definition| {
        let mut formats = BTreeSet::new();
        for version in definition.iter().flat_map(|one| items(&one["spec"]["versions"])) {
            schema::vocabulary::unknown_formats(
                &version["schema"]["openAPIV3Schema"],
                &mut formats,
            );
        }
        formats
    });
    new.difference(&old).map(|format| format!("unrecognized format {}", Quoted(format))).collect()
}

fn default(object: &mut Value) {
    let spec = json::field(object, "spec");
    // A default of `1.0` is a default for an integer.
    decode::settle_numbers(spec);
    let kind = text(&spec["names"]["kind"]).to_owned();
    let mut fill = |path, value: Value| {
        if json::at(spec, path).is_null() {
            *json::field_at(spec, path) = value;
        }
    };
    if !kind.is_empty() {
        fill("names.singular", kind.to_lowercase().into());
        fill("names.listKind", format!("{kind}List").into());
    }
    fill("conversion", json!({ "strategy": "None" }));
    if let Some(Value::Object(service)) =
        spec.pointer_mut("/conversion/webhook/clientConfig/service")
    {
        service.entry("port").or_insert(443.into());
    }
}

/// The real server's controllers do this a moment after the write.
fn prepare(object: &mut Value, _: Option<&Value>, _: &Write) -> Result<(), Status> {
    let mut status = json::field(object, "status").take();
    let spec = &object["spec"];
    *json::field(&mut status, "acceptedNames") = spec["names"].clone();

    let mut stored = items(&status["storedVersions"]).to_vec();
    let storage = items(&spec["versions"]).iter().find(|version| version["storage"] == true);
    if let Some(name) =
        storage.map(|version| &version["name"]).filter(|name| !stored.contains(name))
    {
        stored.push(name.clone());
    }
    status["storedVersions"] = stored.into();

    let mut conditions = items(&status["conditions"]).to_vec();
    let mut hold = |ty, truth, reason, message: &str| {
        let mut new = json!({ "type": ty, "status": truth, "reason": reason, "message": message });
        let place = conditions.iter().position(|old| old["type"] == ty);
        new["lastTransitionTime"] = match place.map(|place| &conditions[place]) {
            Some(old) if old["status"] == truth => old["lastTransitionTime"].clone(),
            _ => time::now().into(),
        };
        match place {
            Some(place) => conditions[place] = new,
            None => conditions.push(new),
        }
    };
    if is_protected(text(&spec["group"])) {
        let ty = "KubernetesAPIApprovalPolicyConformant";
        match text(&object["metadata"]["annotations"][APPROVAL]) {
            why if why.starts_with("unapproved") => {
                hold(ty, "False", "UnapprovedAnnotation", &format!("not approved: {why:?}"));
            }
            url => hold(ty, "True", "ApprovedAnnotation", &format!("approved in {url}")),
        }
    }
    hold("NamesAccepted", "True", "NoConflicts", "no conflicts found");
    hold("Established", "True", "InitialNamesAccepted", "the initial names have been accepted");
    status["conditions"] = conditions.into();
    object["status"] = status;
    Ok(())
}

/// Whether a group is Kubernetes' own, so that a definition in it needs an approval.
fn is_protected(group: &str) -> bool {
    ["k8s.io", "kubernetes.io"].iter().any(|domain| {
        group.strip_suffix(domain).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
    })
}
