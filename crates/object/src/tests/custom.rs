use super::*;
use crate::table::Include;
use crate::{FieldValidation, Reason};

const SIZE: &str = "size: {type: integer, minimum: 0}";

#[test]
fn unknown_fields_are_dropped_with_a_warning_or_refused() {
    let beds = beds("free: {type: object, x-kubernetes-preserve-unknown-fields: true}");
    let object = bed(yaml("{free: {a: 1}, bogus: 1}"));
    let mut write = Write::default();
    assert_eq!(
        beds.create(object.clone().into(), &mut write).unwrap()["spec"],
        yaml("free: {a: 1}")
    );
    assert_eq!(write.warnings, [r#"unknown field "spec.bogus""#]);

    write.field_validation = FieldValidation::Strict;
    assert_eq!(beds.create(object.into(), &mut write).unwrap_err().reason, Reason::BadRequest);
}

#[test]
fn a_null_is_kept_defaulted_or_dropped() {
    let beds = beds(
        "a: {type: string, nullable: true, default: x}, b: {type: string, default: x}, c: {type: string},
         d: {type: object, default: {}, properties: {e: {type: integer, default: 1}}}",
    );
    let made = create(&beds, bed(yaml("{a: null, b: null, c: null}"))).unwrap();
    assert_eq!(made["spec"], yaml("{a: null, b: x, d: {e: 1}}"));
}

#[test]
fn every_fault_is_reported_at_its_field() {
    let beds = beds(
        "rows: {type: array, maxItems: 1, items: {type: object, required: [crop], properties: {
           crop: {type: string, enum: [kale]}, width: {type: number, maximum: 1.5}}}}",
    );
    assert_eq!(
        causes(create(&beds, bed(yaml("rows: [{crop: corn, width: 2.5}, {width: wide}]")))),
        [
            r#"spec.rows[0].crop: Unsupported value: "corn": supported values: "kale""#,
            "spec.rows[0].width: Invalid value: 2.5: spec.rows[0].width in body should be less than or equal to 1.5",
            r#"spec.rows[1].width: Invalid value: "string": spec.rows[1].width in body must be of type number: "string""#,
            "spec.rows[1].crop: Required value",
            "spec.rows: Too many: 2: must have at most 1 item",
        ]
    );
}

#[test]
fn a_long_list_multiplies_neither_defaults_nor_faults_without_end() {
    let beds = beds(&format!(
        "rows: {{type: array, items: {{type: object, properties: {{crop: {{type: string, default: {}}}}}}}}}",
        "x".repeat(10_000)
    ));
    let rows = |row: Value, count| create(&beds, bed(json!({ "rows": vec![row; count] })));
    assert!(rows(json!({}), 300).is_ok());
    assert!(rows(json!({}), 400).unwrap_err().message.contains("defaults add up to over"));
    assert_eq!(causes(rows(json!({ "crop": 1 }), 400)).len(), 100);
}

#[test]
fn status_and_spec_are_written_apart_and_only_spec_raises_the_generation() {
    let beds = beds(SIZE);
    let both = |size: i32| {
        move |bed: &mut Value| {
            (bed["spec"]["size"], bed["status"]["size"]) = (size.into(), size.into())
        }
    };
    let summary = |bed: &Value| {
        json!([bed["spec"]["size"], bed["status"]["size"], bed["metadata"]["generation"]])
    };
    let made = create(&beds, bed(yaml("size: 1"))).unwrap();
    let observed = update(&beds, "status", &made, both(2)).unwrap();
    assert_eq!(summary(&observed), json!([1, 2, 1]));
    let changed = update(&beds, "", &observed, both(3)).unwrap();
    assert_eq!(summary(&changed), json!([3, 2, 2]));
    let scaled = update(&beds, "scale", &changed, |scale| scale["spec"]["replicas"] = 0.into());
    assert_eq!(summary(&scaled.unwrap()), json!([0, 2, 3]));
}

#[test]
fn an_update_must_name_the_current_resource_version() {
    let beds = beds(SIZE);
    let made = create(&beds, bed(json!({}))).unwrap();
    let with = |version: &str| {
        update(&beds, "", &made, |bed| bed["metadata"]["resourceVersion"] = version.into())
    };
    assert_eq!(with("1").unwrap(), made);
    assert_eq!(with("2").unwrap_err().reason, Reason::Conflict);
    assert_eq!(with("").unwrap_err().reason, Reason::Invalid);
}

#[test]
fn a_write_through_one_version_keeps_what_only_another_sees() {
    let rows = |fields| {
        format!("rows: {{type: array, items: {{type: object, properties: {{{fields}}}}}}}")
    };
    let narrow = version("v2", &rows("name: {type: string}"));
    let wide =
        version("v1", &format!("{SIZE}, {}", rows("name: {type: string}, depth: {type: integer}")));
    let [wide, narrow] = &strategies(vec![wide, narrow])[..] else { unreachable!() };

    let stored =
        create(wide, bed(yaml("{size: 1, rows: [{name: a, depth: 1}, {name: b, depth: 2}]}")))
            .unwrap();
    let seen = narrow.read(stored.clone());
    assert_eq!(seen["spec"], yaml("rows: [{name: a}, {name: b}]"));
    let written =
        update(narrow, "", &seen, |bed| bed["spec"] = yaml("rows: [{name: b}, {name: c}]"));
    let stored = narrow.store(written.unwrap(), Some(&stored));
    assert!(!narrow.reads_verbatim(&stored, Some(narrow)));
    assert_eq!(
        wide.read(stored)["spec"],
        yaml("{size: 1, rows: [{name: b, depth: 2}, {name: c}]}")
    );
}

