package main

import (
	"path/filepath"

	. "example.com/conformance/suite/harness"
)

var benchmarks = []benchmark{
	{name: "swagger-docs, k8s.io/api", rounds: 41, speedup: 10, memory: 1, prepare: swaggerDocs},
}

func swaggerDocs(string) (dir string, ours, peer []string) {
	peer = []string{Peer("swaggerpeer")}
	for _, generated := range Find(ModuleDir("kubernetes", "k8s.io/api"), "types_swagger_doc_generated.go") {
		peer = append(peer, filepath.Join(filepath.Dir(generated), "types.go"))
	}
	return Corpus("kubernetes"), []string{Typekube(), "swagger-docs", "--existing", "--check", "k8s.io/api/..."}, peer
}
