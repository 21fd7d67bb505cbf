//! What a delete does to an object: removes it, or marks it and leaves the rest to others.

use std::sync::Arc;

use jiff::{SignedDuration, Timestamp};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use typekube_object::field::FieldError;
use typekube_object::{Details, Reason, Status};

use super::{definitions, is_terminating, metadata, namespaces};
use crate::access::User;
use crate::api::Served;

pub const ORPHAN: &str = "orphan";
pub const FOREGROUND: &str = "foregroundDeletion";

/// The `DeleteOptions` of `meta.k8s.io`, and what admission needs besides.
#[derive(Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct DeleteOptions {
    pub grace_period_seconds: Option<i64>,
    pub preconditions: Option<Preconditions>,
    pub orphan_dependents: Option<bool>,
    pub propagation_policy: Option<String>,
    pub dry_run: Option<Vec<String>>,
    /// Who asks. Without a user, no webhook is told.
    #[serde(skip)]
    pub user: Option<Arc<User>>,
    /// Whether the request names no object.
    #[serde(skip)]
    pub is_of_collection: bool,
    /// What the webhooks want the client to know.
    #[serde(skip)]
    pub warnings: Mutex<Vec<String>>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Preconditions {
    pub uid: Option<String>,
    pub resource_version: Option<String>,
}

impl DeleteOptions {
    pub fn is_dry_run(&self) -> bool {
        self.dry_run.as_ref().is_some_and(|stages| !stages.is_empty())
    }

    /// Those that are set.
    pub(super) fn to_value(&self) -> Value {
        fn drop_unset(value: &mut Value) -> bool {
            if let Value::Object(members) = value {
                members.retain(|_, member| drop_unset(member));
            }
            ![Value::Null, json!([]), json!({})].contains(value)
        }
        let mut options = json!(self);
        drop_unset(&mut options);
        options
    }

    /// What is wrong with the way that dependents are to go.
    pub fn faults(&self) -> Vec<FieldError> {
        const FIELD: &str = "propagationPolicy";
        const POLICIES: [&str; 4] = ["Foreground", "Background", "Orphan", "nil"];
        let mut faults = Vec::new();
        if let Some(policy) = &self.propagation_policy {
            if self.orphan_dependents.is_some() {
                let both = "orphanDependents and deletionPropagation cannot be both set";
                faults.push(FieldError::invalid(FIELD, policy, both));
            }
            if !POLICIES[..3].contains(&policy.as_str()) {
                faults.push(FieldError::not_supported(FIELD, policy, &POLICIES));
            }
        }
        faults
    }

    /// Refuses an object that is not the one that the client means.
    pub(super) fn check_preconditions(
        &self,
        served: &Served,
        object: &Value,
    ) -> Result<(), Status> {
        let Some(Preconditions { uid, resource_version }) = &self.preconditions else {
            return Ok(());
        };
        let conditions = [
            ("UID", "uid", uid, "deleted and then recreated"),
            ("ResourceVersion", "resourceVersion", resource_version, "modified"),
        ];
        for (label, key, wanted, fate) in conditions {
            let found = metadata(object, key);
            if let Some(wanted) = wanted.as_ref().filter(|wanted| *wanted != found) {
                let about = Details {
                    kind: served.resource().kind.gvk.kind.clone(),
                    ..Details::of(served.resource(), metadata(object, "name"))
                };
                let message = format!(
                    "Operation cannot be fulfilled on {about}: the {label} in the precondition \
                     ({wanted}) does not match the {label} in record ({found}). The object might \
                     have been {fate}"
                );
                return Err(Status::new(Reason::Conflict, message).with(about));
            }
        }
        Ok(())
    }
}

