use serde_json::{Value, json};
use typekube_api::crd::Crd;

use super::*;
use crate::fixture::module;

const META: [(&str, &str); 3] = [
    (
        "go.mod",
        "module a.io/m\ngo 1.26\nrequire k8s.io/apimachinery v0.1.0\nreplace k8s.io/apimachinery => ./meta",
    ),
    ("meta/go.mod", "module k8s.io/apimachinery"),
    (
        "meta/pkg/apis/meta/v1/a.go",
        "package v1\ntype TypeMeta struct{}\ntype ObjectMeta struct{}\ntype Time struct{}",
    ),
];

fn version(name: &str, markers: &str, declarations: &str) -> String {
    format!(
        "// +groupName=g.io\npackage {name}\nimport (m \"k8s.io/apimachinery/pkg/apis/meta/v1\"; \"a.io/m/other\"; \"encoding/json\")\n{markers}\n\
         type Bed struct {{\nm.TypeMeta `json:\"\"`\nm.ObjectMeta `json:\"metadata\"`\nSpec S `json:\"spec\"`\n}}\n{declarations}"
    )
}

/// The CRDs of the packages `v1` and, if there is one, `v2`, and the diagnostics as `rule@line`.
fn derive(files: &[(&str, &str)], options: &Options) -> (Vec<Crd>, Vec<String>) {
    let other = (
        "other/a.go",
        "package other\n// +kubebuilder:validation:MinLength=1\ntype Name string\ntype Names []string",
    );
    let v1 = module(&[files, &META, &[other]].concat());
    let packages: Vec<_> = [v1].into_iter().chain(v1.import("a.io/m/v2").ok()).collect();
    let (crds, diagnostics) = crds(&packages, options);
    let line = |found: &typekube_syntax::Diagnostic| {
        let location = found.location.as_ref().unwrap();
        format!(
            "{}@{}",
            found.rule,
            location.source.slice(location.source.line_at(location.span.start()))
        )
    };
    (crds, diagnostics.iter().map(line).collect())
}

/// The schema of `spec`, whose type is `S`.
fn spec_with(declarations: &str, options: &Options) -> (Value, Vec<String>) {
    let (crds, diagnostics) = derive(&[("v1/a.go", &version("v1", "", declarations))], options);
    (json!(crds[0].spec.versions[0].schema.root.properties["spec"]), diagnostics)
}

/// The schema of the one field `F`, given its markers and type.
fn field(markers: &str, ty: &str, declarations: &str) -> (Value, Vec<String>) {
    let go = format!("type S struct {{\n{markers}\nF {ty} `json:\"f\"`\n}}\n{declarations}");
    let (mut spec, diagnostics) = spec_with(&go, &Options::default());
    (spec["properties"]["f"].take(), diagnostics)
}

#[test]
fn a_field_is_required_unless_its_tag_or_a_marker_says_otherwise() {
    let go = "type S struct {\nZ int `json:\"z\"`\nA int `json:\"a,omitzero\"`\n// +required\nB int `json:\"b,omitempty\"`\n\
        // +required\n// +kubebuilder:validation:Optional\nC int `json:\"c\"`\nI I `json:\",inline\"`\nX func() `json:\"-\"`\n}\n\
        type I struct { D int `json:\"d\"` }";
    assert_eq!(spec_with(go, &Options::default()).0["required"], json!(["b", "d", "z"]));
}

#[test]
fn a_description_keeps_its_lines_and_fences() {
    let comment = "// a\n// +optional\n//\n//\n// ```\n// ---\n// ```\n// TODO: b\n//   c\n// ---\n// private";
    assert_eq!(field(comment, "int", "").0["description"], "a\n\n```\n---\n```\n  c");
    assert_eq!(field("", "*N", "// Of the type.\ntype N int").0["description"], "Of the type.");
}

#[test]
fn a_long_description_is_cut_at_a_sentence_or_a_word() {
    let options = Options { max_description_length: Some(9), ..Options::default() };
    for (comment, cut) in
        [("One. Two three.", "One."), ("One two three", "One two..."), ("ééééé", "éééé\u{fffd}...")]
    {
        assert_eq!(spec_with(&format!("// {comment}\ntype S int"), &options).0["description"], cut);
    }
}

