package suite

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	. "example.com/conformance/suite/harness"
	"sigs.k8s.io/yaml"
)

func TestCRDsAreUpstreamsOnRealAPIs(t *testing.T) {
	for _, api := range realAPIs {
		t.Run(api.name, func(t *testing.T) { compareCRDs(t, api, "crd") })
	}
}

func compareCRDs(t *testing.T, api realAPI, generator string) {
	ours, theirs := t.TempDir(), t.TempDir()
	arguments := []string{generator, "paths=" + api.kinds}
	Output(Corpus(api.corpus), upstream(append(arguments, "output:dir="+theirs))...)
	Output(Corpus(api.corpus), standIn(append(arguments, "output:dir="+ours))...)
	if len(tree(theirs)) == 0 {
		t.Fatal("upstream wrote nothing")
	}
	equalTrees(t, ours, theirs)
	t.Logf("%d files", len(tree(theirs)))
}

func TestCRDsAreUpstreamsOnOddKinds(t *testing.T) {
	for _, arguments := range []string{
		"crd:allowDangerousTypes=true paths=./kinds/...",
		"crd:allowDangerousTypes=true,generateEmbeddedObjectMeta=true,maxDescLen=25,headerFile=hack/header.yaml.txt,year=2026 paths=./kinds/...",
		// The first kind uses a type of v1, which from then on gives versions too.
		"crd:allowDangerousTypes=true paths=./kinds/v1beta1 output:stdout",
	} {
		compareRuns(t, strings.Fields(arguments), nil)
	}
}

func TestRecursiveTypesAreUpstreamsWhenAllowed(t *testing.T) {
	t.Setenv("TYPEKUBE_ALLOW", "recursive-type")
	source := kindHeader + "type Spec struct {\n// Twigs.\nTwigs []Spec `json:\"twigs\"`\n// Next.\nNext *Spec `json:\"next\"`\nLoop Loop `json:\"loop\"`\n}\ntype Loop map[string]Loop\n"
	compareRuns(t, []string{"crd", "paths=./random"}, map[string]string{"random/types.go": source, "random/shared/types.go": "package shared\n"})
}

func TestCRDsAreUpstreamsOnRandomTypes(t *testing.T) {
	for seed := range uint64(4) {
		api := randomAPI{random: rand.New(rand.NewPCG(seed, 13))}
		shared := "package shared\n" + api.declare("shared", 40)
		source := kindHeader + api.declare("", 60) + "type Spec struct {\n" + api.fields("", 250) + "}\n"
		compareRuns(t, []string{"crd", "paths=./random"}, map[string]string{"random/types.go": source, "random/shared/types.go": shared})
	}
}

func TestFeatureGatesGiveOpenShiftsSchemas(t *testing.T) {
	const gateAnnotation = "feature-gate.release.openshift.io/"
	files := Find(filepath.Join(ModuleDir("openshift", "github.com/openshift/api"), "config/v1/zz_generated.featuregated-crd-manifests"), "*.yaml")
	for _, path := range files {
		want := readCRD(path)
		var gates []string
		for annotation := range want.Metadata.Annotations {
			if gate, isGate := strings.CutPrefix(annotation, gateAnnotation); isGate {
				gates = append(gates, gate)
			}
		}
		out := t.TempDir()
		Output(Corpus("openshift"), Typekube(), "crd", "github.com/openshift/api/config/v1", "--feature-gates="+strings.Join(gates, ","), "--out", out)
		plural, group, _ := strings.Cut(want.Metadata.Name, ".")
		if got := readCRD(filepath.Join(out, group+"_"+plural+".yaml")); !reflect.DeepEqual(got.Spec, want.Spec) {
			equalText(t, path, string(Must(yaml.Marshal(got.Spec))), string(Must(yaml.Marshal(want.Spec))))
		}
	}
	if len(files) < 40 {
		t.Errorf("only %d manifests", len(files))
	}
	t.Logf("%d manifests", len(files))
}

type manifest struct {
	Metadata struct {
		Name        string
		Annotations map[string]string
	}
	Spec any
}

func readCRD(path string) (crd manifest) {
	Check(yaml.Unmarshal([]byte(Read(path)), &crd))
	return crd
}

const kindHeader = `// +groupName=random.example.com
package v1

import (
	"example.com/garden/random/shared"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

type Kind struct {
	metav1.TypeMeta   "json:\",inline\""
	metav1.ObjectMeta "json:\"metadata\""
	Spec Spec "json:\"spec\""
}
`

