//go:build full

package suite

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "example.com/conformance/suite/harness"
)

// scaffold returns a new project with two versions of a kind, and every sort of webhook.
func scaffold(t *testing.T) string {
	project := Must(filepath.EvalSymlinks(t.TempDir()))
	for _, step := range []string{
		"init --domain example.com --repo example.com/garden --project-name garden",
		"create api --group garden --version v1 --kind Bed --resource --controller --make=false",
		"create api --group garden --version v2 --kind Bed --resource --controller=false --make=false",
		"create webhook --group garden --version v1 --kind Bed --defaulting --programmatic-validation --conversion --spoke v2 --make=false",
	} {
		Output(project, append([]string{Kubebuilder()}, strings.Fields(step)...)...)
	}
	return project
}

func TestKubebuilderProjectGetsTheSameFilesFromEitherTool(t *testing.T) {
	ours := scaffold(t)
	theirs := Copy(ours, t.TempDir())

	// The Makefile installs the controller-gen that it pins.
	Output(theirs, "make", "manifests", "generate")

	Output(ours, Typekube(), "link", "bin")
	for range 3 {
		// A change in bin makes the Makefile check its tools again.
		Write(filepath.Join(ours, "bin", "manager"), "")
		Check(os.Remove(filepath.Join(ours, "bin", "manager")))
		if result := Run(ours, "make", "manifests", "generate"); result.Code != 0 || strings.Contains(result.Stderr, "warning[") {
			t.Fatalf("make exits %d and says:\n%s", result.Code, result.Stderr)
		}
		if Read(ours, "bin", "controller-gen") != Read(Typekube()) {
			t.Fatal("make replaced the stand-in")
		}
	}

	for _, dir := range []string{ours, theirs} {
		Check(os.RemoveAll(filepath.Join(dir, "bin")))
	}
	equalTrees(t, ours, theirs)
	for _, generated := range []string{"api/v2/zz_generated.deepcopy.go", "config/crd/bases/garden.example.com_beds.yaml", "config/webhook/manifests.yaml"} {
		if Read(ours, generated) == "" {
			t.Errorf("%s is empty", generated)
		}
	}
	Output(ours, "go", "build", "./...")
}

func TestInitAndGenerateRestoreAKubebuilderProject(t *testing.T) {
	dir := scaffold(t)
	// The year of the headers is not the one that the Makefile would give now.
	Output(dir, "make", "manifests", "generate", "YEAR=2019")
	Check(os.RemoveAll(filepath.Join(dir, "bin")))
	generated := Find(dir, "zz_generated.deepcopy.go")
	for _, name := range []string{"crd/bases/garden.example.com_beds.yaml", "rbac/role.yaml", "webhook/manifests.yaml"} {
		generated = append(generated, filepath.Join(dir, "config", name))
	}
	restores(t, dir, generated)

	// The files alone say enough.
	for _, name := range []string{"Makefile", "typekube.toml"} {
		Check(os.Remove(filepath.Join(dir, name)))
	}
	restores(t, dir, generated)
}
