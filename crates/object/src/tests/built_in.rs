use typekube_api::crd::Scope;
use typekube_api::{Encoding, Kind, Resource, Schema};

use super::*;

const OMITTED: Encoding = Encoding { is_pointer: false, omits_empty: true, omits_zero: false };
const POINTER: Encoding = Encoding { is_pointer: true, ..OMITTED };
const PLAIN: Encoding = Encoding { omits_empty: false, ..OMITTED };

/// A kind with a field of each sort.
pub fn sheds() -> Strategy {
    let fields = [
        ("apiVersion", "type: string", OMITTED),
        ("kind", "type: string", OMITTED),
        ("metadata", "$ref: io.k8s.apimachinery.pkg.apis.meta.v1.ObjectMeta", OMITTED),
        ("doors", "{type: integer, format: int32}", OMITTED),
        ("windows", "{type: integer, format: int32}", POINTER),
        ("colour", "type: string", PLAIN),
        ("roof", "{type: string, default: tin}", OMITTED),
        ("tools", "{type: array, items: {type: string}}", OMITTED),
        ("volume", "$ref: io.k8s.apimachinery.pkg.api.resource.Quantity", POINTER),
        ("built", "$ref: io.k8s.apimachinery.pkg.apis.meta.v1.Time", OMITTED),
        ("annex", "$ref: garden.v1.Shed", POINTER),
    ];
    let mut schema = Schema::deserialize(yaml("type: object")).unwrap();
    for (name, field, encoding) in fields {
        let field = Schema { encoding, ..Schema::deserialize(yaml(field)).unwrap() };
        schema.properties.insert(name.to_owned(), Arc::new(field));
    }
    let (mut catalog, definition) = (Catalog::default(), "garden.v1.Shed".to_owned());
    catalog.define(definition.clone(), Arc::new(schema));
    let kind = Kind { gvk: GroupVersion::new("garden", "v1").with_kind("Shed"), definition };
    Strategy::new(&catalog, &Arc::new(Resource::new(kind, Scope::Cluster)))
}

fn shed(fields: &str) -> Result<Value, Status> {
    let mut made = create(&sheds(), yaml(&format!("{{metadata: {{name: s}}, {fields}}}")))?;
    made.as_object_mut()
        .unwrap()
        .retain(|name, _| !["apiVersion", "kind", "metadata"].contains(&&**name));
    Ok(made)
}

#[test]
fn fields_come_and_go_as_in_go() {
    assert_eq!(
        shed("doors: 0, windows: 0, tools: [], bogus: 1").unwrap(),
        yaml("{windows: 0, colour: '', roof: tin, built: null}")
    );
}

#[test]
fn quantities_and_times_are_made_canonical() {
    let made = shed("volume: 0.5, built: '2020-01-01T02:00:00.9+02:00'").unwrap();
    assert_eq!([&made["volume"], &made["built"]], ["500m", "2020-01-01T00:00:00Z"]);
}

#[test]
fn a_value_of_the_wrong_type_is_a_bad_request() {
    assert_eq!(
        shed("annex: {doors: 3000000000}").unwrap_err().message,
        "Shed in version \"v1\" cannot be handled as a Shed: json: cannot unmarshal number \
         3000000000 into Go struct field Shed.annex.doors of type int32"
    );
}

#[test]
fn a_name_is_generated_within_the_length_of_a_label() {
    let made = create(&sheds(), json!({ "metadata": { "generateName": "a".repeat(70) } })).unwrap();
    assert_eq!(made["metadata"]["name"].as_str().unwrap().len(), 63);
    assert_eq!(
        causes(create(&sheds(), json!({}))),
        ["metadata.name: Required value: name or generateName is required"]
    );
}

#[test]
fn an_object_that_is_going_takes_no_new_finalizer() {
    let mut going = create(&sheds(), yaml("metadata: {name: s, finalizers: [a.test/a]}")).unwrap();
    going["metadata"]["deletionTimestamp"] = "2020-01-01T00:00:00Z".into();
    let with = |names| update(&sheds(), "", &going, |shed| shed["metadata"] = yaml(names));
    let released = with("name: s").unwrap();
    assert_eq!(released["metadata"]["deletionTimestamp"], going["metadata"]["deletionTimestamp"]);
    assert!(
        causes(with("{name: s, finalizers: [a.test/b]}"))[0]
            .starts_with("metadata.finalizers: Forbidden")
    );
}
