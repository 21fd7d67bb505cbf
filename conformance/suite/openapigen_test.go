package suite

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"

	. "example.com/conformance/suite/harness"
)

func TestOpenAPIGenIsUpstreamsOnOddTypes(t *testing.T) {
	compareOpenAPIGen(t, func() string { return openAPIGenModule(t, nil) },
		"--go-header-file=hack/header.txt", "--output-model-name-file=zz_generated.model_name.go", "--output-file=zz.go", "-v", "0", "--logtostderr", "./api/...")
}

func TestOpenAPIGenIsUpstreamsOnRandomTypes(t *testing.T) {
	random := rand.New(rand.NewPCG(11, 12))
	files := map[string]string{"random/v1/doc.go": "// +k8s:openapi-gen=true\npackage v1\n", "random/v1/types.go": randomBuiltInTypes(random)}
	compareOpenAPIGen(t, func() string { return openAPIGenModule(t, files) }, "-r", "report.txt", "./random/...")
}

// Upstream fails on each of these, or writes code that does not compile.
func TestOpenAPIGenCompilesWhereUpstreamFails(t *testing.T) {
	dir := openAPIGenModule(t, map[string]string{"beyond/v1/doc.go": "// +k8s:openapi-gen=true\npackage v1\n", "beyond/v1/types.go": `package v1

type Span[T any] struct{ Low *T }

// +mapType=atomic
// +structType=atomic
// +k8s:openapi-gen=x-kubernetes-quote:"a"
type Bed struct {
	Rows  Span[int32]
	Spans Span[Span[Bed]]
	Any   []any
	Rune  rune
	Inner struct {
		X int "json:\"x\""
	}
	Shadowed "json:\"\""
}

type Shadowed struct{ Rune string }
`})
	Output(dir, Typekube(), "openapi-gen", "--output-dir=out", "--output-pkg=example.com/out", "./beyond/v1")
	equalText(t, "gofmt", Output(dir, "gofmt", "-s", "-d", "out"), "")
	Output(dir, "go", "vet", "./out")
}

// compareOpenAPIGen runs each tool in a folder that prepare returns, and compares all that it leaves.
func compareOpenAPIGen(t *testing.T, prepare func() string, arguments ...string) {
	ours, theirs := prepare(), prepare()
	arguments = append([]string{"--output-dir", "out", "--output-pkg", "example.com/out/openapi"}, arguments...)
	want := Output(theirs, append([]string{Peer("openapi-gen")}, arguments...)...)
	equalText(t, "the report", Output(ours, append([]string{Typekube(), "openapi-gen"}, arguments...)...), want)
	equalTrees(t, ours, theirs)
	t.Logf("%d definitions", strings.Count(Read(Find(filepath.Join(theirs, "out"), "*.go")[0]), "\nfunc schema_"))
}

// openAPIGenModule is testdata/openapigen with the requirements of the kubernetes corpus.
func openAPIGenModule(t *testing.T, extra map[string]string) string {
	dir := Copy("testdata/openapigen", corpusModule(t, "kubernetes"))
	for name, text := range extra {
		Write(filepath.Join(dir, name), text)
	}
	return dir
}

// corpusModule is an empty module with the requirements of a corpus.
func corpusModule(t *testing.T, corpus string) string {
	dir := t.TempDir()
	for _, name := range []string{"go.mod", "go.sum"} {
		Write(filepath.Join(dir, name), Read(Corpus(corpus), name))
	}
	return dir
}

func randomBuiltInTypes(random *rand.Rand) string {
	var source strings.Builder
	source.WriteString("package v1\n")
	leaves := strings.Fields("string bool int uint8 int16 uint32 int64 float32 []byte interface{}")
	for i := range 40 {
		fmt.Fprintf(&source, "%s%stype N%d string\nconst (\n", randomComment(random), pick(random, "", "// +enum\n", "// +enum\n// +default=\"\"\n"), i)
		for value := range random.IntN(4) {
			name := fmt.Sprintf("N%dV%d", i, value)
			fmt.Fprintf(&source, "%s%s N%d = %q\n", pick(random, "", fmt.Sprintf("// %s is%s.\n// +x\n", name, strings.Repeat("  so", value))), name, i, pick(random, "a", "B", "a b", "é", `"`)+fmt.Sprint(value))
		}
		source.WriteString(")\n")
		leaves = append(leaves, fmt.Sprint("N", i))
	}
	for i := range 400 {
		fmt.Fprintf(&source, "%s%stype T%d struct {\n", randomComment(random), pick(random, "", "", "// +union\n", "// +structType=atomic\n"), i)
		if i > 0 && random.IntN(3) == 0 {
			fmt.Fprintf(&source, "%sT%d %s\n", pick(random, "", "*"), random.IntN(i), pick(random, "`json:\"\"`", "`json:\",inline\"`", "", "`json:\"e"+fmt.Sprint(i)+"\"`"))
		}
		for field := range random.IntN(6) {
			written := pick(random, "", "", "*", "[]", "[]*", "map[string]", "map[N0][]", "[2]") + pick(random, pick(random, leaves...), fmt.Sprint("*T", random.IntN(400)))
			marker := pick(random, "", "", "// +optional\n", "// +required\n", "// +listType=map\n// +listMapKey=a\n// +listMapKey=b\n", "// +unionDeprecated\n", "// +unionDiscriminator\n")
			if strings.HasPrefix(written, "*") {
				marker += pick(random, "", "// +default=12345678\n", "// +default=ref(Some)\n", "// +default=[{\"b\":1,\"a\":\"<\"}]\n")
			}
			name := fmt.Sprintf("%s%dx%d", pick(random, "F", "IP", "f", "Long"+strings.Repeat("g", random.IntN(60))), i, field)
			tag := pick(random, "", "KEY", "KEY,omitempty", "KEY,omitzero", "KEY,string", "-", ",omitempty")
			tag = strings.ReplaceAll(tag, "KEY", pick(random, strings.ToLower(name), strings.ToLower(name[:1])+name[1:]))
			fmt.Fprintf(&source, "%s%s%s %s `json:%q`%s\n", randomComment(random), marker, name, written, tag, pick(random, "", " // trailing"))
		}
		source.WriteString("}\n")
	}
	return source.String()
}