/// The object as a delete marks it, or `None` if it goes with no mark.
pub fn mark(
    served: &Served,
    old: &Value,
    options: &DeleteOptions,
    now: Timestamp,
) -> Option<Value> {
    let mut object = old.clone();
    let mut finalizers = finalizers_after(served, old, options);
    let grace = grace_period(served, old, options);
    let is_kept = match &*served.collection {
        namespaces::COLLECTION => namespaces::terminate(&mut object),
        definitions::COLLECTION => definitions::terminate(&mut object, &mut finalizers, now),
        _ => false,
    };
    if !is_kept && grace.is_none() && finalizers.is_empty() {
        return None;
    }

    let metadata = object.get_mut("metadata")?.as_object_mut()?;
    match finalizers.is_empty() {
        true => metadata.remove("finalizers"),
        false => metadata.insert("finalizers".into(), finalizers.into()),
    };
    let mut set_deadline = |from: Timestamp, seconds: i64| {
        let deadline =
            from.checked_add(SignedDuration::from_secs(seconds)).unwrap_or(Timestamp::MAX);
        metadata.insert("deletionTimestamp".into(), format!("{:.0}", deadline.max(now)).into());
    };
    let (seconds, earlier) = (grace.unwrap_or(0), seconds_left(old));
    if !is_terminating(old) {
        set_deadline(now, seconds);
    } else if seconds < earlier {
        set_deadline(
            self::metadata(old, "deletionTimestamp").parse().unwrap_or(now),
            seconds - earlier,
        );
    } else {
        return Some(object);
    }
    // Namespaces and CRDs are marked by code of their own upstream, which sets neither.
    if !is_kept {
        metadata.insert("deletionGracePeriodSeconds".into(), seconds.into());
        if let Some(generation) =
            old["metadata"]["generation"].as_i64().filter(|_| !is_terminating(old))
        {
            metadata.insert("generation".into(), json!(generation.saturating_add(1)));
        }
    }
    Some(object)
}

/// Whether an object was deleted, and nothing holds it any longer.
pub fn is_released(served: &Served, object: &Value) -> bool {
    is_terminating(object)
        && seconds_left(object) == 0
        && finalizers(object).next().is_none()
        && !(&*served.collection == namespaces::COLLECTION && namespaces::is_held(object))
}

pub fn finalizers(object: &Value) -> impl Iterator<Item = &str> {
    object["metadata"]["finalizers"].as_array().into_iter().flatten().filter_map(Value::as_str)
}

fn seconds_left(object: &Value) -> i64 {
    object["metadata"]["deletionGracePeriodSeconds"].as_i64().unwrap_or(0).max(0)
}

/// The propagation policy becomes a finalizer, which tells a garbage collector what to do.
fn finalizers_after(served: &Served, object: &Value, options: &DeleteOptions) -> Vec<String> {
    let wanted = match (options.orphan_dependents, options.propagation_policy.as_deref()) {
        _ if &*served.collection == "events" => None,
        (Some(true), _) | (None, Some("Orphan")) => Some(ORPHAN),
        (None, Some("Foreground")) => Some(FOREGROUND),
        (Some(false), _) | (None, Some(_)) => None,
        (None, None) => {
            let orphans = matches!(&*served.collection, "jobs.batch" | "replicationcontrollers");
            let chosen = finalizers(object).find(|name| matches!(*name, ORPHAN | FOREGROUND));
            chosen.or(orphans.then_some(ORPHAN))
        }
    };
    let stays = |name: &&str| Some(*name) == wanted || !matches!(*name, ORPHAN | FOREGROUND);
    let added = wanted.filter(|wanted| finalizers(object).all(|name| name != *wanted));
    finalizers(object).filter(stays).chain(added).map(str::to_owned).collect()
}

/// Only a pod has one, and it is zero unless a node may be running the pod.
fn grace_period(served: &Served, object: &Value, options: &DeleteOptions) -> Option<i64> {
    if &*served.collection != "pods" {
        return None;
    }
    let usual = match is_terminating(object) {
        true => seconds_left(object),
        false => object["spec"]["terminationGracePeriodSeconds"].as_i64().unwrap_or(0),
    };
    let is_placed = object["spec"]["nodeName"].as_str().is_some_and(|node| !node.is_empty());
    let has_ended = matches!(object["status"]["phase"].as_str(), Some("Succeeded" | "Failed"));
    Some(match options.grace_period_seconds.unwrap_or(usual) {
        _ if !is_terminating(object) && (!is_placed || has_ended) => 0,
        ..0 => 1,
        seconds => seconds,
    })
}
