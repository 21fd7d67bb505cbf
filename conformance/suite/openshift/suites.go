// Package openshift plays openshift/api's suites of valid and invalid objects, by the steps of the
// harness in that repository.
package openshift

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	. "example.com/conformance/suite/harness"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"
)

// Suite is the cases of one file, on one of the CRDs that they apply to.
type Suite struct {
	Name  string
	Cases []Case
	// crd is as the file has it, and version is the one to serve.
	crd     *unstructured.Unstructured
	version string
}

// Case creates an object, and updates it if Updated is set.
type Case struct {
	Name, Initial, Updated, Expected   string
	ExpectedError, ExpectedStatusError string
	InitialCRDPatches                  []any
}

// Load finds the suites of the module in a folder.
func Load(module string) (suites []Suite) {
	manifests := map[string]*unstructured.Unstructured{}
	read := func(path string) *unstructured.Unstructured {
		if manifests[path] == nil {
			manifests[path] = parse(Read(path))
		}
		return manifests[path]
	}
	for _, path := range Find(module, "*.yaml") {
		tests := filepath.Dir(filepath.Dir(path))
		if filepath.Base(tests) != "tests" {
			continue
		}
		var file struct {
			CRDName, Version string
			FeatureGates     []string
			Tests            struct{ OnCreate, OnUpdate []Case }
		}
		Check(yaml.Unmarshal([]byte(Read(path)), &file))
		for _, manifest := range Find(filepath.Join(tests, "../zz_generated.crd-manifests"), "*.yaml") {
			crd := read(manifest)
			states := func(profile, set string) *unstructured.Unstructured {
				return read(filepath.Join(module, "payload-manifests/featuregates", "featureGate-"+profile+"-"+set+".yaml"))
			}
			if crd.GetName() == file.CRDName && hasGates(crd.GetAnnotations(), file.FeatureGates, states) {
				name := fmt.Sprint(Must(filepath.Rel(module, path)), " on ", filepath.Base(manifest))
				suites = append(suites, Suite{name, slices.Concat(file.Tests.OnCreate, file.Tests.OnUpdate), crd, file.Version})
			}
		}
	}
	return suites
}

var profiles = map[string]string{
	"include.release.openshift.io/ibm-cloud-managed":              "Hypershift",
	"include.release.openshift.io/self-managed-high-availability": "SelfManagedHA",
}

// hasGates tells whether a CRD was made with these gates on, and with those that begin with a dash off.
func hasGates(annotations map[string]string, gates []string, states func(profile, set string) *unstructured.Unstructured) bool {
	set := cmp.Or(annotations["release.openshift.io/feature-set"], "Default")
	if set == "CustomNoUpgrade" {
		return !slices.ContainsFunc(gates, func(gate string) bool { return gate[0] == '-' })
	}
	for _, key := range slices.Sorted(maps.Keys(profiles)) {
		if annotations[key] != "true" {
			continue
		}
		releases, _, _ := unstructured.NestedSlice(states(profiles[key], set).Object, "status", "featureGates")
		enabled, _ := releases[0].(map[string]any)["enabled"].([]any)
		return !slices.ContainsFunc(gates, func(gate string) bool {
			name, mustBeOff := strings.CutPrefix(gate, "-")
			return mustBeOff == slices.ContainsFunc(enabled, func(on any) bool { return on.(map[string]any)["name"] == name })
		})
	}
	return true
}

func parse(text string) *unstructured.Unstructured {
	object := &unstructured.Unstructured{}
	Check(yaml.Unmarshal([]byte(text), &object.Object))
	return object
}
