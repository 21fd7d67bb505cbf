use proptest::prelude::*;
use proptest::strategy::Strategy as Generator;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use super::{bed, beds, create};
use crate::{Manager, Operation, Status, Strategy, Write, decode};

const FIELDS: &str = "size: {type: integer}, roof: {type: string, default: tin},
    tags: {type: array, items: {type: string}, x-kubernetes-list-type: set},
    taps: {type: array, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [row, side],
      items: {type: object, properties: {
        row: {type: integer}, side: {type: string, default: left}, flow: {type: integer}}}},
    annex: {x-kubernetes-preserve-unknown-fields: true}";

const APPLY: Operation = Operation::Apply { force: false };
const FORCE: Operation = Operation::Apply { force: true };

fn write(
    beds: &Strategy,
    old: Option<&Value>,
    (name, operation): (&str, Operation),
    object: Value,
) -> Result<Value, Status> {
    let mut write = Write { manager: Some(Manager { name, operation }), ..Write::default() };
    let accepted = beds.accept(object.into(), old, &mut write)?;
    let mut stored = beds.complete(accepted, old, &mut write)?;
    stored["metadata"]["resourceVersion"] = "1".into();
    Ok(stored)
}

fn spec_of<'a>(object: &'a Value, manager: &str) -> &'a Value {
    let mut entries = crate::json::items(&object["metadata"]["managedFields"]).iter();
    entries
        .find(|entry| entry["manager"] == manager)
        .map_or(&Value::Null, |entry| &entry["fieldsV1"]["f:spec"])
}

#[test]
fn a_write_without_a_manager_has_no_entries() {
    let mut object = bed(json!({ "size": 1 }));
    object["metadata"]["managedFields"] = json!([{ "manager": "ann" }]);
    assert_eq!(create(&beds(FIELDS), object).unwrap()["metadata"].get("managedFields"), None);
}

#[test]
fn a_create_owns_its_defaults_and_an_apply_does_not() {
    let made =
        |operation| write(&beds(FIELDS), None, ("ann", operation), bed(json!({ "size": 1 })));
    let with_default = json!({ ".": {}, "f:roof": {}, "f:size": {} });
    assert_eq!(*spec_of(&made(Operation::Update).unwrap(), "ann"), with_default);
    assert_eq!(*spec_of(&made(APPLY).unwrap(), "ann"), json!({ "f:size": {} }));
}

#[test]
fn conflicts_name_items_by_their_keys_and_in_their_order() {
    let beds = beds(FIELDS);
    let taps =
        |flow| bed(json!({ "taps": [{ "row": 10, "flow": flow }, { "row": 9, "flow": flow }] }));
    let old = write(&beds, None, ("ann", APPLY), taps(1)).unwrap();
    assert_eq!(
        write(&beds, Some(&old), ("bob", APPLY), taps(2)).unwrap_err().message,
        "Apply failed with 2 conflicts: conflicts with \"ann\":\n\
         - .spec.taps[row=9,side=\"left\"].flow\n\
         - .spec.taps[row=10,side=\"left\"].flow"
    );
}

#[test]
fn a_field_that_becomes_atomic_is_owned_whole() {
    let old = write(&beds(FIELDS), None, ("ann", APPLY), bed(json!({ "tags": ["a"] }))).unwrap();
    let later = beds("size: {type: integer}, tags: {type: array, items: {type: string}}");
    let new = write(&later, Some(&later.read(old)), ("bob", APPLY), bed(json!({ "size": 1 })));
    assert_eq!(*spec_of(&new.unwrap(), "ann"), json!({ "f:tags": {} }));
}

#[test]
fn the_deepest_object_can_be_written_again() {
    let beds = beds(FIELDS);
    let annex = (2..decode::MAX_DEPTH).fold(json!(1), |inner, _| json!({ "a": inner }));
    let old = write(&beds, None, ("ann", APPLY), bed(json!({ "annex": annex }))).unwrap();
    let mut new = old.clone();
    new["metadata"]["managedFields"][0]["manager"] = "bob".into();
    assert_eq!(write(&beds, Some(&old), ("cy", Operation::Update), new.clone()), Ok(new));
}

fn specs() -> impl Generator<Value = Value> {
    let tags = prop::sample::subsequence(vec!["a", "b", "c", "d"], 1..4).prop_shuffle();
    let taps = prop::collection::btree_map(0..3, 0..2, 1..3).prop_map(|taps| {
        taps.into_iter().map(|(row, flow)| json!({ "row": row, "flow": flow })).collect()
    });
    let annex = prop::collection::btree_map("[xy]", 0..2, 1..3).prop_map(Value::from_iter);
    let fields = [
        ("size", (0..2).prop_map(Value::from).boxed()),
        ("tags", tags.prop_map(Value::from).boxed()),
        ("taps", taps.boxed()),
        ("annex", annex.boxed()),
    ];
    let fields =
        fields.map(|(name, values)| prop::option::of(values.prop_map(move |value| (name, value))));
    fields.prop_map(|fields| fields.into_iter().flatten().collect())
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 64,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn an_apply_is_idempotent_and_what_all_withdraw_is_gone(
        applies in prop::collection::vec(("ann|bob", specs()), 1..6),
    ) {
        let (beds, mut object) = (beds(FIELDS), None);
        for (manager, spec) in applies {
            let new = write(&beds, object.as_ref(), (&manager, FORCE), bed(spec.clone())).unwrap();
            prop_assert_eq!(&write(&beds, Some(&new), (&manager, APPLY), bed(spec)).unwrap(), &new);
            object = Some(new);
        }
        for manager in ["ann", "bob"] {
            object = write(&beds, object.as_ref(), (manager, FORCE), bed(json!({ "size": 7 }))).ok();
        }
        prop_assert_eq!(&object.unwrap()["spec"], &json!({ "size": 7, "roof": "tin" }));
    }
}
