//! Pods, and the pod specs that other kinds hold as templates.

mod spec;
mod table;

use serde_json::{Value, json};

pub use spec::{check_spec as check_pod_spec, default_spec};

use super::cells::{CONTAINERS, IMAGES, NAME, field, labels, text};
use super::check::{Check, check_spec};
use crate::field::{FieldError, Path};
use crate::json::{Json, find};
use crate::rules::{Field, Rules};

pub const POD: Rules = Rules {
    fixed_for_status: &["ownerReferences"],
    default,
    prepare: |pod, old, _| {
        admit(pod, old);
        Ok(())
    },
    generation: &["/spec"],
    validate,
    columns: table::COLUMNS,
    fields: &[
        field("spec.nodeName", "/spec/nodeName"),
        field("spec.restartPolicy", "/spec/restartPolicy"),
        field("spec.schedulerName", "/spec/schedulerName"),
        field("spec.serviceAccountName", "/spec/serviceAccountName"),
        Field { absent: "false", ..field("spec.hostNetwork", "/spec/hostNetwork") },
        field("status.phase", "/status/phase"),
        field("status.podIP", "/status/podIP"),
        field("status.nominatedNodeName", "/status/nominatedNodeName"),
    ],
    ..Rules::PLAIN
};

pub const TEMPLATE: Rules = Rules {
    default: |template| default_template(template, "/template"),
    generation: &["/template"],
    validate: |template, _, errors| {
        Check { value: template, path: &Path::Root, errors }
            .within("template", |template| template.within("spec", check_pod_spec));
    },
    columns: &[
        NAME,
        text("Containers", CONTAINERS.cell),
        text("Images", IMAGES.cell),
        text("Pod Labels", |template| labels(template.at("/template/metadata/labels"))),
    ],
    ..Rules::PLAIN
};

const CONTAINER_LISTS: [&str; 2] = ["/spec/initContainers", "/spec/containers"];

/// Fills in the pod template at a pointer, if there is one.
pub fn default_template(object: &mut Value, pointer: &str) {
    if let Some(spec) = find(object, pointer).and_then(|template| template.get_mut("spec")) {
        default_spec(spec);
    }
}

/// A Pod gets these on top of what a template does.
fn default(pod: &mut Value) {
    pod.fill("/spec/enableServiceLinks", true);
    default_template(pod, "");
    let shares_host_network = pod.at("/spec/hostNetwork") == true;
    for list in CONTAINER_LISTS {
        for container in pod.each(list) {
            let mut requests =
                container.at("/resources/limits").as_object().cloned().unwrap_or_default();
            requests.extend(
                container
                    .entries("/resources/requests")
                    .map(|(name, amount)| (name.clone(), amount.clone())),
            );
            container.set_if_any(
                "/resources/requests",
                if requests.is_empty() { Value::Null } else { requests.into() },
            );
            for port in container.each("/ports").filter(|_| shares_host_network) {
                port.fill("/hostPort", port["containerPort"].clone());
            }
        }
    }
}

/// What the default admission plugins and the registry add.
fn admit(pod: &mut Value, old: Option<&Value>) {
    let mut tolerations = pod.items("/spec/tolerations").to_vec();
    for key in ["node.kubernetes.io/not-ready", "node.kubernetes.io/unreachable"] {
        let covers = |given: &Value| {
            ["", key].contains(&given.text("/key"))
                && ["", "NoExecute"].contains(&given.text("/effect"))
        };
        if !tolerations.iter().any(covers) {
            tolerations.push(json!({"key": key, "operator": "Exists", "effect": "NoExecute", "tolerationSeconds": 300}));
        }
    }
    pod.set("/spec/tolerations", tolerations);
    for (pointer, first) in
        [("/spec/priority", json!(0)), ("/spec/preemptionPolicy", json!("PreemptLowerPriority"))]
    {
        pod.fill(pointer, old.map_or(first, |old| old.at(pointer).clone()));
    }
    if old.is_none() {
        pod.set("/status", json!({"phase": "Pending", "qosClass": quality_of_service(pod)}));
    }
}

fn quality_of_service(pod: &Value) -> &'static str {
    let resources = CONTAINER_LISTS
        .iter()
        .flat_map(|list| pod.items(list))
        .map(|container| &container["resources"]);
    let amount =
        |amount: &Value| amount.as_str().filter(|amount| *amount != "0").map(str::to_owned);
    let pairs = resources.flat_map(|resources| {
        ["cpu", "memory"]
            .map(|name| [&resources["requests"][name], &resources["limits"][name]].map(amount))
    });
    let pairs: Vec<_> = pairs.collect();
    if pairs.iter().flatten().all(Option::is_none) {
        "BestEffort"
    } else if pairs.iter().all(|[request, limit]| limit.is_some() && request == limit) {
        "Guaranteed"
    } else {
        "Burstable"
    }
}

fn validate(pod: &Value, old: Option<&Value>, errors: &mut Vec<FieldError>) {
    check_spec(pod, errors, check_pod_spec);
    let Some(old) = old else { return };
    let without_seconds = |toleration: &Value| {
        let mut toleration = toleration.clone();
        toleration.remove("/tolerationSeconds");
        toleration
    };
    let tolerations: Vec<Value> =
        pod.items("/spec/tolerations").iter().map(without_seconds).collect();
    if !old
        .items("/spec/tolerations")
        .iter()
        .all(|before| tolerations.contains(&without_seconds(before)))
    {
        errors.push(FieldError::forbidden(
            "spec.tolerations",
            "existing toleration can not be modified except its tolerationSeconds",
        ));
    }
    if fixed_part(pod) != fixed_part(old) {
        let detail = "pod updates may not change fields other than `spec.containers[*].image`,\
            `spec.initContainers[*].image`,`spec.activeDeadlineSeconds`,`spec.tolerations` (only additions to \
            existing tolerations),`spec.terminationGracePeriodSeconds` (allow it to be set to 1 if it was \
            previously negative)";
        errors.push(FieldError::forbidden("spec", detail));
    }
}

/// A spec without what an update may change.
fn fixed_part(pod: &Value) -> Value {
    let mut fixed = json!({"spec": pod["spec"]});
    for pointer in ["/spec/activeDeadlineSeconds", "/spec/tolerations", "/spec/schedulingGates"] {
        fixed.remove(pointer);
    }
    for list in CONTAINER_LISTS {
        fixed.each(list).for_each(|container| drop(container.remove("/image")));
    }
    fixed
}
