package suite

import (
	"cmp"
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	. "example.com/conformance/suite/harness"
)

// fixtures reads what a release of k8s.io/api keeps for its own round-trip tests: each kind with
// every field set. It returns those that have a client, by version and kind.
func fixtures(corpus string) map[string]map[string]any {
	dir, kinds := ModuleDir(corpus, "k8s.io/api"), map[string]map[string]any{}
	group := regexp.MustCompile(`const GroupName = "(.*)"`)
	withClient := regexp.MustCompile(`(?s)// \+genclient\n(.*?)\ntype (\w+) struct`)
	for _, register := range Find(dir, "register.go") {
		name, version := group.FindStringSubmatch(Read(register))[1], filepath.Base(filepath.Dir(register))
		apiVersion := strings.TrimPrefix(name+"/"+version, "/")
		for _, types := range Find(filepath.Dir(register), "types*.go") {
			for _, match := range withClient.FindAllStringSubmatch(Read(types), -1) {
				if strings.Contains(match[1], "noVerbs") {
					continue
				}
				object := map[string]any{}
				file := cmp.Or(name, "core") + "." + version + "." + match[2] + ".json"
				// A few alpha kinds have no such file.
				if text, err := os.ReadFile(filepath.Join(dir, "testdata", "HEAD", file)); err == nil {
					Check(json.Unmarshal(text, &object))
				}
				if kinds[apiVersion] == nil {
					kinds[apiVersion] = map[string]any{}
				}
				kinds[apiVersion][match[2]] = object
			}
		}
	}
	return kinds
}

// lostKeys calls found with each key that one object has and the other lacks.
func lostKeys(old, new any, found func(key string)) {
	switch old := old.(type) {
	case []any:
		if new, _ := new.([]any); len(old) > 0 && len(new) > 0 {
			lostKeys(old[0], new[0], found)
		}
	case map[string]any:
		new, isObject := new.(map[string]any)
		for key, value := range old {
			if kept, isKept := new[key]; isKept {
				lostKeys(value, kept, found)
			} else if isObject {
				found(key)
			}
		}
	}
}

func TestBreakingFindsWhatKubernetesRemoved(t *testing.T) {
	want, old, new := map[string]bool{}, fixtures("kubernetes-1.34"), fixtures("kubernetes")
	for version, kinds := range old {
		for kind, object := range kinds {
			switch {
			case new[version] == nil:
				want[version] = true
			case new[version][kind] == nil:
				want[version+" "+kind] = true
			case len(new[version][kind].(map[string]any)) > 0:
				lostKeys(object, new[version][kind], func(key string) { want[version+" "+kind+" "+key] = true })
			}
		}
	}

	got, isRemoval := map[string]bool{}, false
	subject := regexp.MustCompile("^(?:- |  - Also )(?:`(\\w+)(?:[^`]*\\.(\\w+))?[^`]*` in )?`([^`]*)`")
	arguments := []string{Typekube(), "breaking", "k8s.io/api/...", "--against", "v0.34.3"}
	for line := range strings.Lines(Output(Corpus("kubernetes"), append(arguments, "--changelog")...)) {
		if strings.HasPrefix(line, "- ") {
			isRemoval = strings.Contains(line, "` was removed")
		}
		if match := subject.FindStringSubmatch(line); match != nil && isRemoval {
			got[strings.TrimSpace(match[3]+" "+match[1]+" "+match[2])] = true
		}
	}
	listed := func(set map[string]bool) string { return strings.Join(slices.Sorted(maps.Keys(set)), "\n") }
	equalText(t, "what went", listed(got), listed(want))
	if result := Run(Corpus("kubernetes"), arguments...); len(want) == 0 || result.Code != 1 {
		t.Errorf("%d removals, and exit code %d", len(want), result.Code)
	}
	t.Log(listed(want))
}

func TestBreakingFindsNothingBetweenAnAPIAndItself(t *testing.T) {
	unchanged := func(corpus string, arguments ...string) {
		command := append([]string{Typekube(), "breaking", "--changelog", "--against"}, arguments...)
		equalText(t, arguments[1], Output(Corpus(corpus), command...), "The API is unchanged.\n")
	}
	unchanged("kubernetes", "k8s.io/api@v0.37.2", "k8s.io/api/...")
	for _, packages := range []string{"sigs.k8s.io/gateway-api/apis/v1", ClusterAPI, PrometheusOperator} {
		crds := t.TempDir()
		Output(Corpus("operators"), Typekube(), "crd", "--out", crds, packages)
		unchanged("operators", crds, packages)
	}
}

