//go:build full

package suite

import (
	"path/filepath"
	"strings"
	"testing"

	. "example.com/conformance/suite/harness"
)

func TestCRDsAreUpstreamsWithEachOption(t *testing.T) {
	header := Must(filepath.Abs("testdata/generators/hack/header.yaml.txt"))
	for _, api := range realAPIs {
		for _, option := range []string{
			"allowDangerousTypes=true", "ignoreUnexportedFields=true", "generateEmbeddedObjectMeta=true", "omitToolVersion=true",
			"maxDescLen=0", "maxDescLen=70", "maxDescLen=-1", "crdVersions=v1", "year=2026,headerFile=" + header,
			"deprecatedV1beta1CompatibilityPreserveUnknownFields=true", "deprecatedV1beta1CompatibilityPreserveUnknownFields=false",
		} {
			t.Run(api.name+"/"+filepath.Base(option), func(t *testing.T) { compareCRDs(t, api, "crd:"+option) })
		}
	}
}

// Several of OpenShift's kinds have no storage version, so its packages are taken one at a time.
func TestCRDsAreUpstreamsOnEachOpenShiftPackage(t *testing.T) {
	compared := 0
	for _, path := range packagesThatLoad("openshift", "github.com/openshift/api/.../v...") {
		arguments := []string{"crd:allowDangerousTypes=true", "paths=" + path, "output:stdout"}
		got, want := Run(Corpus("openshift"), standIn(arguments)...), Run(Corpus("openshift"), upstream(arguments)...)
		if want.Code != 0 {
			t.Logf("%s: upstream exits %d, and we %d", path, want.Code, got.Code)
			continue
		}
		equalText(t, path, got.Stdout, want.Stdout)
		compared += strings.Count(want.Stdout, "\nkind: CustomResourceDefinition\n")
	}
	if compared == 0 {
		t.Error("upstream wrote nothing")
	}
	t.Logf("%d CRDs", compared)
}
