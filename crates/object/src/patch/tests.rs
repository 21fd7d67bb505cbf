use std::sync::Arc;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};
use typekube_api::Catalog;

use super::{ListStrategy, Patch, Type};
use crate::Status;

fn catalog() -> Catalog {
    let merged = |key| json!({"items": {"$ref": "Bed"}, "x-kubernetes-patch-strategy": "merge", "x-kubernetes-patch-merge-key": key});
    let bed = json!({"properties": {
        "rows": merged("name"),
        "tags": merged(""),
        "tools": {"items": {"$ref": "Bed"}},
        "soil": {"$ref": "Bed"},
        "fence": {"$ref": "Bed", "x-kubernetes-patch-strategy": "replace"},
    }});
    let mut catalog = Catalog::default();
    catalog.define("Bed".to_owned(), Arc::new(serde_json::from_value(bed).unwrap()));
    catalog
}

/// The patched object, or the status code.
fn patched(ty: Type, object: Value, patch: Value) -> Result<Value, u16> {
    let result =
        Patch::new(ty, patch.into()).and_then(|patch| patch.apply(object, &catalog(), "Bed"));
    result.map(|document| document.value).map_err(|error| Status::from(error).code)
}

fn rows(names: &str) -> Value {
    names.split(' ').map(|name| json!({"name": name})).collect()
}

#[test]
fn a_json_patch_counts_from_the_end_and_takes_a_missing_field_for_null() {
    let patch = json!([
        {"op": "test", "path": "/none", "value": null},
        {"op": "add", "path": "/a~1b/-1", "value": 3},
        {"op": "move", "from": "/a~1b/-3", "path": "/first"},
        {"op": "copy", "from": "/first", "path": "/a~1b/-"},
        {"op": "replace", "path": "/new", "value": true},
    ]);
    let expected = json!({"a/b": [2, 3, 1], "first": 1, "new": true});
    assert_eq!(patched(Type::Json, json!({"a/b": [1, 2]}), patch), Ok(expected));
}

#[test]
fn a_patch_that_does_not_parse_is_400_and_one_that_does_not_apply_422() {
    let code = |ty, patch| patched(ty, json!({"a": [1]}), patch).unwrap_err();
    assert_eq!(code(Type::Json, json!({"op": "add"})), 400);
    assert_eq!(code(Type::Merge, json!([])), 400);
    assert_eq!(code(Type::Strategic, json!({"$retainKeys": ["a"], "b": 1})), 400);
    assert_eq!(code(Type::Json, json!([{"op": "remove", "path": "/a/1"}])), 422);
    assert_eq!(code(Type::Json, json!([{"op": "test", "path": "/a", "value": []}])), 422);
}

#[test]
fn a_json_patch_cannot_grow_without_bound() {
    let repeated = |operations: &[Value], times| {
        let patch = operations.iter().cycle().take(times).cloned().collect();
        patched(Type::Json, json!({"a": [[]], "b": vec![0; 100_000]}), patch).unwrap_err()
    };
    assert_eq!(repeated(&[json!({"op": "test", "path": "/c"})], 10_001), 413);
    assert_eq!(repeated(&[json!({"op": "copy", "from": "/a", "path": "/a/-"})], 40), 422);
    assert_eq!(repeated(&[json!({"op": "move", "from": "/b/0", "path": "/b/1"})], 1000), 413);
    let wrap = [
        json!({"op": "add", "path": "/c", "value": []}),
        json!({"op": "move", "from": "/a", "path": "/c/0"}),
        json!({"op": "move", "from": "/c", "path": "/a"}),
    ];
    assert_eq!(repeated(&wrap, 9000), 422);
}

#[test]
fn a_merge_patch_replaces_lists_and_deletes_by_null() {
    let object = json!({"a": {"b": 1, "c": 2}, "rows": rows("x")});
    let patch = json!({"a": {"b": null}, "rows": [{"name": "y", "size": null}]});
    assert_eq!(patched(Type::Merge, object, patch), Ok(json!({"a": {"c": 2}, "rows": rows("y")})));
}

