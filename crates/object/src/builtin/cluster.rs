//! Namespaces, nodes, and the small kinds that configure a cluster.

use serde_json::{Value, json};

use super::cells::{AGE, NAME, field, has_condition, integer, joined, or, plain, text, wide};
use crate::json::{Json, find};
use crate::names;
use crate::rules::{Column, Field, Rules};

pub const NAMESPACE: Rules = Rules {
    default: |namespace| {
        label_with_name(namespace);
        namespace.fill("/status/phase", "Active");
    },
    prepare: |namespace, old, write| {
        // The name may only now have been generated.
        label_with_name(namespace);
        match old {
            None => add_own_finalizer(namespace),
            Some(old) if write.subresource.is_empty() => {
                namespace.set("/spec", old["spec"].clone())
            }
            Some(_) => {}
        }
        Ok(())
    },
    name: names::label,
    columns: &[NAME, text("Status", |namespace| namespace.text("/status/phase").into()), AGE],
    fields: &[field("status.phase", "/status/phase")],
    ..Rules::PLAIN
};

pub const NODE: Rules = Rules {
    default: |node| {
        if !node.has("/status/allocatable") {
            node.set_if_any("/status/allocatable", node.at("/status/capacity").clone());
        }
    },
    keeps_first_status: true,
    columns: &[
        NAME,
        text("Status", node_status),
        text("Roles", |node| {
            or(
                joined(
                    node.entries("/metadata/labels")
                        .filter_map(|(key, _)| key.strip_prefix("node-role.kubernetes.io/")),
                ),
                "<none>",
            )
        }),
        AGE,
        text("Version", |node| node.text("/status/nodeInfo/kubeletVersion").into()),
        wide("Internal-IP", |node| address(node, "InternalIP")),
        wide("External-IP", |node| address(node, "ExternalIP")),
        wide("OS-Image", |node| or(node.text("/status/nodeInfo/osImage"), "<unknown>")),
        wide("Kernel-Version", |node| or(node.text("/status/nodeInfo/kernelVersion"), "<unknown>")),
        wide("Container-Runtime", |node| {
            or(node.text("/status/nodeInfo/containerRuntimeVersion"), "<unknown>")
        }),
    ],
    fields: &[Field { absent: "false", ..field("spec.unschedulable", "/spec/unschedulable") }],
    ..Rules::PLAIN
};

pub const LEASE: Rules = Rules {
    creates_on_update: true,
    needs_resource_version: true,
    columns: &[NAME, text("Holder", |lease| lease.text("/spec/holderIdentity").into()), AGE],
    ..Rules::PLAIN
};

pub const DISRUPTION_BUDGET: Rules = Rules {
    generation: &["/spec"],
    needs_resource_version: true,
    columns: &[
        NAME,
        text("Min Available", |budget| or(plain(budget.at("/spec/minAvailable")), "N/A")),
        text("Max Unavailable", |budget| or(plain(budget.at("/spec/maxUnavailable")), "N/A")),
        integer("Allowed Disruptions", |budget| budget.number("/status/disruptionsAllowed").into()),
        AGE,
    ],
    ..Rules::PLAIN
};

pub const PRIORITY_CLASS: Rules = Rules {
    default: |class| class.fill("/preemptionPolicy", "PreemptLowerPriority"),
    prepare: |class, _, _| {
        class.set("/metadata/generation", 1);
        Ok(())
    },
    columns: &[
        NAME,
        integer("Value", |class| class.number("/value").into()),
        Column {
            ty: "boolean",
            ..text("Global-Default", |class| (class["globalDefault"] == true).into())
        },
        AGE,
        text("PreemptionPolicy", |class| class.text("/preemptionPolicy").into()),
    ],
    ..Rules::PLAIN
};

fn label_with_name(namespace: &mut Value) {
    let name = namespace.text("/metadata/name").to_owned();
    if !name.is_empty() {
        namespace.fill("/metadata/labels", json!({}));
        let labels = find(namespace, "/metadata/labels").and_then(Value::as_object_mut);
        labels.into_iter().for_each(|labels| {
            _ = labels.insert("kubernetes.io/metadata.name".to_owned(), name.as_str().into())
        });
    }
}

fn add_own_finalizer(namespace: &mut Value) {
    let mut finalizers = namespace.items("/spec/finalizers").to_vec();
    if !finalizers.contains(&json!("kubernetes")) {
        finalizers.push(json!("kubernetes"));
    }
    namespace.set("/spec/finalizers", finalizers);
    namespace.set("/status", json!({"phase": "Active"}));
}

fn node_status(node: &Value) -> Value {
    let is_reported =
        node.items("/status/conditions").iter().any(|condition| condition["type"] == "Ready");
    let readiness = if has_condition(node, "Ready") {
        "Ready"
    } else if is_reported {
        "NotReady"
    } else {
        "Unknown"
    };
    joined(
        [readiness]
            .into_iter()
            .chain((node.at("/spec/unschedulable") == true).then_some("SchedulingDisabled")),
    )
    .into()
}

fn address(node: &Value, ty: &str) -> Value {
    let found = node.items("/status/addresses").iter().find(|address| address["type"] == ty);
    or(found.map_or("", |address| address.text("/address")), "<none>")
}
