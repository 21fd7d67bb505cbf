// Package harness finds and runs the programs and corpora that the checks and benchmarks compare.
//
// A step of set-up that fails panics: nothing after it could be trusted.
package harness

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
)

// The packages of the operators corpus, as controller-gen's paths option takes them.
const (
	GatewayAPI         = "sigs.k8s.io/gateway-api/apis/...;sigs.k8s.io/gateway-api/apisx/..."
	ClusterAPI         = "sigs.k8s.io/cluster-api/api/..."
	PrometheusOperator = "github.com/prometheus-operator/prometheus-operator/pkg/apis/monitoring/..."
)

// Must returns the value of a step of set-up that has to succeed.
func Must[T any](value T, err error) T {
	Check(err)
	return value
}

// Check ends the run if a step of set-up failed.
func Check(err error) {
	if err != nil {
		panic(err)
	}
}

// Root returns a path in the repository.
func Root(elements ...string) string {
	_, here, _, _ := runtime.Caller(0)
	return filepath.Join(append([]string{here, "../../../.."}, elements...)...)
}

// Built returns a path in Cargo's target folder.
func Built(elements ...string) string {
	target := os.Getenv("CARGO_TARGET_DIR")
	if !filepath.IsAbs(target) {
		target = Root(cmp.Or(target, "target"))
	}
	return filepath.Join(append([]string{target}, elements...)...)
}

// Typekube returns the release build of the command under test.
func Typekube() string { return Built("release", "typekube") }

// Corpus returns the folder of a module that pins real APIs, with all that it requires downloaded.
func Corpus(name string) string {
	dir := Root("conformance", name)
	once("download "+name, func() { Output(dir, "go", "mod", "download") })
	return dir
}

// ModuleDir returns where the source of one of a corpus's modules is.
func ModuleDir(corpus, module string) string {
	return strings.TrimSpace(Output(Corpus(corpus), "go", "list", "-m", "-f", "{{.Dir}}", module))
}

// Peer returns the pinned build of an upstream tool.
func Peer(name string) string {
	bin := Built("conformance", "bin") + string(filepath.Separator)
	once("peers", func() { Output(Corpus("peers"), "go", "build", "-o", bin, "tool", "./swaggerpeer") })
	return bin + name
}

// Kubebuilder returns the pinned build of kubebuilder. It has a module of its own, so that its
// requirements do not raise those of the peers.
func Kubebuilder() string {
	path := Built("conformance", "bin", "kubebuilder")
	once("kubebuilder", func() { Output(Corpus("kubebuilder"), "go", "build", "-o", path, "sigs.k8s.io/kubebuilder/v4") })
	return path
}

// CRDRefDocs returns the pinned build of crd-ref-docs, which has a module of its own too.
func CRDRefDocs() string {
	path := Built("conformance", "bin", "crd-ref-docs")
	once("crd-ref-docs", func() { Output(Corpus("crd-ref-docs"), "go", "build", "-o", path, "github.com/elastic/crd-ref-docs") })
	return path
}

// KubeAPILinter returns the command that runs the pinned kube-api-linter with its default rules and
// with its cache in a folder. It too has a module of its own.
func KubeAPILinter(cache string) []string {
	dir, path := Corpus("kube-api-linter"), Built("conformance", "bin", "kube-api-linter")
	once("kube-api-linter", func() {
		Output(dir, "go", "build", "-o", path, "sigs.k8s.io/kube-api-linter/cmd/golangci-lint-kube-api-linter")
	})
	return []string{"env", "GOLANGCI_LINT_CACHE=" + cache, path, "run", "--allow-parallel-runners", "--config", filepath.Join(dir, "golangci.yml")}
}

// Result is how a command ended.
type Result struct {
	Stdout, Stderr string
	Code           int
}

// Run runs a command in a folder, whatever its exit code.
func Run(dir string, command ...string) Result {
	return RunWithInput(dir, "", command...)
}

// RunWithInput is Run with text on standard input.
func RunWithInput(dir, input string, command ...string) Result {
	var stdout, stderr bytes.Buffer
	process := exec.Command(command[0], command[1:]...)
	process.Dir, process.Stdin, process.Stdout, process.Stderr = dir, strings.NewReader(input), &stdout, &stderr
	if err := process.Run(); !errors.As(err, new(*exec.ExitError)) {
		Check(err)
	}
	return Result{stdout.String(), stderr.String(), process.ProcessState.ExitCode()}
}

// Output runs a command that has to succeed, and returns its standard output.
func Output(dir string, command ...string) string {
	result := Run(dir, command...)
	if result.Code != 0 {
		panic(fmt.Sprintf("%q in %s exited %d:\n%s", command, dir, result.Code, result.Stderr))
	}
	return result.Stdout
}

var steps sync.Map

func once(name string, step func()) {
	first, _ := steps.LoadOrStore(name, sync.OnceFunc(step))
	first.(func())()
}
