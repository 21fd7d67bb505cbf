use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use super::*;
use crate::Write;

/// The object after a kind's hooks, or their faults.
fn write(
    rules: Rules,
    mut object: Value,
    old: Option<&Value>,
    stored: &[Value],
) -> Result<Value, Vec<String>> {
    let peers = || stored.to_vec();
    (rules.default)(&mut object);
    let write = Write { peers: Some(&peers), ..Write::default() };
    (rules.prepare)(&mut object, old, &write)
        .map_err(|status| vec![status.to_value()["message"].to_string()])?;
    let mut errors = Vec::new();
    (rules.validate)(&object, old, &mut errors);
    if errors.is_empty() {
        Ok(object)
    } else {
        Err(errors.iter().map(|error| error.field.clone()).collect())
    }
}

fn template() -> Value {
    json!({"metadata": {"labels": {"app": "a"}}, "spec": {"containers": [{"name": "c", "image": "i:1"}]}})
}

#[test]
fn an_image_is_pulled_each_time_only_if_its_tag_can_move() {
    for (image, policy) in [
        ("i", "Always"),
        ("r:5000/i", "Always"),
        ("i:latest", "Always"),
        ("i:1", "IfNotPresent"),
        ("i@sha256:0", "IfNotPresent"),
    ] {
        let pod = write(
            pod::POD,
            json!({"spec": {"containers": [{"name": "c", "image": image}]}}),
            None,
            &[],
        )
        .unwrap();
        assert_eq!(pod["spec"]["containers"][0]["imagePullPolicy"], policy, "{image}");
    }
}

#[test]
fn a_pod_takes_requests_from_limits_and_then_keeps_all_but_its_images() {
    let limits = json!({"cpu": "1", "memory": "1Gi"});
    let pod = json!({"spec": {"containers": [{"name": "c", "image": "i:1", "resources": {"limits": limits}}]}});
    let old = write(pod::POD, pod, None, &[]).unwrap();
    assert_eq!(
        (&old["spec"]["containers"][0]["resources"]["requests"], &old["status"]["qosClass"]),
        (&limits, &json!("Guaranteed"))
    );
    let mut new = old.clone();
    new["spec"]["containers"][0]["image"] = json!("i:2");
    assert!(write(pod::POD, new.clone(), Some(&old), &[]).is_ok());
    new["spec"]["hostname"] = json!("h");
    assert_eq!(write(pod::POD, new, Some(&old), &[]).unwrap_err(), ["spec"]);
}

#[test]
fn a_deployment_must_select_its_own_template() {
    let with = |selector: Value| {
        write(
            workload::DEPLOYMENT,
            json!({"spec": {"selector": selector, "template": template()}}),
            None,
            &[],
        )
    };
    assert!(
        with(json!({"matchExpressions": [{"key": "app", "operator": "In", "values": ["a"]}]}))
            .is_ok()
    );
    assert_eq!(
        with(json!({"matchLabels": {"app": "b"}})).unwrap_err(),
        ["spec.template.metadata.labels"]
    );
    assert_eq!(with(Value::Null).unwrap_err(), ["spec.selector", "spec.template.metadata.labels"]);
}

#[test]
fn a_service_gets_free_numbers_and_keeps_them_when_an_update_omits_them() {
    let service = |uid| json!({"metadata": {"uid": uid}, "spec": {"type": "NodePort", "ports": [{"port": 80}]}});
    let numbers = |service: &Value| {
        json!([service["spec"]["clusterIP"], service["spec"]["ports"][0]["nodePort"]])
    };
    let first = write(service::SERVICE, service("1"), None, &[]).unwrap();
    let second = write(service::SERVICE, service("2"), None, std::slice::from_ref(&first)).unwrap();
    assert_eq!(
        (numbers(&first), numbers(&second)),
        (json!(["10.0.0.2", 30000]), json!(["10.0.0.3", 30001]))
    );
    assert_eq!(
        write(service::SERVICE, service("2"), Some(&second), std::slice::from_ref(&second)),
        Ok(second.clone())
    );

    let mut twin = first.clone();
    twin["metadata"]["uid"] = json!("3");
    assert!(
        write(service::SERVICE, twin, None, &[first]).unwrap_err()[0].contains("already allocated")
    );
}

