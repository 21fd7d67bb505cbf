use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::arguments::{Arguments, Kind};
use super::*;
use crate::fixture::package;

fn parse(line: &str) -> String {
    registry::look_up(line)
        .unwrap()
        .parse(line)
        .map_or_else(|cause| cause, |parsed| parsed.value.to_string())
}

#[test]
fn an_untyped_value_is_what_it_looks_like() {
    for (text, json) in [
        ("1.10", "1.1"),
        ("010", "10"),
        ("08", r#""08""#),
        ("12h", r#""12h""#),
        ("-2.0", "-2"),
        ("true", "true"),
        ("two words", r#""two words""#),
        ("`a,b`", r#""a,b""#),
        ("a;1", r#"["a","1"]"#),
        ("{1, 2}", "[1,2]"),
        ("{}", "{}"),
        (r#"{{a: 1, "b": {c}}, {d: x:y}}"#, r#"[{"a":1,"b":["c"]},{"d":"x:y"}]"#),
    ] {
        assert_eq!(parse(&format!("+kubebuilder:default={text}")), json);
    }
    assert_eq!(parse("+kubebuilder:validation:items:Enum:=daily;12h;3"), r#"["daily","12h",3]"#);
}

#[test]
fn named_arguments_are_checked() {
    assert_eq!(
        parse(r#"+kubebuilder:rbac:groups="",verbs=get;list"#),
        r#"{"groups":[""],"verbs":["get","list"]}"#
    );
    assert_eq!(parse("+kubebuilder:rbac:groups=a"), "the argument `verbs` is missing");
    assert_eq!(
        parse("+kubebuilder:resource:shortNames=a"),
        "there is no argument `shortNames`; did you mean `shortName`?"
    );
    assert_eq!(
        parse("+kubebuilder:validation:MaxLength=ten"),
        "expected a whole number, found `ten`"
    );
    assert_eq!(parse("+optional=true"), "this marker takes no value");
    assert_eq!(parse("+k8s:minimum=0 # why"), "0");
}

#[test]
fn markers_come_from_the_doc_comment_and_the_group_before_it() {
    let package = package(
        "// +groupName=a\n\n// +kubebuilder:skip\n// +kubebuilder:storageversion\n\n// +kubebuilder:subresource:status\n\
         type T struct {\n// +required\n\n// +nullable\n\n// +optional\nA int // +required\nB int\n}",
    );
    let ids = |markers: Markers| markers.iter().map(|marker| marker.id).collect::<Vec<_>>();
    let decl = package.find_type("T").unwrap();
    let fields = decl.own_struct().unwrap().fields();
    assert_eq!(ids(package.markers(Family::Crd)), [MarkerId::GroupName, MarkerId::Skip]);
    assert_eq!(ids(decl.markers(Family::Crd)), [MarkerId::StorageVersion, MarkerId::Status]);
    assert_eq!(ids(fields[0].markers(Family::Crd)), [MarkerId::Nullable, MarkerId::Optional]);
    assert_eq!(ids(fields[1].markers(Family::Crd)), []);
    // Kubernetes' generators go by the line above, whatever is on it.
    assert_eq!(fields[1].tags().lines(), ["+required"]);
    assert!(decl.detached_tags().has(MarkerId::Skip));
}

fn advice(declarations: &str) -> Vec<String> {
    let found = check(package(declarations), &[Family::Crd, Family::Rbac]);
    found
        .iter()
        .map(|found| format!("{}: {}", found.rule, found.help.as_deref().unwrap()))
        .collect()
}

#[test]
fn a_misspelt_marker_gets_the_nearest_name() {
    for (marker, help) in [
        ("kubebuilder:validation:maxLength=20", "did you mean `MaxLength`?"),
        ("kubebuilder:validation:items:MinLenght=1", "did you mean `MinLength`?"),
        ("kubebuilder:Enum=a", "did you mean `+kubebuilder:validation:Enum`?"),
        ("kubebuidler:printcolumn:name=a", "did you mean `+kubebuilder:printcolumn`?"),
        ("kubebuilder:validation:nullable", "did you mean `+nullable`?"),
        ("kubebuilder:validation:Default=a", "did you mean `+kubebuilder:default`?"),
        ("kubebuilder:validation:=Required", "`typekube controller-gen crd -w` lists the markers"),
        (" optional", "remove the space after `+`"),
        ("optinal", "did you mean `optional`?"),
        ("defualt=1", "did you mean `default`?"),
        ("Optional", "did you mean `optional`?"),
        ("optional for now", "the form is `+optional`"),
    ] {
        assert_eq!(
            advice(&format!("type T struct {{\n// +{marker}\nA int\n}}")),
            [format!("unknown-marker: {help}")]
        );
    }
}

#[test]
fn other_tools_markers_get_no_advice() {
    let markers = "// +genclient:nonNamespaced\n// +kubebuilder:scaffold:imports\n// +k8s:maxLength=3\n// +k8s:optional\n\
        // +default=1\n// +groupGoName=A\n// +unionMember\n// +operator-sdk:csv:customresourcedefinitions\n// + a bullet\n";
    assert_eq!(advice(&format!("{markers}type T int")), [""; 0]);
}

#[test]
fn a_misplaced_marker_gets_its_place() {
    let go = "// +kubebuilder:rbac:verbs=get\nfunc F() {}\n// +optional\ntype T struct {\nA int // +listType=set\n\
        // +kubebuilder:validation:Enum=a ;b\nB string\n}";
    assert_eq!(
        advice(go),
        [
            "misplaced-marker: it is for the package; put a blank line between it and the declaration below",
            "misplaced-marker: move it to the comment above a field",
            "misplaced-marker: move it to the comment above a type or a field",
            "marker-spacing: remove the space, or put the value in quotes",
        ]
    );
}

#[test]
fn deep_values_are_refused() {
    for open in ["{", "{a:"] {
        assert!(
            parse(&format!("+kubebuilder:default={}", open.repeat(10_000)))
                .contains("nested more than")
        );
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 3000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_arguments_give_a_value_or_a_reason(text in r#"[{}:;,"`\\ a1.e=é-]{0,16}"#) {
        for kind in [Kind::Any, Kind::List, Kind::Strings, Kind::Number] {
            let outcome = Arguments::One(kind).parse(&format!("={text}"));
            prop_assert!(outcome.map_or_else(|cause| !cause.is_empty(), |parsed| !parsed.value.is_null()));
        }
    }
}
