package suite

import (
	"fmt"
	"strings"
	"testing"

	. "example.com/conformance/suite/harness"
)

// The stable versions in k8s.io/api, all of which the reference server has on.
var stableVersions = []string{
	"v1", "apps/v1", "batch/v1", "networking.k8s.io/v1", "rbac.authorization.k8s.io/v1",
	"admissionregistration.k8s.io/v1", "authentication.k8s.io/v1", "authorization.k8s.io/v1",
	"autoscaling/v1", "autoscaling/v2", "certificates.k8s.io/v1", "coordination.k8s.io/v1",
	"discovery.k8s.io/v1", "events.k8s.io/v1", "flowcontrol.apiserver.k8s.io/v1", "node.k8s.io/v1",
	"policy/v1", "resource.k8s.io/v1", "scheduling.k8s.io/v1", "storage.k8s.io/v1",
}

func TestOpenAPIEqualsKubeAPIServers(t *testing.T) {
	server := StartReference(t.TempDir())
	t.Cleanup(server.Stop)

	t.Run("built-in", func(t *testing.T) {
		ours := writeDocuments(t, Corpus("kubernetes-1.34"), "k8s.io/api/...")
		for _, version := range stableVersions {
			compareDocuments(t, server, ours, version, func(t *testing.T, got, want published) {
				eachObject(want.schemas, dropElementDefaults)
				equalJSON(t, "paths", got.paths, want.paths)
				equalJSON(t, "schemas", withoutAliasedEnums(got.schemas), want.schemas)
			})
		}
	})

	t.Run("custom", func(t *testing.T) {
		postCRDs(t, server, Corpus("kubernetes-1.34"), "./orchard/...")
		ours := writeDocuments(t, Corpus("kubernetes-1.34"), "./orchard/...")
		for _, version := range []string{"old-orchard.example.com/v1", "old-orchard.example.com/v2beta1"} {
			compareDocuments(t, server, ours, version, func(t *testing.T, got, want published) {
				eachObject(want.schemas, dropElementDefaults)
				equalJSON(t, "paths", got.paths, want.paths)
				equalJSON(t, "schemas", withoutMadeUpWords(got.schemas), withoutMadeUpWords(want.schemas))
			})
		}
	})

	// These have another release's meta types, so only their own schemas can be equal.
	t.Run("operator", func(t *testing.T) {
		const pattern = "github.com/prometheus-operator/prometheus-operator/pkg/apis/monitoring/v1"
		postCRDs(t, server, Corpus("operators"), pattern)
		ours := writeDocuments(t, Corpus("operators"), pattern)
		compareDocuments(t, server, ours, "monitoring.coreos.com/v1", func(t *testing.T, got, want published) {
			withoutMadeUpWords(got.schemas)
			for name, schema := range withoutMadeUpWords(want.schemas) {
				if strings.HasPrefix(name, "com.coreos.") {
					equalJSON(t, name, got.schemas[name], schema)
				}
			}
		})
	})
}

// writeDocuments returns a folder with typekube's documents for a pattern.
func writeDocuments(t *testing.T, module, pattern string) string {
	dir := t.TempDir()
	Output(module, Typekube(), "openapi", "--out", dir, pattern)
	return dir
}

// compareDocuments hands over one version's part of our documents and the server's, in v2 and in v3.
func compareDocuments(t *testing.T, server *Reference, ours, version string, compare func(t *testing.T, got, want published)) {
	root := "apis/" + version
	if version == "v1" {
		root = "api/v1"
	}
	for _, spec := range []struct{ name, file, path string }{
		{"v2", "swagger.json", "/openapi/v2"},
		{"v3", "v3/" + strings.ReplaceAll(root, "/", "__") + "_openapi.json", "/openapi/v3/" + root},
	} {
		t.Run(version+" in "+spec.name, func(t *testing.T) {
			got, want := publishedAt("/"+root, Read(ours, spec.file)), publishedAt("/"+root, server.Get(spec.path))
			if want.operations() == 0 {
				t.Fatal("the server publishes nothing")
			}
			compare(t, got, want)
			t.Logf("%d operations, %d schemas", want.operations(), len(want.schemas))
		})
	}
}

// postCRDs gives the server what controller-gen makes of a pattern, and waits until it is published.
func postCRDs(t *testing.T, server *Reference, module, pattern string) {
	dir := t.TempDir()
	Output(module, Peer("controller-gen"), "crd", "paths="+pattern, "output:crd:dir="+dir)
	for _, path := range Find(dir, "*.yaml") {
		spec := child(parseObject(server.Create("/apis/apiextensions.k8s.io/v1/customresourcedefinitions", Read(path))), "spec")
		for _, version := range spec["versions"].([]any) {
			root := fmt.Sprintf("/apis/%s/%s", spec["group"], version.(object)["name"])
			collection := fmt.Sprintf(`"%s/%s"`, root, child(spec, "names")["plural"])
			for _, document := range []string{"/openapi/v3" + root, "/openapi/v2"} {
				server.APIServer.Await("it publishes "+collection, func() bool {
					return strings.Contains(Must(server.Send("GET", document, "")).Body, collection)
				})
			}
		}
	}
}

// withoutMadeUpWords removes the descriptions that the server writes for a custom kind's list and
// embedded objects.
func withoutMadeUpWords(schemas object) object {
	eachObject(schemas, func(node object) {
		if node["x-kubernetes-embedded-resource"] == true {
			delete(child(node, "properties", "apiVersion"), "description")
			delete(child(node, "properties", "kind"), "description")
		}
	})
	for name := range schemas {
		if schemas[strings.TrimSuffix(name, "List")] != nil && strings.HasSuffix(name, "List") {
			delete(child(schemas, name), "description")
			delete(child(schemas, name, "properties", "items"), "description")
		}
	}
	return schemas
}

// withoutAliasedEnums removes the enums that the server lacks: older versions of the group have
// aliases of these types.
func withoutAliasedEnums(schemas object) object {
	for name, field := range map[string]string{
		"MutatingWebhook": "reinvocationPolicy", "NamedRuleWithOperations": "scope", "RuleWithOperations": "scope",
	} {
		if property := child(schemas, "io.k8s.api.admissionregistration.v1."+name, "properties", field); property != nil {
			delete(property, "enum")
			own, _, _ := strings.Cut(property["description"].(string), "Possible enum values:")
			property["description"] = strings.TrimSpace(own)
		}
	}
	return schemas
}
