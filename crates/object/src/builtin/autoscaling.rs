//! HorizontalPodAutoscalers. They are stored as v2, of which v1 sees the CPU target alone.

use serde_json::{Value, json};

use super::cells::{AGE, NAME, and_more, or, plain, text};
use super::check::check_spec;
use crate::json::Json;
use crate::rules::{Conversion, Rules};

pub const V2: Rules = Rules {
    default: |scaler| {
        scaler.fill("/spec/minReplicas", 1);
        scaler.fill("/spec/metrics", json!([cpu_target(80.into())]));
    },
    validate: |scaler, _, errors| {
        check_spec(scaler, errors, |spec| {
            let (least, most) =
                (scaler.number("/spec/minReplicas"), scaler.number("/spec/maxReplicas"));
            if most < 1 {
                spec.invalid("maxReplicas", "must be greater than 0");
            }
            if most < least {
                spec.invalid("maxReplicas", "must be greater than or equal to `minReplicas`");
            }
        });
    },
    columns: &[
        NAME,
        text("Reference", |scaler| {
            format!(
                "{}/{}",
                scaler.text("/spec/scaleTargetRef/kind"),
                scaler.text("/spec/scaleTargetRef/name")
            )
            .into()
        }),
        text("Targets", targets),
        text("MinPods", |scaler| or(plain(scaler.at("/spec/minReplicas")), "<unset>")),
        text("MaxPods", |scaler| scaler.number("/spec/maxReplicas").into()),
        text("Replicas", |scaler| scaler.number("/status/currentReplicas").into()),
        AGE,
    ],
    ..Rules::PLAIN
};

pub const V1: Rules = Rules {
    default: |scaler| scaler.fill("/spec/minReplicas", 1),
    conversion: Some(Conversion {
        group: "autoscaling",
        version: "v2",
        to_stored: to_v2,
        from_stored: to_v1,
    }),
    ..V2
};

fn cpu_target(percent: Value) -> Value {
    cpu_metric("target", json!({"type": "Utilization", "averageUtilization": percent}))
}

fn cpu_metric(side: &str, amount: Value) -> Value {
    json!({"type": "Resource", "resource": {"name": "cpu", side: amount}})
}

/// The CPU percentage of a metric, on its `target` or `current` side.
fn cpu_percent<'a>(metric: &'a Value, side: &str) -> Option<&'a Value> {
    Some(&metric["resource"][side]["averageUtilization"])
        .filter(|percent| metric.at("/resource/name") == "cpu" && !percent.is_null())
}

fn to_v2(scaler: &mut Value, old: Option<&Value>) {
    let old = old.unwrap_or(&Value::Null);
    let target = Some(scaler.remove("/spec/targetCPUUtilizationPercentage"))
        .filter(|percent| !percent.is_null())
        .map(cpu_target);
    scaler.set_if_any("/spec/metrics", with_cpu(old.items("/spec/metrics"), "target", target));
    let current = Some(scaler.remove("/status/currentCPUUtilizationPercentage"))
        .filter(|percent| !percent.is_null());
    let current =
        current.map(|percent| cpu_metric("current", json!({"averageUtilization": percent})));
    scaler.set_if_any(
        "/status/currentMetrics",
        with_cpu(old.items("/status/currentMetrics"), "current", current),
    );
    for pointer in ["/spec/behavior", "/status/conditions"] {
        scaler.set_if_any(pointer, old.at(pointer).clone());
    }
    (V2.default)(scaler);
}

/// The stored metrics, with `cpu` in the place of the one that v1 sees. Null if there are none.
fn with_cpu(stored: &[Value], side: &str, cpu: Option<Value>) -> Value {
    let mut metrics = stored.to_vec();
    match metrics.iter().position(|metric| cpu_percent(metric, side).is_some()) {
        Some(index)
            if cpu.as_ref().and_then(|cpu| cpu_percent(cpu, side))
                == cpu_percent(&stored[index], side) => {}
        Some(index) => drop(metrics.splice(index..=index, cpu)),
        None => metrics.extend(cpu),
    }
    if metrics.is_empty() { Value::Null } else { metrics.into() }
}

fn to_v1(scaler: &mut Value) {
    for (list, side, percent) in [
        ("/spec/metrics", "target", "/spec/targetCPUUtilizationPercentage"),
        ("/status/currentMetrics", "current", "/status/currentCPUUtilizationPercentage"),
    ] {
        let found = scaler.items(list).iter().find_map(|metric| cpu_percent(metric, side)).cloned();
        scaler.set_if_any(percent, found.unwrap_or_default());
    }
}

/// `cpu: 10%/80%` for each of the first two metrics.
fn targets(scaler: &Value) -> Value {
    let mut scaler = scaler.clone();
    if !scaler.has("/spec/metrics") {
        to_v2(&mut scaler, None);
    }
    let amount = |side: &Value| match &side["averageUtilization"] {
        Value::Null => Some(plain(&side["averageValue"]) + &plain(&side["value"]))
            .filter(|text| !text.is_empty()),
        percent => Some(format!("{percent}%")),
    };
    let source = |metric: &Value| {
        metric
            .entries("")
            .map(|(_, source)| source)
            .find(|source| source.is_object())
            .cloned()
            .unwrap_or_default()
    };
    let (metrics, currents) =
        (scaler.items("/spec/metrics"), scaler.items("/status/currentMetrics"));
    let shown = metrics.iter().take(2).enumerate().map(|(index, metric)| {
        let (spec, current) = (
            source(metric),
            currents.get(index).and_then(|current| amount(&source(current)["current"])),
        );
        let name = spec["name"].as_str().map(|name| format!("{name}: ")).unwrap_or_default();
        format!(
            "{name}{}/{}",
            current.as_deref().unwrap_or("<unknown>"),
            amount(&spec["target"]).unwrap_or_default()
        )
    });
    (shown.collect::<Vec<_>>().join(", ") + &and_more(metrics.len(), 2)).into()
}
