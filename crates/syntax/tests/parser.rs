//! The parser through its public interface.
#![cfg(test)]

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use typekube_syntax::ast::{DeclarationKind, ExprKind, Field, File, TypeKind};
use typekube_syntax::{Diagnostic, MAX_FILE_SIZE, MAX_NESTING, Source, parse};

fn try_parse(declarations: &str) -> Result<File, Diagnostic> {
    parse(&Source::new("a.go", format!("package p\n{declarations}"))?)
}

fn error(declarations: &str) -> String {
    try_parse(declarations).unwrap_err().to_string()
}

fn fields(file: &File) -> &[Field] {
    match &file.types().next().unwrap().1.ty.kind {
        TypeKind::Struct(fields) => fields,
        other => panic!("{other:?}"),
    }
}

#[test]
fn a_doc_comment_ends_on_the_line_above_and_trails_nothing() {
    let file =
        try_parse("type T struct {\n// far\n\n// near\nA int // after A\nB int\n/* c */ C int\n}")
            .unwrap();
    let text =
        |group: Option<typekube_syntax::CommentGroup>| group.map(|group| group.text(&file.source));
    let comments: Vec<_> =
        fields(&file).iter().map(|field| (text(field.doc), text(field.trailing))).collect();
    assert_eq!(
        comments,
        [(Some("near\n".into()), Some("after A\n".into())), (None, None), (None, None)]
    );
}

#[test]
fn comment_text_drops_directives_and_spare_space() {
    let file =
        try_parse("//\n//  a \t\r\n//go:x\n//\n//\n//b: c\n/* d\r\n e */\n//\ntype T int").unwrap();
    assert_eq!(file.declarations[0].doc.unwrap().text(&file.source), " a\n\nb: c\n d\n e\n");
}

#[test]
fn brackets_after_a_type_name_are_parameters_unless_they_can_be_a_length() {
    let file = try_parse(
        "type (A[P any] int; B[P *C]int; C[P *C,] int; D[P *[]int] int; E[P []X, Q any] = int)",
    )
    .unwrap();
    assert_eq!(
        file.types().map(|(_, spec)| spec.parameters.len()).collect::<Vec<_>>(),
        [1, 0, 1, 1, 2]
    );
}

#[test]
fn a_field_is_embedded_unless_a_type_follows_its_name() {
    let file =
        try_parse("type T struct { A[int]; b [N]int; *c.D; e, f struct{ G }; H `json:\"h\"` }")
            .unwrap();
    assert_eq!(
        fields(&file).iter().map(|field| field.names.len()).collect::<Vec<_>>(),
        [0, 1, 0, 2, 0]
    );
    assert_eq!(file.tag(&fields(&file)[4]).get("json").unwrap(), "h");
}

#[test]
fn operators_group_by_precedence() {
    let file = try_parse("const C = 1 + 2*3 - 4").unwrap();
    let DeclarationKind::Constants(specs) = &file.declarations[0].kind else { panic!() };
    let ExprKind::Binary(_, rest) = &specs[0].values[0].kind else { panic!() };
    assert_eq!(
        rest.iter().map(|(_, operand)| file.text(operand.span)).collect::<Vec<_>>(),
        ["2*3", "4"]
    );
}

#[test]
fn a_body_is_skipped_whatever_it_quotes() {
    let body = "{ _ = \"}\\\"\" + `}` + '}' // }\n /* } */ }";
    let file = try_parse(&format!("func (t *T[_]) M(a, b int) (err error) {body}\ntype After int"))
        .unwrap();
    let (receiver, method) = file.methods().next().unwrap();
    assert_eq!(
        (receiver, method.parameters[0].count, file.text(method.body.unwrap())),
        ("T", 2, body)
    );
    assert_eq!(file.types().count(), 1);
}

#[test]
fn errors_name_their_place_and_cause() {
    for (go, message) in [
        ("type T struct {\n\tA int int\n}", "3:8: expected the end of the line, found `int`"),
        ("type T struct {\n\tA int\n", "4:1: expected a field or `}`, found the end of the file"),
        ("const é = \"a\\d\"", "2:11: this string has an escape that Go does not know"),
        ("func f() {\n\tg(]\n}", "3:4: this `]` does not close the `(` on line 3"),
        ("func f() {\n\tif x {\n}", "2:10: this `{` is never closed"),
        ("type T “a”", "2:8: Go does not allow '“' (U+201C) here"),
        ("const size = 5Gi", "2:14: this number is malformed"),
        ("var x\n", "2:6: expected a type or `=`, found the end of the line"),
        ("func f([]int, a int)", "2:8: this parameter needs both a name and a type"),
        ("func f(a int, b)", "2:15: this parameter needs both a name and a type"),
        ("func f(a ...int, b int)", "2:10: only the last parameter can take `...`"),
        ("func f[]()", "2:8: expected a type parameter, found `]`"),
        ("/* a", "2:1: this comment is never closed"),
        ("type T int\nimport \"a\"", "3:1: imports come before all other declarations"),
    ] {
        assert_eq!(error(go), format!("a.go:{message}"));
    }
}