func runGit(dir string, arguments ...string) string {
	settings := []string{"git", "-c", "user.name=a", "-c", "user.email=a@example.com", "-c", "commit.gpgsign=false"}
	return Output(dir, append(settings, arguments...)...)
}

func TestBreakingFollowsSubmodulesAndLinks(t *testing.T) {
	repository := Copy(Corpus("../examples/garden"), t.TempDir())
	types := filepath.Join(repository, "api", "v1", "bed_types.go")
	Check(os.Rename(types, filepath.Join(repository, "api", "_types.go")))
	Check(os.Symlink("../_types.go", types))
	for _, dir := range []string{filepath.Join(repository, "api"), repository} {
		runGit(dir, "init", "--quiet")
		runGit(dir, "add", ".")
		runGit(dir, "commit", "--quiet", "--message=first")
	}
	Write(types, strings.Replace(Read(types), "Maximum=20", "Maximum=10", 1))
	result := Run(repository, Typekube(), "breaking", "--against=HEAD")
	if result.Code != 1 || !strings.Contains(result.Stderr, "`maximum` 10, which was 20") {
		t.Errorf("exit code %d:\n%s", result.Code, result.Stderr)
	}
}

func TestBreakingReadsAGitRevisionAndTouchesNothing(t *testing.T) {
	Corpus("../examples/garden")
	top := t.TempDir()
	repository, module := filepath.Join(top, "repository"), filepath.Join(top, "repository", "sub")
	git := func(arguments ...string) string { return runGit(repository, arguments...) }
	edit := func(name, old, new string) {
		path := filepath.Join(module, name)
		Write(path, strings.Replace(Read(path), old, new, 1))
	}
	// The old revision alone depends on a module that lies outside the repository.
	Write(filepath.Join(top, "tools", "go.mod"), "module example.com/tools\n")
	Write(filepath.Join(top, "tools", "tools.go"), "package tools\ntype Spade string\n")
	Copy(Root("examples", "garden"), module)
	goMod, types := Read(module, "go.mod"), Read(module, "api/v1/bed_types.go")
	Write(filepath.Join(module, "go.mod"), goMod+"require example.com/tools v0.0.0\nreplace example.com/tools => ../../tools\n")
	edit("api/v1/bed_types.go", "import (", "import (\n\t\"example.com/tools\"")
	edit("api/v1/bed_types.go", "type Crop struct {", "type Crop struct {\n\tSpade tools.Spade `json:\"spade,omitempty\"`")
	Write(filepath.Join(repository, ".gitattributes"), "*.go export-ignore\n")
	git("init", "--quiet")
	git("add", ".")
	git("commit", "--quiet", "--message=first")
	Write(filepath.Join(module, "go.mod"), goMod)
	Write(filepath.Join(module, "api/v1/bed_types.go"), types)
	Write(filepath.Join(module, "api/v2/doc.go"), "package v2\n")

	status := git("status", "--porcelain")
	index := Read(repository, ".git/index")
	expect := func(code int, text string, arguments ...string) {
		t.Helper()
		result := Run(filepath.Join(module, "api"), append([]string{Typekube(), "breaking"}, arguments...)...)
		if result.Code != code || !strings.Contains(result.Stderr, text) {
			t.Errorf("%q exited %d:\n%s", arguments, result.Code, result.Stderr)
		}
	}
	expect(1, "`Bed.spec.crops[].spade` in `garden.example.com/v1` was removed", "--against=HEAD")
	expect(1, "it was at v1/bed_types.go:", "--against=HEAD", "./v1", "./v2")
	expect(2, "`mian` is no git revision", "--against=mian")
	expect(2, "`--all` is no git revision", "--against=--all")
	expect(2, "`^HEAD` is no git revision", "--against=^HEAD")
	Check(os.RemoveAll(filepath.Join(module, "api/v1")))
	expect(1, "--> v1/bed_types.go:", "--against=HEAD")
	Copy(Root("examples/garden/api/v1"), filepath.Join(module, "api/v1"))
	if index != Read(repository, ".git/index") || status != git("status", "--porcelain") {
		t.Error("the repository has changed")
	}

	git("commit", "--quiet", "--all", "--message=second")
	expect(0, "", "--against=HEAD")
	expect(1, "removed-field", "--against=HEAD~1")
}
