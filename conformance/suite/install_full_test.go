//go:build full

package suite

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "example.com/conformance/suite/harness"
)

// Both ways build in Cargo's target folder, where most is built already. PROFILE=dev makes them quicker.
func TestInstalledCopiesGenerateAndServe(t *testing.T) {
	t.Run("git", func(t *testing.T) {
		root := t.TempDir()
		Output(root, "cargo", "install", "--locked", "--git", "file://"+snapshot(), "typekube", "--root", root,
			"--target-dir", Built(), "--profile", cmp.Or(os.Getenv("PROFILE"), "release"))
		generatesAndServes(t, filepath.Join(root, "bin", "typekube"))
	})

	// This comes last, since it also puts the checkout's own binary back in the target folder.
	t.Run("archive", func(t *testing.T) {
		root := t.TempDir()
		Output(root, "tar", "-xzf", strings.TrimSpace(Output(root, Root("packaging", "archive"))), "--strip-components=1")
		typekube := filepath.Join(root, "bin", "typekube")
		project := generatesAndServes(t, typekube)

		printed := Output(project, filepath.Join(root, "stand-ins", "controller-gen"), "crd", "paths=./...", "output:stdout")
		equalText(t, "the stand-in's CRD", printed, Read(project, bedsFile))
		Output(project, typekube, "link", "--controller-tools-version=v1", "bin")
		Check(os.Remove(filepath.Join(project, "bin", "controller-gen-v1")))
		equalText(t, "the stand-ins", Output(root, "ls", "stand-ins"), Output(project, "ls", "bin"))

		complete := `source share/bash-completion/completions/typekube
			COMP_WORDS=(typekube generate --ch) COMP_CWORD=2; _typekube typekube --ch generate; echo "${COMPREPLY[@]}"`
		equalText(t, "the completion", Output(root, "bash", "-c", complete), "--check\n")
		if page := Read(root, "share/man/man1/typekube.1"); !strings.Contains(page, `typekube\-generate(1)`) {
			t.Errorf("the man page does not name generate:\n%s", page)
		}
	})
}

const bedsFile = "config/crd/bases/garden.example.com_beds.yaml"

// generatesAndServes tries a binary on a copy of the example with nothing generated, and returns the copy.
func generatesAndServes(t *testing.T, typekube string) string {
	project := Copy(Root("examples", "garden"), t.TempDir())
	swaggerDoc := filepath.Join(project, "api", "v1", "zz_generated.swagger_doc.go")
	committed := Read(swaggerDoc)
	Check(os.Remove(swaggerDoc))

	Output(project, typekube, "init")
	Write(filepath.Join(project, "typekube.toml"), Read(project, "typekube.toml")+"[generate.swagger-docs]\n")
	Output(project, typekube, "generate")
	equalText(t, "the SwaggerDoc file", Read(swaggerDoc), committed)
	equalText(t, "the CRD", Read(project, bedsFile), Output(project, Peer("controller-gen"), "crd", "paths=./...", "output:stdout"))
	equalText(t, "the deepcopy file", Read(project, "api/v1/zz_generated.deepcopy.go"), Output(project, Peer("controller-gen"), "object", "paths=./...", "output:stdout"))

	server := StartInstalledServer(typekube, t.TempDir(), project)
	defer server.Stop()
	if beds := server.Get("/apis/garden.example.com/v1/beds"); !strings.Contains(beds, `"BedList"`) {
		t.Errorf("the list of beds is %s", beds)
	}
	return project
}

// snapshot commits the checkout's files as they are now to a repository of its own. That keeps its
// place from run to run, so that Cargo builds it again only after a change.
func snapshot() string {
	repository := Built("conformance", "snapshot.git")
	Output(".", "git", "init", "--quiet", "--bare", repository)
	git := []string{"git", "--git-dir", repository, "--work-tree", ".", "-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgSign=false"}
	Output(Root(), append(git, "add", "--all")...)
	if Output(Root(), append(git, "status", "--porcelain")...) != "" {
		Output(Root(), append(git, "commit", "--message", "Snapshot")...)
	}
	return repository
}