#[test]
fn a_field_merges_with_its_type_and_clashes_are_pointed_out() {
    let markers = |text| {
        format!(
            "// +kubebuilder:validation:XValidation:rule={text}\n// +kubebuilder:validation:Enum={text}\n\
             // +kubebuilder:validation:MaxLength=9\n// +kubebuilder:validation:Pattern=x"
        )
    };
    let (schema, diagnostics) =
        field(&markers("field"), "N", &format!("{}\ntype N string", markers("type")));
    let expected = json!({"type": "string", "pattern": "x", "enum": ["type"], "allOf": [{"maxLength": 9}, {"maxLength": 9}],
        "x-kubernetes-validations": [{"rule": "field"}, {"rule": "type"}]});
    assert_eq!(schema, expected);
    let warnings = [
        "shadowed-enum@// +kubebuilder:validation:Enum=field",
        "hidden-bound@// +kubebuilder:validation:MaxLength=9",
    ];
    assert_eq!(diagnostics, warnings);
}

#[test]
fn a_marker_is_judged_by_the_resolved_type() {
    let bound = "// +kubebuilder:validation:MaxLength=9";
    assert_eq!(
        field(bound, "other.Name", ""),
        (json!({"type": "string", "minLength": 1, "maxLength": 9}), vec![])
    );
    let (items, _) = field("// +kubebuilder:validation:items:MaxLength=9", "other.Names", "");
    assert_eq!(items, json!({"type": "array", "items": {"type": "string", "maxLength": 9}}));
    assert_eq!(
        field("// +kubebuilder:validation:MinProperties=1", "E", "type E struct{}").0["minProperties"],
        1
    );
    assert_eq!(field(bound, "other.Names", "").1, [format!("invalid-marker@{bound}")]);
}

#[test]
fn generics_aliases_and_anonymous_structs_have_schemas() {
    let go = "type G[P any] struct { V P `json:\"v,omitempty\"` }\n// +kubebuilder:validation:MaxItems=2\ntype L = []B\ntype B []byte";
    let list =
        json!({"type": "array", "maxItems": 2, "items": {"type": "string", "format": "byte"}});
    assert_eq!(
        field("", "G[L]", go),
        (json!({"type": "object", "properties": {"v": list}}), vec![])
    );
    assert_eq!(field("", "struct{}", "").0, json!({"type": "object"}));
}

#[test]
fn an_alias_of_a_map_keeps_its_rule() {
    let go = "// +kubebuilder:validation:XValidation:rule=\"size(self) <= 2\"\ntype Signs = map[string]string";
    let expected = json!({"type": "object", "additionalProperties": {"type": "string"},
        "x-kubernetes-validations": [{"rule": "size(self) <= 2"}]});
    assert_eq!(field("", "Signs", go), (expected, vec![]));
}

#[test]
fn a_marker_on_an_alias_of_a_named_type_is_dropped_with_a_warning() {
    let marker = "// +kubebuilder:validation:MaxLength=2";
    let expected =
        (json!({"type": "string", "minLength": 1}), vec![format!("misplaced-marker@{marker}")]);
    assert_eq!(field("", "A", &format!("{marker}\ntype A = other.Name")), expected);
}

#[test]
fn a_type_that_marshals_itself_as_text_is_a_string() {
    let go =
        "// Dropped.\ntype T struct{ *I }\ntype I int\nfunc (*I) MarshalText() ([]byte, error)";
    assert_eq!(
        field("", "map[I]T", go).0,
        json!({"type": "object", "additionalProperties": {"type": "string"}})
    );
}

#[test]
fn an_enum_of_constants_names_those_that_it_leaves_out() {
    let go =
        "// +k8s:enum\ntype E string\nconst (\nB E = \"b\"\nAgain\na E = \"a\"\nC = E(\"c\")\n)";
    let (schema, diagnostics) = field("", "E", go);
    assert_eq!(
        (&schema["enum"], diagnostics),
        (&json!(["a", "b", "b"]), vec!["dropped-enum-value@C = E(\"c\")".into()])
    );
}

