//! `typekube explain`.

use crate::kinds::{BED, TREE, api, file};

#[test]
fn a_field_has_its_go_line_both_descriptions_and_its_children() {
    let expected = "\
KIND:    Tree
VERSION: garden.example.com/v1
FIELD:   spec <TreeSpec> -required-
SOURCE:  v1/types.go:10

DESCRIPTION:
  What it should be.

  TreeSpec is a plan.

FIELDS:
  branches <[]Branch>

  fruit <string> -required-
    Possible enum values:
     - `\"Apple\"`
     - `\"Pear\"`

  height <integer>
    How many metres.

  pruned <IntOrString>
";
    assert_eq!(api(TREE).ok("explain trees.spec"), expected);
}

#[test]
fn a_recursive_listing_stops_where_a_type_repeats() {
    let text = api(TREE).ok("explain tree.spec.branches --recursive");
    let expected = "\
CONSTRAINTS:
  list-type: map
  list-map-keys: name

FIELDS:
  name <string> -required-
  twigs <[]Branch> (recursive)
";
    assert!(text.ends_with(expected), "{text}");
}

#[test]
fn a_custom_field_shows_its_limits_and_rules() {
    let project = api(BED);
    let rows = project.ok("explain bd.spec.rows");
    for line in
        ["SOURCE:  v1/types.go:18", "default: 1", "minimum: 0", "rule: self != 13 (unlucky)"]
    {
        assert!(rows.contains(line), "no `{line}` in:\n{rows}");
    }
    assert!(project.ok("explain bd.spec.tools").contains("each element's maxLength: 9"));
}

#[test]
fn the_most_stable_version_is_taken_unless_another_is_asked_for() {
    let project = api(TREE);
    project.write("v2beta1/types.go", &file("v2beta1", TREE));
    let versions = |first, other| {
        format!("VERSION: garden.example.com/{first}\nALSO IN: garden.example.com/{other}\n")
    };
    assert!(project.ok("explain Tree").contains(&versions("v1", "v2beta1")));
    assert!(project.ok("explain Tree --api-version v2beta1").contains(&versions("v2beta1", "v1")));
    project
        .run("explain Tree --api-version v3")
        .says(1, &["it is in garden.example.com/v1, garden"]);
}

#[test]
fn a_misspelt_name_gets_a_suggestion() {
    let project = api(TREE);
    project.run("explain Tre").says(1, &["no kind is called `Tre`", "did you mean `Tree`?"]);
    project
        .run("explain tree.spec.hieght")
        .says(1, &["Tree.spec has no field", "did you mean `height`?"]);
    project.run("explain tree.spec.height.x").says(1, &["its type is integer"]);
}
