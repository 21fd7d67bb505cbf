//go:build full

package suite

import (
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	. "example.com/conformance/suite/harness"
)

// lintDifferences are the rows of docs/compatibility.md. Each pattern is for `SIDE RULE FILE: SOURCE`,
// where SIDE is the one tool that has the finding. A difference counts for the first that it matches.
var lintDifferences = []struct {
	why, pattern string
	count        int
}{
	{"not part of an API", `^peer \w+ (runtime/catalog|deprecated/errors)/`, 59},
	{"the struct is a string", `^peer nonpointerstructs .* BootstrapTokenString `, 1},
	{"omitzero leaves the struct out", `^peer nonpointerstructs .*omitzero`, 157},
	{"the zero value is null", `^peer (optional|required)fields .* (metav1.Time|runtime.RawExtension|apiextensionsv1.JSON) .*omitzero`, 22},
	{"an imported type refuses its zero value", `^peer (optional|required)fields .* (clusterv1|bootstrapv1)\.\w+ .*omitzero`, 11},
	{"an inlined field is required", `^peer arrayofstruct .* \[\]EnvVar `, 2},
	{"an inlined field is required", `^ours nonpointerstructs .* ControlPlaneClass `, 1},
	{"controller-gen does not read ref()", `^peer defaults .* FieldValueErrorReason `, 2},
	{"a pointer to a list is a list", `^ours ssatags .* \*\[\]`, 1},
}

type lintFinding struct {
	Rule, File string
	Line       int
}

func TestLintFindsWhatKubeAPILinterDoes(t *testing.T) {
	dir := ModuleDir("operators", "sigs.k8s.io/cluster-api/api")
	sides := map[string]map[lintFinding]bool{"ours": ourFindings(dir), "peer": peerFindings(t, dir)}
	counts, shared := make([]int, len(lintDifferences)), 0
	for side, findings := range sides {
		for finding := range findings {
			if sides["ours"][finding] && sides["peer"][finding] {
				shared++
				continue
			}
			source := strings.Fields(strings.Split(Read(filepath.Join(dir, finding.File)), "\n")[finding.Line-1])
			text := fmt.Sprintf("%s %s %s: %s", side, finding.Rule, finding.File, strings.Join(source, " "))
			if row := lintDifference(text); row >= 0 {
				counts[row]++
			} else {
				t.Errorf("line %d: only %s", finding.Line, text)
			}
		}
	}
	for row, difference := range lintDifferences {
		if counts[row] != difference.count {
			t.Errorf("%s: %d differences, want %d", difference.why, counts[row], difference.count)
		}
	}
	t.Logf("%d findings are shared, of the peer's %d and our %d", shared/2, len(sides["peer"]), len(sides["ours"]))
}

// The fixes of a whole real API leave it formatted, compiling, and with the CRDs that it had.
func TestLintFixesAreSafe(t *testing.T) {
	for corpus, module := range map[string]struct{ path, api string }{
		"operators": {"sigs.k8s.io/gateway-api", "apis/v1"},
		"openshift": {"github.com/openshift/api", "operator/v1"},
	} {
		dir := t.TempDir()
		for _, name := range []string{"go.mod", "go.sum"} {
			Write(filepath.Join(dir, name), Read(filepath.Join(Corpus(corpus), name)))
		}
		for _, file := range Must(filepath.Glob(filepath.Join(ModuleDir(corpus, module.path), module.api, "*.go"))) {
			Write(filepath.Join(dir, "v1", filepath.Base(file)), Read(file))
		}
		state := func() []string {
			return []string{Output(dir, "gofmt", "-l", "v1"), Output(dir, Typekube(), "crd", "--max-desc-len", "0")}
		}
		before, found := state(), ourFindings(dir)
		left := Run(dir, Typekube(), "lint", "--fix")
		if !slices.Equal(state(), before) {
			t.Errorf("%s: the fixes changed the formatting or the CRDs", module.path)
		}
		if maps.Equal(ourFindings(dir), found) || strings.Contains(left.Stderr, "`--fix` mends") {
			t.Errorf("%s: one run did not make the fixes", module.path)
		}
		Output(dir, "go", "build", "./v1")
	}
}

func lintDifference(text string) int {
	for row, difference := range lintDifferences {
		if regexp.MustCompile(difference.pattern).MatchString(text) {
			return row
		}
	}
	return -1
}

// ourFindings names each rule as the peer does.
func ourFindings(dir string) map[lintFinding]bool {
	findings := map[lintFinding]bool{}
	for line := range strings.Lines(Run(dir, Typekube(), "lint", "--message-format", "json").Stdout) {
		var finding lintFinding
		Check(json.Unmarshal([]byte(line), &finding))
		finding.Rule = strings.NewReplacer("missing-tag", "jsontags", "-", "").Replace(finding.Rule)
		findings[finding] = true
	}
	return findings
}

func peerFindings(t *testing.T, dir string) map[lintFinding]bool {
	var report struct {
		Issues []struct {
			Text string
			Pos  struct {
				Filename string
				Line     int
			}
		}
	}
	flags := []string{"--path-mode=abs", "--output.json.path=stdout", "--show-stats=false", "--issues-exit-code=0", "./..."}
	Check(json.Unmarshal([]byte(Output(dir, append(KubeAPILinter(t.TempDir()), flags...)...)), &report))
	findings := map[lintFinding]bool{}
	for _, issue := range report.Issues {
		rule, _, _ := strings.Cut(issue.Text, ":")
		findings[lintFinding{rule, Must(filepath.Rel(dir, issue.Pos.Filename)), issue.Pos.Line}] = true
	}
	return findings
}
