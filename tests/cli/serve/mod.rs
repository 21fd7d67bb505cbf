//! `typekube serve`, as its clients see it. The conformance suite compares it with kube-apiserver.

mod collection;
mod hanging;
mod objects;
mod operation;
mod process;
mod running;

use serde_json::{Value, json};

use self::running::Running;
use crate::project::Project;

const BEDS: &str = "/apis/example.com/v1/namespaces/default/beds";
const CRDS: &str = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions";

const CRD: &str = "
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: beds.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Bed, plural: beds}
  versions:
  - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {soil: {type: string}}}}}
  - {name: v2, served: true, storage: false, schema: {openAPIV3Schema: {type: object}}}
";

/// A folder with no Go module, and the CRD of beds.
fn garden() -> Project {
    let project = Project::new(&[("beds.yaml", CRD)]);
    std::fs::remove_file(project.path("go.mod")).unwrap();
    project
}

fn serve_beds() -> (Project, Running) {
    let project = garden();
    let server = Running::start(&project, "--crd beds.yaml --memory");
    (project, server)
}

fn bed(metadata: Value, soil: &str) -> String {
    json!({ "apiVersion": "example.com/v1", "kind": "Bed", "metadata": metadata, "soil": soil })
        .to_string()
}

impl running::Client {
    #[track_caller]
    fn plant(&self, name: &str) -> Value {
        self.expect(201, &format!("POST {BEDS}"), &bed(json!({ "name": name }), "loam"))
    }

    #[track_caller]
    fn names(&self, path: &str) -> Vec<String> {
        let list = self.get(path);
        list["items"].as_array().unwrap().iter().map(|item| meta(item, "name").to_owned()).collect()
    }
}

fn meta<'a>(object: &'a Value, key: &str) -> &'a str {
    object["metadata"][key].as_str().unwrap()
}