#[test]
fn lists_merge_by_their_tags_and_say_how() {
    let object =
        json!({"rows": [{"name": "a", "tags": ["x"]}, {"name": "b"}], "tools": rows("hoe")});
    let patch =
        json!({"rows": [{"name": "c"}, {"name": "a", "tags": ["y"]}], "tools": rows("rake")});
    let patch = Patch::new(Type::Strategic, patch.into()).unwrap();
    let (document, lists) = patch.explain(object, &catalog(), "Bed").unwrap();
    let merged = json!([{"name": "c"}, {"name": "a", "tags": ["y", "x"]}, {"name": "b"}]);
    assert_eq!(document.value, json!({"rows": merged, "tools": rows("rake")}));
    assert_eq!(
        lists.iter().map(|list| (list.path.as_str(), list.strategy.clone())).collect::<Vec<_>>(),
        [
            ("rows", ListStrategy::MergedByKey("name".to_owned())),
            ("rows[name=a].tags", ListStrategy::MergedAsSet),
            ("tools", ListStrategy::Replaced),
        ]
    );
}

#[test]
fn each_directive_does_its_part() {
    let object = json!({"rows": rows("a b c"), "tags": ["x", "y"], "soil": {"ph": 6, "clay": 1}, "fence": {"high": 2}});
    for (patch, field, expected) in [
        (json!({"rows": [{"name": "b", "$patch": "delete"}]}), "rows", rows("a c")),
        (json!({"rows": [{"name": "d"}, {"$patch": "replace"}]}), "rows", rows("d")),
        (json!({"$setElementOrder/rows": rows("c a")}), "rows", rows("b c a")),
        (json!({"$deleteFromPrimitiveList/tags": ["x"]}), "tags", json!(["y"])),
        (
            json!({"soil": {"$retainKeys": ["ph", "sand"], "sand": 2}}),
            "soil",
            json!({"ph": 6, "sand": 2}),
        ),
        (json!({"soil": {"$patch": "replace", "sand": 2}}), "soil", json!({"sand": 2})),
        (json!({"soil": {"$patch": "delete"}}), "soil", json!({})),
        (json!({"fence": {"wide": 1}}), "fence", json!({"wide": 1})),
    ] {
        let result = patched(Type::Strategic, object.clone(), patch.clone()).unwrap();
        assert_eq!(result[field], expected, "{patch}");
    }
}

/// Values made of the words that mean something in a patch.
fn values() -> impl Strategy<Value = Value> {
    let words = |list: &'static str| proptest::sample::select(list.split(' ').collect::<Vec<_>>());
    let keys = words(
        "rows tags soil name op path from value $patch $retainKeys $setElementOrder/rows $deleteFromPrimitiveList/tags",
    );
    let texts = words("a name delete replace add move copy test /rows/0 /rows/-1 /soil/name /")
        .prop_map(Value::from);
    prop_oneof![texts, Just(Value::Null), Just(json!(1))].prop_recursive(4, 40, 4, move |inner| {
        prop_oneof![
            proptest::collection::vec(inner.clone(), 0..4).prop_map(Value::from),
            proptest::collection::vec((keys.clone(), inner), 0..4).prop_map(Value::from_iter),
        ]
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_patch_is_applied_or_refused(object in values(), patch in values()) {
        for ty in [Type::Json, Type::Merge, Type::Strategic] {
            let code = patched(ty, object.clone(), patch.clone()).err();
            prop_assert!(matches!(code, None | Some(400 | 422 | 500)));
        }
    }

    #[test]
    fn a_merge_patch_changes_nothing_the_second_time(object in values(), patch in values()) {
        if let Ok(mut once) = patched(Type::Merge, object, patch.clone()) {
            let mut twice = patched(Type::Merge, once.clone(), patch).unwrap();
            [&mut once, &mut twice].into_iter().for_each(super::merge::drop_nulls);
            prop_assert_eq!(once, twice);
        }
    }
}
