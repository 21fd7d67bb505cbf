package suite

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	. "example.com/conformance/suite/harness"
)

// realAPI is a project, with the patterns for all its packages and for those that hold its kinds.
type realAPI struct{ name, corpus, all, kinds string }

var realAPIs = []realAPI{
	{"gateway-api", "operators", GatewayAPI, GatewayAPI},
	{"cluster-api", "operators", ClusterAPI, ClusterAPI},
	{"prometheus-operator", "operators", PrometheusOperator, PrometheusOperator},
	{"openshift", "openshift", "github.com/openshift/api/...", "github.com/openshift/api/config/v1;github.com/openshift/api/operator/v1"},
}

func TestGeneratorsAndOutputRulesLeaveUpstreamsFiles(t *testing.T) {
	const all = "object rbac:roleName=gardener webhook paths=./controller;./hooks paths=./other/v1 "
	for name, arguments := range map[string]string{
		"shapes":        "object:headerFile=hack/header.go.txt,year=2026 paths={./shapes,./other/...}",
		"no year":       "object:headerFile=hack/header.go.txt paths=./other/...",
		"yaml headers":  `rbac:roleName="yes",fileName=roles/all.yaml,headerFile=hack/header.yaml.txt,year=2026 webhook:headerFile=hack/header.yaml.txt paths=./controller;./hooks`,
		"default":       all,
		"dir":           all + "output:dir=out",
		"stdout":        all + "output:stdout",
		"artifacts":     all + "output:artifacts:config=yaml",
		"code":          all + "output:artifacts:config=yaml,code=code",
		"per generator": all + "output:none output:rbac:dir=roles output:webhook:stdout",
		"one generator": all + "output:rbac:artifacts:config=roles",
	} {
		t.Run(name, func(t *testing.T) {
			compareRuns(t, strings.Fields(arguments), nil)
		})
	}
}

func TestWildcardsEnterTheNestedModulesThatUpstreamsDo(t *testing.T) {
	files := map[string]string{}
	for i, dir := range []string{"other/m", "other/m/deeper", "other/testdata/m", "other/_m", "other/.hidden/m"} {
		files[dir+"/go.mod"] = fmt.Sprintf("module example.com/m%d\n\ngo 1.26\n", i)
		files[dir+"/types.go"] = fmt.Sprintf("package m\n\n// +kubebuilder:object:generate=true\ntype T%d struct{}\n", i)
	}
	compareRuns(t, []string{"object", "paths=./other/..."}, files)
}

func TestRolesAgreeWithUpstreamOnRandomRules(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	some := func(most int, choices ...string) string {
		names := make([]string, 1+random.IntN(most))
		for i := range names {
			names[i] = pick(random, choices...)
		}
		return strings.Join(names, ";")
	}
	source := "package random\n\n"
	for range 2000 {
		// Upstream is not deterministic if a role has both lists of groups and different verbs.
		role, groups, verbs := random.IntN(300), 1, some(2, "get", "get", "get", "list", "*")
		if role%2 == 0 {
			groups, verbs = 2, "get"
		}
		target := fmt.Sprintf("groups=%s,resources=%s", some(groups, "core", `""`, "apps", "a-b", "a"), some(3, "pods", "pods/log", "jobs", "*"))
		target = pick(random, target, target, target+",resourceNames="+some(2, "x", "y"), "urls="+some(groups, "/a", "/b", "/c"))
		source += fmt.Sprintf("// +kubebuilder:rbac:%s,verbs=%s,roleName=r%d\n", target, verbs, role)
	}
	compareRuns(t, []string{"rbac:roleName=r", "paths=./random"}, map[string]string{"random/rules.go": source})
}

func TestStandInFailsWhereUpstreamDoes(t *testing.T) {
	const hook = "// +kubebuilder:webhook:mutating=false,failurePolicy=fail,groups=a,resources=b,verbs=create,versions=v1,name=n,admissionReviewVersions=v1"
	const valid = hook + ",path=/p,sideEffects=None"
	for _, failure := range [][2]string{
		{"", ""}, {"--unknown", ""}, {"unknown", ""}, {"rbac", ""}, {"object object", ""}, {"object:colour=red", ""},
		{"object output:rbac:stdout", ""}, {"object:headerFile=absent", ""}, {"object paths=./absent", ""},
		{"object", "// +kubebuilder:object:generate=true\ntype T struct{ Any any }"},
		{"object", "// +kubebuilder:object:generate=true\ntype T map[*int]int"},
		{"object", "// +kubebuilder:object:root=maybe\ntype T struct{}"},
		{"rbac:roleName=r", "// +kubebuilder:rbac:groups=a,resources=b"},
		{"webhook", hook + ",path=/p"}, {"webhook", hook + ",sideEffects=None"}, {"webhook", hook + ",path=/p,sideEffects=Some"},
		{"webhook", valid + ",url=u"}, {"webhook", valid + ",timeoutSeconds=31"}, {"webhook", valid + ",matchPolicy=loose"},
		{"webhook", valid + ",webhookVersions=v1beta1"}, {"webhook", valid + ",patch=`{\"colour\":null}`"},
		{"webhook", valid + ",patch=`{\"reinvocationPolicy\":\"Never\"}`"}, {"webhook", valid + ",patch=`[]`"},
		{"webhook", strings.Repeat("// +kubebuilder:webhookconfiguration:mutating=true,name=n\n", 2)},
	} {
		dir := scratchModule(t, map[string]string{"bad/bad.go": "package bad\n\n" + failure[1] + "\n"})
		arguments := append(strings.Fields(failure[0]), "paths=./bad")
		if got, want := Run(dir, standIn(arguments)...), Run(dir, upstream(arguments)...); got.Code != 1 || want.Code != 1 {
			t.Errorf("%q exits %d, and upstream %d:\n%s", failure, got.Code, want.Code, got.Stderr)
		}
	}
}

// compareRuns runs each tool in its own copy of testdata/generators.
func compareRuns(t *testing.T, arguments []string, extra map[string]string) {
	ours, theirs := scratchModule(t, extra), scratchModule(t, extra)
	before := len(Find(theirs, "*"))
	stdout := Output(theirs, upstream(arguments)...)
	if stdout == "" && len(Find(theirs, "*")) == before {
		t.Fatal("upstream wrote nothing")
	}
	equalText(t, "standard output", Output(ours, standIn(arguments)...), stdout)
	equalTrees(t, ours, theirs)
}

func equalTrees(t *testing.T, ours, theirs string) {
	t.Helper()
	got, want := tree(ours), tree(theirs)
	names := func(files map[string]string) string { return strings.Join(slices.Sorted(maps.Keys(files)), "\n") }
	equalText(t, "the list of files", names(got), names(want))
	for name := range want {
		equalText(t, name, got[name], want[name])
	}
}

func tree(dir string) map[string]string {
	files := map[string]string{}
	for _, path := range Find(dir, "*") {
		files[Must(filepath.Rel(dir, path))] = Read(path)
	}
	return files
}

// scratchModule is testdata/generators with the requirements of examples/garden.
func scratchModule(t *testing.T, extra map[string]string) string {
	dir := Copy("testdata/generators", t.TempDir())
	for _, name := range []string{"go.mod", "go.sum"} {
		Write(filepath.Join(dir, name), Read(Root("examples", "garden", name)))
	}
	for name, text := range extra {
		Write(filepath.Join(dir, name), text)
	}
	return dir
}

func standIn(arguments []string) []string {
	return append([]string{Typekube(), "controller-gen"}, arguments...)
}

func upstream(arguments []string) []string {
	return append([]string{Peer("controller-gen")}, arguments...)
}