#[test]
fn selectors_pick_by_labels_and_declared_fields() {
    let (beds, mut object) = (beds(SIZE), bed(yaml("size: 4")));
    object["metadata"]["labels"] = yaml("{sun: full, rank: '3'}");
    let picks =
        |labels, fields| beds.selector(labels, fields).map(|selector| selector.matches(&object));
    for labels in ["", "sun", "sun=full,!soil", "sun in (half, full)", "soil!=clay", "rank>2"] {
        assert_eq!(picks(labels, "spec.size=4,metadata.name!=c"), Ok(true), "{labels}");
    }
    for labels in ["soil", "!sun", "sun notin (full)", "rank<3", "sun>1", "soil="] {
        assert_eq!(picks(labels, ""), Ok(false), "{labels}");
    }
    for labels in ["sun,", "=a", "sun in full", "sun in (a", "a b", "-a", "a=-", "rank>x"] {
        assert!(picks(labels, "").is_err(), "{labels}");
    }
    assert_eq!(picks("", "spec.size=5"), Ok(false));
    assert_eq!(
        picks("", "spec.depth=5").unwrap_err().message,
        "field label not supported: spec.depth"
    );
    assert_eq!(beds.selector("", r"metadata.name==a\,b").unwrap().name(), Some("a,b"));
}

#[test]
fn printer_columns_show_the_first_value_of_their_path() {
    let mut version = version("v1", "");
    let column = |(ty, path)| json!({ "name": "C", "type": ty, "jsonPath": path });
    version["additionalPrinterColumns"] = Value::from_iter(
        [
            ("string", r#".spec.rows[?(@.crop=="kale")].width"#),
            ("string", ".spec.rows[?(@.width < 2)].crop"),
            ("integer", ".spec.rows[-1].width"),
            ("string", ".spec.rows[*].crop"),
            ("boolean", r".spec.a\.b"),
            ("integer", ".spec.rows[0].crop"),
            ("string", ".spec.rows[7]"),
        ]
        .map(column),
    );
    let object = bed(yaml("{a.b: true, rows: [{crop: corn, width: 1}, {crop: kale, width: 2}]}"));
    let table = strategies(vec![version])[0].table([&object], Include::None, "v1");
    assert_eq!(table["rows"][0]["cells"], json!(["b", "2", "corn", 2, "corn", true, null, null]));
}

/// What an update of `spec` is refused for, once a looser schema has let `old` in.
fn faults_of_update(properties: &str, old: &str, new: &str) -> Vec<String> {
    let (strategy, mut old) = (beds(properties), bed(yaml(old)));
    old["metadata"]["resourceVersion"] = "1".into();
    let outcome = update(&strategy, "", &old, |bed| bed["spec"] = yaml(new));
    if outcome.is_ok() { Vec::new() } else { causes(outcome) }
}

#[test]
fn an_update_may_keep_an_invalid_value_but_not_change_it() {
    let schema = "size: {type: integer, maximum: 5}, name: {type: string}";
    assert_eq!(faults_of_update(schema, "{size: 9}", "{size: 9, name: a}"), [""; 0]);
    assert_eq!(faults_of_update(schema, "{size: 9}", "{size: 8}").len(), 1);
}

#[test]
fn only_the_items_of_a_map_list_are_ratcheted_one_by_one() {
    let rows = |list: &str| {
        format!(
            "rows: {{type: array, {list} items: {{type: object, properties: {{
              id: {{type: string}}, size: {{type: integer, maximum: 5}}}}}}}}"
        )
    };
    let (old, new) = ("{rows: [{id: a, size: 9}]}", "{rows: [{id: b}, {id: a, size: 9}]}");
    let keyed = rows("x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [id],");
    assert_eq!(faults_of_update(&keyed, old, new), [""; 0]);
    assert_eq!(faults_of_update(&rows(""), old, new).len(), 1);
    assert_eq!(faults_of_update(&rows(""), old, old), [""; 0]);
}

#[test]
fn a_repeat_in_a_list_is_refused_unless_the_old_object_had_one() {
    let schema = "tags: {type: array, x-kubernetes-list-type: set, items: {type: string}},
        rows: {type: array, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [id],
          items: {type: object, properties: {id: {type: integer}, size: {type: integer}}}}";
    let new = "{tags: [a, b, a, a], rows: [{id: 1}, {id: 1, size: 2}]}";
    assert_eq!(
        faults_of_update(schema, "{}", new),
        [r#"spec.rows[1]: Duplicate value: {"id":1}"#, r#"spec.tags[2]: Duplicate value: "a""#]
    );
    assert_eq!(faults_of_update(schema, "{tags: [z, z]}", new), [""; 0]);
}
