//! `typekube openapi`.

use serde_json::{Value, json};

use crate::kinds::{BED, TREE, api, file};
use crate::project::Project;

const ROOT: &str = "/apis/garden.example.com/v1";
const OURS: &str = "com.example.garden.v1";
const META: &str = "io.k8s.apimachinery.pkg.apis.meta.v1";

fn document(project: &Project, arguments: &str) -> Value {
    serde_json::from_str(&project.ok(arguments)).unwrap()
}

/// Each path, less its root, and its methods.
fn routes(declarations: &str) -> Vec<String> {
    let document = document(&api(declarations), "openapi");
    let paths = document["paths"].as_object().unwrap().iter().map(|(path, item)| {
        let methods = item.as_object().unwrap().keys().filter(|key| *key != "parameters");
        methods.fold(path.replace(ROOT, ""), |line, method| line + " " + method)
    });
    paths.collect()
}

fn names(parameters: &Value) -> Vec<&str> {
    parameters.as_array().unwrap().iter().map(|each| each["name"].as_str().unwrap()).collect()
}

#[test]
fn a_namespaced_kind_has_every_route() {
    assert_eq!(
        routes(TREE),
        [
            "/ get",
            "/namespaces/{namespace}/trees delete get post",
            "/namespaces/{namespace}/trees/{name} delete get patch put",
            "/namespaces/{namespace}/trees/{name}/status get patch put",
            "/trees get",
            "/watch/namespaces/{namespace}/trees get",
            "/watch/namespaces/{namespace}/trees/{name} get",
            "/watch/trees get",
        ]
    );
}

#[test]
fn markers_narrow_the_routes_from_a_detached_comment_too() {
    let kinds = "
// +genclient
// +genclient:nonNamespaced
// +genclient:onlyVerbs=get,create
// +genclient:method=Weigh,verb=get,subresource=weight,result=Weight

// Lily is a flower.
type Lily struct { META; Status string }
type Weight struct { META }
// +genclient
// +genclient:noVerbs
type Weed struct { META }";
    assert_eq!(
        routes(kinds),
        ["/ get", "/lilies post", "/lilies/{name} get", "/lilies/{name}/weight get"]
    );
}

#[test]
fn a_custom_kind_takes_its_subresources_from_its_markers() {
    assert_eq!(
        routes(BED),
        [
            "/beds get",
            "/namespaces/{namespace}/beds delete get post",
            "/namespaces/{namespace}/beds/{name} delete get patch put",
            "/namespaces/{namespace}/beds/{name}/scale get patch put",
        ]
    );
}

#[test]
fn parameters_come_from_the_options_and_shared_ones_move_to_the_path() {
    let document = document(&api(TREE), "openapi --spec v2");
    let trees = &document["paths"][format!("{ROOT}/namespaces/{{namespace}}/trees")];
    assert_eq!(names(&trees["parameters"]), ["namespace", "pretty"]);
    assert_eq!(names(&trees["get"]["parameters"]), ["limit", "watch"]);
    assert_eq!(names(&trees["delete"]["parameters"]), ["body", "gracePeriodSeconds", "limit"]);
    assert_eq!(trees["get"]["parameters"][0]["description"], "At most this many ");
    assert_eq!(trees["delete"]["operationId"], "deleteGardenExampleComV1CollectionNamespacedTree");
}

#[test]
fn v3_wraps_references_and_v2_drops_what_it_cannot_say() {
    let project = api(TREE);
    let v3 = &document(&project, "openapi")["components"]["schemas"];
    let v2 = &document(&project, "openapi --spec v2")["definitions"];
    let spec = |schemas: &Value| schemas[format!("{OURS}.Tree")]["properties"]["spec"].clone();
    let (description, name) = ("What it should be.", format!("{OURS}.TreeSpec"));
    let wrapped = json!([{ "$ref": format!("#/components/schemas/{name}") }]);
    assert_eq!(spec(v3), json!({ "allOf": wrapped, "default": {}, "description": description }));
    assert_eq!(
        spec(v2),
        json!({ "$ref": format!("#/definitions/{name}"), "description": description })
    );

    let either = "io.k8s.apimachinery.pkg.util.intstr.IntOrString";
    let one_of = json!([{ "type": "integer" }, { "type": "string" }]);
    assert_eq!(v3[either], json!({ "format": "int-or-string", "oneOf": one_of }));
    assert_eq!(v2[either], json!({ "format": "int-or-string", "type": "string" }));
}

#[test]
fn v3_leaves_a_lone_reference_bare() {
    let project = api(&format!("{TREE}\ntype Extra struct{{}}\n").replace(
        "type TreeSpec struct {",
        "type TreeSpec struct {\n\tExtra *Extra `json:\"extra,omitempty\"`",
    ));
    let schemas = &document(&project, "openapi")["components"]["schemas"];
    assert_eq!(
        schemas[format!("{OURS}.TreeSpec")]["properties"]["extra"],
        json!({ "$ref": format!("#/components/schemas/{OURS}.Extra") })
    );
}

