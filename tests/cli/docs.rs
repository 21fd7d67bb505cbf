//! `typekube docs`.

use crate::kinds::{BED, TREE, api};

const BEDS: &str = "docs/api/beds.v1.garden.example.com";
const TREES: &str = "docs/api/trees.v1.garden.example.com";

#[track_caller]
fn has(page: &str, parts: &[&str]) {
    parts.iter().for_each(|part| assert!(page.contains(part), "no `{part}` in:\n{page}"));
}

#[test]
fn a_custom_kind_has_its_names_bounds_rules_and_operations() {
    let project = api(BED);
    project.ok("docs");
    has(
        &project.read(&format!("{BEDS}.md")),
        &[
            "* Short names: `bd`",
            "spec:\n  rows: 1\n  tools:\n  - example\n```",
            "int32 · **required** · default `1`\n\n* More than 0.\n* unlucky<br>`self != 13`",
            "* May be `null`.\n* Each item: at most 9 characters.",
            "| PUT | `/apis/garden.example.com/v1/namespaces/{namespace}/beds/{name}/scale` |",
        ],
    );
}

#[test]
fn inlined_fields_constants_deprecation_and_patch_strategies_show() {
    let project = api(r#"
// +genclient
// +k8s:prerelease-lifecycle-gen:deprecated=1.8
// +k8s:prerelease-lifecycle-gen:replacement=garden,v2,Shrub
type Tree struct { META; Common `json:",inline"` }
type Common struct {
	// Either:
	// - tall
	// - short
	//
	// Deprecated: measure it.
	// +patchStrategy=merge
	Sizes []Size `json:"sizes" patchStrategy:"merge"`
}
// +enum
type Size string
// SizeTall is over the wall.
const SizeTall Size = "Tall""#);
    project.ok("docs");
    has(
        &project.read(&format!("{TREES}.md")),
        &[
            "> **Deprecated.** From Kubernetes 1.8. Use Shrub of garden/v2.",
            "id=\"Tree.sizes\"",
            "· **deprecated**\n\nEither:\n\n- tall\n- short\n",
            "* A strategic merge patch merges the items.\n* One of:\n  * `Tall` is over the wall.",
        ],
    );
}

#[test]
fn a_recursive_type_ends_in_a_link() {
    let project = api(TREE);
    project.ok("docs --format html");
    let page = project.read(&format!("{TREES}.html"));
    has(
        &page,
        &[
            "id=\"spec.branches.twigs\"",
            "those of <a href=\"types_example.com_garden_v1.html#Branch\">",
        ],
    );
    assert!(!page.contains("twigs.name"));
    has(&project.read("docs/api/search.js"), &["\"spec.branches.twigs\""]);
}

#[test]
fn types_that_multiply_or_require_themselves_make_a_page_of_bounded_size() {
    let level = |at| format!("type T{at} struct {{ A, B T{} }}\n", (at + 1) % 60);
    let levels: String = (0..60).map(level).collect();
    let project = api(&format!(
        "// +genclient\ntype Tree struct {{ META; Spec T0 `json:\"spec\"` }}\n{levels}"
    ));
    project.ok("docs --format html");
    assert!(project.read(&format!("{TREES}.html")).matches("class=\"field\"").count() < 21_000);
}

#[test]
fn a_sample_fits_patterns_bounds_and_unions() {
    let project = api(r#"
// +kubebuilder:object:root=true
// +kubebuilder:validation:XValidation:rule="self.metadata.name == 'only'"
type Bed struct { META; Spec Spec `json:"spec"` }
// +kubebuilder:validation:ExactlyOneOf=sun;shade
// +kubebuilder:validation:XValidation:rule="self.soil == 'Clay' ? has(self.clay) : !has(self.clay)"
type Spec struct {
	// +kubebuilder:validation:Pattern=`^[A-Z]{2}-\d+$`
	// +kubebuilder:validation:MaxLength=5
	Code string `json:"code"`
	// +kubebuilder:validation:Minimum=7
	// +kubebuilder:validation:MultipleOf=5
	Depth int32 `json:"depth"`
	// +listType=set
	// +kubebuilder:validation:MinItems=2
	Tags []string `json:"tags"`
	// +kubebuilder:validation:Enum=Clay;Sand
	Soil string `json:"soil"`
	Clay *bool `json:"clay,omitempty"`
	Sun *bool `json:"sun,omitempty"`
	Shade *bool `json:"shade,omitempty"`
}"#);
    project.ok("docs");
    let spec = "spec:\n  clay: true\n  code: EX-11\n  depth: 10\n  soil: Clay\n  sun: true\n  tags:\n  - example\n  - exampl1\n";
    has(&project.read(&format!("{BEDS}.md")), &["  name: only\n", spec]);
}

#[test]
fn markers_and_names_are_text_too() {
    let project = api(r#"
// <script>a</script> | b
// +kubebuilder:object:root=true
// +kubebuilder:printcolumn:name="<script>|",type=string,JSONPath=`.a|<script>`,description="<script>"
// +kubebuilder:deprecatedversion:warning="<script>"
type Bed struct {
	META
	// +kubebuilder:default="<script>"
	// +kubebuilder:validation:XValidation:rule="self != '<script>'",message="<script>"
	Odd string `json:"<script>"`
}"#);
    project.ok("docs --format html");
    project.ok("docs");
    assert!(!project.read(&format!("{BEDS}.html")).contains("<script>"));
    has(
        &project.read(&format!("{BEDS}.md")),
        &["| &lt;script>\\| | string | <code>.a\\|&lt;script></code> |"],
    );
    has(&project.read("docs/api/index.md"), &["(deprecated) | &lt;script>a&lt;/script> \\| b |"]);
}

#[test]
fn check_fails_once_a_comment_changes() {
    let project = api(TREE);
    project.ok("docs");
    project.ok("docs --check");
    project.write("v1/types.go", &project.read("v1/types.go").replace("metres", "feet"));
    project.run("docs --check").says(1, &["trees.v1.garden.example.com.md is out of date"]);
}

#[test]
fn a_template_can_be_overridden_and_its_errors_have_a_line() {
    let project = api(BED);
    project.write("own/field.md", "* {{ name }} is {{ type }}\r\n");
    project.ok("docs --templates own");
    has(
        &project.read(&format!("{BEDS}.md")),
        &["* `rows` is int32\n* `tools` is list of string\n"],
    );
    project.run("docs --templates own --format html").says(2, &["holds no template", "field.html"]);
    project.write("own/kind.md", "# Title\n{{ tittle }}\n");
    project.run("docs --templates own").says(1, &["own/kind.md:2:1"]);
}

#[test]
fn the_page_of_a_kind_that_is_gone_is_named_and_no_other_file() {
    let project = api(TREE);
    project.ok("docs");
    project.ok("docs --format html");
    project.write("docs/api/guide.md", "# Guide\n");
    project.write("v1/types.go", &project.read("v1/types.go").replace("Tree", "Bush"));
    let run = project.run("docs");
    run.says(0, &["trees.v1.garden.example.com.md is the page of"]);
    assert_eq!(run.stderr.matches("[orphan]").count(), 1);
    project.run("docs --check").says(1, &["error[orphan]"]);
    std::fs::remove_file(project.path(&format!("{TREES}.md"))).unwrap();
    project.ok("docs --check");
}

#[test]
fn a_trailing_comment_is_that_of_the_constant_on_its_line() {
    let project = api(r#"
// +kubebuilder:object:root=true
type Bed struct {
	META
	Spec struct {
		// +kubebuilder:validation:Pattern=`^([a-z]+/)?[a-z]+$`
		Name string `json:"name"`
		Soil Soil `json:"soil"`
	} `json:"spec"`
}
// +kubebuilder:validation:Enum=Clay;Loam;Sand
type Soil string
const (
	Clay Soil = "Clay" // heavy
	Loam Soil = "Loam"
	// Sand drains.
	Sand Soil = "Sand" //nolint:all
)"#);
    project.ok("docs");
    has(
        &project.read(&format!("{BEDS}.md")),
        &["  * `Clay` heavy\n  * `Loam`\n  * `Sand` drains.\n", "spec:\n  name: example\n"],
    );
}

#[test]
fn types_that_double_are_linked_past_twenty_thousand_fields() {
    let fork = |level: usize| {
        format!(
            "type Fork{level} struct {{ A Fork{0} `json:\"a\"`; B Fork{0} `json:\"b\"` }}\n",
            level + 1
        )
    };
    let forks = String::from_iter((0..15).map(fork));
    let tree = "// +genclient\ntype Tree struct { META; Spec Fork0 `json:\"spec\"` }";
    let project = api(&format!("{tree}\n{forks}type Fork15 string"));
    project.ok("docs --format html");
    let page = project.read(&format!("{TREES}.html"));
    let fields = page.matches("<div class=\"field\"").count();
    assert!((20_000..20_020).contains(&fields), "{fields}");
    assert!(page.contains(">Fork1</a>.</p>"));
}
