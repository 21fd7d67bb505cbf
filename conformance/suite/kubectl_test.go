package suite

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	. "example.com/conformance/suite/harness"
)

// kubectlCase is one kind to take through kubectl's commands.
type kubectlCase struct {
	name, module, pattern string
	// resource names the kind to kubectl, and manifest is an object of it that is called "cluster".
	resource, manifest string
	// field is a string of the manifest whose value is "first".
	field  string
	scales bool
}

func deploymentOf(version string) string {
	return "apiVersion: " + version + `
kind: Deployment
metadata: {name: cluster}
spec:
  selector: {matchLabels: {app: a}}
  template:
    metadata: {labels: {app: a}}
    spec: {subdomain: first, containers: [{name: c, image: "nginx:1"}]}
`
}

func TestKubectlWorksOnKindsServedFromGo(t *testing.T) {
	kubernetes := Corpus("kubernetes")
	for _, c := range []kubectlCase{
		{"core", kubernetes, "k8s.io/api/core/v1", "replicationcontrollers",
			strings.Replace(strings.Replace(deploymentOf("v1"), "Deployment", "ReplicationController", 1), "{matchLabels: {app: a}}", "{app: a}", 1),
			"spec.template.spec.subdomain", true},
		{"apps", kubernetes, "k8s.io/api/apps/v1", "deployments.v1.apps", deploymentOf("apps/v1"), "spec.template.spec.subdomain", true},
		{"apps-beta", kubernetes, "k8s.io/api/apps/v1beta2", "deployments.v1beta2.apps", deploymentOf("apps/v1beta2"), "spec.template.spec.subdomain", true},
		{"openshift", Corpus("openshift"), "github.com/openshift/api/config/v1", "dnses.v1.config.openshift.io",
			"apiVersion: config.openshift.io/v1\nkind: DNS\nmetadata: {name: cluster}\nspec: {baseDomain: first}\n", "spec.baseDomain", false},
		{"example", Root("examples", "garden"), "./...", "beds",
			"apiVersion: garden.example.com/v1\nkind: Bed\nmetadata: {name: cluster}\nspec: {keeper: first, rows: 2}\n", "spec.keeper", false},
	} {
		t.Run(c.name, c.run)
	}
}

func (c kubectlCase) run(t *testing.T) {
	dir := t.TempDir()
	Output(c.module, "go", "mod", "download")
	server := StartServer(dir, c.module, c.pattern)
	defer server.Stop()
	base := []string{Kubernetes("kubectl"), "--kubeconfig=" + server.Kubeconfig, "--cache-dir=" + filepath.Join(dir, "cache")}
	expect := func(code int, want, input string, arguments ...string) {
		t.Helper()
		result := RunWithInput(dir, input, append(base, arguments...)...)
		if result.Code != code || !strings.Contains(result.Stdout+result.Stderr, want) {
			t.Errorf("kubectl %q: want exit %d and %q, got %+v", arguments, code, want, result)
		}
	}
	plural, _, _ := strings.Cut(c.resource, ".")
	apiVersion := strings.Fields(c.manifest)[1]
	object, path := c.resource+"/cluster", "jsonpath={."+c.field+"}"
	with := func(value string) string { return strings.Replace(c.manifest, "first", value, 1) }

	expect(0, plural, "", "api-resources")
	expect(0, "<string>", "", "explain", plural+"."+c.field, "--api-version="+apiVersion)
	expect(1, `unknown field "colour"`, c.manifest+"colour: red\n", "create", "-f", "-")
	expect(0, "created", c.manifest, "create", "--save-config", "-f", "-")

	// The watch prints the object as it is, and then after each change.
	deadline, stop := context.WithTimeout(t.Context(), time.Minute)
	watch := exec.CommandContext(deadline, base[0], append(base[1:], "get", c.resource, "-w", "-o", path+`{"\n"}`)...)
	lines := bufio.NewScanner(Must(watch.StdoutPipe()))
	Check(watch.Start())
	defer watch.Wait()
	defer stop()
	watched := func(want string) {
		t.Helper()
		if !lines.Scan() || lines.Text() != want {
			t.Errorf("get -w printed %q, want %q", lines.Text(), want)
		}
	}
	watched("first")

	expect(0, "", c.manifest, "diff", "-f", "-")
	expect(1, "second", with("second"), "diff", "-f", "-")
	expect(0, "configured", with("second"), "apply", "-f", "-")
	watched("second")
	patch := `"third"`
	for steps := strings.Split(c.field, "."); len(steps) > 0; steps = steps[:len(steps)-1] {
		patch = fmt.Sprintf("{%q:%s}", steps[len(steps)-1], patch)
	}
	expect(0, "patched", "", "patch", object, "--type=merge", "-p", patch)
	watched("third")
	editor := filepath.Join(dir, "editor")
	Check(os.WriteFile(editor, []byte("#!/bin/sh\nsed -i.old s/third/fourth/ \"$1\"\n"), 0o700))
	t.Setenv("KUBE_EDITOR", editor)
	expect(0, "edited", "", "edit", object)
	watched("fourth")

	expect(0, "condition met", "", "wait", object, "--for="+path+"=fourth", "--timeout=30s")
	expect(0, "NAME", "", "get", c.resource)
	expect(0, "Name:", "", "describe", object)
	if c.scales {
		expect(0, "scaled", "", "scale", object, "--replicas=2")
		expect(0, "scaled", "", "scale", object, "--current-replicas=2", "--replicas=3")
		expect(0, "3", "", "get", object, "-o", "jsonpath={.spec.replicas}")
	}
	expect(0, "deleted", "", "delete", object)
	expect(1, "NotFound", "", "get", object)
}

// kubectl sends these in protobuf, and does not try again in JSON.
func TestKubectlCreatesBuiltInKindsFromFlags(t *testing.T) {
	dir := t.TempDir()
	server := StartServer(dir, Corpus("kubernetes"))
	defer server.Stop()
	for arguments, want := range map[string]string{
		"namespace n":                              "phase: Active",
		"configmap c --from-literal=a=b":           "a: b",
		"secret generic s --from-literal=a=b":      "a: Yg==",
		"service clusterip s --tcp=80:8080":        "clusterIP: 10.0.0.",
		"deployment d --image=nginx --replicas=2":  "imagePullPolicy: Always",
		"job j --image=busybox":                    "backoffLimit: 6",
		"role r --verb=get --resource=deployments": "- apps",
	} {
		command := []string{Kubernetes("kubectl"), "--kubeconfig=" + server.Kubeconfig, "--cache-dir=" + filepath.Join(dir, "cache"), "create", "-o", "yaml"}
		if result := Run(dir, append(command, strings.Fields(arguments)...)...); !strings.Contains(result.Stdout, want) {
			t.Errorf("kubectl create %s: want %q, got %+v", arguments, want, result)
		}
	}
}
