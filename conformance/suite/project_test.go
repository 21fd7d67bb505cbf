package suite

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	. "example.com/conformance/suite/harness"
)

func TestInitAndGenerateRestoreRealModules(t *testing.T) {
	for _, module := range []struct {
		corpus, path string
		// The globs of the files that have to come back, and how many each matches.
		files     map[string]int
		leftAlone []string
	}{
		{"kubernetes", "k8s.io/api", map[string]int{"*swagger_doc_generated.go": 58, "zz_generated.model_name.go": 60}, []string{"deepcopy-gen"}},
		{"openshift", "github.com/openshift/api", map[string]int{"*swagger_doc_generated.go": 50}, []string{"made by codegen", "fork of controller-gen"}},
		{"operators", "k8s.io/apiextensions-apiserver", map[string]int{"zz_generated.openapi.go": 1}, []string{"deepcopy-gen"}},
	} {
		t.Run(module.corpus, func(t *testing.T) {
			dir := Copy(ModuleDir(module.corpus, module.path), t.TempDir())
			// apiextensions-apiserver has a true orphan there: model names that no marker asks for.
			Check(os.RemoveAll(filepath.Join(dir, "examples")))
			var generated []string
			for glob, count := range module.files {
				found := Find(dir, glob)
				if len(found) != count {
					t.Errorf("found %d of %s, want %d", len(found), glob, count)
				}
				generated = append(generated, found...)
			}
			restores(t, dir, generated)
			for _, words := range module.leftAlone {
				if settings := Read(dir, "typekube.toml"); !strings.Contains(settings, words) {
					t.Errorf("no comment says %q:\n%s", words, settings)
				}
			}
		})
	}
}

// restores runs `init` and empties the files, or the bodies of SwaggerDoc files. Then `generate` has
// to bring them back and touch no other file.
func restores(t *testing.T, dir string, generated []string) {
	t.Helper()
	Output(dir, Typekube(), "init")
	t.Log(Read(dir, "typekube.toml"))
	Output(dir, Typekube(), "generate", "--check")

	want, longAgo := tree(dir), time.Unix(1e9, 0)
	for name := range want {
		Check(os.Chtimes(filepath.Join(dir, name), longAgo, longAgo))
	}
	emptied := map[string]bool{}
	for _, path := range generated {
		text := ""
		if strings.Contains(filepath.Base(path), "swagger_doc") {
			text = swaggerDocBody.ReplaceAllString(Read(path), "$1$2")
		}
		Write(path, text)
		emptied[Must(filepath.Rel(dir, path))] = true
	}
	if code := Run(dir, Typekube(), "generate", "--check").Code; code != 1 {
		t.Errorf("--check exits %d on the emptied files, want 1", code)
	}

	Output(filepath.Dir(generated[0]), Typekube(), "generate")
	got := tree(dir)
	if len(got) != len(want) {
		t.Errorf("there are %d files, want %d", len(got), len(want))
	}
	for name := range want {
		equalText(t, name, got[name], want[name])
		if !emptied[name] && !Must(os.Stat(filepath.Join(dir, name))).ModTime().Equal(longAgo) {
			t.Errorf("%s was touched", name)
		}
	}
}

func TestASlowRunShowsProgressOnlyOnATerminal(t *testing.T) {
	dir := t.TempDir()
	// This `go` downloads nothing, and takes until it is told to end.
	Write(filepath.Join(dir, "go"), "#!/bin/sh\nuntil [ -e '"+dir+"/end' ]; do sleep 0.05; done\n")
	Check(os.Chmod(filepath.Join(dir, "go"), 0o755))
	defer Write(filepath.Join(dir, "end"), "")
	command := []string{"env", "TERM=xterm", "PATH=" + dir + ":" + os.Getenv("PATH"), Typekube(), "crd", "slow.invalid@v1.0.0"}

	piped := Start(dir, command...)
	defer piped.Stop()
	// script gives it a terminal.
	onTerminal := Start(dir, "script", "-qfc", "'"+strings.Join(command, "' '")+"'", os.DevNull)
	defer onTerminal.Stop()
	onTerminal.Await("it shows progress", func() bool { return strings.Contains(onTerminal.Log(), "2s downloading slow.invalid@v1.0.0") })
	if piped.Log() != "" {
		t.Errorf("without a terminal it printed %q", piped.Log())
	}

	Write(filepath.Join(dir, "end"), "")
	onTerminal.Finish()
	if before, _, ended := strings.Cut(onTerminal.Log(), "missing-module"); !ended || !strings.Contains(before, strings.Repeat(" ", 30)+"\r") {
		t.Errorf("the line was not erased before the error: %q", onTerminal.Log())
	}
}
