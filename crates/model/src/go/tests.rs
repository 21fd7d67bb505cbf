use super::*;
use crate::fixture::{module, package};

/// The types of the fields of `T`, or their errors.
fn field_types(package: &'static Package, show: fn(Type) -> String) -> Vec<String> {
    let Ok(Type::Struct(fields)) = package.find_type("T").unwrap().named().underlying() else {
        panic!()
    };
    fields
        .fields()
        .iter()
        .map(|field| field.ty().map_or_else(|error| error.message, show))
        .collect()
}

#[test]
fn names_resolve_through_renamed_dot_and_oddly_named_imports() {
    let v1 = "package v1\nimport (r \"a.io/m/one\"; . \"a.io/m/two\"; \"a.io/m/go-3/v2\"; \"time\")\n\
        type T struct { A r.X; B *Y; C map[string][]three.Z; D [2*2]time.Duration }";
    let package = module(&[
        ("v1/a.go", v1),
        ("one/a.go", "package one\ntype X int"),
        ("two/a.go", "package two\ntype Y int"),
        ("go-3/v2/a.go", "package three\ntype Z int"),
    ]);
    let types = field_types(package, |ty| ty.to_string());
    assert_eq!(types, ["one.X", "*two.Y", "map[string][]three.Z", "[4]time.Duration"]);
}

#[test]
fn arguments_pass_through_generic_types_and_aliases() {
    let package = package(
        "type Pair[K, V any] struct { A K; B []V }\ntype Of[V any] = Pair[string, V]\ntype T Of[*T]",
    );
    assert_eq!(field_types(package, |ty| ty.to_string()), ["string", "[]*v1.T"]);
}

#[test]
fn what_does_not_resolve_is_an_error_and_never_a_hang() {
    let package = package(
        "type Loop Loop\ntype G[P any] G[map[P]P]\ntype T struct { A Lop; B x.Y; C Loop; D G[int]; E G }",
    );
    let types = field_types(package, |ty| ty.underlying().err().unwrap().message);
    assert_eq!(
        types,
        [
            "package a.io/m/v1 declares no type `Lop`",
            "this file imports no package called `x`",
            "`Loop` is defined by itself, or through over 200 other types",
            "the type arguments of `G` have over 200 parts",
            "`G` takes 1 type arguments, not 0",
        ]
    );
}

#[test]
fn constants_follow_iota_operators_conversions_and_imports() {
    let v1 = "package v1\nimport (\"a.io/m/o\"; \"time\")\ntype S string\n\
        const (A = 1 << (iota * 10); _; B)\nconst (C S = \"c\"; D; E = S(o.P + `-` + string('x')); F = D + \"f\")\n\
        const (G = 7 / 2.0; H = 0x_f &^ 0o1 % 010; I = len(E) >= 3 && !false; J = 1.5e3 * time.Millisecond / time.Second)";
    let package = module(&[("v1/a.go", v1), ("o/a.go", "package o\nconst P = \"p\"")]);
    let values: Vec<_> = package
        .constants()
        .map(|constant| constant.value().unwrap().to_json().to_string())
        .collect();
    assert_eq!(values.join(" "), r#"1 1048576 "c" "c" "p-x" "cf" 3.5 6 true 1.5"#);
    let typed = package.constants().filter(|constant| constant.named_type().is_some());
    assert_eq!(typed.map(Constant::name).collect::<Vec<_>>(), ["C", "D", "E", "F"]);
}

#[test]
fn a_constant_that_cannot_end_is_an_error() {
    let doublings: String = (0..64).map(|n| format!("const S{} = S{n} + S{n}\n", n + 1)).collect();
    let package = package(&format!(
        "const A = B + B\nconst B = A + A\nconst Z = 1 / 0\nconst S0 = \"x\"\n{doublings}"
    ));
    for name in ["A", "Z", "S64"] {
        let constant = package.find_constant(name).unwrap();
        assert!(constant.named_type().is_none() && constant.value().is_err(), "{name}");
    }
}

#[test]
fn the_shallowest_embedded_method_is_promoted_unless_two_tie() {
    let package = package(
        "type A int\nfunc (*A) M()\ntype B int\nfunc (B) M()\ntype Deep struct { B; *Deep }\n\
         type One struct { *A; Deep }\ntype Tie struct { A; B }\ntype Redefined A",
    );
    let found = |name| Type::Named(package.find_type(name).unwrap().named()).find_method("M");
    assert!(found("One").unwrap().has_pointer_receiver());
    assert!(found("Tie").is_none() && found("Redefined").is_none());
}

#[test]
fn a_one_line_body_gives_its_strings() {
    let package = package(
        "type T int\nconst C = \"c\"\nfunc (T) A() []string { return []string{\"a\", C, /* x */ `b`} }\n\
         func (T) B() []string {\n// return more\nreturn nil\n}\nfunc (T) D() string { return f() }",
    );
    let strings =
        |name| package.find_type("T").unwrap().method(name).unwrap().returned_strings().ok();
    assert_eq!(strings("A").unwrap(), ["a", "c", "b"]);
    assert_eq!((strings("B"), strings("D")), (Some(vec![]), None));
}

#[test]
fn a_protobuf_file_is_read_only_if_no_other_declares_a_type() {
    let generated = ("v1/generated.pb.go", "package v1\ntype Message struct{}");
    let has_message =
        |other| module(&[generated, ("v1/a.go", other)]).find_type("Message").is_some();
    assert!(has_message("package v1") && !has_message("package v1\ntype T int"));
}
