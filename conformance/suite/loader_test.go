package suite

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	. "example.com/conformance/suite/harness"
)

func TestLoaderAgreesWithGoList(t *testing.T) {
	vendored := Copy(Root("examples", "garden"), t.TempDir())
	Output(vendored, "go", "mod", "vendor")
	for dir, patterns := range map[string][]string{
		Corpus("kubernetes"): {"./...", "k8s.io/api/...", "k8s.io/apimachinery/.../v1", "golang.org/x/net/..."},
		Corpus("openshift"):  {"github.com/openshift/api/..."},
		Corpus("operators"):  {"sigs.k8s.io/cluster-api/api/...", "sigs.k8s.io/gateway-api/apis..."},
		vendored:             {"./...", "k8s.io/..."},
	} {
		const format = "{{if .GoFiles}}{{.ImportPath}} {{.Dir}} {{join .GoFiles \",\"}}{{end}}"
		want := sortedLines(Output(dir, append([]string{"go", "list", "-e", "-find", "-f", format}, patterns...)...))
		got := sortedLines(Output(dir, append([]string{Built("release", "examples", "list")}, patterns...)...))
		equalText(t, strings.Join(patterns, " "), got, want)
	}
}

func TestLoaderDownloadsAMissingModule(t *testing.T) {
	Corpus("kubernetes")
	cache, proxy := t.TempDir(), strings.TrimSpace(Output(".", "go", "env", "GOMODCACHE"))
	t.Setenv("GOMODCACHE", cache)
	t.Setenv("GOFLAGS", "-modcacherw")
	t.Setenv("GONOSUMDB", "*")
	list := Built("release", "examples", "list")

	t.Setenv("GOPROXY", "off")
	refused := Run(Root("examples", "garden"), list, "gopkg.in/inf.v0")
	if refused.Code == 0 || !strings.Contains(refused.Stderr, "go mod download gopkg.in/inf.v0@v0.9.1") {
		t.Errorf("with no proxy: %+v", refused)
	}

	t.Setenv("GOPROXY", "file://"+filepath.Join(proxy, "cache", "download"))
	for dir, pattern := range map[string]string{Root("examples", "garden"): "gopkg.in/inf.v0", t.TempDir(): "k8s.io/api/apps/v1@v0.37.2"} {
		if listed := Output(dir, list, pattern); !strings.Contains(listed, " "+cache) {
			t.Errorf("%s: %s", pattern, listed)
		}
	}
}

func sortedLines(text string) string {
	lines := map[string]bool{}
	for line := range strings.Lines(text) {
		lines[line] = true
	}
	delete(lines, "\n")
	return strings.Join(slices.Sorted(maps.Keys(lines)), "")
}
