//! The conformance suite holds results, messages and costs against the real server.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};
use typekube_api::Schema;

use crate::shape::{escape, unescape};
use crate::{
    Answer, Argument, Condition, Expected, Failure, Program, Refusal, Run, Shape, Variable,
};

fn schema() -> Schema {
    let text = json!({ "type": "string", "maxLength": 10 });
    let properties = json!({
        "name": text,
        "note": { "type": "string" },
        "size": { "type": "integer" },
        "port": { "x-kubernetes-int-or-string": true, "maxLength": 5 },
        "sown": { "type": "string", "format": "date" },
        "x-y": { "type": "boolean" },
        "rows": { "type": "array", "maxItems": 5, "items": { "type": "integer" } },
        "tags": { "type": "array", "maxItems": 5, "items": text, "x-kubernetes-list-type": "set" },
    });
    serde_json::from_value(json!({ "type": "object", "properties": properties })).unwrap()
}

fn bed() -> Value {
    json!({ "name": "kale", "size": 3, "port": "web", "sown": "2024-03-01", "x-y": true,
            "rows": [1, 2, 3], "tags": ["a", "b"] })
}

fn variable(schema: &Schema) -> Variable<'_> {
    Variable { name: "self", shape: Some(Shape::of(schema)), is_optional: false }
}

fn compile(source: &str) -> Result<Program, Refusal> {
    Program::compile(source, &[variable(&schema())], Expected::Bool)
}

fn run(program: &Program) -> Run {
    program.run(&[Argument { variable: variable(&schema()), value: Some(&bed()) }])
}

fn answer(source: &str) -> Result<Answer, Failure> {
    run(&compile(source).unwrap()).answer
}

fn refusal(source: &str) -> String {
    match compile(source).err().unwrap() {
        Refusal::Compilation(text) | Refusal::WrongType(text) | Refusal::Instantiation(text) => {
            text
        }
    }
}

#[test]
fn expressions_hold() {
    for source in [
        "self.size * 2 + 1 == 7 && self.size < 3.5 && self.x__dash__y",
        "self.sown + duration('24h') == timestamp('2024-03-02T01:00:00+01:00')",
        "type(self.port) == string && !has(self.note) && self.?note.orValue('-') == '-'",
        "self.tags == ['b', 'a'] && size(self.tags + ['a', 'c']) == 3 && self.rows != [3, 2, 1]",
        "self.rows.transformMap(i, row, row > 1, row * 2) == {1: 4, 2: 6}",
        "self.note == '' || self.rows.exists(row, 1 / (row - 1) == 1)",
        "'%s: %.1f'.format([self.name.upperAscii(), 1234.5]) == 'KALE: 1,234.5'",
        r"self.name.findAll('[aeiou]').join() == 'ae' && !'é'.matches('\\w')",
        "url('https://[::1]:80/a b?c=d').getEscapedPath() == '/a%20b'",
        "cidr('10.0.0.0/8').containsIP('10.1.2.3') && !isIP('010.0.0.1')",
        "quantity('1k').add(24) == quantity('1Ki') && !quantity('1000m').isInteger()",
        "semver('1.0.0-rc.2').isLessThan(semver('v1', true))",
        "format.dns1123Label().validate('a.b').value() == ['must not contain dots']",
    ] {
        assert_eq!(answer(source), Ok(Answer::Bool(true)), "{source}");
    }
}

#[test]
fn errors_are_the_servers() {
    for (source, error) in [
        ("self.note == ''", "no such key: note"),
        ("self.rows[3] == 0", "index out of bounds: 3"),
        ("self.port > 1", "no such overload"),
        ("9223372036854775807 + self.size > 0", "integer overflow"),
        ("int(self.name) > 0", "type conversion error from 'string' to 'int'"),
    ] {
        assert_eq!(answer(source), Err(Failure::Error(error.to_owned())), "{source}");
    }
}

#[test]
fn a_refusal_points_at_each_fault() {
    let expected = "ERROR: <input>:2:6: undefined field 'nam'\n |  self.nam == ''\n | .....^";
    assert_eq!(refusal("true &&\n\tself.nam == ''"), expected);
    for (source, words) in [
        ("self.size == 'a'", "no matching overload for '_==_' applied to '(int, string)'"),
        ("[1, 'a'] == []", "expected type 'int' but found 'string'"),
        ("self.name.matches('a**')", "invalid matches argument"),
        ("self.name.find('(') == ''", "error parsing regexp: missing closing ): `(`"),
        ("(true", "Syntax error: missing ')' at '<EOF>'"),
    ] {
        assert!(refusal(source).contains(words), "{}", refusal(source));
    }
}

#[test]
fn costs_are_the_servers() {
    for (source, estimate, cost) in [
        ("has(self.name)", 1, 1),
        ("self.name in ['a', 'b']", 14, 2),
        ("self.rows.all(row, row > 0)", 28, 18),
        ("self.rows.map(row, row + 1).size() > 0", 85, 47),
        ("self.note.contains('abc')", 314_575, 3),
    ] {
        let program = compile(source).unwrap();
        assert_eq!((program.estimated_cost(), run(&program).cost), (estimate, cost), "{source}");
    }
}

#[test]
fn the_field_that_needs_a_bound_is_found() {
    let schema = schema();
    let path = |source| Program::costliest(source, &[variable(&schema)]).map(|found| found.path);
    assert_eq!(path("self.tags.all(tag, self.note.contains(tag))").as_deref(), Some(".note"));
    assert_eq!(path("self.note == 'a'"), None);
}

