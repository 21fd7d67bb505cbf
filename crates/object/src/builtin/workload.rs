//! The kinds that keep a number of pods running.

use serde_json::{Value, json};

use super::cells::{
    AGE, CONTAINERS, IMAGES, NAME, SELECTOR, field, fraction, integer, labels, plain, text, wide,
};
use super::check::{Check, check_spec};
use super::pod::{check_pod_spec, default_template};
use super::storage::default_claim;
use crate::field::FieldError;
use crate::json::Json;
use crate::names;
use crate::rules::{Column, Field, Rules};

const READY: Column =
    text("Ready", |object| fraction(object, "/status/readyReplicas", "/spec/replicas"));
const REPLICAS_FIELD: &[Field] =
    &[Field { absent: "0", ..field("status.replicas", "/status/replicas") }];

pub const DEPLOYMENT: Rules = Rules {
    fixed_for_status: &["labels"],
    default: |deployment| {
        default_replicas(deployment);
        deployment.fill("/spec/revisionHistoryLimit", 10);
        deployment.fill("/spec/progressDeadlineSeconds", 600);
        default_rolling_update(deployment, "/spec/strategy", json!("25%"), json!("25%"));
    },
    // Its annotations are copied to its ReplicaSets.
    generation: &["/spec", "/metadata/annotations"],
    validate: |deployment, old, errors| {
        check_spec(deployment, errors, |spec| {
            check_workload(spec, "deployment");
            spec.within("strategy", check_deployment_strategy);
            spec.not_negative("minReadySeconds");
            spec.not_negative("revisionHistoryLimit");
            spec.unchanged("selector", old.map(|old| &old["spec"]));
        });
    },
    columns: &[
        NAME,
        READY,
        text("Up-to-date", |deployment| deployment.number("/status/updatedReplicas").into()),
        text("Available", |deployment| deployment.number("/status/availableReplicas").into()),
        AGE,
        CONTAINERS,
        IMAGES,
        SELECTOR,
    ],
    ..Rules::PLAIN
};

pub const REPLICA_SET: Rules = Rules {
    default: default_replicas,
    generation: &["/spec"],
    validate: |set, old, errors| check_with_fixed_selector(set, old, errors, "deployment"),
    columns: &replica_columns(SELECTOR),
    fields: REPLICAS_FIELD,
    ..Rules::PLAIN
};

pub const REPLICATION_CONTROLLER: Rules = Rules {
    default: |controller| {
        default_replicas(controller);
        let labels = controller.at("/spec/template/metadata/labels").clone();
        if !labels.is_null() {
            controller.fill("/spec/selector", labels.clone());
            controller.fill("/metadata/labels", labels);
        }
    },
    generation: &["/spec"],
    validate: |controller, _, errors| {
        check_spec(controller, errors, |spec| {
            spec.required("selector");
            spec.not_negative("replicas");
            check_template(spec, &json!({"matchLabels": spec.value["selector"]}));
        });
    },
    columns: &replica_columns(wide("Selector", |controller| {
        labels(controller.at("/spec/selector"))
    })),
    fields: REPLICAS_FIELD,
    ..Rules::PLAIN
};

pub const STATEFUL_SET: Rules = Rules {
    default: default_stateful_set,
    generation: &["/spec"],
    name: names::label,
    validate: validate_stateful_set,
    columns: &[NAME, READY, AGE, CONTAINERS, IMAGES],
    ..Rules::PLAIN
};

const TEMPLATE_COUNT: &str = "/metadata/annotations/deprecated.daemonset.template.generation";

pub const DAEMON_SET: Rules = Rules {
    default: |set| {
        default_template(set, "/spec/template");
        set.fill("/spec/revisionHistoryLimit", 10);
        default_rolling_update(set, "/spec/updateStrategy", json!(1), json!(0));
        set.fill(TEMPLATE_COUNT, "0");
    },
    prepare: |set, old, _| {
        count_template_changes(set, old);
        Ok(())
    },
    generation: &["/spec"],
    validate: |set, old, errors| check_with_fixed_selector(set, old, errors, "daemonset"),
    columns: &[
        NAME,
        integer("Desired", |set| set.number("/status/desiredNumberScheduled").into()),
        integer("Current", |set| set.number("/status/currentNumberScheduled").into()),
        integer("Ready", |set| set.number("/status/numberReady").into()),
        integer("Up-to-date", |set| set.number("/status/updatedNumberScheduled").into()),
        integer("Available", |set| set.number("/status/numberAvailable").into()),
        text("Node Selector", |set| labels(set.at("/spec/template/spec/nodeSelector"))),
        AGE,
        CONTAINERS,
        IMAGES,
        SELECTOR,
    ],
    ..Rules::PLAIN
};

const fn replica_columns(selector: Column) -> [Column; 8] {
    [
        NAME,
        integer("Desired", |object| object.number("/spec/replicas").into()),
        integer("Current", |object| object.number("/status/replicas").into()),
        integer("Ready", |object| object.number("/status/readyReplicas").into()),
        AGE,
        CONTAINERS,
        IMAGES,
        selector,
    ]
}

fn default_replicas(object: &mut Value) {
    object.fill("/spec/replicas", 1);
    default_template(object, "/spec/template");
}

