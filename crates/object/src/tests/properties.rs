use proptest::prelude::*;
use proptest::strategy::Strategy as Generator;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};
use typekube_text::Quantity;

use super::{bed, beds, built_in, create, update};
use crate::custom::pattern;
use crate::{Strategy, decode};

const FIELDS: &str = "size: {type: integer}, roof: {type: string, default: tin},
    tools: {type: array, items: {type: string, default: hoe}},
    annex: {type: object, additionalProperties: {x-kubernetes-preserve-unknown-fields: true}}";

/// Objects whose keys the strategies often know.
fn objects() -> impl Generator<Value = Value> {
    let key = "size|roof|tools|annex|doors|windows|volume|built|bogus";
    let map =
        move |values| prop::collection::btree_map(key, values, 0..3).prop_map(Value::from_iter);
    let scalar = prop_oneof![
        Just(Value::Null),
        (-1..3).prop_map(Value::from),
        prop::sample::select(vec![json!(1.0), json!(0.5), json!(u64::MAX), json!(true)]),
        "|tin|1024Ki|2020-01-01T00:00:00Z".prop_map(Value::from),
    ];
    let value = scalar.prop_recursive(3, 12, 3, move |inner| {
        prop_oneof![prop::collection::vec(inner.clone(), 0..3).prop_map(Value::from), map(inner)]
    });
    map(value.boxed())
}

/// Whatever is accepted must read back, and be written back, unchanged: else a write that changes
/// nothing would raise the resourceVersion.
fn assert_is_settled(strategy: &Strategy, object: Value) {
    match create(strategy, object) {
        Ok(made) => {
            assert_eq!(strategy.read(made.clone()), made);
            assert_eq!(update(strategy, "", &made, |_| {}).unwrap(), made);
        }
        Err(status) => assert!(matches!(status.code, 400 | 422), "{status}"),
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(6),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn an_object_is_refused_or_settled(mut object in objects()) {
        assert_is_settled(&beds(FIELDS), bed(object.clone()));
        object["metadata"] = json!({ "name": "s" });
        assert_is_settled(&built_in::sheds(), object);
    }

    #[test]
    fn json_reads_as_it_was_written(object in objects()) {
        prop_assert_eq!(decode::json(object.to_string().as_bytes()), Ok(object.into()));
    }

    #[test]
    fn a_canonical_quantity_has_the_same_value(text in r"-?[0-9]{1,12}(\.[0-9]{1,5})?(|m|k|G|Ki|Mi|e-3|e7)") {
        let quantity: Quantity = text.parse().unwrap();
        let again: Quantity = quantity.to_string().parse().unwrap();
        prop_assert_eq!(again.to_f64(), quantity.to_f64());
    }

    #[test]
    fn a_pattern_passes_the_check_if_it_compiles(source in r"[\\\[\]{}^:,\-1dpxQEé]{0,10}") {
        prop_assert_eq!(pattern::check(&source).is_ok(), pattern::compile(&source).is_ok());
    }

    #[test]
    fn any_selector_is_parsed_or_a_bad_request(text in r"([a1é =!(),<\\]|in|notin){0,8}") {
        let beds = beds("");
        for outcome in [beds.selector(&text, ""), beds.selector("", &text)] {
            prop_assert!(outcome.err().is_none_or(|status| status.code == 400));
        }
    }
}
