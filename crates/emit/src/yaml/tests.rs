use serde_json::{Value, json};

fn yaml(value: Value) -> String {
    let mut out = String::new();
    super::write(&mut out, &value);
    out
}

#[test]
fn lists_stand_level_with_their_key() {
    let value = json!({"a": [{"b": [[1, 2], []], "c": {}}], "d": {"e": null}});
    assert_eq!(yaml(value), "a:\n- b:\n  - - 1\n    - 2\n  - []\n  c: {}\nd:\n  e: null\n");
}

#[test]
fn keys_sort_naturally() {
    let value = json!({"aB": 0, "a10": 0, "a2": 0, "a_b": 0});
    assert_eq!(yaml(value), "a_b: 0\na2: 0\na10: 0\naB: 0\n");
}

#[test]
fn text_that_would_be_read_as_another_type_gets_double_quotes() {
    for text in ["", "y", "on", "12:30", "2026-02-28", "1_000", "0x1F", ".5", "1e3", "-.inf"] {
        assert_eq!(yaml(json!(text)), format!("\"{text}\"\n"));
    }
    for text in ["yES", "12:60", "2026-02-30", "12h", "1.2.3", "1e999", "-x", "a:b"] {
        assert_eq!(yaml(json!(text)), format!("{text}\n"));
    }
}

#[test]
fn text_that_would_be_read_as_syntax_gets_single_quotes() {
    assert_eq!(yaml(json!(["*", "a: b", "it's #1"])), "- '*'\n- 'a: b'\n- 'it''s #1'\n");
}

#[test]
fn a_line_folds_at_the_first_space_past_column_80() {
    let words = ["word"; 16].join(" ");
    assert_eq!(yaml(json!({"a": format!("{words} end")})), format!("a: {words}\n  end\n"));
}

#[test]
fn several_lines_make_a_block_unless_they_hold_a_tab_or_an_emoji() {
    let value = json!(["a\n\nb", " a\n", "a\n\n", "a\n\tb", "a\n🌱"]);
    let expected =
        "- |-\n  a\n\n  b\n- |2\n   a\n- |+\n  a\n\n- \"a\\n\\tb\"\n- \"a\\n\\U0001F331\"\n";
    assert_eq!(yaml(value), expected);
}

#[test]
fn whole_floats_become_integers() {
    let value = json!([1e9, -0.0, 0.5, 1234567.5, 0.00001, 1e20]);
    assert_eq!(yaml(value), "- 1000000000\n- 0\n- 0.5\n- 1.2345675e+06\n- 1e-05\n- 1e+20\n");
}
