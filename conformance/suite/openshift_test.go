package suite

import (
	"testing"

	. "example.com/conformance/suite/harness"
	"example.com/conformance/suite/openshift"
)

// Some cases expect the words of an older release. Each that fails here has to fail on the reference.
func TestOpenShiftSuitesPassWhereTheyPassOnTheReference(t *testing.T) {
	const cases, passingOnReference = 4366, 4248
	ours, total, passed := startServer(t), 0, 0
	reference := StartReference(t.TempDir())
	t.Cleanup(reference.Stop)
	for _, suite := range openshift.Load(ModuleDir("openshift", "github.com/openshift/api")) {
		failing, failures := suite, []error{}
		failing.Cases = nil
		for index, err := range suite.Play(ours) {
			if total++; err == nil {
				passed++
			} else {
				failing.Cases, failures = append(failing.Cases, suite.Cases[index]), append(failures, err)
			}
		}
		if len(failures) == 0 {
			continue
		}
		for index, err := range failing.Play(reference.Client) {
			if err == nil {
				t.Errorf("%s: %s: %v", suite.Name, failing.Cases[index].Name, failures[index])
			}
		}
	}
	if total != cases || passed != passingOnReference {
		t.Errorf("%d of %d cases pass; on the reference %d of %d do", passed, total, passingOnReference, cases)
	}
}
