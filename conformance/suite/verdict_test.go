package suite

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"testing"

	. "example.com/conformance/suite/harness"
)

type mapping = map[string]any

// jury is typekube and the reference, which have to give each request the same verdict.
type jury struct {
	*testing.T
	ours      Client
	reference *Reference
}

func TestVerdicts(t *testing.T) {
	ours, reference := startServer(t), StartReference(t.TempDir())
	t.Cleanup(reference.Stop)
	t.Run("formats", func(t *testing.T) { jury{t, ours, reference}.formats() })
	t.Run("schemas", func(t *testing.T) { jury{t, ours, reference}.schemas() })
	t.Run("objects", func(t *testing.T) { jury{t, ours, reference}.objects() })
}

// formats shows that the samples of the unit tests have the real verdicts.
func (jury jury) formats() {
	var samples map[string]map[string][]string
	Check(json.Unmarshal([]byte(Read(Root("crates/text/src/format/samples.json"))), &samples))
	properties := mapping{}
	for format := range samples {
		properties[format] = mapping{"type": "string", "format": format}
	}
	path := jury.define("formats", mapping{"type": "object", "properties": properties})
	for format, verdicts := range samples {
		for verdict, texts := range verdicts {
			for _, text := range texts {
				if jury.ask(http.MethodPost, path+"?dryRun=All", thing("formats", "a", mapping{format: text})) != (verdict == "valid") {
					jury.Errorf("%q is not %s as %s", text, verdict, format)
				}
			}
		}
	}
}

func (jury jury) schemas() {
	accepted := 0
	for seed := range uint64(1000) {
		dice := dice{rand.New(rand.NewPCG(seed, 1))}
		crd := definition("schemas", dice.schema(3))
		version := crd["spec"].(mapping)["versions"].([]any)[0].(mapping)
		dice.spoil(version["schema"].(mapping)["openAPIV3Schema"].(mapping))
		if jury.ask(http.MethodPost, definitions+"?dryRun=All", crd) {
			accepted++
		}
	}
	if accepted < 100 || accepted > 900 {
		jury.Errorf("%d schemas were accepted, which tests too little", accepted)
	}
}

// objects stores values under a schema without constraints, adds the constraints, and updates them.
func (jury jury) objects() {
	dice, strict := dice{rand.New(rand.NewPCG(1, 2))}, mapping{}
	for index := range 60 {
		strict[fmt.Sprint("f", index)] = dice.schema(3)
	}
	path := jury.define("objects", mapping{"type": "object", "x-kubernetes-preserve-unknown-fields": true})
	fields, stored := slices.Repeat(slices.Sorted(maps.Keys(strict)), 6), []any{}
	for index, name := range fields {
		stored = append(stored, dice.value(strict[name].(mapping)))
		jury.ask(http.MethodPost, path, thing("objects", fmt.Sprint("o", index), mapping{name: stored[index]}))
	}
	tightened := definition("objects", mapping{"type": "object", "properties": strict})
	if !jury.ask(http.MethodPatch, definitions+"/objects.example.com", tightened) {
		jury.Fatal("the strict schema is refused")
	}
	jury.reference.APIServer.Await("the strict schema applies", func() bool {
		return strings.Contains(verdict(jury.reference.Client, http.MethodPost, path+"?dryRun=All&fieldValidation=Strict", thing("objects", "a", mapping{"odd": 1})), "400")
	})
	for index, name := range fields {
		schema := strict[name].(mapping)
		jury.ask(http.MethodPost, path+"?dryRun=All", thing("objects", "a", mapping{name: stored[index]}))
		for range 3 {
			change := mapping{"spec": mapping{name: dice.vary(stored[index], schema)}}
			if !jury.ask(http.MethodPatch, fmt.Sprint(path, "/o", index, "?dryRun=All"), change) && jury.Failed() {
				jury.Fatalf("the schema is %s\nand the old value %s", Must(json.Marshal(schema)), Must(json.Marshal(stored[index])))
			}
		}
	}
}

// define serves a kind with this spec, and returns the path of its objects.
func (jury jury) define(plural string, spec mapping) string {
	path := "/apis/example.com/v1/" + plural
	jury.ask(http.MethodPost, definitions, definition(plural, spec))
	jury.reference.APIServer.Await(plural+" are served", func() bool { return jury.reference.Has(path) })
	return path
}

// ask tells whether the request was granted.
func (jury jury) ask(method, path string, body mapping) bool {
	got, want := verdict(jury.ours, method, path, body), verdict(jury.reference.Client, method, path, body)
	if got != want {
		jury.Errorf("%s %s\n got %s\nwant %s", method, Must(json.Marshal(body["spec"])), got, want)
	}
	return want[0] == '2'
}

// verdict is an answer's code, and its causes in order or else its spec.
func verdict(client Client, method, path string, body mapping) string {
	contentType := map[string]string{http.MethodPost: "application/json", http.MethodPatch: "application/merge-patch+json"}[method]
	reply := Must(client.Send(method, path, string(Must(json.Marshal(body))), "Content-Type", contentType))
	var answer struct {
		Spec    any
		Details struct {
			Causes []struct{ Field, Reason, Message string }
		}
	}
	Check(json.Unmarshal([]byte(reply.Body), &answer))
	lines := append(reply.Header.Values("Warning"), string(Must(json.Marshal(answer.Spec))))
	for _, cause := range answer.Details.Causes {
		// These quote a whole object, Go's libraries, or a whole schema as Go holds it.
		if cause.Field == "patch" || strings.Contains(cause.Message, "regular expression") || strings.Contains(cause.Message, "are allowed at the root") {
			cause.Message = ""
		}
		lines = append(lines, fmt.Sprint(cause))
	}
	slices.Sort(lines)
	return fmt.Sprint(reply.Code, "\n", strings.Join(slices.Compact(lines), "\n"))
}

func definition(plural string, spec mapping) mapping {
	root := mapping{"type": "object", "properties": mapping{"spec": spec, "metadata": mapping{"type": "object"}}}
	version := mapping{"name": "v1", "served": true, "storage": true, "subresources": mapping{"status": mapping{}}, "schema": mapping{"openAPIV3Schema": root}}
	return mapping{"metadata": mapping{"name": plural + ".example.com"}, "spec": mapping{
		"group": "example.com", "scope": "Cluster", "names": mapping{"kind": "K" + plural, "plural": plural}, "versions": []any{version},
	}}
}

func thing(plural, name string, spec mapping) mapping {
	return mapping{"apiVersion": "example.com/v1", "kind": "K" + plural, "metadata": mapping{"name": name}, "spec": spec}
}
