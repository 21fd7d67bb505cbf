package main

import (
	"fmt"
	"path/filepath"
	"strings"

	. "example.com/conformance/suite/harness"
)

// route is an HTTPRoute, whose schema has some eighty CEL rules.
const route = `apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata:
  name: route-%[1]d
  labels:
    app: shop
spec:
  parentRefs:
  - name: edge
    sectionName: https
  hostnames:
  - shop-%[1]d.example.com
  rules:
  - matches:
    - path:
        type: PathPrefix
        value: /cart/%[1]d
      headers:
      - name: x-canary
        value: "true"
    filters:
    - type: RequestHeaderModifier
      requestHeaderModifier:
        add:
        - name: x-route
          value: cart
    backendRefs:
    - name: cart
      port: 8080
      weight: 90
    - name: cart-next
      port: 8080
      weight: 10
`

func routeCRD() string {
	return filepath.Join(ModuleDir("operators", "sigs.k8s.io/gateway-api"), "config/crd/standard/gateway.networking.k8s.io_httproutes.yaml")
}

// writeRoutes fills a folder with files of a hundred routes each.
func writeRoutes(dir string, count int) string {
	for first := 0; first < count; first += 100 {
		var text strings.Builder
		for number := first; number < first+100; number++ {
			fmt.Fprintf(&text, "---\n"+route, number)
		}
		Write(filepath.Join(dir, fmt.Sprint(first, ".yaml")), text.String())
	}
	return dir
}

// validate gives kubeconform a schema of the same kind, which has no place for the rules.
func validate(string) (dir string, ours, peer []string) {
	dir = Built("conformance", "validate")
	routes, schemas := writeRoutes(filepath.Join(dir, "routes"), 10000), filepath.Join(dir, "schemas")
	Output(Corpus("operators"), Typekube(), "json-schema", "--out", schemas, "sigs.k8s.io/gateway-api/apis/v1")
	location := filepath.Join(schemas, "{{.Group}}/{{.ResourceKind}}_{{.ResourceAPIVersion}}.json")
	return dir, []string{Typekube(), "validate", "-f", routes, "--crd", routeCRD()}, []string{Peer("kubeconform"), "-schema-location", location, routes}
}

func validateInputs() []string {
	return append(Find(Built("conformance", "validate", "routes"), "*.yaml"), routeCRD())
}
