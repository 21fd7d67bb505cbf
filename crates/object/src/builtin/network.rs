//! Endpoints, Ingresses and network policies.

use serde_json::{Value, json};

use super::cells::{AGE, NAME, first_few, joined, load_balancer, or, plain, selector, text};
use crate::json::Json;
use crate::rules::Rules;

pub const ENDPOINTS: Rules = Rules {
    default: |endpoints| endpoints.each("/subsets").for_each(default_protocols),
    creates_on_update: true,
    columns: &[
        NAME,
        text("Endpoints", |endpoints| {
            or(
                first_few(endpoints.items("/subsets").iter().flat_map(addresses).collect()),
                "<none>",
            )
        }),
        AGE,
    ],
    ..Rules::PLAIN
};

pub const ENDPOINT_SLICE: Rules = Rules {
    default: |slice| {
        default_protocols(slice);
        slice.each("/ports").for_each(|port| port.fill("/name", ""));
    },
    generation: &["/addressType", "/endpoints", "/ports", "/metadata/labels"],
    columns: &[
        NAME,
        text("AddressType", |slice| slice.text("/addressType").into()),
        text("Ports", |slice| {
            or(
                first_few(slice.items("/ports").iter().map(|port| plain(&port["port"])).collect()),
                "<unset>",
            )
        }),
        text("Endpoints", |slice| {
            let addresses =
                slice.items("/endpoints").iter().flat_map(|endpoint| endpoint.items("/addresses"));
            or(first_few(addresses.map(plain).collect()), "<unset>")
        }),
        AGE,
    ],
    ..Rules::PLAIN
};

pub const INGRESS: Rules = Rules {
    generation: &["/spec"],
    columns: &[
        NAME,
        text("Class", |ingress| or(ingress.text("/spec/ingressClassName"), "<none>")),
        text("Hosts", |ingress| {
            let hosts =
                ingress.items("/spec/rules").iter().filter_map(|rule| rule["host"].as_str());
            or(first_few(hosts.map(str::to_owned).collect()), "*")
        }),
        text("Address", |ingress| joined(load_balancer(ingress)).into()),
        text("Ports", |ingress| if ingress.has("/spec/tls") { "80, 443" } else { "80" }.into()),
        AGE,
    ],
    ..Rules::PLAIN
};

pub const POLICY: Rules = Rules {
    default: |policy| {
        let types = if policy.has("/spec/egress") {
            json!(["Ingress", "Egress"])
        } else {
            json!(["Ingress"])
        };
        policy.fill("/spec/policyTypes", types);
        for list in ["/spec/ingress", "/spec/egress"] {
            policy.each(list).for_each(default_protocols);
        }
    },
    generation: &["/spec"],
    columns: &[NAME, text("Pod-Selector", |policy| selector(policy.at("/spec/podSelector"))), AGE],
    ..Rules::PLAIN
};

fn default_protocols(holder: &mut Value) {
    holder.each("/ports").for_each(|port| port.fill("/protocol", "TCP"));
}

/// Each address of a subset with each of its ports.
fn addresses(subset: &Value) -> Vec<String> {
    let hosts = subset.items("/addresses").iter().map(|address| address.text("/ip"));
    match subset.items("/ports") {
        [] => hosts.map(str::to_owned).collect(),
        ports => ports
            .iter()
            .flat_map(|port| hosts.clone().map(move |host| format!("{host}:{}", port["port"])))
            .collect(),
    }
}
