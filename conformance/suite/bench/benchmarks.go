package main

import (
	"path/filepath"
	"slices"
	"strings"

	. "example.com/conformance/suite/harness"
)

var benchmarks = []benchmark{
	{name: "swagger-docs, k8s.io/api", rounds: 41, speedup: 12, memory: 1, prepare: swaggerDocs, inputs: swaggerInputs},
	{name: "openapi-gen, k8s.io/api", rounds: 3, speedup: 200, memory: 4, prepare: openAPIGen, inputs: sources("kubernetes", "k8s.io/api/...")},
	{name: "crd, Gateway API", rounds: 11, speedup: 50, memory: 3, prepare: crd(GatewayAPI), inputs: sources("operators", GatewayAPI)},
	{name: "crd, Cluster API", rounds: 11, speedup: 50, memory: 3, prepare: crd(ClusterAPI), inputs: sources("operators", ClusterAPI)},
	{name: "crd, Prometheus operator", rounds: 11, speedup: 50, memory: 3, prepare: crd(PrometheusOperator), inputs: sources("operators", PrometheusOperator)},
	{name: "validate, 10,000 HTTPRoutes", rounds: 5, speedup: 3, prepare: validate, inputs: validateInputs},
	{name: "lint, Cluster API's core", rounds: 11, speedup: 30, memory: 3, code: 1, prepare: lint, inputs: sources("operators", "sigs.k8s.io/cluster-api/api/core/...")},
	{name: "docs, Gateway API v1", rounds: 11, speedup: 30, memory: 3, prepare: docs, inputs: sources("operators", "sigs.k8s.io/gateway-api/apis/v1")},
}

func swaggerDocs(string) (dir string, ours, peer []string) {
	peer = []string{Peer("swaggerpeer")}
	peer = append(peer, slices.DeleteFunc(swaggerInputs(), func(path string) bool { return filepath.Base(path) != "types.go" })...)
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