#[test]
fn endless_work_is_stopped() {
    let loops = format!("{}true{}", "self.rows.all(row, ".repeat(30), ")".repeat(30));
    let doubling = |step: &str| format!("[dyn(self.name)]{} == []", step.repeat(60));
    assert_eq!(answer(&loops), Err(Failure::OverLimit));
    for step in [".map(x, x + x)", ".map(x, dyn([x, x]))"] {
        let Run { cost, answer } = run(&compile(&doubling(step)).unwrap());
        assert!(cost == 1_000_000 && answer.unwrap_err().to_string().contains("limit of 256 MiB"));
    }
    assert!(refusal(&doubling(".map(x, {x: x})")).contains("too large"));
    assert!(refusal(&format!("self.?name{}", ".optMap(x, x)".repeat(40))).contains("depth"));
}

#[test]
fn the_heap_holds_nearly_all_that_its_limit_says() {
    let (heap, mebibyte) = (crate::value::Heap::default(), vec![0; 1 << 20]);
    let kept = std::iter::from_fn(|| heap.bytes(&mebibyte).ok()).count();
    assert!((240..=256).contains(&kept), "{kept}");
}

#[test]
fn size_and_nesting_are_bounded() {
    let shapes = [
        ("(", ")"),
        ("[", "][0]"),
        ("!dyn(", ")"),
        ("true ? true : ", ""),
        ("", " == true"),
        ("{1: ", "}[1]"),
        ("[1].all(x, ", ")"),
        ("[1].map(x, true, ", ")[0]"),
        ("dyn([1].map(x, true, ", "))"),
    ];
    for (before, after) in shapes {
        let nested = |depth| format!("true == {}true{}", before.repeat(depth), after.repeat(depth));
        assert!(answer(&nested(120)).is_ok());
        assert!(refusal(&nested(251)).contains("recursion"));
    }
    let deepest = format!("{}1{} == []", "[1].map(x, true, ".repeat(247), ")".repeat(247));
    assert_eq!(answer(&deepest), Ok(Answer::Bool(false)));
    assert_eq!(answer(&["true"; 12_000].join(" && ")), Ok(Answer::Bool(true)));
    assert!(refusal(&" ".repeat(100_001)).contains("size: 100001, limit 100000"));
}

#[test]
fn a_condition_reads_plain_json() {
    let compile = |source| Condition::compile(source, &["object", "oldObject"]);
    let holds = |source| compile(source)?.holds(&[&bed(), &Value::Null]);
    assert_eq!(holds("oldObject == null && object['x-y'] && object.sown.size() == 10"), Ok(true));
    assert_eq!(holds("object.nope"), Err("no such key: nope".to_owned()));
    assert_eq!(holds("1"), Err("must evaluate to bool but got int".to_owned()));
    std::thread::scope(|scope| {
        let shared = compile("object.matches('^a')").unwrap();
        assert_eq!(scope.spawn(move || shared.holds(&[&json!("ab")])).join().unwrap(), Ok(true));
    });
}

/// Expressions that are well formed. Their leaves are `dyn`, so most of them pass the checker.
fn expressions() -> impl Strategy<Value = String> {
    let leaves = "self.name|self.size|self.port|self.sown|self.rows|self.tags|self.?note|self|null|\
        -1|0|9223372036854775807|2u|0.5|''|'é%s'|'1e9'|'::1'|'/%41'|b'a'|true|duration('1h')|quantity('9E')";
    let forms = "X + Y|X - Y|X * Y|X / Y|X % Y|X < Y|X == Y|X in Y|X && Y|X[Y]|X[?Y]|[X, Y]|{X: Y}|-X|\
        X ? Y : X|X.name|has(X.size)|size(X)|string(X)|int(X)|uint(X)|timestamp(X)|X.all(i, Y)|\
        X.map(i, Y)|X.transformMap(k, v, Y)|X.substring(Y)|X.indexOf(Y)|X.lastIndexOf(Y, 1)|X.split(Y)|\
        X.replace(Y, Y)|X.format([Y])|X.join(Y)|X.find(Y)|X.max()|X.sum()|X.add(Y)|X.getHours(Y)|\
        X.orValue(Y)|url(X)|ip(X)|cidr(X)|semver(X, true)|quantity(X)|sets.contains(X, Y)";
    let pick = |choices: &'static str| prop::sample::select(choices.split('|').collect::<Vec<_>>());
    pick(leaves).prop_map(|leaf| format!("dyn({leaf})")).prop_recursive(3, 8, 2, move |inner| {
        (pick(forms), inner.clone(), inner)
            .prop_map(|(form, x, y)| format!("dyn({})", form.replace('X', &x).replace('Y', &y)))
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2000,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_text_is_compiled_or_refused_at_a_place(source in r#"[-a-c1ux.?:!=&'"\\()\[\]{}, é\n]{0,12}"#) {
        if let Err(Refusal::Compilation(text)) = compile(&source) {
            prop_assert!(text.starts_with("ERROR: <input>:") && !text.contains(":-1:"), "{}", text);
        }
    }

    #[test]
    fn a_decisive_operand_absorbs_any_other(source in expressions()) {
        if let Ok(program) = compile(&format!("{source} || true")) {
            prop_assert_eq!(run(&program).answer, Ok(Answer::Bool(true)));
            prop_assert_eq!(answer(&format!("{source} && false")), Ok(Answer::Bool(false)));
        }
    }

    #[test]
    fn escaping_can_be_undone(name in "[a_./-]{1,8}|in|namespace") {
        let escaped = escape(&name).unwrap();
        prop_assert_eq!(unescape(&escaped).unwrap(), &*name);
    }
}
