use std::sync::Arc;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};
use typekube_api::Catalog;

use super::patterns::{Patterns, Verdict};
use super::{Rule, compare};

/// A catalog of one kind, whose `spec` has a schema in JSON with single quotes.
fn catalog(spec: &str) -> Catalog {
    let spec: Value = serde_json::from_str(&format!("{{{}}}", spec.replace('\'', "\""))).unwrap();
    let root = json!({"type": "object", "properties": {"spec": spec}});
    let versions = json!([{"name": "v1", "served": true, "schema": {"openAPIV3Schema": root}}]);
    let names = json!({"kind": "Bed", "plural": "beds"});
    let crd = json!({"spec": {"group": "garden", "names": names, "versions": versions}});
    let mut catalog = Catalog::default();
    catalog.add_crd(&Arc::new(serde_json::from_value(crd).unwrap()));
    catalog
}

/// The rules that a change breaks; `safe` if it only has safe parts, and `same` if it has none.
fn verdict(old: &str, new: &str) -> String {
    let changes = compare(&catalog(old), &catalog(new));
    let rules: Vec<&str> =
        changes.iter().filter_map(|change| change.rule).map(Rule::name).collect();
    match (changes.is_empty(), rules.is_empty()) {
        (true, _) => "same".to_owned(),
        (_, true) => "safe".to_owned(),
        _ => rules.join(" "),
    }
}

/// Each row has two schemas, the verdict on going from the first to the second, and that on going back.
#[track_caller]
fn check(shared: &str, rows: &[[&str; 4]]) {
    for [first, second, forth, back] in rows {
        let [first, second] =
            [first, second].map(|own| [shared, own].join(",").trim_matches(',').to_owned());
        assert_eq!(
            [verdict(&first, &second), verdict(&second, &first)],
            [*forth, *back],
            "{first} → {second}"
        );
    }
}

#[test]
fn any_change_of_type_breaks() {
    check(
        "",
        &[
            [
                "'type':'string'",
                "'x-kubernetes-int-or-string':true",
                "changed-type",
                "changed-type",
            ],
            [
                "'type':'integer','format':'int32'",
                "'type':'integer'",
                "changed-type",
                "changed-type",
            ],
            ["'type':'integer','format':'int64'", "'type':'integer'", "same", "same"],
            [
                "'type':'string','description':'a'",
                "'type':'string','description':'b'",
                "same",
                "same",
            ],
            [
                "'items':{'type':'string'}",
                "'items':{'type':'boolean'}",
                "changed-type",
                "changed-type",
            ],
            ["'nullable':true", "", "changed-type", "safe"],
        ],
    );
}

#[test]
fn only_tighter_numbers_break() {
    check(
        "'type':'integer'",
        &[
            ["", "'maximum':5", "tighter-bound", "safe"],
            ["'minimum':-2", "'minimum':-1", "tighter-bound", "safe"],
            ["'maximum':5", "'maximum':5,'exclusiveMaximum':true", "tighter-bound", "safe"],
            ["'minimum':1", "'minimum':0,'exclusiveMinimum':true", "same", "same"],
            ["'maximum':5", "'allOf':[{'maximum':9},{'maximum':5.0}]", "same", "same"],
            ["'maximum':5", "'allOf':[{'maximum':5},{'maximum':4}]", "tighter-bound", "safe"],
            ["'multipleOf':2", "'multipleOf':4", "tighter-bound", "safe"],
            ["'default':1", "'default':2", "changed-default", "changed-default"],
            ["", "'default':0", "changed-default", "changed-default"],
        ],
    );
}

#[test]
fn only_fewer_strings_break() {
    check(
        "'type':'string'",
        &[
            ["", "'minLength':0", "same", "same"],
            ["", "'enum':['a']", "tighter-enum", "safe"],
            ["'enum':['a','b']", "'enum':['b']", "tighter-enum", "safe"],
            ["'enum':['a','b']", "'enum':['b','a']", "same", "same"],
            [
                "'enum':['ab']",
                "'enum':['ab'],'maxLength':2,'minLength':1,'pattern':'^a'",
                "safe",
                "safe",
            ],
            ["'enum':['ab']", "'enum':['ab'],'maxLength':1", "tighter-bound", "safe"],
            ["'pattern':'^[a-z0-9]+$'", "'pattern':'^[a-z]+$'", "tighter-pattern", "safe"],
            ["'pattern':'^[0-9]+$'", "'pattern':'^\\\\d\\\\d*$'", "safe", "safe"],
            ["", "'pattern':'a'", "tighter-pattern", "safe"],
            ["", "'format':'uuid'", "tighter-pattern", "safe"],
            ["", "'format':'date-time'", "tighter-pattern", "changed-type"],
        ],
    );
}

#[test]
fn any_change_of_merging_breaks() {
    let keyed =
        |keys| format!("'x-kubernetes-list-type':'map','x-kubernetes-list-map-keys':{keys}");
    check(
        "'type':'array'",
        &[
            ["", "'x-kubernetes-list-type':'atomic'", "same", "same"],
            ["", "'x-kubernetes-list-type':'set'", "changed-merge", "changed-merge"],
            [&keyed("['a']"), &keyed("['a','b']"), "changed-merge", "changed-merge"],
            [&keyed("['b','a']"), &keyed("['a','b']"), "same", "same"],
        ],
    );
    check(
        "'type':'object'",
        &[
            ["", "'x-kubernetes-map-type':'granular'", "same", "same"],
            ["", "'x-kubernetes-map-type':'atomic'", "changed-merge", "changed-merge"],
        ],
    );
}

