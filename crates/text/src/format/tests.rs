use super::{test, time};

/// The conformance suite puts the same samples to the real server.
const SAMPLES: &str = include_str!("samples.json");

#[test]
fn each_format_accepts_and_refuses_its_samples() {
    let samples: serde_json::Map<_, _> = serde_json::from_str(SAMPLES).unwrap();
    for (format, verdicts) in &samples {
        for (verdict, expected) in [("valid", true), ("invalid", false)] {
            for text in verdicts[verdict].as_array().unwrap() {
                assert_eq!(
                    test(format).unwrap()(text.as_str().unwrap()),
                    expected,
                    "{format} {text}"
                );
            }
        }
    }
    assert_eq!(samples.len(), super::FORMATS.len());
    assert!(test("int32").is_none());
}

#[test]
fn durations_have_their_length() {
    assert_eq!(time::duration("-1h0.5s"), Some(-3_600_500_000_000));
    assert_eq!(time::duration("about 2 Days, 3ns"), Some(172_800_000_000_003));
}

proptest::proptest! {
    #![proptest_config(proptest::test_runner::Config { rng_seed: proptest::test_runner::RngSeed::Fixed(7), failure_persistence: None, ..Default::default() })]
    #[test]
    fn no_text_makes_a_test_panic(text in r#"[-0-9a-fTXé😀@:;.%/"\\()<>\[\] ]{0,40}"#) {
        super::FORMATS.iter().for_each(|(_, test)| _ = test(&text));
    }
}
