// Package suite holds typekube against the upstream tools. Run it with conformance/run; the slow
// checks are in files with the build tag "full".
package suite

import (
	"strings"
	"testing"
)

// equalText reports the first line on which two texts differ.
func equalText(t *testing.T, what, got, want string) {
	t.Helper()
	if got == want {
		return
	}
	gotLines, wantLines := strings.Split(got+"\n(end)", "\n"), strings.Split(want+"\n(end)", "\n")
	line := 0
	for line < min(len(gotLines), len(wantLines))-1 && gotLines[line] == wantLines[line] {
		line++
	}
	before := strings.Join(wantLines[max(0, line-3):line], "\n")
	t.Errorf("%s differs at line %d, after\n%s\n got: %q\nwant: %q", what, line+1, before, gotLines[line], wantLines[line])
}