#[test]
fn an_immutable_field_keeps_its_rules_in_order_and_its_name_escaped() {
    let go = "type S struct {\n// +k8s:immutable\n// +kubebuilder:validation:XValidation:rule=x\nF int `json:\"a-b,omitempty\"`\n}";
    let (spec, _) = spec_with(go, &Options::default());
    assert_eq!(
        spec["x-kubernetes-validations"][0]["rule"],
        "!has(oldSelf.a__dash__b) || has(self.a__dash__b)"
    );
    assert_eq!(spec["properties"]["a-b"]["x-kubernetes-validations"][1]["rule"], "x");
}

#[test]
fn what_has_no_schema_is_an_error_at_its_field() {
    for ty in ["error", "float64", "chan int", "map[int]int", "[]any"] {
        assert_eq!(field("", ty, "").1, [format!("unsupported-type@F {ty} `json:\"f\"`")]);
    }
    assert_eq!(field("", "T", "type T struct {\nX int\n}").1, ["missing-tag@X int"]);
}

#[test]
fn a_recursive_type_is_an_error_unless_it_is_allowed() {
    let go = "type S struct {\nTwigs []S `json:\"twigs\"`\n}";
    assert_eq!(spec_with(go, &Options::default()).1, ["recursive-type@Twigs []S `json:\"twigs\"`"]);
    let (spec, diagnostics) =
        spec_with(go, &Options { allow_recursion: true, ..Options::default() });
    assert_eq!((&spec["properties"]["twigs"]["items"], diagnostics.len()), (&json!({}), 0));
}

#[test]
fn a_schema_that_doubles_or_deepens_without_end_is_refused() {
    let levels = |count, fields: &str| -> String {
        let level = |n: usize| {
            format!("type T{n} struct {{ {} }}\n", fields.replace('@', &format!("T{}", n + 1)))
        };
        (0..count).map(level).chain([format!("type T{count} int\ntype S T0")]).collect()
    };
    for go in [levels(90, "A @ `json:\"a\"`; B @ `json:\"b\"`"), levels(1000, "A @ `json:\"a\"`")] {
        let run = || derive(&[("v1/a.go", &version("v1", "", &go))], &Options::default()).1;
        // The command's threads have this stack too.
        let pool = rayon::ThreadPoolBuilder::new().stack_size(8 << 20).build().unwrap();
        assert!(pool.install(run)[0].starts_with("limit@"));
    }
}

#[test]
fn the_storage_version_settles_what_versions_disagree_on() {
    let v1 = version(
        "v1",
        "// +kubebuilder:storageversion\n// +kubebuilder:resource:shortName=a,scope=Cluster",
        "type S int",
    );
    let v2 = version("v2", "// +kubebuilder:resource:shortName=b,path=plots", "type S int");
    let (crds, diagnostics) = derive(&[("v1/a.go", &v1), ("v2/a.go", &v2)], &Options::default());
    let names = json!({"kind": "Bed", "listKind": "BedList", "plural": "plots", "singular": "bed", "shortNames": ["a"]});
    assert_eq!((json!(crds[0].spec.names), json!(crds[0].spec.scope)), (names, json!("Cluster")));
    assert_eq!(diagnostics, ["versions-disagree@// +kubebuilder:resource:shortName=b,path=plots"]);
    let unstored = v1.replace("// +kubebuilder:storageversion\n", "");
    assert!(
        derive(&[("v1/a.go", &unstored), ("v2/a.go", &v2)], &Options::default()).1[1]
            .starts_with("versions@")
    );
}

#[test]
fn a_package_without_a_group_gets_a_warning() {
    let go = version("v1", "", "type S int").replace("// +groupName=g.io\n", "");
    assert_eq!(
        derive(&[("v1/a.go", &go)], &Options::default()).1,
        ["missing-group@type Bed struct {"]
    );
}

#[test]
fn feature_gates_choose_fields_and_constraints() {
    let go = "type S struct {\n// +openshift:enable:FeatureGate=A\nA int `json:\"a\"`\n\
        // +openshift:validation:FeatureGateAwareEnum:featureGate=\"\",enum=x\n\
        // +openshift:validation:FeatureGateAwareEnum:requiredFeatureGate=A;B,enum=x;y\nE string `json:\"e\"`\n}";
    let under = |gates: Option<&[&str]>| {
        let feature_gates = gates.map(|gates| gates.iter().map(|&gate| gate.to_owned()).collect());
        let (spec, _) = spec_with(go, &Options { feature_gates, ..Options::default() });
        json!([spec["required"], spec["properties"]["e"]["enum"]])
    };
    assert_eq!(under(None), json!([["a", "e"], null]));
    assert_eq!(under(Some(&[])), json!([["e"], ["x"]]));
    assert_eq!(under(Some(&["", "A"])), json!([["a", "e"], ["x"]]));
    assert_eq!(under(Some(&["A", "B"])), json!([["a", "e"], ["x", "y"]]));
}

