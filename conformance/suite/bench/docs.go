package main

import (
	"path/filepath"

	. "example.com/conformance/suite/harness"
)

// Both write Markdown, since crd-ref-docs has no HTML. It takes a folder and not a pattern.
func docs(scratch string) (dir string, ours, peer []string) {
	source := filepath.Join(ModuleDir("operators", "sigs.k8s.io/gateway-api"), "apis", "v1")
	config := Root("conformance", "crd-ref-docs", "config.yaml")
	ours = []string{Typekube(), "docs", "--out", scratch, "sigs.k8s.io/gateway-api/apis/v1/..."}
	// The module's go.work names folders that a download lacks.
	peer = []string{"env", "GOWORK=off", CRDRefDocs(), "--source-path", source, "--config", config, "--renderer", "markdown", "--output-path", scratch}
	return Corpus("operators"), ours, peer
}
