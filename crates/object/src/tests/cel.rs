use std::sync::Arc;

use serde::Deserialize;
use serde_json::json;
use typekube_api::crd::Crd;

use super::{bed, beds, causes, create, definition, version, yaml};
use crate::crd::review;
use crate::custom::rules::Rulebook;

fn objections(properties: &str) -> Vec<String> {
    let crd = Crd::deserialize(definition(vec![version("v1", properties)])).unwrap();
    let brief = |text: String| text.split_once("[spec].properties").map(|it| it.1.to_owned());
    review(&crd).iter().filter_map(|objection| brief(objection.error.to_string())).collect()
}

#[test]
fn a_broken_rule_gives_its_message_at_its_path() {
    let beds = beds(
        "size: {type: integer},
         roof: {type: object, properties: {pitch: {type: integer}}, x-kubernetes-validations: [
           {rule: self.pitch < 50},
           {rule: self.pitch < 60, fieldPath: .pitch, reason: FieldValueForbidden,
            messageExpression: \"'%d is steep'.format([self.pitch])\"}]}",
    );
    let refusal = |spec| causes(create(&beds, bed(spec)));
    assert!(create(&beds, bed(json!({ "roof": { "pitch": 30 } }))).is_ok());
    let expected = [
        r#"spec.roof: Invalid value: "object": failed rule: self.pitch < 50"#,
        "spec.roof.pitch: Forbidden: 70 is steep",
    ];
    assert_eq!(refusal(json!({ "roof": { "pitch": 70 } })), expected);
    let unfit = refusal(json!({ "roof": { "pitch": "steep" } }));
    assert!(unfit[1].contains("some validation rules were not checked"), "{unfit:?}");
}

#[test]
fn an_unchanged_value_is_excused_but_for_transition_rules() {
    let schema = yaml(
        "{type: object, additionalProperties: {type: integer, x-kubernetes-validations: [
          {rule: self < 5, message: large}, {rule: self != oldSelf, message: stuck}]}}",
    );
    let (rulebook, mut warnings) = (Rulebook::new(&Arc::deserialize(schema).unwrap()), Vec::new());
    let (new, old) = (json!({ "a": 9, "b": 9, "c": 1 }), json!({ "a": 9, "b": 8 }));
    let errors = rulebook.validate(&new, Some(&old), &mut warnings);
    let errors: Vec<_> = errors.iter().map(|error| (&*error.field, &*error.detail)).collect();
    assert_eq!(errors, [("[a]", "stuck"), ("[b]", "large")]);
    assert_eq!(warnings, [r#"[a]: Invalid value: "integer": large"#]);
}

#[test]
fn rules_are_checked_with_their_definition() {
    for (keywords, words) in [
        ("x-kubernetes-validations: [{rule: self + 1}]", "must evaluate to a bool"),
        ("x-kubernetes-validations: [{rule: 'true', fieldPath: .a}]", "must be a valid path"),
        ("x-kubernetes-validations: [{rule: self == oldSelf}]", "uncorrelatable"),
        ("default: 0, x-kubernetes-validations: [{rule: self > 0}]", "items.default: Invalid"),
    ] {
        let list = format!("{{type: array, maxItems: 3, items: {{type: integer, {keywords}}}}}");
        let found = objections(&format!("size: {{type: integer}}, rows: {list}"));
        assert!(matches!(&found[..], [only] if only.contains(words)), "{found:?}");
    }
}

#[test]
fn a_costly_rule_names_the_field_that_needs_a_bound() {
    let cause = |list: &str, text: &str| {
        let names = format!(
            "size: {{type: integer}}, names: {{type: array, {list} items: {{type: string, {text}
              x-kubernetes-validations: [{{rule: self.contains(self)}}]}}}}"
        );
        let crd = Crd::deserialize(definition(vec![version("v1", &names)])).unwrap();
        let mut objections = review(&crd);
        objections.retain(|objection| objection.error.detail.contains("cost"));
        assert!(objections.len() <= 1, "the total follows from the rule, and is not named");
        Some(objections.pop()?.unbounded.map(|field| format!("{} {}", field.path, field.keyword)))
    };
    assert_eq!(cause("maxItems: 9,", ""), Some(Some("spec.names[*] maxLength".to_owned())));
    assert_eq!(cause("", "maxLength: 99,"), Some(Some("spec.names maxItems".to_owned())));
    assert_eq!(cause("maxItems: 9999,", "maxLength: 99,"), Some(None));
    assert_eq!(cause("maxItems: 9,", "maxLength: 99,"), None);
}
