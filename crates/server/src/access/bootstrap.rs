//! The cluster roles that ordinary users depend on, and their bindings.

use serde_json::{Value, json};

use self::Allows::{Paths, Resources};
use super::user::{AUTHENTICATED, MASTERS, UNAUTHENTICATED};
use super::{CLUSTER_BINDINGS, CLUSTER_ROLES, RBAC_GROUP};
use crate::registry::standard;
use crate::store::Cache;

/// A rule. Its lists are separated by spaces.
enum Allows {
    /// Verbs, one API group, and resources.
    Resources(&'static str, &'static str, &'static str),
    /// Verbs and paths.
    Paths(&'static str, &'static str),
}

const READ: &str = "get list watch";
const WRITE: &str = "create delete deletecollection patch update";
const ALL: &str = "create delete deletecollection get list patch update watch";

/// Each role's name, the groups that are bound to it, and its rules.
const BOUND: &[(&str, &[&str], &[Allows])] = &[
    ("cluster-admin", &[MASTERS], &[Resources("*", "*", "*"), Paths("*", "*")]),
    (
        "system:auth-delegator",
        &[],
        &[
            Resources("create", "authentication.k8s.io", "tokenreviews"),
            Resources("create", "authorization.k8s.io", "subjectaccessreviews"),
        ],
    ),
    (
        "system:basic-user",
        &[AUTHENTICATED],
        &[
            Resources(
                "create",
                "authorization.k8s.io",
                "selfsubjectaccessreviews selfsubjectrulesreviews",
            ),
            Resources("create", "authentication.k8s.io", "selfsubjectreviews"),
        ],
    ),
    (
        "system:discovery",
        &[AUTHENTICATED],
        &[Paths(
            "get",
            "/api /api/* /apis /apis/* /healthz /livez /openapi /openapi/* /readyz /version \
             /version/",
        )],
    ),
    (
        "system:monitoring",
        &["system:monitoring"],
        &[
            Paths(
                "get",
                "/healthz /healthz/* /livez /livez/* /metrics /metrics/slis /readyz /readyz/*",
            ),
            Resources("get", "", "nodes/metrics"),
        ],
    ),
    (
        "system:public-info-viewer",
        &[AUTHENTICATED, UNAUTHENTICATED],
        &[Paths("get", "/healthz /livez /readyz /version /version/")],
    ),
];

/// The roles for people. Each takes in the one before it, and whatever else is labelled for it.
const LADDER: [(&str, &[Allows]); 3] = [("view", VIEW), ("edit", EDIT), ("admin", ADMIN)];

const VIEW: &[Allows] = &[
    Resources(
        READ,
        "",
        "configmaps endpoints persistentvolumeclaims persistentvolumeclaims/status pods \
             replicationcontrollers replicationcontrollers/scale serviceaccounts services \
             services/status",
    ),
    Resources(
        READ,
        "",
        "bindings events limitranges namespaces/status pods/log pods/status \
             replicationcontrollers/status resourcequotas resourcequotas/status",
    ),
    Resources(READ, "", "namespaces"),
    Resources(READ, "discovery.k8s.io", "endpointslices"),
    Resources(
        READ,
        "apps",
        "controllerrevisions daemonsets daemonsets/status deployments deployments/scale \
             deployments/status replicasets replicasets/scale replicasets/status statefulsets \
             statefulsets/scale statefulsets/status",
    ),
    Resources(READ, "autoscaling", "horizontalpodautoscalers horizontalpodautoscalers/status"),
    Resources(READ, "batch", "cronjobs cronjobs/status jobs jobs/status"),
    Resources(
        READ,
        "extensions",
        "daemonsets daemonsets/status deployments deployments/scale deployments/status \
             ingresses ingresses/status networkpolicies replicasets replicasets/scale \
             replicasets/status replicationcontrollers/scale",
    ),
    Resources(READ, "policy", "poddisruptionbudgets poddisruptionbudgets/status"),
    Resources(READ, "networking.k8s.io", "ingresses ingresses/status networkpolicies"),
    Resources(
        READ,
        "resource.k8s.io",
        "resourceclaims resourceclaims/status resourceclaimtemplates",
    ),
];

const EDIT: &[Allows] = &[
    Resources(READ, "", "pods/attach pods/exec pods/portforward pods/proxy secrets services/proxy"),
    Resources("impersonate", "", "serviceaccounts"),
    Resources(WRITE, "", "pods pods/attach pods/exec pods/portforward pods/proxy"),
    Resources("create", "", "pods/eviction"),
    Resources(
        WRITE,
        "",
        "configmaps events persistentvolumeclaims replicationcontrollers \
             replicationcontrollers/scale secrets serviceaccounts services services/proxy",
    ),
    Resources("create", "", "serviceaccounts/token"),
    Resources(
        WRITE,
        "apps",
        "daemonsets deployments deployments/rollback deployments/scale replicasets \
             replicasets/scale statefulsets statefulsets/scale",
    ),
    Resources(WRITE, "autoscaling", "horizontalpodautoscalers"),
    Resources(WRITE, "batch", "cronjobs jobs"),
    Resources(
        WRITE,
        "extensions",
        "daemonsets deployments deployments/rollback deployments/scale ingresses \
             networkpolicies replicasets replicasets/scale replicationcontrollers/scale",
    ),
    Resources(WRITE, "policy", "poddisruptionbudgets"),
    Resources(WRITE, "networking.k8s.io", "ingresses networkpolicies"),
    Resources(ALL, "coordination.k8s.io", "leases"),
    Resources(WRITE, "resource.k8s.io", "resourceclaims resourceclaimtemplates"),
];

const ADMIN: &[Allows] = &[
    Resources("create", "authorization.k8s.io", "localsubjectaccessreviews"),
    Resources(ALL, "rbac.authorization.k8s.io", "rolebindings roles"),
];

pub fn presume(cache: &Cache) {
    let presume = |kind, name: &str, joins: Option<&str>, mut object: Value| {
        object["apiVersion"] = format!("{RBAC_GROUP}/v1").into();
        object["kind"] = Value::from(kind);
        object["metadata"] = json!({
            "name": name,
            "labels": { "kubernetes.io/bootstrapping": "rbac-defaults" },
            "annotations": { "rbac.authorization.kubernetes.io/autoupdate": "true" },
        });
        if let Some(role) = joins {
            object["metadata"]["labels"][label(role)] = "true".into();
        }
        let collection = if kind == "ClusterRole" { CLUSTER_ROLES } else { CLUSTER_BINDINGS };
        standard::presume(cache, collection, object);
    };
    let refer = |kind, name| json!({ "apiGroup": RBAC_GROUP, "kind": kind, "name": name });
    for &(name, groups, rules) in BOUND {
        presume("ClusterRole", name, None, role(rules));
        if !groups.is_empty() {
            let subjects: Value = groups.iter().map(|group| refer("Group", *group)).collect();
            let binding = json!({ "roleRef": refer("ClusterRole", name), "subjects": subjects });
            presume("ClusterRoleBinding", name, None, binding);
        }
    }
    for (rung, (name, rules)) in LADDER.into_iter().enumerate() {
        presume("ClusterRole", &format!("system:aggregate-to-{name}"), Some(name), role(rules));
        let selectors = json!([{ "matchLabels": { label(name): "true" } }]);
        let gathering =
            json!({ "rules": null, "aggregationRule": { "clusterRoleSelectors": selectors } });
        presume("ClusterRole", name, LADDER.get(rung + 1).map(|(above, _)| *above), gathering);
    }
}

fn label(role: &str) -> String {
    format!("{RBAC_GROUP}/aggregate-to-{role}")
}

fn role(rules: &[Allows]) -> Value {
    let list = |words: &str| words.split(' ').collect::<Value>();
    let rule = |allows: &Allows| match *allows {
        Resources(verbs, group, resources) => {
            json!({ "verbs": list(verbs), "apiGroups": [group], "resources": list(resources) })
        }
        Paths(verbs, paths) => json!({ "verbs": list(verbs), "nonResourceURLs": list(paths) }),
    };
    json!({ "rules": rules.iter().map(rule).collect::<Value>() })
}
