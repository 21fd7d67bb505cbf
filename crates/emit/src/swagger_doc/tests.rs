use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use typekube_syntax::literal;

use super::*;

fn generate(declarations: &str) -> String {
    let file =
        parse(&Source::new("types.go", format!("package v1\n{declarations}")).unwrap()).unwrap();
    let mut out = String::new();
    methods(&mut out, &Style::Kubernetes.structs(&[&file]), Layout::Gofmt);
    out
}

fn literal_body(comment: &str) -> String {
    let comment: String = comment.lines().map(|line| format!("// {line}\n")).collect();
    let file = parse(&Source::new("types.go", comment + "package v1").unwrap()).unwrap();
    file.doc
        .map(|doc| typekube_model::prose::swagger_literal(doc, &file.source))
        .unwrap_or_default()
}

/// The keys of the maps, in order.
fn keys(declarations: &str) -> Vec<String> {
    let keys = |line: &str| Some(line.strip_prefix("\t\"")?.split_once("\":")?.0.to_owned());
    generate(declarations).lines().filter_map(keys).collect()
}

#[test]
fn a_struct_gets_an_aligned_map_and_a_method() {
    let go = "// Bed is a plot.\ntype Bed struct {\n// crop grows.\nCrop string `json:\"crop,omitempty\"`\n}";
    let expected = "var map_Bed = map[string]string{\n\t\"\":     \"Bed is a plot.\",\n\
        \t\"crop\": \"crop grows.\",\n}\n\n\
        func (Bed) SwaggerDoc() map[string]string {\n\treturn map_Bed\n}\n\n";
    assert_eq!(generate(go), expected);
}

#[test]
fn only_exported_documented_structs_appear_and_by_name() {
    let go = "// b\ntype B struct{}\n// Shared.\ntype (\nA struct{}\nhidden struct{}\nN int\nAlias = struct{}\n)\n\
        type Bare struct{ X int }\n// own\ntype Own struct{}\nfunc (*Own) SwaggerDoc() map[string]string";
    let generated = generate(go);
    let maps: Vec<&str> =
        generated.lines().filter_map(|line| line.strip_prefix("\treturn ")).collect();
    assert_eq!(maps, ["map_A", "map_B"]);
    assert!(generated.contains("\"\": \"Shared.\""));
}

#[test]
fn an_embedded_field_with_an_empty_json_name_is_inlined() {
    let go = "type A struct {\n// d\nm.New `json:\"\"`\n// d\nOld `json:\",inline\"`\n\
        // d\nNamed int `json:\",inline\"`\n// d\nm.Meta `json:\"metadata\"`\n}";
    assert_eq!(keys(go), ["Named", "metadata"]);
}

#[test]
fn an_untagged_embedded_field_goes_by_its_type() {
    let go =
        "type A struct {\n// d\nPlain\n// d\nm.Other\n// d\n*Ptr\n// d\nSpan[int]\n// d\nhidden\n}";
    assert_eq!(keys(go), ["Plain", "Other", "Ptr", "Span"]);
}

#[test]
fn hidden_and_repeated_fields_are_left_out() {
    let go = "type A struct {\n// d\nlow, B, C int\n// d\nD int `json:\"-\"`\n// d\ne int `json:\"e\"`\n\
        // d\nF int \"json:\\\"f\\\"\"\n// d\nG int `json:\"f\"`\n}";
    assert_eq!(keys(go), ["B", "f"]);
}

#[test]
fn a_generic_struct_gets_a_valid_receiver() {
    assert!(
        generate("// d\ntype Pair[K comparable, V any] struct{}")
            .contains("func (Pair[_, _]) SwaggerDoc")
    );
}

#[test]
fn lines_join_but_paragraphs_and_indented_lines_stay() {
    assert_eq!(literal_body("a\nb\n\nc:\n  d\n\te\nf\n"), r"a b\n\nc:\n  d\n\te\nf");
    assert_eq!(literal_body("+optional\nTODO: x\n  +indented\n"), "");
    assert_eq!(literal_body("mode rw-rw----\nprivate\n"), "mode rw-rw ");
}

#[test]
fn backslashes_stay_escapes_only_if_all_of_them_compile() {
    assert_eq!(
        literal_body("a \\n, a \\\\ and \\\"b\\\" \"c\"\n"),
        r#"a \n, a \\ and \"b\" \"c\""#
    );
    assert_eq!(literal_body("^\\d+\\b$\n"), r"^\\d+\\b$");
    assert_eq!(literal_body("ends in \\\n"), r"ends in \\");
}

#[test]
fn a_header_is_kept_to_its_start_line() {
    let kept = |text: &str| {
        kept_header(&Source::new("a.go", text).unwrap(), "v1").map_err(|error| error.rule)
    };
    let header = "// Ours.\npackage v1\n\n// AUTO-GENERATED FUNCTIONS START HERE. DO NOT EDIT.\n";
    assert_eq!(
        kept(&format!("{header}<<<<<<< old\n").replace('\n', "\r\n")),
        Ok(Some(header.into()))
    );
    assert_eq!(kept(&format!("<<<<<<< ours\n{header}")), Err("merge-conflict"));
    assert_eq!(kept("package v1\nfunc byHand() {}\n"), Err("generated-header"));
    assert_eq!(kept("\n"), Ok(None));
}

#[test]
fn a_struct_in_parentheses_is_passed_over_as_upstream_does() {
    assert_eq!(generate("// d\ntype A (struct{})"), "");
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_comment_gives_a_string_that_compiles(comment in r#"[\\"ntxu07 \t\n+é-]{0,24}"#) {
        prop_assert!(literal::unescape(&literal_body(&comment)).is_some());
    }
}
