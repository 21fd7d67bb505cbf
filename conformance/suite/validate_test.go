package suite

import (
	"path/filepath"
	"strings"
	"testing"

	. "example.com/conformance/suite/harness"
)

func TestValidateJudgesTheExamplesOfGatewayAPI(t *testing.T) {
	module := ModuleDir("operators", "sigs.k8s.io/gateway-api")
	for _, channel := range []string{"standard", "experimental"} {
		validate := func(path string) Result {
			return Run(Corpus("kubernetes-1.34"), Typekube(), "validate", "k8s.io/api/core/v1", "-f", path, "--crd", filepath.Join(module, "config/crd", channel))
		}
		result := validate(filepath.Join(module, "examples", channel))
		if result.Code != 0 {
			t.Errorf("%s examples are refused:\n%s", channel, result.Stderr)
		}
		folder := filepath.Join(module, "hack/invalid-examples", channel)
		refusals, files := validate(folder).Stderr, Find(folder, "*.yaml")
		for _, file := range files {
			if !strings.Contains(refusals, "--> "+file+":") {
				t.Errorf("%s is accepted", file)
			}
		}
		if len(files) == 0 || strings.Count(refusals, "error[invalid]") != strings.Count(refusals, "--> ") {
			t.Errorf("not all of %d files are refused for being invalid:\n%s", len(files), refusals)
		}
		t.Logf("%s: %d invalid files; examples: %s", channel, len(files), result.Stdout)
	}
}
