package suite

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	. "example.com/conformance/suite/harness"
)

func TestDeepCopyIsUpstreamsOnRealAPIs(t *testing.T) {
	for _, api := range []struct{ name, corpus, paths string }{
		{"gateway-api", "operators", "sigs.k8s.io/gateway-api/apis/...;sigs.k8s.io/gateway-api/apisx/..."},
		{"cluster-api", "operators", "sigs.k8s.io/cluster-api/api/..."},
		{"prometheus-operator", "operators", "github.com/prometheus-operator/prometheus-operator/pkg/apis/monitoring/..."},
		{"openshift", "openshift", "github.com/openshift/api/..."},
	} {
		t.Run(api.name, func(t *testing.T) {
			arguments := []string{"object", "paths=" + api.paths, "output:stdout"}
			// On openshift/api upstream exits 1 over map[string]struct{}, but still writes every file.
			want := Run(Corpus(api.corpus), upstream(arguments)...).Stdout
			if want == "" {
				t.Fatal("upstream wrote nothing")
			}
			equalText(t, "deepcopy", Output(Corpus(api.corpus), standIn(arguments)...), want)
			t.Logf("%d files", strings.Count(want, "\npackage "))
		})
	}
}

func TestDeepCopyIsUpstreamsOnEveryNesting(t *testing.T) {
	// Upstream refuses these, or writes code that does not compile.
	failing := regexp.MustCompile(`(\[]|\*)\*(By(Value|Pointer)|IntoOnly|ListByValue|Counter)$|string]Text$`)
	types := nestings([]string{"*", "[]", "map[string]"}, "int", "Plain", "Zone", "Names", "Again", "ToPlain", "Scalar", "Text",
		"PlainAlias", "MapAlias", "OnlyAlias", "ByValue", "ByPointer", "IntoOnly", "ListByValue", "Counter", "Promoted")
	var source strings.Builder
	for i, written := range slices.DeleteFunc(types, failing.MatchString) {
		fmt.Fprintf(&source, "type Field%d struct{ F %s }\n", i, written)
		if strings.Contains(written, "]") {
			fmt.Fprintf(&source, "type Named%d %s\n", i, written)
		}
	}
	compareRuns(t, []string{"object", "paths=./shapes"}, map[string]string{"shapes/nested.go": "package shapes\n" + source.String()})
}

// The module's own test checks that a copy of Bed is equal and shares no memory.
func TestDeepCopyWorksWhereUpstreamFails(t *testing.T) {
	source := "package beyond\n\ntype Nested struct {\n"
	for i, written := range nestings([]string{"*", "[]", "[1]", "map[Text]"}, "Text", "Row", "ToTime", "Corners", "Range[*Row]", "List[Row]") {
		source += fmt.Sprintf("F%d %s\n", i, written)
	}
	dir := scratchModule(t, map[string]string{"beyond/nested.go": source + "}\n"})
	Output(dir, standIn([]string{"object", "paths=./..."})...)
	equalText(t, "gofmt", Output(dir, append([]string{"gofmt", "-d"}, Find(dir, "zz_*.go")...)...), "")
	if result := Run(dir, "go", "test", "./..."); result.Code != 0 {
		t.Error(result.Stdout, result.Stderr)
	}
}

// nestings returns each type under every sequence of up to three wrappers.
func nestings(wrappers []string, types ...string) []string {
	all := slices.Clone(types)
	for range 3 {
		var wrapped []string
		for _, wrapper := range wrappers {
			for _, inner := range types {
				wrapped = append(wrapped, wrapper+inner)
			}
		}
		all, types = append(all, wrapped...), wrapped
	}
	return all
}