// randomAPI writes types that upstream accepts, each using only those before it.
type randomAPI struct {
	random   *rand.Rand
	declared []randomType
}

type randomType struct {
	pkg, name string
	// class is the JSON type, and items that of a list that is written out.
	class, items string
}

var markersByClass = map[string][]string{
	"":        {"XValidation:rule=\"a > 'b'\",message=`say \"no\"`", "XValidation:rule=c,reason=FieldValueRequired,fieldPath=.a,optionalOldSelf=true", "XPreserveUnknownFields"},
	"string":  {"MaxLength=9", "MinLength:=0", "Pattern=`^a{1,2}$`", "Pattern=^b", "Format=uri", "Format=date", "Enum=a;12h;1.10;y;010", `Enum={"x y", ""}`},
	"integer": {"Minimum=-1", "Maximum=1e7", "Maximum=9223372036854775807", "ExclusiveMaximum=true", "MultipleOf=2", "Enum=1;2", "Format=int64"},
	"array":   {"MaxItems=3", "MinItems=1", "UniqueItems=false"},
	"object":  {"MinProperties=1", "MinProperties=2", "MaxProperties=5"},
}

func (api *randomAPI) declare(pkg string, count int) string {
	var source strings.Builder
	for range count {
		name := fmt.Sprint("T", len(api.declared))
		written, seen := api.use(pkg)
		if api.random.IntN(3) == 0 {
			written, seen = "struct {\n"+api.fields(pkg, api.random.IntN(4))+"}", randomType{class: "struct"}
		}
		fmt.Fprintf(&source, "\n%s%stype %s %s\n", randomComment(api.random), api.markers(seen), name, strings.TrimPrefix(written, "*"))
		api.declared = append(api.declared, randomType{pkg: pkg, name: name, class: seen.class})
	}
	return source.String()
}

func (api *randomAPI) fields(pkg string, count int) string {
	var source strings.Builder
	for i := range count {
		written, seen := api.use(pkg)
		markers := api.markers(seen) + pick(api.random, "", "", "// +optional\n", "// +required\n", "// +k8s:required\n", "// +nullable\n", "// +kubebuilder:title=A title\n",
			"// +kubebuilder:default={}\n", "// +kubebuilder:default:={a: {1, 2}, b: \"on\"}\n", "// +default=1000000\n", "// +kubebuilder:example=a;b\n")
		tag := fmt.Sprint(pick(api.random, "f", "F", "f_"), i, pick(api.random, "", ",omitempty", ",omitzero"))
		fmt.Fprintf(&source, "%s%s%sF%d %s `json:%q`\n", pick(api.random, "", "// +kubebuilder:validation:Optional\n\n"), randomComment(api.random), markers, i, written, tag)
	}
	return source.String()
}

// use returns a type as it is written in pkg, and what upstream knows of it there.
func (api *randomAPI) use(pkg string) (string, randomType) {
	written, seen := "string", randomType{class: "string"}
	switch choice := api.random.IntN(5); {
	case choice == 0:
		written, seen = pick(api.random, "int", "int32", "uint64", "byte"), randomType{class: "integer"}
	case choice > 1 && len(api.declared) > 0:
		seen = api.declared[api.random.IntN(len(api.declared))]
		written = seen.name
		if seen.pkg != pkg {
			written = "shared." + written
			if seen.class == "string" || seen.class == "integer" {
				seen.class = ""
			}
		}
	}
	switch api.random.IntN(6) {
	case 0:
		return "[]*" + written, randomType{class: "array", items: seen.class}
	case 1:
		return "map[string]" + written, randomType{class: "object"}
	case 2:
		return "*" + written, seen
	}
	return written, seen
}

func (api *randomAPI) markers(seen randomType) string {
	var lines strings.Builder
	for range api.random.IntN(4) {
		prefix, class := "// +kubebuilder:validation:", pick(api.random, "", seen.class, seen.class)
		if seen.items != "" && api.random.IntN(3) == 0 {
			prefix, class = prefix+"items:", seen.items
		}
		if choices := markersByClass[class]; choices != nil {
			lines.WriteString(prefix + pick(api.random, choices...) + "\n")
		}
	}
	switch seen.class {
	case "array":
		lines.WriteString(pick(api.random, "", "// +listType=set\n", "// +listMapKey=b\n// +listType=map\n// +listMapKey=a\n"))
	case "object":
		lines.WriteString(pick(api.random, "", "// +mapType=atomic\n", "// +mapType=granular\n"))
	case "struct":
		lines.WriteString(pick(api.random, "", "// +structType=atomic\n"))
	}
	return lines.String()
}