#[test]
fn a_column_counts_characters_however_long_the_line() {
    let line = "€".repeat(5000);
    let source = Source::new("a.go", format!("{line}\n{line}x\r\nend")).unwrap();
    let at = source.text().find('x').unwrap();
    assert_eq!((source.position(at).line, source.position(at).column), (2, 5001));
    assert_eq!(source.slice(source.line_at(at)), line + "x");
    assert_eq!(source.slice(source.line_at(source.text().len())), "end");
}

#[test]
fn a_conflict_marker_is_named_wherever_it_is() {
    for go in [
        "\n<<<<<<< HEAD",
        "type T struct {\n=======\n}",
        "func f() {\n<<<<<<< HEAD\n}",
        "const (\n>>>>>>> b\n)",
    ] {
        assert_eq!(error(go), "a.go:3:1: this file has a merge conflict marker");
    }
}

#[test]
fn other_encodings_are_refused_and_a_byte_order_mark_is_not() {
    let error = Source::new("a.go", b"package p\n// caf\xe9\n".to_vec()).unwrap_err();
    assert_eq!(error.to_string(), "a.go:2:7: this file is not UTF-8");
    assert_eq!(Source::new("a.go", "\u{feff}package p").unwrap().text(), "package p");
}

#[test]
fn nesting_and_size_have_limits() {
    let nest = |(head, open, core, close): (&str, &str, &str, &str), depth| {
        try_parse(&format!("{head}{}{core}{}", open.repeat(depth), close.repeat(depth)))
    };
    for shape in [
        ("type T ", "struct{ a ", "int", "}"),
        ("type T ", "[]", "int", ""),
        ("type T ", "A[", "int", "]"),
        ("type T ", "func(a, b ", "int", ")"),
        ("const C = ", "f(", "1", ")"),
        ("const C = ", "- ", "1", ""),
        ("func f() ", "{", "", "}"),
    ] {
        assert!(nest(shape, MAX_NESTING - 1).is_ok(), "{shape:?}");
        assert_eq!(nest(shape, 100_000).unwrap_err().rule, "limit", "{shape:?}");
    }
    assert_eq!(Source::new("a.go", vec![0; MAX_FILE_SIZE + 1]).unwrap_err().rule, "limit");
}

#[test]
fn length_alone_is_no_nesting() {
    for link in [" + 1", "()", ".f()"] {
        assert!(try_parse(&format!("var v = f{}", link.repeat(100_000))).is_ok());
    }
}

const SAMPLE: &str = "package p\nimport (a \"b\")\n// T é\ntype T[P ~int | a.B] struct {\n*E[P] `j:\"k\"` /* c */\n\
    F, G map[string][2]func(x ...int) <-chan interface{ M() }\n}\nconst (A T = -iota << 'x'; B)\n\
    func (t *T[P]) M(a, b int) (c error) { return x[`}`](\"\\\"\") }\n";

const PIECES: [&str; 30] = [
    "package p\n",
    "type ",
    "const ",
    "func ",
    "struct",
    "interface",
    "map",
    "chan ",
    "T",
    " ",
    "\n",
    "\r",
    "(",
    ")",
    "[",
    "]",
    "{",
    "}",
    "*",
    ",",
    "=",
    ".",
    "\"",
    "`",
    "'",
    "\\",
    "//",
    "/*",
    "*/",
    "é",
];

/// Either outcome is fine, as long as every span in it can be read.
fn survives(bytes: Vec<u8>) {
    match Source::new("a.go", bytes).and_then(|source| parse(&source)) {
        Ok(file) => file
            .comments
            .iter()
            .for_each(|group| assert!(group.text(&file.source).len() <= group.span.end())),
        Err(error) => {
            let location = error.location.unwrap();
            assert!(location.source.text().get(location.span.range()).is_some());
            assert!(location.position().line <= location.source.text().split('\n').count());
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 5000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    })]

    #[test]
    fn no_run_of_tokens_panics(pieces in prop::collection::vec(prop::sample::select(&PIECES[..]), 0..40)) {
        survives(format!("package p\n{}", pieces.concat()).into_bytes());
    }

    #[test]
    fn no_edit_of_valid_go_panics(at in 0..SAMPLE.len(), cut in 0..12_usize, pasted in prop::sample::select(&PIECES[..])) {
        let mut bytes = SAMPLE.as_bytes().to_vec();
        bytes.splice(at..SAMPLE.len().min(at + cut), pasted.bytes());
        survives(bytes);
    }

    #[test]
    fn no_bytes_panic(bytes in prop::collection::vec(any::<u8>(), 0..60)) {
        survives(bytes);
    }

    #[test]
    fn quoting_is_undone_by_unquoting(text in any::<String>()) {
        let quoted = typekube_syntax::literal::quote(&text);
        prop_assert_eq!(typekube_syntax::literal::unquote(&quoted).unwrap(), text);
    }
}
