//! The rules of Kubernetes' own kinds, which their Go types do not state.

mod access;
mod autoscaling;
mod batch;
mod cells;
mod check;
mod cluster;
mod data;
mod event;
mod network;
mod pod;
mod service;
mod storage;
pub mod webhooks;
mod workload;

use typekube_api::{GroupVersion, GroupVersionKind};

use crate::rules::Rules;

/// The rules of a kind that no CRD defines.
pub fn rules(gvk: &GroupVersionKind) -> Rules {
    let GroupVersion { group, version } = &gvk.group_version;
    match (group.as_str(), gvk.kind.as_str()) {
        ("", "ConfigMap") => data::CONFIG_MAP,
        ("", "Endpoints") => network::ENDPOINTS,
        ("", "Event") => event::CORE,
        ("", "LimitRange") => Rules { creates_on_update: true, ..Rules::PLAIN },
        ("", "Namespace") => cluster::NAMESPACE,
        ("", "Node") => cluster::NODE,
        ("", "PersistentVolume") => storage::VOLUME,
        ("", "PersistentVolumeClaim") => storage::CLAIM,
        ("", "Pod") => pod::POD,
        ("", "PodTemplate") => pod::TEMPLATE,
        ("", "ReplicationController") => workload::REPLICATION_CONTROLLER,
        ("", "Secret") => data::SECRET,
        ("", "Service") => service::SERVICE,
        ("", "ServiceAccount") => access::SERVICE_ACCOUNT,
        ("admissionregistration.k8s.io", "MutatingWebhookConfiguration") => webhooks::MUTATING,
        ("admissionregistration.k8s.io", "ValidatingWebhookConfiguration") => webhooks::VALIDATING,
        ("apps" | "extensions", "DaemonSet") => workload::DAEMON_SET,
        ("apps" | "extensions", "Deployment") => workload::DEPLOYMENT,
        ("apps" | "extensions", "ReplicaSet") => workload::REPLICA_SET,
        ("apps", "StatefulSet") => workload::STATEFUL_SET,
        ("authentication.k8s.io", "TokenRequest") => access::TOKEN_REQUEST,
        ("autoscaling", "HorizontalPodAutoscaler") if version == "v1" => autoscaling::V1,
        ("autoscaling", "HorizontalPodAutoscaler") => autoscaling::V2,
        ("batch", "CronJob") => batch::CRON_JOB,
        ("batch", "Job") => batch::JOB,
        ("coordination.k8s.io", "Lease") => cluster::LEASE,
        ("discovery.k8s.io", "EndpointSlice") => network::ENDPOINT_SLICE,
        ("events.k8s.io", "Event") => event::EVENTS,
        ("networking.k8s.io", "Ingress") => network::INGRESS,
        ("networking.k8s.io", "NetworkPolicy") => network::POLICY,
        ("policy", "PodDisruptionBudget") => cluster::DISRUPTION_BUDGET,
        ("rbac.authorization.k8s.io", "Role" | "ClusterRole") => access::ROLE,
        ("rbac.authorization.k8s.io", "RoleBinding" | "ClusterRoleBinding") => access::BINDING,
        ("scheduling.k8s.io", "PriorityClass") => cluster::PRIORITY_CLASS,
        ("storage.k8s.io", "StorageClass") => storage::CLASS,
        _ => Rules::PLAIN,
    }
}

#[cfg(test)]
mod tests;