#[test]
fn fields_may_come_but_not_go() {
    let (plain, defaulted) =
        ("'properties':{'a':{'type':'string'}}", "'properties':{'a':{'default':1}}");
    let kept = "'x-kubernetes-preserve-unknown-fields':true";
    check(
        "'type':'object'",
        &[
            [plain, "", "removed-field", "safe"],
            ["", &format!("{plain},'required':['a']"), "new-requirement", "removed-field"],
            [plain, &format!("{plain},'allOf':[{{'required':['a']}}]"), "new-requirement", "safe"],
            ["", &format!("{defaulted},'required':['a']"), "safe", "removed-field"],
            [
                "",
                "'properties':{'a':{'required':['b'],'properties':{'b':{}}}}",
                "safe",
                "removed-field",
            ],
            [kept, "", "new-pruning", "safe"],
            [kept, &format!("{kept},{plain}"), "changed-type", "safe"],
            ["", "'oneOf':[{'required':['a']},{'required':['b']}]", "tighter-rule", "safe"],
        ],
    );
}

#[test]
fn a_new_rule_breaks_unless_old_objects_must_pass_it() {
    let with = |fields: &str, rule: &str| {
        format!("'properties':{{{fields}}},'x-kubernetes-validations':[{{'rule':'{rule}'}}]")
    };
    for (old, new, expected) in [
        ("self.a > 1", " self.a>1 ", "safe"),
        ("self.a > 1", "self.a > 2", "tighter-rule"),
        ("self.a > 2", "self.a > 1", "safe"),
        ("self.a > 1", "self.a >= 1", "safe"),
        ("self.a <= 1", "self.a < 1", "tighter-rule"),
        ("self.a < 1", "self.a > 1", "tighter-rule"),
        ("self.a < 5", "size(self) < 9", "tighter-rule"),
        ("!has(self.a) || size(self.a) < 5", "!has(self.a) || size(self.a) < 9", "safe"),
        ("!(self.a < 5)", "!(self.a < 9)", "tighter-rule"),
        ("self.a > 1", "self.a > 1 || self.a == 0", "safe"),
        ("self.a > 1", "self.a > 1 || self.a == 0 ? false : true", "tighter-rule"),
        ("self.a > 1", "self.a > 1 && self.a < 9", "tighter-rule"),
        ("self.a > 1 && (self.a < 9)", "self.a < 9", "safe"),
        ("self.a > 1 && self.a < 9 || self.a == 0", "self.a > 1", "tighter-rule"),
        ("true", "!has(self.new) || self.new > self.a", "safe"),
        ("true", "!has(self.a) || self.new > self.a", "tighter-rule"),
        ("true", "has(self.new) ? self.a > 1 : true", "safe"),
        ("true", "!(has(self.a) && has(self.new))", "safe"),
        ("true", "has(self.new)", "tighter-rule"),
        ("(has(self.a)?1:0) == 1", "(has(self.a)?1:0)+(has(self.new)?1:0) == 1", "safe"),
        ("self.a > 1 && self == oldSelf", "self.a > 1", "tighter-rule"),
    ] {
        assert_eq!(
            verdict(&with("'a':{}", old), &with("'a':{},'new':{}", new)),
            expected,
            "{old} → {new}"
        );
    }
}

#[test]
fn a_union_may_gain_a_member() {
    let old = "'properties':{'type':{'enum':['A']}}";
    let new = |rule: &str| {
        let rules = format!("'x-kubernetes-validations':[{{'rule':'{rule}'}}]");
        format!("'properties':{{'type':{{'enum':['A','B']}},'b':{{}}}},{rules}")
    };
    for rule in
        [r"self.type == \'B\' ? has(self.b) : !has(self.b)", r"self.type != \'B\' || has(self.b)"]
    {
        assert_eq!(verdict(old, &new(rule)), "safe");
        assert_eq!(verdict(old, &new(&rule.replace('B', "A"))), "tighter-rule");
    }
}

fn pattern() -> impl Strategy<Value = String> {
    let atom = prop::sample::select(vec!["a", "b", "[ab]", ".", "(a|bb)", "(ab)"]);
    let piece = (atom, prop::sample::select(vec!["", "", "*", "+", "?", "{2}"]))
        .prop_map(|(atom, count)| [atom, count].concat());
    (any::<bool>(), prop::collection::vec(piece, 0..4), any::<bool>()).prop_map(
        |(starts, pieces, ends)| {
            ["^".repeat(starts.into()), pieces.concat(), "$".repeat(ends.into())].concat()
        },
    )
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 100,
        rng_seed: RngSeed::Fixed(9),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_verdict_on_patterns_agrees_with_matching(
        old in pattern(),
        new in pattern(),
        texts in prop::collection::vec("[abc]{0,5}", 50),
    ) {
        let [was, is] = [&old, &new].map(|each| typekube_text::pattern::compile(each).unwrap());
        let is_lost = |text: &String| was.is_match(text) && !is.is_match(text);
        match Patterns::default().judge(&[&old], None, &new) {
            Verdict::Refuses(text) => prop_assert!(is_lost(&text)),
            verdict => prop_assert!(verdict == Verdict::AcceptsAll && !texts.iter().any(is_lost)),
        }
    }
}
