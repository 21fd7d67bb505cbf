//! A conversion webhook that hangs or is down holds up only what needs it.

use std::io::{self, ErrorKind};
use std::net::{TcpListener, TcpStream};

use serde_json::json;

use super::running::{Client, Running, eventually};
use super::{BEDS, CRD, CRDS, bed, garden, serve_beds};

impl Client {
    /// From now on beds are stored in v2, by way of a webhook that never answers.
    fn convert_beds(&self) -> TcpListener {
        let webhook = TcpListener::bind("127.0.0.1:0").unwrap();
        let mut crd = self.get(&format!("{CRDS}/beds.example.com"));
        crd["spec"]["versions"][0]["storage"] = false.into();
        crd["spec"]["versions"][1]["storage"] = true.into();
        let config = json!({
            "url": format!("https://{}", webhook.local_addr().unwrap()),
            "caBundle": self.setting("certificate-authority-data: "),
        });
        let settings = json!({ "conversionReviewVersions": ["v1"], "clientConfig": config });
        crd["spec"]["conversion"] = json!({ "strategy": "Webhook", "webhook": settings });
        self.expect(200, &format!("PUT {CRDS}/beds.example.com"), &crd.to_string());
        webhook
    }

    fn define_ponds(&self) {
        let ponds = CRD.replace("bed", "pond").replace("Bed", "Pond");
        self.expect(201, &format!("POST {CRDS}\nContent-Type: application/yaml"), &ponds);
    }
}

/// Whether the server has not given up on a call.
fn is_open(mut call: &TcpStream) -> bool {
    call.set_nonblocking(true).unwrap();
    io::copy(&mut call, &mut io::sink()).is_err_and(|cause| cause.kind() == ErrorKind::WouldBlock)
}

#[test]
fn a_create_that_waits_does_not_hold_up_the_deletion_of_another_crd() {
    let (_project, server) = serve_beds();
    let client = &server.client;
    client.define_ponds();
    let (webhook, body) = (client.convert_beds(), bed(json!({ "name": "a" }), "loam"));
    let _create = client.begin(&format!(
        "POST {BEDS} HTTP/1.0\r\nContent-Type: application/json\r\nContent-Length: {}\r\n\r\n{body}",
        body.len()
    ));
    let (call, _) = webhook.accept().unwrap();
    client.expect(200, &format!("DELETE {CRDS}/ponds.example.com"), "");
    assert!(is_open(&call));
}

#[test]
fn other_garbage_is_collected_meanwhile_and_a_namespace_says_what_it_cannot_delete() {
    let (_project, server) = serve_beds();
    let (client, namespaces) = (&server.client, "/api/v1/namespaces");
    for name in ["plot", "empty"] {
        let namespace = json!({ "metadata": { "name": name } });
        client.expect(201, &format!("POST {namespaces}"), &namespace.to_string());
    }
    let beds = BEDS.replace("default", "plot");
    client.expect(201, &format!("POST {beds}"), &bed(json!({ "name": "a" }), "loam"));
    let webhook = client.convert_beds();
    client.expect(200, &format!("DELETE {namespaces}/plot"), "");
    let (call, _) = webhook.accept().unwrap();
    client.expect(200, &format!("DELETE {namespaces}/empty"), "");
    eventually(|| !client.names(namespaces).contains(&"empty".to_owned()));
    assert!(is_open(&call));

    drop((call, webhook));
    let plot = || client.get(&format!("{namespaces}/plot")).to_string();
    eventually(|| plot().contains("beds.example.com has 1 resource"));
}

#[test]
fn a_crd_whose_objects_cannot_be_deleted_does_not_stop_the_next_start() {
    let (project, crd) = (garden(), format!("{CRDS}/beds.example.com"));
    let server = Running::start(&project, "--crd beds.yaml");
    server.client.plant("a");
    drop(server.client.convert_beds());
    server.client.expect(500, &format!("DELETE {crd}"), "");
    drop(server);
    assert!(Running::start(&project, "").client.get(&crd)["metadata"]["finalizers"].is_array());
}
