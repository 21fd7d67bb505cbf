use serde_json::{Value, json};

use super::{Outline, first_document};

fn read(text: &str) -> Value {
    first_document(text, 5).unwrap().value
}

fn refusal(text: &str) -> (String, usize) {
    first_document(text, 5).map(drop).map_err(|error| (error.message, error.at)).unwrap_err()
}

#[test]
fn scalars_are_those_of_yaml_1_1() {
    assert_eq!(
        read("[0644, 08, 0x1_F, 1e3, yes, 'no', ~, 12:30, 2020-01-01, !!str 1, !!binary aGk=]"),
        json!([420, 8.0, 31, 1000.0, true, "no", null, "12:30", "2020-01-01", "1", "hi"])
    );
    assert_eq!(read("{y: 1, 010: 2, 1.50: 3}"), json!({ "true": 1, "8": 2, "1.5": 3 }));
    assert_eq!(read("# nothing\r\n"), Value::Null);
}

#[test]
fn a_merge_overrides_the_keys_before_it_and_yields_to_those_after() {
    let document = first_document("[&base {a: 1, b: 1}, {a: 2, <<: *base, b: 2}]", 5).unwrap();
    assert_eq!(document.value[1], json!({ "a": 1, "b": 2 }));
    assert_eq!(document.repeats, []);
}

#[test]
fn a_repeated_key_is_noted_where_it_recurs() {
    let document = first_document("é: 1\né: 2", 5).unwrap();
    assert_eq!((document.value, document.repeats), (json!({ "é": 2 }), vec![("é".into(), 6..8)]));
}

#[test]
fn aliases_can_neither_multiply_nor_deepen_a_document_without_end() {
    let doubling = (1..30).map(|at| format!("k{at}: &a{at} [*a{0}, *a{0}]\n", at - 1));
    let text = format!("k0: &a0 x\n{}", doubling.collect::<String>());
    assert_eq!(
        first_document(&text, 100).unwrap_err().message,
        "document contains excessive aliasing"
    );
    assert_eq!(refusal(&text).0, "exceeded max depth");
    assert_eq!(refusal("&a [*a]"), ("an anchor contains itself".into(), 4));
}

#[test]
fn an_outline_points_at_keys_and_at_items() {
    let outline = Outline::of("a:\n- b\n- c: 1\n");
    let spans = outline.children[0].children.iter().map(|item| item.span.clone());
    assert_eq!(spans.collect::<Vec<_>>(), [5..6, 9..10]);
}

#[test]
fn the_quick_way_gives_what_the_parser_gives_or_declines() {
    let starts =
        ["a:", "b:", "c.d/e:", "a:", "b:", "-", "-", "- a:", "- - ", "y:", "a :", "#", "", "---"];
    let ends = [
        "",
        "",
        "",
        "",
        " x",
        " 1",
        " x",
        " no",
        " a b # c",
        " # c",
        "x",
        " 'a # b'",
        " \"a\" #",
        " 'a''b'",
        " a: b",
        " a:b",
        " []",
        " {}",
        " -1",
        " -",
        " .inf",
        " a:",
        " |",
        " ~ ",
        " \"a\\n\"",
        " x\r",
        " a\rb",
        " &a",
        " 'a'#",
    ];
    let (mut random, mut taken) = (fastrand::Rng::with_seed(3), 0);
    for _ in 0..100_000 {
        let mut text = String::new();
        for _ in 0..random.usize(1..6) {
            let indent = ["", "", "", " ", "  ", "  ", "    "][random.usize(..7)];
            text.extend([
                indent,
                starts[random.usize(..starts.len())],
                ends[random.usize(..ends.len())],
                "\n",
            ]);
        }
        if let Some(value) = super::block::document(&text, 3) {
            let parsed = super::parse(&text, 3).map_err(|error| error.message);
            assert_eq!(parsed.map(|it| (it.value, it.repeats)), Ok((value, vec![])), "{text}");
            taken += 1;
        }
    }
    assert!(taken > 5000, "{taken}");
}
