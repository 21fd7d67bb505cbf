//! Cluster addresses and node ports. What is taken is read from the stored Services, so there is no
//! second record to keep in step with them.

use std::collections::HashSet;
use std::net::{IpAddr, Ipv4Addr};
use std::ops::RangeInclusive;

use serde_json::{Value, json};

use super::{has_cluster_address, has_node_ports, is_external};
use crate::field::FieldError;
use crate::json::Json;
use crate::{Status, Write};

/// 10.0.0.0/16, less its own address, the API server's and the broadcast one.
const ADDRESSES: RangeInclusive<Ipv4Addr> =
    Ipv4Addr::new(10, 0, 0, 2)..=Ipv4Addr::new(10, 0, 255, 254);
const NODE_PORTS: RangeInclusive<i64> = 30000..=32767;

pub fn allocate(service: &mut Value, old: Option<&Value>, write: &Write) -> Result<(), Status> {
    if let Some(old) = old {
        drop_what_the_type_lacks(service, old);
        keep_what_is_omitted(service, old);
    }
    let mut others = write.peers.map(|peers| peers()).unwrap_or_default();
    others
        .retain(|other| old.is_none_or(|old| old.at("/metadata/uid") != other.at("/metadata/uid")));
    let outcome = allocate_address(service, old, write.peers.map(|_| &others[..]))
        .and_then(|()| allocate_node_ports(service, &others));
    outcome.map_err(|error| {
        Status::invalid_as("", "Service", service.text("/metadata/name"), &[error])
    })
}

/// A change of type takes with it what was there only for the old type, unless the update sets it.
fn drop_what_the_type_lacks(service: &mut Value, old: &Value) {
    type Needs = fn(&Value) -> bool;
    let groups: [(Needs, &[&str]); 3] = [
        (
            has_cluster_address,
            &[
                "/spec/clusterIP",
                "/spec/clusterIPs",
                "/spec/ipFamilies",
                "/spec/ipFamilyPolicy",
                "/spec/internalTrafficPolicy",
            ],
        ),
        (is_external, &["/spec/externalTrafficPolicy"]),
        (
            |service| service.at("/spec/type") == "LoadBalancer",
            &["/spec/allocateLoadBalancerNodePorts"],
        ),
    ];
    for (needs, pointers) in groups {
        for pointer in pointers {
            if needs(old) && !needs(service) && service.at(pointer) == old.at(pointer) {
                service.remove(pointer);
            }
        }
    }
    if !has_node_ports(service) {
        let had: HashSet<i64> = node_ports(old).collect();
        service
            .each("/spec/ports")
            .filter(|port| had.contains(&port.number("/nodePort")))
            .for_each(|port| drop(port.remove("/nodePort")));
    }
}

fn keep_what_is_omitted(service: &mut Value, old: &Value) {
    if has_cluster_address(service) && !service.has("/spec/clusterIP") {
        service.set_if_any("/spec/clusterIP", old.at("/spec/clusterIP").clone());
    }
    if has_node_ports(service) {
        let asked: HashSet<i64> = node_ports(service).collect();
        for port in service.each("/spec/ports").filter(|port| !port.has("/nodePort")) {
            let before =
                old.items("/spec/ports").iter().find(|before| before["name"] == port["name"]);
            let kept = before
                .and_then(|before| before["nodePort"].as_i64())
                .filter(|number| !asked.contains(number));
            port.set_if_any("/nodePort", kept.into());
        }
    }
}

/// Without `others` there is no cluster, and so no range that an address has to be in.
fn allocate_address(
    service: &mut Value,
    old: Option<&Value>,
    others: Option<&[Value]>,
) -> Result<(), FieldError> {
    if !has_cluster_address(service) {
        return Ok(());
    }
    let taken: HashSet<Ipv4Addr> = others
        .into_iter()
        .flatten()
        .filter_map(|other| other.text("/spec/clusterIP").parse().ok())
        .collect();
    let listed = service.items("/spec/clusterIPs").first().and_then(Value::as_str);
    let asked = service.at("/spec/clusterIP").as_str().or(listed).unwrap_or_default();
    let refused = |why: &str| {
        FieldError::invalid(
            "spec.clusterIPs",
            [asked],
            format!("failed to allocate IP {asked}: {why}"),
        )
    };
    // A change of address is refused later, for what it is.
    let had_one = old.is_some_and(|old| old.has("/spec/clusterIP"));
    let address = match asked.parse::<Ipv4Addr>() {
        _ if asked == "None" || had_one => asked.to_owned(),
        _ if asked.is_empty() => ADDRESSES
            .into_iter()
            .find(|free| !taken.contains(free))
            .ok_or_else(|| refused("range is full"))?
            .to_string(),
        Ok(address) if taken.contains(&address) => {
            return Err(refused("provided IP is already allocated"));
        }
        _ if others.is_none() && asked.parse::<IpAddr>().is_ok() => asked.to_owned(),
        Ok(address) if ADDRESSES.contains(&address) => asked.to_owned(),
        _ => return Err(refused("the provided network does not match the current range")),
    };
    // Without a selector a headless Service only names endpoints, of either family.
    let is_any_family = address == "None" && !service.has("/spec/selector");
    service.fill(
        "/spec/ipFamilyPolicy",
        if is_any_family { "RequireDualStack" } else { "SingleStack" },
    );
    let is_dual = is_any_family && service.at("/spec/ipFamilyPolicy") != "SingleStack";
    service
        .fill("/spec/ipFamilies", if is_dual { json!(["IPv4", "IPv6"]) } else { json!(["IPv4"]) });
    service.set("/spec/clusterIPs", json!([address]));
    service.set("/spec/clusterIP", address);
    Ok(())
}

fn allocate_node_ports(service: &mut Value, others: &[Value]) -> Result<(), FieldError> {
    if !has_node_ports(service) {
        return Ok(());
    }
    let taken: HashSet<i64> = others.iter().flat_map(node_ports).collect();
    let asked: HashSet<i64> = node_ports(service).collect();
    let mut free = NODE_PORTS.filter(|number| !taken.contains(number) && !asked.contains(number));
    let allocates = service.at("/spec/allocateLoadBalancerNodePorts") != false;
    for (index, port) in service.each("/spec/ports").enumerate() {
        let number = port.number("/nodePort");
        let refused = |why: &str| {
            FieldError::invalid(format_args!("spec.ports[{index}].nodePort"), number, why)
        };
        match number {
            0 if allocates => {
                port.set("/nodePort", free.next().ok_or_else(|| refused("range is full"))?)
            }
            _ if taken.contains(&number) => {
                return Err(refused("provided port is already allocated"));
            }
            _ if number == 0 || NODE_PORTS.contains(&number) => {}
            _ => {
                return Err(refused(
                    "provided port is not in the valid range. The range of valid ports is 30000-32767",
                ));
            }
        }
    }
    Ok(())
}

fn node_ports(service: &Value) -> impl Iterator<Item = i64> {
    service.items("/spec/ports").iter().filter_map(|port| port["nodePort"].as_i64())
}
