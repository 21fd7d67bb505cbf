//! What the rules find, and leave alone, beyond their examples.

use super::{findings, project, rules_of, with_rules};

const VALIDATION: &str = "// +kubebuilder:validation:";

/// `message | help` of each finding. In `code`, `//:` stands for kubebuilder's long prefix.
#[track_caller]
fn said(rules: &str, code: &str) -> Vec<String> {
    let found = findings(&with_rules(rules, &code.replace("//:", VALIDATION)), "");
    found
        .iter()
        .map(|it| format!("{} | {}", it["message"].as_str().unwrap(), it["help"].as_str().unwrap()))
        .collect()
}

#[test]
fn only_the_api_is_held_to_conventions() {
    let project = with_rules("integers missing-tag", "type Helper struct{ Count int }");
    project.write(
        "controller/a.go",
        "package controller\ntype Flags struct{ Port int `json:\"port\"` }",
    );
    assert!(rules_of(&project, "").is_empty());
    assert_eq!(rules_of(&project, "./controller"), ["integers"]);
}

#[test]
fn a_used_type_is_checked_if_its_package_was_asked_for() {
    let project = with_rules("mistakes", "Shed shared.Shed `json:\"shed\"`");
    let types =
        project.read("v1/types.go").replace("import (", "import (\n\"example.com/garden/shared\"");
    project.write("v1/types.go", &types);
    project.write("shared/a.go", "package shared\ntype Shed struct{ Name string }");
    assert_eq!(rules_of(&project, ""), ["missing-tag"]);
    assert!(rules_of(&project, "./v1").is_empty());
}

#[test]
fn each_way_to_rule_out_the_zero_value_spares_a_pointer() {
    for (markers, ty, is_valid) in [
        ("", "string", true),
        ("//:Pattern=`^a*$`", "string", true),
        ("//:Pattern=`^a+$`", "string", false),
        ("//:Enum=a;\"\"", "string", true),
        ("//:Format=date", "string", false),
        ("//:Minimum=0", "int32", true),
        ("//:Minimum=0\n//:ExclusiveMinimum=true", "int32", false),
        ("//:Enum=1;2", "int32", false),
        ("", "corev1.Policy", false),
        ("", "corev1.PodSpec", true),
        ("//:MinProperties=2", "corev1.PodSpec", false),
    ] {
        let count = |star| {
            let field = format!("{markers}\n// +optional\nA {star}{ty} `json:\"a,omitzero\"`");
            said("optional-fields", &field).len()
        };
        assert_eq!(
            (count(""), count("*")),
            (is_valid.into(), (!is_valid).into()),
            "{markers} {ty}"
        );
    }
}

#[test]
fn a_quotation_in_a_message_or_a_literal_is_not_curled() {
    let code = "//:XValidation:rule=\"self != '“a”'\",message=\"not “a”\"\ntype Name string";
    assert!(said("curled-quotes", code).is_empty());
    assert_eq!(said("curled-quotes", "//:Enum=a;”\ntype Name string").len(), 1);
}

#[test]
fn a_bound_contradicts_that_of_the_type() {
    let code = "type BedSpec struct {\n//:Minimum=5\nA Count `json:\"a\"`\n}\n//:Maximum=4\ntype Count int32";
    assert!(said("mistakes", code)[0].starts_with("no value of `BedSpec.A` passes both"));
}

#[test]
fn a_field_that_is_commented_out_keeps_its_markers() {
    let tombstone = "// +optional\n// Old string `json:\"old\"`";
    let code = format!("{tombstone}\n\n// +optional\nA *string `json:\"a\"`\n\n{tombstone}");
    assert!(said("mistakes duplicate-markers", &code).is_empty());
    assert!(said("mistakes", "//:MinLength=1\n//type Old string\n\n// +optional\n// A string `json:\"a\"`\n\nvar _ = 1\ntype New string").is_empty());
}

#[test]
fn a_field_may_override_how_its_type_merges_but_not_its_format() {
    let code = "type BedSpec struct {\n// +listType=set\n//:items:Format=ipv4\nA Hosts `json:\"a\"`\n}\n\
        // +listType=atomic\n//:items:Format=ipv6\ntype Hosts []string";
    let said = said("unique-markers", code);
    assert!(matches!(&said[..], [only] if only.contains("Format")), "{said:?}");
}

#[test]
fn an_enum_may_spell_a_constant_in_another_case() {
    let code =
        "//:Enum=http;HTTP;FTP\ntype Scheme string\nconst HTTP, None Scheme = \"HTTP\", \"\"";
    let said = said("enum-drift", code);
    assert!(matches!(&said[..], [only] if only.contains("has \"FTP\"")), "{said:?}");
}

#[test]
fn an_enum_of_numbers_contradicts_a_string() {
    let said = said("mistakes", "//:Enum=a;1.10\nA string `json:\"a\"`");
    assert!(said[0].starts_with("`BedSpec.A` is a string, so it can never be the enum's 1.1 |"));
}

#[test]
fn a_bad_column_is_reported_at_its_marker() {
    let project = with_rules("mistakes", "");
    let column = |ty| format!("// +kubebuilder:printcolumn:name=A,type={ty},JSONPath=.spec\n");
    let markers = format!("{}{}\n// +kubebuilder:object", column("string"), column("text"));
    let types = project.read("v1/types.go").replace("// +kubebuilder:object", &markers);
    project.write("v1/types.go", &types);
    project
        .run("lint")
        .says(1, &["error[invalid-crd]", "| // +kubebuilder:printcolumn:name=A,type=text"]);
}

