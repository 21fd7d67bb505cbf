use typekube_api::crd::Scope;
use typekube_api::{Kind, Resource};

use super::*;

const SIZE: &str = "size: {type: integer}";

fn definitions() -> Strategy {
    let gvk = GroupVersion::new("apiextensions.k8s.io", "v1").with_kind("CustomResourceDefinition");
    let resource = Resource::new(Kind { gvk, definition: String::new() }, Scope::Cluster);
    Strategy::new(&Catalog::default(), &Arc::new(resource))
}

fn faulty_fields(outcome: Result<Value, Status>) -> Vec<String> {
    outcome.unwrap_err().details.unwrap().causes.into_iter().map(|cause| cause.field).collect()
}

#[test]
fn a_definition_gets_its_names_and_is_established() {
    let made = create(&definitions(), definition(vec![version("v1", SIZE)])).unwrap();
    let names = yaml("{kind: Bed, listKind: BedList, plural: beds, singular: bed}");
    assert_eq!([&made["spec"]["names"], &made["status"]["acceptedNames"]], [&names; 2]);
    let established = &made["status"]["conditions"][1];
    assert_eq!([&established["type"], &established["status"]], ["Established", "True"]);
    assert_eq!(update(&definitions(), "", &made, |_| {}).unwrap(), made);
}

#[test]
fn its_scope_and_its_stored_versions_must_stay() {
    let made = create(&definitions(), definition(vec![version("v1", SIZE)])).unwrap();
    let outcome = update(&definitions(), "", &made, |crd| {
        (crd["spec"]["scope"], crd["spec"]["versions"][0]["name"]) =
            ("Namespaced".into(), "v2".into());
    });
    assert_eq!(faulty_fields(outcome), ["spec.scope", "status.storedVersions[0]"]);
}

#[test]
fn a_schema_that_cannot_be_applied_is_refused() {
    let version = version("v1", &format!("{SIZE}, a: {{}}, b: {{type: string, pattern: '('}}"));
    let spec = "spec.validation.openAPIV3Schema.properties[spec]";
    assert_eq!(
        faulty_fields(create(&definitions(), definition(vec![version]))),
        [format!("{spec}.properties[a].type"), format!("{spec}.properties[b].pattern")]
    );
}
