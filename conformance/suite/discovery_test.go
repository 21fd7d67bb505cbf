package suite

import (
	"encoding/json"
	"net/http"
	"slices"
	"strings"
	"testing"

	. "example.com/conformance/suite/harness"
	openapiv2 "github.com/google/gnostic-models/openapiv2"
	"google.golang.org/protobuf/proto"
	"sigs.k8s.io/yaml"
)

const (
	definitionsPath = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions"
	aggregated      = "application/json;g=apidiscovery.k8s.io;v=v2;as=APIGroupDiscoveryList"
	pondDefinition  = `
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: ponds.water.example.com}
spec:
  group: water.example.com
  scope: Cluster
  names: {kind: Pond, plural: ponds, shortNames: [pd], categories: [all]}
  versions:
  - {name: v2beta1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}
  - name: v1
    served: true
    storage: false
    subresources: {status: {}, scale: {specReplicasPath: .spec.fish, statusReplicasPath: .status.fish}}
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            required: [fish]
            properties:
              fish: {type: integer, minimum: -1.5, maximum: 9, exclusiveMaximum: true, multipleOf: 2}
              shape: {type: string, title: Shape, enum: [round, "1"], pattern: "^.", minLength: 1, maxLength: 5}
              plants: {type: array, minItems: 1, maxItems: 3, items: {type: string, format: date}}
              depths: {type: object, minProperties: 1, maxProperties: 2, additionalProperties: {type: number}}
              notes: {type: object, additionalProperties: true}
`
)

func TestDiscoveryAgreesWithTheReference(t *testing.T) {
	reference := StartReference(t.TempDir())
	defer reference.Stop()
	server := StartServer(t.TempDir(), Corpus("kubernetes-1.34"), "k8s.io/api/core/v1")
	defer server.Stop()
	for _, client := range []Client{reference.Client, server.Client} {
		client.Create(definitionsPath, pondDefinition)
	}
	reference.APIServer.Await("ponds are listed", func() bool {
		return strings.Count(Must(reference.Send(http.MethodGet, "/apis", "", "Accept", aggregated)).Body, `"ponds"`) == 2
	})

	compare := func(path, accept string) {
		var bodies []string
		for _, client := range []Client{server.Client, reference.Client} {
			reply := Must(client.Send(http.MethodGet, path, "", "Accept", accept))
			var body map[string]any
			Check(json.Unmarshal([]byte(strings.ReplaceAll(reply.Body, strings.TrimPrefix(client.URL, "https://"), "")), &body))
			// The reference stores some kinds of these groups in versions that it does not serve.
			if slices.Contains([]string{"/apis/apiextensions.k8s.io/v1", "/apis/resource.k8s.io/v1", "/apis/storage.k8s.io/v1"}, path) {
				eachObject(body, func(resource object) { delete(resource, "storageVersionHash") })
			}
			// typekube aggregates no other servers.
			for _, key := range []string{"groups", "items"} {
				if groups, ok := body[key].([]any); ok {
					body[key] = slices.DeleteFunc(groups, func(group any) bool { return strings.Contains(indented(group), "apiregistration.k8s.io") })
				}
			}
			bodies = append(bodies, reply.Header.Get("Content-Type")+indented(body))
		}
		equalText(t, path+" as "+accept, bodies[0], bodies[1])
	}
	var root struct{ Paths []string }
	Check(json.Unmarshal([]byte(server.Get("/")), &root))
	if len(root.Paths) < 40 {
		t.Fatalf("too few paths: %v", root.Paths)
	}
	for _, path := range root.Paths {
		if strings.HasPrefix(path, "/api") {
			compare(path, "application/json")
		}
	}
	compare("/api", aggregated)
	compare("/apis", aggregated+",application/json")
}

func TestEmbeddedDeclarationsHaveTheFieldsOfTheRealTypes(t *testing.T) {
	bare := StartServer(t.TempDir(), t.TempDir())
	defer bare.Stop()
	full := StartServer(t.TempDir(), Corpus("kubernetes-1.34"), "k8s.io/api/core/v1")
	defer full.Stop()
	definitions := func(server *Server) object {
		document := parseObject(server.Get("/openapi/v2"))
		eachObject(document, func(node object) {
			for _, key := range []string{"description", "enum", "x-kubernetes-list-type", "x-kubernetes-group-version-kind"} {
				if _, isField := node[key].(object); !isField {
					delete(node, key)
				}
			}
			delete(node, "ignoreStoreReadErrorWithClusterBreakingPotential")
		})
		return child(document, "definitions")
	}
	ours, theirs := definitions(bare), definitions(full)
	if len(ours) < 30 {
		t.Fatalf("only %d definitions", len(ours))
	}
	for name := range ours {
		equalJSON(t, name, ours[name], theirs[name])
	}
}

func TestServedOpenAPIFollowsDefinitions(t *testing.T) {
	server := StartServer(t.TempDir(), Corpus("kubernetes-1.34"), "k8s.io/api/core/v1")
	defer server.Stop()
	addresses := func() map[string]struct{ ServerRelativeURL string } {
		var index struct {
			Paths map[string]struct{ ServerRelativeURL string }
		}
		Check(json.Unmarshal([]byte(server.Get("/openapi/v3")), &index))
		return index.Paths
	}
	before := addresses()
	etag := Must(server.Send(http.MethodGet, "/openapi/v2", "")).Header.Get("ETag")
	revalidate := func() int { return Must(server.Send(http.MethodGet, "/openapi/v2", "", "If-None-Match", etag)).Code }
	if code := revalidate(); code != http.StatusNotModified {
		t.Errorf("an unchanged document gets %d", code)
	}

	server.Create(definitionsPath, pondDefinition)
	if code := revalidate(); code != http.StatusOK {
		t.Errorf("a changed document gets %d", code)
	}
	// gnostic's own reading of the JSON is the judge of the protobuf.
	encoded := Must(server.Send(http.MethodGet, "/openapi/v2", "", "Accept", "application/com.github.proto-openapi.spec.v2@v1.0+protobuf"))
	got, want := new(openapiv2.Document), Must(openapiv2.ParseDocument([]byte(server.Get("/openapi/v2"))))
	Check(proto.Unmarshal([]byte(encoded.Body), got))
	text := func(document *openapiv2.Document) string {
		return indented(Must(yaml.YAMLToJSON(Must(document.YAMLValue("")))))
	}
	equalText(t, "the protobuf", text(got), text(want))

	const ponds, definition = "apis/water.example.com/v1", definitionsPath + "/ponds.water.example.com"
	first := addresses()[ponds].ServerRelativeURL
	change := `[{"op": "add", "path": "/spec/versions/1/schema/openAPIV3Schema/description", "value": "Still water."}]`
	Must(server.Send(http.MethodPatch, definition, change, "Content-Type", "application/json-patch+json"))
	if after := addresses(); after[ponds].ServerRelativeURL == first || after["api/v1"] != before["api/v1"] {
		t.Errorf("only the hash of %s should have changed: %v", ponds, after)
	}
	if !strings.Contains(server.Get(first), "Still water.") {
		t.Error("an old hash does not lead to the new document")
	}
	Must(server.Send(http.MethodDelete, definition, ""))
	server.Await("the document is gone", func() bool { return !server.Has(first) })
}
