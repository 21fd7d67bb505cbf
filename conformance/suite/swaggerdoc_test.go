package suite

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	. "example.com/conformance/suite/harness"
	"k8s.io/apimachinery/pkg/runtime"
)

var swaggerDocBody = regexp.MustCompile(`(?s)(START HERE[^\n]*\n).*(// AUTO-GENERATED FUNCTIONS END HERE)`)

func TestSwaggerDocFilesComeBackIdentical(t *testing.T) {
	for _, module := range []struct {
		corpus, path string
		files        int
	}{
		{"kubernetes", "k8s.io/api", 58},
		{"openshift", "github.com/openshift/api", 50},
	} {
		t.Run(module.corpus, func(t *testing.T) {
			Output(Corpus(module.corpus), Typekube(), "swagger-docs", "--existing", "--check", module.path+"/...")

			scratch := Copy(ModuleDir(module.corpus, module.path), t.TempDir())
			originals := map[string]string{}
			for _, path := range Find(scratch, "*swagger_doc_generated.go") {
				originals[path] = Read(path)
				Write(path, swaggerDocBody.ReplaceAllString(originals[path], "$1$2"))
			}
			if len(originals) != module.files {
				t.Fatalf("found %d generated files, want %d", len(originals), module.files)
			}
			if code := Run(scratch, Typekube(), "swagger-docs", "--existing", "--check").Code; code != 1 {
				t.Errorf("--check exits %d on the emptied files, want 1", code)
			}
			Output(scratch, Typekube(), "swagger-docs", "--existing")
			for path, original := range originals {
				equalText(t, path, Read(path), original)
			}
		})
	}
}

func TestSwaggerDocStandInPrintsWhatUpstreamDoes(t *testing.T) {
	for _, path := range Find(ModuleDir("kubernetes", "k8s.io/api"), "types.go") {
		var methods, missing strings.Builder
		count := Must(runtime.VerifySwaggerDocsExist(Must(runtime.ParseDocumentationFrom(path)), &missing))
		Check(runtime.WriteSwaggerDocFunc(Must(runtime.ParseDocumentationFrom(path)), &methods))

		equalText(t, path, Output(".", Typekube(), "genswaggertypedocs", "-s", path, "-f", "-"), methods.String())
		verified := Run(".", Typekube(), "genswaggertypedocs", "--type-src="+path, "-v")
		equalText(t, path+" verified", verified.Stdout, missing.String())
		if verified.Code != min(count, 255) {
			t.Errorf("%s: --verify exits %d for %d missing comments", path, verified.Code, count)
		}
	}
}

func TestSwaggerDocAgreesWithUpstreamOnRandomStructs(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var source strings.Builder
	for i := range 3000 {
		fmt.Fprintf(&source, "%stype T%d struct {\n", randomComment(random), i)
		for field := range random.IntN(7) {
			key := fmt.Sprintf("%s%d", strings.Repeat(pick(random, "k", "k", "é"), random.IntN(70)), field)
			tag := pick(random, "", "`json:\"KEY\"`", "`json:\"KEY,omitempty\"`", `"json:\"KEY\""`, "`json:\"-\"`", "`json:\",inline\"`")
			name := fmt.Sprintf(pick(random, "F%d int", "F%d int", "f%d int", "a%[1]d, B%[1]d int", "Embedded%d"), field)
			fmt.Fprintf(&source, "%s%s %s%s\n", randomComment(random), name, strings.ReplaceAll(tag, "KEY", key), pick(random, "", " // trailing"))
		}
		source.WriteString("}\n")
	}
	compareWithSwaggerPeer(t, source.String())
}

// gofmt breaks a column when a key is 2.5 times off the mean before it, and computes that mean in
// floating point, so the keys that sit exactly on the limit are where two programs would part.
func TestSwaggerDocAlignsAsGofmtAtTheRatioItself(t *testing.T) {
	var source strings.Builder
	for short := 18; short <= 100; short += 2 {
		for i, sizes := range [][]int{{short, short * 5 / 2}, {short * 5 / 2, short}, {short, short, short * 5 / 2}, {short * 5 / 2, short * 5 / 2, short * 5 / 2, short}} {
			fmt.Fprintf(&source, "type T%dx%d struct {\n", short, i)
			for field, size := range sizes {
				fmt.Fprintf(&source, "// d\nF%d%s int\n", field, strings.Repeat("k", size-len(`"F0"`)))
			}
			source.WriteString("}\n")
		}
	}
	compareWithSwaggerPeer(t, source.String())
}

func compareWithSwaggerPeer(t *testing.T, declarations string) {
	dir := t.TempDir()
	Write(filepath.Join(dir, "types.go"), "package v1\n\n"+declarations)
	_, got, _ := strings.Cut(Output(dir, Typekube(), "swagger-docs", "--stdout", "."), "START HERE\n")
	got = strings.TrimSuffix(got, "// AUTO-GENERATED FUNCTIONS END HERE\n")
	equalText(t, "methods", strings.TrimSpace(got), strings.TrimSpace(Output(dir, Peer("swaggerpeer"), "types.go")))
}

func randomComment(random *rand.Rand) string {
	var comment strings.Builder
	for range random.IntN(5) {
		text := pick(random, "", "", " ", "  ", "\t") + pick(random, "", "words", "é \"quoted\"", `\"x\" \\ \n`, "+marker", "TODO: x", "a---b", "---", "go:x", "end \t")
		comment.WriteString(pick(random, "// "+text, "// "+text, "//"+text, "/*"+text+"\n"+text+"*/", "// "+text+"\r", "") + "\n")
	}
	return comment.String()
}

func pick[T any](random *rand.Rand, choices ...T) T {
	return choices[random.IntN(len(choices))]
}
