use super::*;
use crate::custom::pattern;
use typekube_text::Quantity;

use crate::time;

#[test]
fn repeated_keys_are_noted_and_the_last_wins() {
    let json = decode::json(br#"{"a":[{"b":1,"b":2}]}"#).unwrap();
    assert_eq!(json.value, yaml("a: [{b: 2}]"));
    assert_eq!(json.complaints, [r#"duplicate field "a[0].b""#]);
    let yaml = decode::yaml(b"a: 1\na: 2\n").unwrap();
    assert_eq!(yaml.value, json!({ "a": 2 }));
    assert_eq!(yaml.complaints, [r#"line 2: key "a" already set in map"#]);
}

#[test]
fn yaml_is_of_version_1_1() {
    assert_eq!(
        yaml("[yes, 'yes', 0644, 1.0, ~]\n---\nignored"),
        json!([true, "yes", 420, 1, null])
    );
}

#[test]
fn bottomless_bodies_and_alias_bombs_are_refused() {
    let deep = "[".repeat(100_000);
    assert!(decode::json(deep.as_bytes()).is_err());
    assert!(decode::yaml(deep.as_bytes()).is_err());
    assert!(decode::yaml("- ".repeat(100_000).as_bytes()).is_err());
    let level = |n| format!("a{n}: &a{n} [{}]\n", format!("*a{}, ", n - 1).repeat(9));
    let bomb = format!("a0: &a0 [x]\n{}", (1..12).map(level).collect::<String>());
    assert!(decode::yaml(bomb.as_bytes()).is_err());

    let nested = (0..decode::MAX_DEPTH).fold(json!(1), |inner, _| json!([inner]));
    assert_eq!(create(&beds(""), bed(nested)).unwrap_err().code, 400);
}

#[test]
fn quantities_keep_their_family_of_suffixes() {
    let given =
        ["0.5", "1024Mi", "1.5Gi", "0.5Ki", "1000000", "12e4", "-0.0000000001", "0Mi", "9Ei"];
    assert_eq!(
        given.map(|text| text.parse::<Quantity>().unwrap().to_string()),
        ["500m", "1Gi", "1536Mi", "512", "1M", "120e3", "-1n", "0", "9223372036854775807"]
    );
    assert!(
        ["", "1K", "1 Gi", "1.2.3", "much"].iter().all(|text| text.parse::<Quantity>().is_err())
    );
}

#[test]
fn ages_get_coarser() {
    assert_eq!(
        [-5, 119, 130, 600, 3 * 3600 + 60, 49 * 3600, 731 * 86400].map(time::span),
        ["<invalid>", "119s", "2m10s", "10m", "3h1m", "2d1h", "2y1d"]
    );
}

#[test]
fn patterns_mean_what_they_do_in_go() {
    for (source, matching, other) in [
        (r"^\d+$", "12", "١٢"),
        (r"^[\w-.]+$", "a-b.c", "é"),
        (r"^[a[&&]+$", "[&a", "b"),
        (r"^[]a-c]{2}{x}$", "]b{x}", "]d{x}"),
        (r"^\<\Q.*\E[[:upper:]]\p{Greek}\x41$", "<.*BλA", "<abBλA"),
    ] {
        let regex = pattern::compile(source).unwrap();
        assert!(regex.is_match(matching) && !regex.is_match(other), "{source}");
    }
}