#[test]
fn kinds_are_labelled_and_a_missing_list_is_made_up() {
    let schemas = &document(&api(TREE), "openapi")["components"]["schemas"];
    let kinds = |name: String| schemas[name]["x-kubernetes-group-version-kind"].clone();
    let ours = |kind| json!([{ "group": "garden.example.com", "version": "v1", "kind": kind }]);
    assert_eq!(kinds(format!("{OURS}.Tree")), ours("Tree"));
    assert_eq!(kinds(format!("{OURS}.TreeList")), ours("TreeList"));
    assert_eq!(kinds(format!("{META}.WatchEvent")), ours("WatchEvent"));
    assert_eq!(
        kinds(format!("{META}.Status")),
        json!([{ "group": "", "version": "v1", "kind": "Status" }])
    );
    assert_eq!(kinds(format!("{OURS}.TreeSpec")), Value::Null);
}

#[test]
fn v2_asks_nothing_of_a_custom_field_that_may_be_null() {
    let document = document(&api(BED), "openapi --spec v2");
    let bed = &document["definitions"][format!("{OURS}.Bed")]["properties"];
    assert_eq!(bed["metadata"]["$ref"], format!("#/definitions/{META}.ObjectMeta"));
    assert_eq!(bed["spec"]["required"], json!(["rows"]));
    assert_eq!(bed["spec"]["properties"]["tools"], json!({}));
}

#[test]
fn feature_gates_decide_which_fields_there_are() {
    let has_cover = |flags: &str| api(BED).ok(&format!("openapi{flags}")).contains("\"cover\"");
    assert_eq!(
        ["", " --feature-gates=", " --feature-gates=Glass,Heat"].map(has_cover),
        [true, false, true]
    );
}

#[test]
fn files_have_kubernetes_names_and_can_be_checked() {
    let project = api(TREE);
    project.write("v2/types.go", &file("v2", TREE));
    project.run("openapi --out spec --check").says(1, &["spec/swagger.json is out of date"]);
    assert!(!project.has("spec"));

    project.ok("openapi --out spec");
    project.ok("openapi --out spec --check");
    assert_eq!(project.read("spec/swagger.json"), project.ok("openapi --spec v2"));
    assert_eq!(
        project.read("spec/v3/apis__garden.example.com__v2_openapi.json"),
        project.ok("openapi ./v2")
    );
}

#[test]
fn one_run_reports_every_error_and_writes_nothing() {
    let project = api(r#"
// +genclient
// +genclient:nonNamespace
// +genclient:skipVerbs=wach
// +genclient:method=Get,verb=get,subresource=size,result=Siez
type Tree struct { META; Spec Spec `json:"spec"` }
type Size struct{}
type Spec struct {
	Soil Soil `json:"soil"`
	Water func() `json:"water"`
}"#);
    project.run("openapi --out spec").says(
        1,
        &[
            "v1/types.go:6",
            "did you mean `genclient:nonNamespaced`?",
            "v1/types.go:7",
            "did you mean `watch`?",
            "v1/types.go:8",
            "did you mean `Size`?",
            "v1/types.go:12",
            "Tree.spec.soil",
            "v1/types.go:13",
            "Tree.spec.water",
        ],
    );
    assert!(!project.has("spec"));
}

#[test]
fn a_kind_needs_a_group_and_a_path_of_its_own() {
    let project = api(TREE);
    project.write("copy/v1/types.go", &file("v1", TREE));
    project.run("openapi").says(1, &["[duplicate-resource]", "copy/v1/types.go:7"]);
    project.write("copy/v1/types.go", &file("v1", TREE).replace("+groupName", "groupName"));
    project.run("openapi").says(1, &["[missing-group]", "copy/v1/types.go:7"]);
    project.write("copy/v1/types.go", &file("v1", TREE).replace("garden.example.com", "../.."));
    project.run("json-schema --out schemas").says(1, &["[invalid-name]", "`../..`"]);
}

#[test]
fn packages_without_kinds_are_an_error() {
    api("type Tree struct { META }").run("openapi").says(1, &["no kind is served in ./..."]);
}

#[test]
fn a_custom_kinds_markers_are_checked() {
    api(&BED.replace("Minimum=0", "Minimum=low"))
        .run("openapi")
        .says(1, &["[invalid-marker]", "v1/types.go:15"]);
    api(&BED.replace("items:MaxLength", "items:MaxLenght"))
        .run("openapi")
        .says(0, &["[unknown-marker]"]);
}

#[test]
fn a_custom_kind_needs_a_group_but_no_storage_version() {
    let project = api(BED);
    project.write("v2/types.go", &file("v2", BED));
    project.run("openapi").says(0, &["warning[versions]"]);
    project.write("v2/types.go", &file("v2", BED).replace("+groupName", "groupName"));
    project.run("openapi").says(1, &["error[missing-group]"]);
}
