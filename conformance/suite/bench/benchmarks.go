package main

import (
	"path/filepath"
	"strings"

	. "example.com/conformance/suite/harness"
)

var benchmarks = []benchmark{
	{name: "swagger-docs, k8s.io/api", rounds: 41, speedup: 10, memory: 1, prepare: swaggerDocs},
	{name: "openapi-gen, k8s.io/api", rounds: 3, speedup: 100, memory: 4, prepare: openAPIGen},
	{name: "crd, Gateway API", rounds: 11, speedup: 30, memory: 3, prepare: crd(GatewayAPI)},
	{name: "crd, Cluster API", rounds: 11, speedup: 30, memory: 3, prepare: crd(ClusterAPI)},
	{name: "crd, Prometheus operator", rounds: 11, speedup: 30, memory: 3, prepare: crd(PrometheusOperator)},
	{name: "validate, 10,000 HTTPRoutes", rounds: 5, speedup: 3, prepare: validate},
	{name: "lint, Cluster API's core", rounds: 11, speedup: 30, memory: 3, code: 1, prepare: lint},
	{name: "docs, Gateway API v1", rounds: 11, speedup: 30, memory: 3, prepare: docs},
}

func swaggerDocs(string) (dir string, ours, peer []string) {
	peer = []string{Peer("swaggerpeer")}
	for _, generated := range Find(ModuleDir("kubernetes", "k8s.io/api"), "types_swagger_doc_generated.go") {
		peer = append(peer, filepath.Join(filepath.Dir(generated), "types.go"))
	}
	return Corpus("kubernetes"), []string{Typekube(), "swagger-docs", "--existing", "--check", "k8s.io/api/..."}, peer
}

func openAPIGen(scratch string) (dir string, ours, peer []string) {
	arguments := []string{"--output-dir", scratch, "--output-pkg", "example.com/openapi", "k8s.io/api/..."}
	return Corpus("kubernetes"), append([]string{Typekube(), "openapi-gen"}, arguments...), append([]string{Peer("openapi-gen")}, arguments...)
}

func crd(paths string) func(scratch string) (dir string, ours, peer []string) {
	return func(scratch string) (dir string, ours, peer []string) {
		ours = append([]string{Typekube(), "crd", "--out", scratch}, strings.Split(paths, ";")...)
		return Corpus("operators"), ours, []string{Peer("controller-gen"), "crd", "paths=" + paths, "output:dir=" + scratch}
	}
}

// lint leaves the peer Go's cache, but its own is in scratch, which each run starts without.
func lint(scratch string) (dir string, ours, peer []string) {
	dir = ModuleDir("operators", "sigs.k8s.io/cluster-api/api")
	return dir, []string{Typekube(), "lint", "./core/..."}, append(KubeAPILinter(scratch), "./core/...")
}
