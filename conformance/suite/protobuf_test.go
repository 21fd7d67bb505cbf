package suite

import (
	"encoding/json"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	. "example.com/conformance/suite/harness"
)

// An outcome is what the objects example says to one request.
type outcome struct {
	Object any
	Error  string
}

// ask sends requests to the objects example, which reads the types of some packages in a corpus.
func ask(t *testing.T, corpus string, requests []map[string]any, patterns ...string) []outcome {
	t.Helper()
	var input strings.Builder
	for _, request := range requests {
		Check(json.NewEncoder(&input).Encode(request))
	}
	result := RunWithInput(Corpus(corpus), input.String(), append([]string{Built("release", "examples", "objects")}, patterns...)...)
	var outcomes []outcome
	for line := range strings.Lines(result.Stdout) {
		var one outcome
		Check(json.Unmarshal([]byte(line), &one))
		outcomes = append(outcomes, one)
	}
	if len(outcomes) != len(requests) {
		t.Fatalf("%d answers to %d requests:\n%s", len(outcomes), len(requests), result.Stderr)
	}
	return outcomes
}

// indented writes JSON text, or a value, with sorted keys and one field to a line.
func indented(value any) string {
	if text, ok := value.([]byte); ok {
		value = nil
		Check(json.Unmarshal(text, &value))
	}
	return string(Must(json.MarshalIndent(value, "", " ")))
}

func TestProtobufOfADefinitionDecodesToItsJSONTwin(t *testing.T) {
	const corpus, module = "kubernetes-1.34", "k8s.io/apiextensions-apiserver"
	fixture := filepath.Join(ModuleDir(corpus, module), "pkg/apis/testdata/HEAD/apiextensions.k8s.io.v1.CustomResourceDefinition")
	request := map[string]any{"definition": "io.k8s.apiextensions-apiserver.pkg.apis.apiextensions.v1.CustomResourceDefinition", "file": fixture + ".pb"}
	got := ask(t, corpus, []map[string]any{request}, module+"/pkg/apis/apiextensions/v1")[0]
	equalText(t, fixture, got.Error+indented(got.Object), indented([]byte(Read(fixture+".json"))))
}

func TestProtobufFixturesDecodeToTheirJSONTwins(t *testing.T) {
	groupName := regexp.MustCompile(`const GroupName = "(.*)"`)
	for _, corpus := range []string{"kubernetes", "kubernetes-1.34"} {
		dir := ModuleDir(corpus, "k8s.io/api")
		// A fixture is named GROUP.VERSION.KIND, and a definition after the folder.
		definitions := map[string]string{}
		for _, register := range Must(filepath.Glob(filepath.Join(dir, "*/*/register.go"))) {
			folders := strings.Split(Must(filepath.Rel(dir, register)), string(filepath.Separator))
			group := groupName.FindStringSubmatch(Read(register))[1]
			if group == "" {
				group = "core"
			}
			definitions[group+"."+folders[1]] = "io.k8s.api." + folders[0] + "." + folders[1]
		}
		meta := Read(ModuleDir(corpus, "k8s.io/apimachinery"), "pkg/apis/meta/v1/types.go") + "type WatchEvent struct"

		fixtures := Must(filepath.Glob(filepath.Join(dir, "testdata/HEAD/*.pb")))
		var requests []map[string]any
		for _, fixture := range fixtures {
			name := strings.TrimSuffix(filepath.Base(fixture), ".pb")
			kind := filepath.Ext(name)
			definition := definitions[strings.TrimSuffix(name, kind)] + kind
			if strings.Contains(meta, "type "+kind[1:]+" struct") {
				definition = "io.k8s.apimachinery.pkg.apis.meta.v1" + kind
			}
			requests = append(requests, map[string]any{"definition": definition, "file": fixture})
		}
		if len(fixtures) < 100 {
			t.Fatalf("%s has only %d fixtures", dir, len(fixtures))
		}
		for i, got := range ask(t, corpus, requests, "k8s.io/api/...", "k8s.io/apimachinery/pkg/apis/meta/v1") {
			twin := Read(strings.TrimSuffix(fixtures[i], ".pb") + ".json")
			equalText(t, fixtures[i], got.Error+indented(got.Object), indented([]byte(twin)))
		}
		t.Logf("%s: %d fixtures", corpus, len(fixtures))
	}
}
