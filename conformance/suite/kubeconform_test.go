package suite

import (
	"path/filepath"
	"strings"
	"testing"

	. "example.com/conformance/suite/harness"
)

const deployment = `apiVersion: apps/v1
kind: Deployment
metadata: {name: web, creationTimestamp: null}
spec:
  selector: {matchLabels: {app: web}}
  strategy: {rollingUpdate: {maxSurge: 25%, maxUnavailable: 1}}
  template:
    metadata: {creationTimestamp: null, labels: {app: web}}
    spec:
      containers:
      - name: web
        imagePullPolicy: Always
        ports: [{containerPort: 80}]
        resources: {limits: {cpu: 0.5, memory: 1Gi}, requests: {cpu: 1}}
status: {}
`

const service = `apiVersion: v1
kind: Service
metadata: {name: web}
spec: {type: null, ports: [{port: 80, targetPort: http}]}
`

const recursive = `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: beds.garden.example.com}
spec:
  group: garden.example.com
  scope: Cluster
  names: {kind: Bed, plural: beds}
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        properties: {spec: {properties: {rows: {type: integer, default: 1}, tags: {items: {type: string}}}}}
`

const grove = `apiVersion: old-orchard.example.com/v1
kind: Grove
metadata: {name: east, creationTimestamp: null}
spec:
  trees: 3
  pickers: null
  tools: [ladder, saw]
  water: 2Ki
  thinned: 10
  planted: null
  shed: {apiVersion: v1, kind: ConfigMap, data: {a: b}}
`

// kubeconform returns a way to validate with the schemas of some packages, and with no others.
func kubeconform(t *testing.T, module string, patterns ...string) func(input string, arguments ...string) Result {
	dir := t.TempDir()
	Output(module, append([]string{Typekube(), "json-schema", "--out", dir}, patterns...)...)
	location := filepath.Join(dir, "{{.Group}}/{{.ResourceKind}}_{{.ResourceAPIVersion}}.json")
	return func(input string, arguments ...string) Result {
		command := []string{Peer("kubeconform"), "-strict", "-summary", "-schema-location", location}
		return RunWithInput(dir, input, append(command, arguments...)...)
	}
}

func TestKubeconformJudgesManifestsByOurSchemas(t *testing.T) {
	validate := kubeconform(t, Corpus("kubernetes-1.34"), "k8s.io/api/apps/v1", "k8s.io/api/core/v1",
		"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1", "./orchard/...")

	if result := validate(strings.Join([]string{deployment, service, recursive, grove}, "---\n")); !strings.Contains(result.Stdout, "Valid: 4,") {
		t.Errorf("good manifests are refused:\n%s", result.Stdout)
	}
	for _, mistake := range []struct{ manifest, good, bad, named string }{
		{deployment, "status:", "statuss:", "statuss"},
		{deployment, "containerPort: 80", "containerPort: 80, hostport: 1", "hostport"},
		{deployment, "containerPort: 80", "containerPort: http", "containerPort"},
		{deployment, "Always", "Often", "imagePullPolicy"},
		{deployment, "maxUnavailable: 1", "maxUnavailable: 1.5", "maxUnavailable"},
		{deployment, "{matchLabels: {app: web}}", "null", "selector"},
		{service, "port: 80, ", "", "port"},
		{recursive, "type: integer", "tipe: integer", "tipe"},
		{grove, "name: east", "nam: east", "nam"},
		{grove, "trees: 3", "trees: 0", "trees"},
		{grove, "trees: 3", "trees: 3\n  fruit: Plum", "fruit"},
		{grove, "saw", "ladder", "tools"},
		{grove, "2Ki", "lots", "water"},
		{grove, "kind: ConfigMap, ", "", "kind"},
	} {
		result := validate(strings.Replace(mistake.manifest, mistake.good, mistake.bad, 1))
		if !strings.Contains(result.Stdout, "Invalid: 1,") || !strings.Contains(result.Stdout, mistake.named) {
			t.Errorf("%q in place of %q gives:\n%s", mistake.bad, mistake.good, result.Stdout)
		}
	}
}

func TestKubeconformTakesWhatTheServerHolds(t *testing.T) {
	server := StartReference(t.TempDir())
	t.Cleanup(server.Stop)
	server.Create("/apis/apps/v1/namespaces/kube-system/deployments", strings.NewReplacer("- name: web", "- name: web\n        image: web", "cpu: 1", "cpu: 0.1").Replace(deployment))
	objects := Output(Root(), Kubernetes("kubectl"), "--kubeconfig", server.Kubeconfig, "--cache-dir", t.TempDir(),
		"get", "--all-namespaces", "--show-managed-fields", "--output", "yaml",
		"deployments,services,configmaps,namespaces,clusterroles,rolebindings,flowschemas,leases,servicecidrs")

	result := kubeconform(t, Corpus("kubernetes-1.34"), "k8s.io/api/...")(objects)
	if result.Code != 0 || strings.Contains(result.Stdout, " Valid: 0,") {
		t.Error("the server's objects are refused")
	}
	t.Log(result.Stdout)
}
