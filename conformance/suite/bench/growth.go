package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	. "example.com/conformance/suite/harness"
)

// growthTarget is the most that ten times the input may multiply time and memory by.
const growthTarget = 12

// kindsPerPackage makes the number of packages grow with the kinds.
const kindsPerPackage = 20

const kindPackage = `// +kubebuilder:object:generate=true
// +groupName=group%d.example.com
package v1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
`

// kind has ' for each backquote.
const kind = `
// Bed%[1]d is a patch of soil.
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
type Bed%[1]d struct {
	metav1.TypeMeta   'json:",inline"'
	metav1.ObjectMeta 'json:"metadata,omitempty"'
	Spec   Bed%[1]dSpec   'json:"spec"'
	Status Bed%[1]dStatus 'json:"status,omitempty"'
}

// +kubebuilder:object:root=true
type Bed%[1]dList struct {
	metav1.TypeMeta 'json:",inline"'
	metav1.ListMeta 'json:"metadata,omitempty"'
	Items []Bed%[1]d 'json:"items"'
}

// +kubebuilder:validation:XValidation:rule="self.rows <= %[1]d || has(self.crop)"
type Bed%[1]dSpec struct {
	// rows is how many rows it has.
	// +kubebuilder:validation:Minimum=1
	Rows int32 'json:"rows"'
	// crop is what grows in it.
	// +kubebuilder:validation:Enum=kale;pea
	Crop string 'json:"crop,omitempty"'
}

type Bed%[1]dStatus struct {
	// +listType=map
	// +listMapKey=type
	Conditions []metav1.Condition 'json:"conditions,omitempty"'
}
`

const generateAll = "[generate]\npackages = [\"./api/...\"]\n[generate.deepcopy]\n[generate.crd]\nout = \"out\"\n"

// growth compares typekube with itself on a tenth of the input.
func growth() (met bool) {
	fmt.Printf("\ngrowth, ten times the input: target at most %d×\n", growthTarget)
	met = true
	for _, job := range []struct {
		name      string
		count     int
		write     func(dir string, count int) string
		arguments []string
	}{
		{"crd, kinds", 10_000, writeKinds, []string{"crd", "--out", "out", "./api/..."}},
		{"generate, kinds", 10_000, writeKinds, []string{"generate"}},
		{"validate, manifests", 100_000, writeRoutes, []string{"validate", "-f", ".", "--crd", routeCRD()}},
	} {
		small, large := measureOn(job.write, job.count/10, job.arguments), measureOn(job.write, job.count, job.arguments)
		time, memory := large.milliseconds/small.milliseconds, large.mebibytes/small.mebibytes
		isMet := max(time, memory) <= growthTarget
		fmt.Printf("  %s\n", job.name)
		fmt.Printf("    %-7d %9.1f ms %7.1f MiB\n", job.count/10, small.milliseconds, small.mebibytes)
		fmt.Printf("    %-7d %9.1f ms %7.1f MiB\n", job.count, large.milliseconds, large.mebibytes)
		fmt.Printf("    ratio   %9.1f ×  %7.1f ×    met: %t\n", time, memory, isMet)
		met = met && isMet
	}
	return met
}

// measureOn writes the input anew for each round, so that no round finds the output of another.
func measureOn(write func(dir string, count int) string, count int, arguments []string) sample {
	root := Must(os.MkdirTemp("", "typekube-bench"))
	defer os.RemoveAll(root)
	var samples []sample
	for round := range 5 {
		dir := write(filepath.Join(root, fmt.Sprint(round)), count)
		samples = append(samples, benchmark{}.measure(dir, append([]string{Typekube()}, arguments...), filepath.Join(dir, "out")))
	}
	return median(samples)
}

// writeKinds makes a module that requires what the example does.
func writeKinds(dir string, count int) string {
	for _, name := range []string{"go.mod", "go.sum"} {
		Write(filepath.Join(dir, name), Read(Root("examples", "garden", name)))
	}
	Write(filepath.Join(dir, "typekube.toml"), generateAll)
	for first := 0; first < count; first += kindsPerPackage {
		var text strings.Builder
		fmt.Fprintf(&text, kindPackage, first)
		for number := first; number < first+kindsPerPackage; number++ {
			fmt.Fprintf(&text, strings.ReplaceAll(kind, "'", "`"), number)
		}
		Write(filepath.Join(dir, "api", fmt.Sprint("group", first), "v1", "types.go"), text.String())
	}
	return dir
}
