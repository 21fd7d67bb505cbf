package suite

import (
	"encoding/json"
	"maps"
	"net/http"
	"regexp"
	"strings"
	"testing"

	. "example.com/conformance/suite/harness"
	"sigs.k8s.io/yaml"
)

// builtInCase is an entry of testdata/builtin.yaml.
type builtInCase struct {
	Name, Base, Path, AlsoAt string
	With                     map[string]any
	Then                     []map[string]any
}

func TestBuiltInKindsAreDefaultedRefusedAndShownAsByTheRealServer(t *testing.T) {
	reference := StartReference(t.TempDir())
	defer reference.Stop()
	server := StartServer(t.TempDir(), Corpus("kubernetes-1.34"))
	defer server.Stop()

	var cases []builtInCase
	Check(yaml.Unmarshal([]byte(Read("testdata/builtin.yaml")), &cases))
	byName := map[string]builtInCase{}
	for _, c := range cases {
		if base, isBased := byName[c.Base]; isBased {
			c.Path, c.With = base.Path, mergedOver(base.With, c.With)
		}
		byName[c.Name] = c
		compare := func(method, path string, body any, headers ...string) {
			t.Helper()
			text := ""
			if body != nil {
				text = string(Must(json.Marshal(body)))
			}
			got, want := Must(server.Send(method, path, text, headers...)), Must(reference.Send(method, path, text, headers...))
			equalText(t, c.Name+": "+method+" "+text, withoutWhatVaries(got), withoutWhatVaries(want))
		}
		show := func(collection string) {
			compare(http.MethodGet, collection+"/"+c.Name+"?includeObject=None", nil, "Accept", "application/json;as=Table;v=v1;g=meta.k8s.io")
		}
		named := mergedOver(c.With, map[string]any{"metadata": map[string]any{"name": c.Name}})
		compare(http.MethodPost, c.Path, named, "Content-Type", "application/json")
		show(c.Path)
		for _, patch := range c.Then {
			compare(http.MethodPatch, c.Path+"/"+c.Name, patch, "Content-Type", "application/merge-patch+json")
			show(c.Path)
		}
		if c.AlsoAt != "" {
			compare(http.MethodGet, c.AlsoAt+"/"+c.Name, nil)
			show(c.AlsoAt)
		}
	}
}

// mergedOver applies a merge patch to a copy of an object.
func mergedOver(object, patch map[string]any) map[string]any {
	merged := map[string]any{}
	maps.Copy(merged, object)
	for key, value := range patch {
		switch value := value.(type) {
		case nil:
			delete(merged, key)
		case map[string]any:
			below, _ := merged[key].(map[string]any)
			merged[key] = mergedOver(below, value)
		default:
			merged[key] = value
		}
	}
	return merged
}

var (
	uidsAndAges = regexp.MustCompile(`[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|\d{4}-\d\d-\d\dT[0-9:]{8}Z|\b\d+s\b`)
	// The real server follows its refusal to change a Pod with a diff of Go values.
	podDiff = regexp.MustCompile(`(previously negative\))\\n(\\.|[^"])*`)
)

// withoutWhatVaries also leaves out the descriptions of columns, which are prose.
func withoutWhatVaries(reply Reply) string {
	var object map[string]any
	Check(json.Unmarshal([]byte(podDiff.ReplaceAllString(uidsAndAges.ReplaceAllString(reply.Body, "X"), "$1")), &object))
	metadata, _ := object["metadata"].(map[string]any)
	delete(metadata, "resourceVersion")
	columns, _ := object["columnDefinitions"].([]any)
	for _, column := range columns {
		delete(column.(map[string]any), "description")
	}
	return strings.Join([]string{http.StatusText(reply.Code), string(Must(yaml.Marshal(object)))}, "\n")
}