#[test]
fn an_inlined_field_can_take_a_name() {
    let code = "type BedSpec struct {\nName `json:\",inline\"`\nA string `json:\"name\"`\n}\n\
        type Name struct {\nName string `json:\"name\"`\n}";
    let expected = "`Name` and `A` both give `BedSpec` the JSON name `name` | rename or remove one";
    assert_eq!(said("mistakes", code), [expected]);
}

#[test]
fn metadata_in_an_imported_type_is_reported_at_our_field() {
    let project = with_rules("mistakes", "Pods []corev1.PodTemplateSpec `json:\"pods\"`");
    let found = findings(&project, "");
    assert_eq!(found[0]["message"], "the server drops all that is in `pods.metadata`");
    assert!(rules_of(&project, "--generate-embedded-object-meta").is_empty());
}

#[test]
fn a_large_crd_is_shown_with_its_heaviest_parts() {
    let project =
        with_rules("mistakes", "A corev1.PodSpec `json:\"a\"`\nB []corev1.PodSpec `json:\"b\"`");
    project.run("lint").says(1, &["146 KiB  v1.spec.a.image", "146 KiB  v1.spec.b.image"]);
    project.ok("lint --max-desc-len 100");
}

#[test]
fn one_refusal_does_not_hide_the_next() {
    let code = "//:items:Pattern=`(`\nA []string `json:\"a\"`\n// +default=1\nB string `json:\"b\"`\n\
        //:XValidation:rule=\"self + 1\"\nC string `json:\"c\"`";
    let project = with_rules("mistakes", &code.replace("//:", VALIDATION));
    assert_eq!(rules_of(&project, ""), ["invalid-pattern", "invalid-default", "invalid-cel"]);
}

#[test]
fn a_costly_rule_names_the_list_that_repeats_it() {
    let code = "type BedSpec struct {\nCrops []Crop `json:\"crops\"`\n}\n\
        //:XValidation:rule=\"self.plant.matches('^[a-z]+$')\"\n\
        type Crop struct {\n//:MaxLength=4000\nPlant string `json:\"plant\"`\n}";
    let expected = "this rule could cost more than the server allows, as `spec.crops` has no bound \
        | add `+kubebuilder:validation:MaxItems` to `Crops`";
    assert_eq!(said("mistakes", code), [expected]);
}

#[test]
fn types_without_end_are_errors() {
    let code = "type BedSpec struct {\n// +optional\nA A `json:\"a\"`\nB `json:\",inline\"`\n\
        // +optional\nL L `json:\"l\"`\n}\ntype A struct {\nA, B A `json:\"a\"`\n}\n\
        type B struct {\nB `json:\",inline\"`\n}\ntype L []L";
    assert!(rules_of(&project(code), "").contains(&"recursive-type".to_owned()));
}

#[test]
fn findings_for_programs_are_the_result() {
    let run = project("").run("lint --message-format sarif");
    assert_eq!((run.code, run.stderr.as_str()), (0, ""));
    assert!(run.stdout.contains(r#""results": []"#));
}

#[test]
fn metadata_is_known_by_its_type_however_that_is_written() {
    let code = "type Meta = metav1.ObjectMeta\ntype Metas []*Meta\ntype BedSpec struct {\n\
        A Meta `json:\"a\"`\nB Metas `json:\"b\"`\nC map[string]metav1.ObjectMeta `json:\"c\"`\n\
        D struct{} `json:\"d\"` // no metav1.ObjectMeta\nE []struct{ F Meta `json:\"f\"` } `json:\"e\"`\n}";
    let said = said("pruned-metadata", code);
    let names: Vec<_> = said.iter().filter_map(|it| it.split('`').nth(1)).collect();
    assert_eq!(names, ["a", "b", "c", "f"]);
}

#[test]
fn a_value_in_curled_quotes_is_not_quoted() {
    assert_eq!(said("curled-quotes", "//:Enum=“a”;“b”\ntype Name string").len(), 1);
    assert!(said("curled-quotes", "//:Pattern=`^a=“b”$`\ntype Name string").is_empty());
}

#[test]
fn a_bad_field_path_does_not_hide_a_bad_rule() {
    let code = "//:XValidation:rule=\"true\",fieldPath=\".b\"\n//:XValidation:rule=\"self.b\"\n\
        type BedSpec struct {\nA string `json:\"a\"`\n}";
    let said = said("mistakes", code);
    let parts: Vec<_> = said.iter().filter_map(|it| it.split('`').nth(1)).collect();
    assert_eq!(parts, ["fieldPath", "rule"]);
}

#[test]
fn a_rule_about_an_items_old_value_is_told_to_key_its_lists() {
    let code = "type BedSpec struct {\nA []Name `json:\"a\"`\nB []Name `json:\"b\"`\n}\n\
        //:XValidation:rule=\"self == oldSelf\"\ntype Name string";
    let said = said("invalid-cel", code);
    assert!(matches!(&said[..], [only] if only.contains("`+listType=map`")), "{said:?}");
}
