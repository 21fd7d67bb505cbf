//go:build full

package suite

import (
	"fmt"
	"strings"
	"testing"

	. "example.com/conformance/suite/harness"
)

func TestControllerRuntimePassesOnTheStandIns(t *testing.T) {
	variables := LinkStandIns(t.TempDir())
	for name, specs := range map[string]int{"client": 312, "cache": 276, "controller": 32} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			attempts := 1
			if name == "cache" { // Its specs that cancel an informer fail if it syncs first.
				attempts = 2
			}
			result := Run(Corpus("controller-runtime"), with(variables, "go", "test", "-count=1", "-vet=off", "-v",
				"sigs.k8s.io/controller-runtime/pkg/"+name, "-ginkgo.no-color", fmt.Sprint("-ginkgo.flake-attempts=", attempts))...)
			if result.Code != 0 || !strings.Contains(result.Stdout, fmt.Sprintf("-- %d Passed | 0 Failed", specs)) {
				t.Errorf("not all of %d specs pass:\n%s%s", specs, result.Stdout, result.Stderr)
			}
		})
	}
}

func TestKubebuilderProjectPassesOnTheStandIns(t *testing.T) {
	project := scaffold(t)
	variables := LinkStandIns(project)
	output := Output(project, with(variables, "make", "-o", "setup-envtest", "test", "ENVTEST=true")...)
	for _, suite := range []string{"internal/controller", "internal/webhook/v1"} {
		if !strings.Contains(output, "ok  \texample.com/garden/"+suite) {
			t.Errorf("%s did not pass:\n%s", suite, output)
		}
	}
}

// with returns a command that has more variables in its environment.
func with(variables []string, command ...string) []string {
	return append(append([]string{"env"}, variables...), command...)
}