fn default_rolling_update(object: &mut Value, strategy: &str, unavailable: Value, surge: Value) {
    object.fill(&format!("{strategy}/type"), "RollingUpdate");
    if object.at(strategy)["type"] == "RollingUpdate" {
        object.fill(&format!("{strategy}/rollingUpdate/maxUnavailable"), unavailable);
        object.fill(&format!("{strategy}/rollingUpdate/maxSurge"), surge);
    }
}

fn default_stateful_set(set: &mut Value) {
    default_replicas(set);
    set.fill("/spec/podManagementPolicy", "OrderedReady");
    set.fill("/spec/revisionHistoryLimit", 10);
    set.fill("/spec/persistentVolumeClaimRetentionPolicy/whenDeleted", "Retain");
    set.fill("/spec/persistentVolumeClaimRetentionPolicy/whenScaled", "Retain");
    // A type that is spelt out gets no `rollingUpdate` of its own.
    if !set.has("/spec/updateStrategy/type") {
        set.set("/spec/updateStrategy/type", "RollingUpdate");
        set.fill("/spec/updateStrategy/rollingUpdate", json!({}));
    }
    set.fill_within("/spec/updateStrategy/rollingUpdate/partition", 0);
    for claim in set.each("/spec/volumeClaimTemplates") {
        default_claim(claim);
        claim.set("/apiVersion", "v1");
        claim.set("/kind", "PersistentVolumeClaim");
    }
}

fn count_template_changes(set: &mut Value, old: Option<&Value>) {
    let count = old.map_or(1, |old| {
        let is_changed = old.at("/spec/template") != set.at("/spec/template");
        old.text(TEMPLATE_COUNT).parse::<i64>().unwrap_or(1).saturating_add(is_changed.into())
    });
    set.set(TEMPLATE_COUNT, count.to_string());
}

fn check_with_fixed_selector(
    object: &Value,
    old: Option<&Value>,
    errors: &mut Vec<FieldError>,
    noun: &str,
) {
    check_spec(object, errors, |spec| {
        spec.unchanged("selector", old.map(|old| &old["spec"]));
        check_workload(spec, noun);
    });
}

fn check_workload(spec: &mut Check, noun: &str) {
    spec.not_negative("replicas");
    let selector = &spec.value["selector"];
    if spec.required("selector") && selector.entries("").next().is_none() {
        spec.invalid("selector", format_args!("empty selector is invalid for {noun}"));
    }
    check_template(spec, selector);
}

fn check_template(spec: &mut Check, selector: &Value) {
    spec.within("template", |template| {
        template.within("metadata", |metadata| check_selected(metadata, selector));
        template.within("spec", |spec| {
            check_pod_spec(spec);
            spec.one_of("restartPolicy", &["Always"]);
        });
    });
}

/// Refuses a template's `metadata` whose labels a LabelSelector would not select.
pub fn check_selected(metadata: &mut Check, selector: &Value) {
    let labels = &metadata.value["labels"];
    let holds = |expression: &Value| {
        let value = &labels[expression.text("/key")];
        match expression.text("/operator") {
            "In" => expression.items("/values").contains(value),
            "NotIn" => !expression.items("/values").contains(value),
            operator => value.is_null() == (operator == "DoesNotExist"),
        }
    };
    let has_labels = selector.entries("/matchLabels").all(|(key, value)| labels[key] == *value);
    if selector.is_null() || !has_labels || !selector.items("/matchExpressions").iter().all(holds) {
        metadata.invalid("labels", "`selector` does not match template `labels`");
    }
}

fn check_deployment_strategy(strategy: &mut Check) {
    let is_zero =
        |field: &str| matches!(plain(&strategy.value["rollingUpdate"][field]).as_str(), "0" | "0%");
    match strategy.value.text("/type") {
        "Recreate" if strategy.value.has("/rollingUpdate") => {
            strategy.forbidden(
                "rollingUpdate",
                "may not be specified when strategy `type` is 'Recreate'",
            );
        }
        "RollingUpdate" if is_zero("maxUnavailable") && is_zero("maxSurge") => {
            strategy.within("rollingUpdate", |update| {
                update.invalid("maxUnavailable", "may not be 0 when `maxSurge` is 0")
            });
        }
        _ => strategy.one_of("type", &["Recreate", "RollingUpdate"]),
    }
}

fn validate_stateful_set(set: &Value, old: Option<&Value>, errors: &mut Vec<FieldError>) {
    // A claim template is a volume to the containers.
    let mut with_claims = set.clone();
    let claims =
        set.items("/spec/volumeClaimTemplates").iter().map(|claim| claim.at("/metadata/name"));
    let own = set
        .items("/spec/template/spec/volumes")
        .iter()
        .filter(|volume| !claims.clone().any(|name| volume["name"] == *name));
    let volumes: Vec<Value> =
        own.cloned().chain(claims.clone().map(|name| json!({"name": name}))).collect();
    with_claims.set("/spec/template/spec/volumes", volumes);
    check_spec(&with_claims, errors, |spec| check_workload(spec, "statefulset"));

    let fixed = ["selector", "serviceName", "volumeClaimTemplates", "podManagementPolicy"];
    if old.is_some_and(|old| fixed.iter().any(|field| old["spec"][field] != set["spec"][field])) {
        let detail = "updates to statefulset spec for fields other than 'replicas', 'ordinals', 'template', \
            'updateStrategy', 'revisionHistoryLimit', 'persistentVolumeClaimRetentionPolicy' and 'minReadySeconds' are forbidden";
        errors.push(FieldError::forbidden("spec", detail));
    }
}
