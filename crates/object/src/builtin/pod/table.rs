//! What `kubectl get pods` shows.

use serde_json::Value;

use crate::builtin::cells::{AGE, NAME, has_condition, or, since, text, wide};
use crate::json::Json;
use crate::rules::Column;

pub const COLUMNS: &[Column] = &[
    NAME,
    text("Ready", ready),
    text("Status", |pod| status(pod).into()),
    text("Restarts", restarts),
    AGE,
    wide("IP", |pod| or(pod.text("/status/podIP"), "<none>")),
    wide("Node", |pod| or(pod.text("/spec/nodeName"), "<none>")),
    wide("Nominated Node", |pod| or(pod.text("/status/nominatedNodeName"), "<none>")),
    wide("Readiness Gates", readiness_gates),
];

/// Sidecars count as containers.
fn ready(pod: &Value) -> Value {
    let sidecars = pod
        .items("/spec/initContainers")
        .iter()
        .filter(|container| container["restartPolicy"] == "Always");
    let statuses = ["/status/containerStatuses", "/status/initContainerStatuses"]
        .into_iter()
        .flat_map(|list| pod.items(list));
    let running = statuses.filter(|status| status["ready"] == true && status.has("/state/running"));
    format!("{}/{}", running.count(), pod.items("/spec/containers").len() + sidecars.count()).into()
}

fn status(pod: &Value) -> String {
    let phase = pod.text("/status/phase");
    if pod.has("/metadata/deletionTimestamp") && !matches!(phase, "Succeeded" | "Failed") {
        return "Terminating".to_owned();
    }
    let is_done = |status: &Value| {
        status.at("/state/terminated/exitCode") == 0
            || status["started"] == true && status["ready"] == true
    };
    let initializing = pod
        .items("/status/initContainerStatuses")
        .iter()
        .enumerate()
        .find(|(_, status)| !is_done(status));
    if let Some((index, status)) = initializing.filter(|_| !has_condition(pod, "Initialized")) {
        let progress = || format!("{index}/{}", pod.items("/spec/initContainers").len());
        return format!(
            "Init:{}",
            reason(status).filter(|reason| reason != "PodInitializing").unwrap_or_else(progress)
        );
    }
    let own = Some(pod.text("/status/reason")).filter(|reason| !reason.is_empty());
    pod.items("/status/containerStatuses")
        .iter()
        .find_map(reason)
        .unwrap_or_else(|| own.unwrap_or(phase).to_owned())
}

/// Why a container is not running.
fn reason(status: &Value) -> Option<String> {
    let given = ["/state/waiting/reason", "/state/terminated/reason"]
        .into_iter()
        .find_map(|pointer| status.at(pointer).as_str());
    let ended = || match status.at("/state/terminated/signal").as_i64() {
        Some(signal) => Some(format!("Signal:{signal}")),
        None => Some(format!("ExitCode:{}", status.at("/state/terminated/exitCode").as_i64()?)),
    };
    given.map(str::to_owned).or_else(ended)
}

fn restarts(pod: &Value) -> Value {
    let statuses = pod.items("/status/containerStatuses").iter();
    let count: i64 = statuses.clone().map(|status| status.number("/restartCount")).sum();
    match statuses.filter_map(|status| status.at("/lastState/terminated/finishedAt").as_str()).max()
    {
        Some(last) if count > 0 => format!("{count} ({} ago)", since(&last.into())).into(),
        _ => count.to_string().into(),
    }
}

fn readiness_gates(pod: &Value) -> Value {
    let gates = pod.items("/spec/readinessGates");
    let open = gates.iter().filter(|gate| has_condition(pod, gate.text("/conditionType"))).count();
    if gates.is_empty() { "<none>".into() } else { format!("{open}/{}", gates.len()).into() }
}
