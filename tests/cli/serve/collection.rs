//! Garbage collection. The conformance suite compares it with a cluster's controllers.

use serde_json::{Value, json};

use super::running::{Client, Running, eventually};
use super::{BEDS, CRD, CRDS, bed, garden, meta, serve_beds};

const NAMESPACES: &str = "/api/v1/namespaces";

fn reference(owner: &Value) -> Value {
    json!({
        "apiVersion": owner["apiVersion"], "kind": owner["kind"], "name": meta(owner, "name"),
        "uid": meta(owner, "uid"), "blockOwnerDeletion": true,
    })
}

impl Client {
    fn plant_for(&self, name: &str, owners: &[&Value], finalizers: &[&str]) -> Value {
        let owners: Vec<_> = owners.iter().copied().map(reference).collect();
        let metadata = json!({ "name": name, "ownerReferences": owners, "finalizers": finalizers });
        self.expect(201, &format!("POST {BEDS}"), &bed(metadata, "loam"))
    }

    /// Checks the beds that are left once the collector has been through them.
    fn keeps_only(&self, name: &str) {
        for _ in 0..2 {
            self.plant_for("weed", &[&self.plant("owner")], &[]);
            self.uproot("owner", "Background");
            eventually(|| !self.names(BEDS).contains(&"weed".to_owned()));
        }
        assert_eq!(self.names(BEDS), [name]);
    }

    fn uproot(&self, name: &str, policy: &str) {
        self.expect(200, &format!("DELETE {BEDS}/{name}?propagationPolicy={policy}"), "");
    }
}

#[test]
fn an_object_goes_with_the_last_of_its_owners() {
    let (_project, server) = serve_beds();
    let client = &server.client;
    let [a, b] = ["a", "b"].map(|name| client.plant(name));
    let child = client.plant_for("child", &[&a, &b], &[]);
    client.plant_for("grandchild", &[&child], &[]);
    client.uproot("a", "Background");
    eventually(|| {
        client.get(&format!("{BEDS}/child"))["metadata"]["ownerReferences"]
            == json!([reference(&b)])
    });
    client.uproot("b", "Background");
    eventually(|| client.names(BEDS).is_empty());
}

#[test]
fn orphans_stay_and_so_does_what_has_an_owner_of_an_unknown_kind() {
    let (_project, server) = serve_beds();
    let client = &server.client;
    let owner = client.plant("owner");
    client.plant_for("orphan", &[&owner], &[]);
    let stranger =
        json!({ "apiVersion": "a.b/v1", "kind": "C", "metadata": { "name": "d", "uid": "e" } });
    client.plant_for("adopted", &[&stranger], &[]);
    client.uproot("owner", "Orphan");
    eventually(|| client.names(BEDS) == ["adopted", "orphan"]);
    assert_eq!(client.get(&format!("{BEDS}/orphan"))["metadata"].get("ownerReferences"), None);
}

#[test]
fn in_the_foreground_an_owner_waits_for_its_dependents_even_in_a_ring() {
    let (_project, server) = serve_beds();
    let client = &server.client;
    let owner = client.plant("owner");
    client.plant_for("child", &[&owner], &["example.com/hold"]);
    client.uproot("owner", "Foreground");
    eventually(|| {
        client.get(&format!("{BEDS}/child"))["metadata"]["deletionTimestamp"].is_string()
    });
    assert_eq!(client.names(BEDS), ["child", "owner"]);
    client.expect(200, &format!("PATCH {BEDS}/child"), r#"{"metadata":{"finalizers":null}}"#);
    eventually(|| client.names(BEDS).is_empty());

    let hen = client.plant("hen");
    let egg = client.plant_for("egg", &[&hen], &[]);
    let ring = json!({ "metadata": { "ownerReferences": [reference(&egg)] } });
    client.expect(200, &format!("PATCH {BEDS}/hen"), &ring.to_string());
    client.uproot("hen", "Foreground");
    eventually(|| client.names(BEDS).is_empty());
}

#[test]
fn a_namespace_goes_when_it_is_empty_and_says_what_holds_it() {
    let (_project, server) = serve_beds();
    let (client, beds) = (&server.client, BEDS.replace("default", "plot"));
    client.expect(201, &format!("POST {NAMESPACES}"), r#"{"metadata":{"name":"plot"}}"#);
    for (name, finalizers) in [("free", json!([])), ("held", json!(["example.com/hold"]))] {
        client.expect(
            201,
            &format!("POST {beds}"),
            &bed(json!({ "name": name, "finalizers": finalizers }), "loam"),
        );
    }
    client.expect(200, &format!("DELETE {NAMESPACES}/plot"), "");
    eventually(|| {
        client
            .get(&format!("{NAMESPACES}/plot"))
            .to_string()
            .contains("example.com/hold in 1 resource")
    });
    assert_eq!(client.names(&beds), ["held"]);
    client.expect(200, &format!("PATCH {beds}/held"), r#"{"metadata":{"finalizers":null}}"#);
    eventually(|| !client.names(NAMESPACES).contains(&"plot".to_owned()));
}

#[test]
fn the_dependents_of_a_deleted_crds_objects_go_too() {
    let (_project, server) = serve_beds();
    let client = &server.client;
    let crd = CRD.replace("Namespaced", "Cluster").replace("bed", "plot").replace("Bed", "Plot");
    client.expect(201, &format!("POST {CRDS}\nContent-Type: application/yaml"), &crd);
    let plot = bed(json!({ "name": "a" }), "").replace("Bed", "Plot");
    let plot = client.expect(201, "POST /apis/example.com/v1/plots", &plot);
    client.plant_for("in-plot", &[&plot], &[]);
    client.expect(200, &format!("DELETE {CRDS}/plots.example.com"), "");
    eventually(|| client.names(BEDS).is_empty());
}

#[test]
fn what_a_given_crd_owns_outlives_a_restart() {
    let project = garden();
    let start = || Running::start(&project, "--crd beds.yaml");
    let first = start();
    first.client.plant_for("kept", &[&first.client.get(&format!("{CRDS}/beds.example.com"))], &[]);
    drop(first);
    start().client.keeps_only("kept");
}

#[test]
fn an_edit_of_an_owners_scope_and_plural_makes_no_garbage() {
    let (project, plots) = (garden(), CRD.replace("bed", "plot").replace("Bed", "Plot"));
    project.write("plots.yaml", &plots);
    let server = Running::start(&project, "--memory --watch --crd beds.yaml --crd plots.yaml");
    let (client, plot) = (&server.client, bed(json!({ "name": "a" }), "").replace("Bed", "Plot"));
    let plot = client.expect(201, &format!("POST {}", BEDS.replace("beds", "plots")), &plot);
    client.plant_for("kept", &[&plot], &[]);
    project.write("plots.yaml", &plots.replace("Namespaced", "Cluster").replace("plots", "lots"));
    eventually(|| client.names(CRDS).contains(&"lots.example.com".to_owned()));
    client.keeps_only("kept");
}
