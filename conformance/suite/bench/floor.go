package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	. "example.com/conformance/suite/harness"
)

// floor is what no tool could beat, in milliseconds: starting a program that does nothing, reading
// the inputs, and writing again what lies in scratch.
func floor(inputs []string, scratch string) float64 {
	outputs := map[string]string{}
	for _, path := range Find(scratch, "*") {
		outputs[path] = Read(path)
	}
	var times []float64
	for range 11 {
		empty(scratch)
		start := time.Now()
		Check(exec.Command("true").Run())
		for _, path := range inputs {
			Must(os.ReadFile(path))
		}
		for path, text := range outputs {
			Write(path, text)
		}
		times = append(times, time.Since(start).Seconds()*1000)
	}
	return slices.Sorted(slices.Values(times))[len(times)/2]
}

func empty(dir string) {
	Check(os.RemoveAll(dir))
	Check(os.Mkdir(dir, 0o700))
}

// sources lists the Go files of a corpus's packages that no tool wrote. Their imports are left out.
func sources(corpus, patterns string) func() []string {
	return func() []string {
		list := []string{"go", "list", "-f", "{{range .GoFiles}}{{$.Dir}}/{{.}}\n{{end}}"}
		files := strings.Fields(Output(Corpus(corpus), append(list, strings.Split(patterns, ";")...)...))
		return slices.DeleteFunc(files, func(path string) bool { return strings.Contains(filepath.Base(path), "generated") })
	}
}

// swaggerInputs lists each file of SwaggerDoc methods, and the types that it is checked against.
func swaggerInputs() (files []string) {
	for _, generated := range Find(ModuleDir("kubernetes", "k8s.io/api"), "types_swagger_doc_generated.go") {
		files = append(files, generated, filepath.Join(filepath.Dir(generated), "types.go"))
	}
	return files
}
