use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};
use typekube_api::protobuf::{Field, Special, Type};
use typekube_api::{Catalog, Encoding};

fn catalog() -> Catalog {
    let bed = || Type::Message("Bed".to_owned());
    let fields = [
        ("size", Type::Int32),
        ("ports", Type::List(Box::new(Type::Int64))),
        ("crops", Type::Map(Box::new(Type::List(Box::new(Type::String))))),
        ("", bed()),
        ("next", bed()),
        ("sown", Type::Special(Special::MicroTime)),
        ("rest", Type::Special(Special::Duration)),
        ("ph", Type::Double),
    ];
    let field = |((name, ty), number): ((&str, Type), u32)| Field {
        number,
        name: Some(name.to_owned()).filter(|name| !name.is_empty()),
        ty,
        encoding: Encoding { omits_empty: true, ..Encoding::default() },
    };
    let mut catalog = Catalog::default();
    catalog.define_message("Bed".to_owned(), fields.into_iter().zip(1..).map(field).collect());
    catalog
}

/// A field of bytes, with a length of two bytes.
fn nested(number: u8, bytes: &[u8]) -> Vec<u8> {
    [&[number << 3 | 2, bytes.len() as u8 | 0x80, (bytes.len() >> 7) as u8], bytes].concat()
}

fn decoded(message: &[u8]) -> Result<Value, String> {
    let body = [b"k8s\0", &nested(2, message)[..]].concat();
    super::decode(&body, &catalog(), "Bed").map(|document| document.value)
}

#[test]
fn zero_values_are_dropped_and_inlined_messages_unwrapped() {
    assert_eq!(decoded(&[8, 0]), Ok(json!({})));
    assert_eq!(decoded(&nested(4, &[8, 5])), Ok(json!({"size": 5})));
}

#[test]
fn lists_may_be_packed_and_those_in_maps_are_wrapped() {
    assert_eq!(
        decoded(&[&[16, 1], &nested(2, &[2, 3])[..]].concat()),
        Ok(json!({"ports": [1, 2, 3]}))
    );
    let entry = [nested(1, b"row"), nested(2, &nested(1, b"pea"))].concat();
    assert_eq!(decoded(&nested(3, &entry)), Ok(json!({"crops": {"row": ["pea"]}})));
}

#[test]
fn times_are_written_as_go_writes_them() {
    assert_eq!(decoded(&nested(6, &[8, 61])), Ok(json!({"sown": "1970-01-01T00:01:01.000000Z"})));
    assert_eq!(decoded(&nested(7, &[8, 0xdc, 0x0b])), Ok(json!({"rest": "1.5µs"})));
    assert_eq!(decoded(&nested(7, &[])), Ok(json!({"rest": "0s"})));
}

#[test]
fn a_broken_or_bottomless_body_is_refused() {
    assert_eq!(decoded(&[18, 9, 1]), Err("unexpected EOF".to_owned()));
    let deep = (0..1000).fold(Vec::new(), |inner, _| nested(5, &inner));
    assert!(decoded(&deep).unwrap_err().contains("nested"));
    assert!(super::decode(b"{}", &catalog(), "Bed").unwrap_err().contains("expected prefix"));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_bytes_give_an_object_or_an_error(number in 1..9_u8, bytes in prop::collection::vec(prop_oneof![0..20_u8, any::<u8>()], 0..12)) {
        for message in [nested(number, &bytes), bytes] {
            prop_assert!(decoded(&message).ok().is_none_or(|value| value.is_object()));
        }
    }
}