#[test]
fn a_secrets_string_data_moves_into_its_data() {
    let secret = write(
        data::SECRET,
        json!({"data": {"a": "eA==", "b": "eA=="}, "stringData": {"a": "y"}}),
        None,
        &[],
    );
    assert_eq!(secret, Ok(json!({"type": "Opaque", "data": {"a": "eQ==", "b": "eA=="}})));
    assert_eq!(
        write(data::SECRET, json!({"type": "kubernetes.io/tls"}), None, &[]).unwrap_err(),
        ["data[tls.crt]", "data[tls.key]"]
    );
}

#[test]
fn a_write_through_autoscaling_v1_keeps_the_metrics_that_it_cannot_see() {
    let metric = |name, percent| json!({"type": "Resource", "resource": {"name": name, "target": {"type": "Utilization", "averageUtilization": percent}}});
    let stored =
        json!({"spec": {"minReplicas": 1, "metrics": [metric("memory", 10), metric("cpu", 20)]}});
    let conversion = autoscaling::V1.conversion.unwrap();
    let mut seen = stored.clone();
    (conversion.from_stored)(&mut seen);
    assert_eq!(seen["spec"]["targetCPUUtilizationPercentage"], 20);
    let mut written = json!({"spec": {"targetCPUUtilizationPercentage": 30}});
    (conversion.to_stored)(&mut written, Some(&stored));
    assert_eq!(written["spec"]["metrics"], json!([metric("memory", 10), metric("cpu", 30)]));
}

#[test]
fn an_event_is_the_same_in_both_groups() {
    let conversion = event::EVENTS.conversion.unwrap();
    let original =
        json!({"note": "n", "regarding": {"kind": "Pod", "name": "p"}, "deprecatedCount": 2});
    let mut event = original.clone();
    (conversion.to_stored)(&mut event, None);
    assert_eq!(
        event,
        json!({"message": "n", "involvedObject": {"kind": "Pod", "name": "p"}, "count": 2})
    );
    let row = |event: &Value| {
        event::CORE.columns.iter().map(|column| (column.cell)(event)).collect::<Vec<_>>()
    };
    assert_eq!(row(&event), row(&original));
    (conversion.from_stored)(&mut event);
    assert_eq!(event, original);
}

fn any_json() -> impl Strategy<Value = Value> {
    let keys = [
        "spec",
        "metadata",
        "status",
        "template",
        "containers",
        "ports",
        "data",
        "labels",
        "type",
        "metrics",
        "selector",
    ];
    let leaf = prop_oneof![
        Just(Value::Null),
        Just(json!("")),
        Just(json!("NodePort")),
        Just(json!(-1)),
        Just(json!(true))
    ];
    leaf.prop_recursive(5, 40, 4, move |inner| {
        let entries =
            prop::collection::vec((prop::sample::select(keys.to_vec()), inner.clone()), 0..4);
        prop_oneof![
            prop::collection::vec(inner, 0..3).prop_map(Value::from),
            entries.prop_map(Value::from_iter)
        ]
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 300, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    // The types come from the user's module, so a hook cannot count on any shape.
    #[test]
    fn defaults_settle_in_one_pass_whatever_the_shape(object in any_json(), old in any_json()) {
        for rules in [pod::POD, workload::STATEFUL_SET, workload::DAEMON_SET, batch::JOB, service::SERVICE, data::SECRET, autoscaling::V1, cluster::NAMESPACE] {
            let mut once = object.clone();
            (rules.default)(&mut once);
            let mut twice = once.clone();
            (rules.default)(&mut twice);
            prop_assert_eq!(&once, &twice);
            let written = write(rules, once, Some(&old), &[]).unwrap_or(twice);
            prop_assert!(rules.columns.iter().all(|column| !(column.cell)(&written).is_null()));
        }
    }
}

#[test]
fn without_a_cluster_an_address_may_be_in_any_range() {
    let service = |address| json!({"spec": {"clusterIP": address, "ports": [{"port": 80}]}});
    let offline =
        |address| (service::SERVICE.prepare)(&mut service(address), None, &Write::default());
    assert!(offline("10.96.0.10").is_ok() && offline("ten").is_err());
    assert!(write(service::SERVICE, service("10.96.0.10"), None, &[]).is_err());
}
