//! Services.

mod allocation;

use std::collections::HashSet;

use serde_json::Value;

use super::cells::{AGE, NAME, field, joined, labels, load_balancer, or, plain, text, wide};
use super::check::{Check, check_spec};
use crate::field::FieldError;
use crate::json::Json;
use crate::names;
use crate::rules::Rules;

pub const SERVICE: Rules = Rules {
    default,
    prepare: allocation::allocate,
    name: names::label_1035,
    validate,
    creates_on_update: true,
    columns: &[
        NAME,
        text("Type", |service| service.text("/spec/type").into()),
        text("Cluster-IP", |service| or(service.text("/spec/clusterIP"), "<none>")),
        text("External-IP", external_addresses),
        text("Port(s)", ports),
        AGE,
        wide("Selector", |service| labels(service.at("/spec/selector"))),
    ],
    fields: &[field("spec.clusterIP", "/spec/clusterIP"), field("spec.type", "/spec/type")],
    ..Rules::PLAIN
};

fn default(service: &mut Value) {
    service.fill("/spec/type", "ClusterIP");
    service.fill("/spec/sessionAffinity", "None");
    match service.text("/spec/sessionAffinity") {
        "ClientIP" => service.fill("/spec/sessionAffinityConfig/clientIP/timeoutSeconds", 10800),
        _ => drop(service.remove("/spec/sessionAffinityConfig")),
    }
    for port in service.each("/spec/ports") {
        port.fill("/protocol", "TCP");
        if port["targetPort"] == 0 {
            port.remove("/targetPort");
        }
        port.fill("/targetPort", port["port"].clone());
    }
    if is_external(service) {
        service.fill("/spec/externalTrafficPolicy", "Cluster");
    }
    if has_cluster_address(service) {
        service.fill("/spec/internalTrafficPolicy", "Cluster");
    }
    if service.at("/spec/type") == "LoadBalancer" {
        service.fill("/spec/allocateLoadBalancerNodePorts", true);
    }
}

fn has_cluster_address(service: &Value) -> bool {
    service.at("/spec/type") != "ExternalName"
}

fn has_node_ports(service: &Value) -> bool {
    matches!(service.text("/spec/type"), "NodePort" | "LoadBalancer")
}

fn is_external(service: &Value) -> bool {
    has_node_ports(service) || has_cluster_address(service) && service.has("/spec/externalIPs")
}

fn validate(service: &Value, old: Option<&Value>, errors: &mut Vec<FieldError>) {
    let (address, before) =
        (service.text("/spec/clusterIP"), old.map_or("", |old| old.text("/spec/clusterIP")));
    if has_cluster_address(service) && !before.is_empty() && address != before {
        errors.push(FieldError::invalid(
            "spec.clusterIPs[0]",
            [address],
            "may not change once set",
        ));
    }
    check_spec(service, errors, |spec| {
        match has_cluster_address(service) {
            true if address != "None" => _ = spec.required("ports"),
            true => {}
            false => _ = spec.required("externalName"),
        }
        let (is_one_of_several, mut names) =
            (service.items("/spec/ports").len() > 1, HashSet::new());
        spec.each("ports", |port| {
            if is_one_of_several {
                port.required("name");
            }
            port.name("name", names::label);
            port.unique("name", &mut names);
            check_port(port);
        });
        spec.one_of("sessionAffinity", &["ClientIP", "None"]);
        spec.one_of("type", &["ClusterIP", "ExternalName", "LoadBalancer", "NodePort"]);
        spec.each("ports", |port| {
            if port.value.has("/nodePort") && service.at("/spec/type") == "ClusterIP" {
                port.forbidden("nodePort", "may not be used when `type` is 'ClusterIP'");
            }
        });
    });
}

fn check_port(port: &mut Check) {
    port.port("port");
    port.one_of("protocol", &["SCTP", "TCP", "UDP"]);
    port.port("targetPort");
}

fn external_addresses(service: &Value) -> Value {
    let given = service.items("/spec/externalIPs").iter().map(plain);
    match service.text("/spec/type") {
        "ExternalName" => service.text("/spec/externalName").into(),
        "LoadBalancer" => or(joined(load_balancer(service).into_iter().chain(given)), "<pending>"),
        _ => or(joined(given), "<none>"),
    }
}

fn ports(service: &Value) -> Value {
    let port = |port: &Value| {
        let node_port =
            port["nodePort"].as_i64().map(|number| format!(":{number}")).unwrap_or_default();
        format!("{}{node_port}/{}", port["port"], port.text("/protocol"))
    };
    or(joined(service.items("/spec/ports").iter().map(port)), "<none>")
}