#[test]
fn a_gated_kind_exists_only_under_its_gate() {
    let go = version("v1", "// +openshift:enable:FeatureGate=A", "type S int");
    let count = |gate: &str| {
        derive(
            &[("v1/a.go", &go)],
            &Options { feature_gates: Some(vec![gate.into()]), ..Options::default() },
        )
        .0
        .len()
    };
    assert_eq!((count("A"), count("B")), (1, 0));
}

#[test]
fn a_default_that_comes_twice_from_one_marker_is_no_clash() {
    let (spec, _) = spec_with(
        "type S struct {\nInner `json:\",inline\"`\nKey Key `json:\"key\"`\n}\n\
         type Inner struct {\nKey Key `json:\"key\"`\n}\n\
         type Key struct {\n// +kubebuilder:default=a\nName string `json:\"name\"`\n}",
        &Options::default(),
    );
    let name = &spec["properties"]["key"]["properties"]["name"];
    assert_eq!(*name, json!({"type": "string", "default": "a"}));
}

#[test]
fn an_array_needs_no_known_length() {
    let (schema, diagnostics) = field("", "[len(x)]bool", "var x [3]int");
    assert_eq!(schema, json!({"type": "array", "items": {"type": "boolean"}}));
    assert!(diagnostics.is_empty());
}

#[test]
fn inlining_cannot_give_a_value_two_types() {
    let errors = |go: &str| spec_with(go, &Options::default()).1;
    let scalar = "type S struct {\nm.Time `json:\",inline\"`\n}";
    assert_eq!(errors(scalar), ["conflicting-types@m.Time `json:\",inline\"`"]);
    let shadowed = "type S struct {\nA int `json:\"a\"`\nI `json:\",inline\"`\n}\n\
        type I struct {\nB string `json:\"a\"`\n}";
    assert_eq!(errors(shadowed), ["conflicting-types@B string `json:\"a\"`"]);
}

#[test]
fn a_method_hides_the_fields_only_with_the_right_results_and_a_type() {
    let text = "type T int\nfunc (T) MarshalText() (string, error)";
    assert_eq!(field("", "T", text).0["type"], "integer");
    let untyped = "// +kubebuilder:validation:Type=\"\"\ntype T struct { A int `json:\"a\"` }\n\
        func (T) MarshalJSON() ([]byte, error)";
    assert_eq!(field("", "T", untyped).0["required"], json!(["a"]));
}

#[test]
fn a_bound_may_have_separators_and_a_scope_may_be_empty() {
    assert_eq!(field("// +kubebuilder:validation:Maximum=1_000", "int", "").0["maximum"], 1000);
    let go = version("v1", "// +kubebuilder:resource:scope=\"\"", "type S int");
    assert!(derive(&[("v1/a.go", &go)], &Options::default()).1.is_empty());
}

#[test]
fn raw_json_is_not_taken_for_base64() {
    let error = "unsupported-type@F []json.RawMessage `json:\"f\"`";
    assert_eq!(field("", "[]json.RawMessage", "").1, [error]);
    assert!(field("// +kubebuilder:validation:Schemaless", "json.RawMessage", "").1.is_empty());
}

#[test]
fn no_schema_outlives_its_model() {
    let root = tempfile::tempdir().unwrap();
    let types = version("v1", "", "type S struct { F string `json:\"f\"` }");
    crate::fixture::write(root.path(), &[&META[..], &[("v1/a.go", &types)]].concat());
    let loader = typekube_loader::Loader::new(root.path(), None);
    let spec = {
        let model = crate::Model::new(&loader);
        let packages = model.packages(&loader.find(&["./v1"]).unwrap()).unwrap();
        let (crds, _) = crds(&packages, &Options::default());
        std::sync::Arc::downgrade(&crds[0].spec.versions[0].schema.root.properties["spec"])
    };
    assert_eq!(spec.strong_count(), 0);
}
