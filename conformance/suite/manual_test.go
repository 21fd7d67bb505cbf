package suite

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	. "example.com/conformance/suite/harness"
)

// elsewhere has the commands that need more than a small project, and what runs them instead.
var elsewhere = map[string]string{
	"cargo ":       ".ci/run, and the test of installing",
	"conformance/": "whoever runs this",
	"make ":        "the tests on kubebuilder's project",
	"--etcd ":      "the tests on etcd",
}

var shellBlock = regexp.MustCompile("(?s)```sh\n(.*?)```")

// Each page's commands run in order, in a project of its own that has a server.
func TestTheCommandsOfTheManualWork(t *testing.T) {
	ran, passedOver := 0, map[string]bool{}
	for _, page := range append(Find(Root("docs"), "*.md"), Root("README.md")) {
		var lines []string
		for _, block := range shellBlock.FindAllStringSubmatch(Read(page), -1) {
			lines = append(lines, strings.Split(strings.TrimSpace(strings.ReplaceAll(block[1], "\\\n", "")), "\n")...)
		}
		lines = slices.DeleteFunc(lines, func(line string) bool {
			for part := range elsewhere {
				if strings.Contains(line, part) {
					passedOver[part] = true
					return true
				}
			}
			return false
		})
		if ran += len(lines); len(lines) > 0 {
			t.Run(filepath.Base(page), func(t *testing.T) { follow(t, lines) })
		}
	}
	if ran < 40 || len(passedOver) < len(elsewhere) {
		t.Errorf("%d commands ran, and of the exceptions only %v are needed", ran, passedOver)
	}
}

func follow(t *testing.T, lines []string) {
	dir, tools := readersProject(t), t.TempDir()
	for name, path := range map[string]string{"typekube": Typekube(), "kubeconform": Peer("kubeconform"), "controller-gen": Typekube()} {
		Check(os.Symlink(path, filepath.Join(tools, name)))
	}
	Write(filepath.Join(tools, "kubectl"), "#!/bin/sh\nexec '"+Kubernetes("kubectl")+"' --kubeconfig \"$KUBECONFIG\" --cache-dir .cache \"$@\"\n")
	Check(os.Chmod(filepath.Join(tools, "kubectl"), 0o755))
	server := StartServer(t.TempDir(), dir, "./api/...")
	t.Cleanup(server.Stop)
	t.Setenv("PATH", tools+string(os.PathListSeparator)+os.Getenv("PATH"))
	t.Setenv("KUBECONFIG", server.Kubeconfig)

	for _, line := range lines {
		command, _, _ := strings.Cut(line, "  #")
		if kubeconfig, is := strings.CutPrefix(command, "export KUBECONFIG="); is {
			t.Setenv("KUBECONFIG", kubeconfig)
		} else if strings.HasSuffix(command, "&") || strings.Contains(command, "--watch") {
			lasting := Start(t.TempDir(), "bash", "-c", "cd \"$0\" && exec "+strings.TrimSuffix(command, "&"), dir)
			t.Cleanup(lasting.Stop)
			lasting.Await("`"+command+"` prints something", func() bool {
				return strings.Contains(lasting.Log(), "ready: ") || strings.Contains(lasting.Log(), "NAME")
			})
		} else if result := Run(dir, "bash", "-o", "pipefail", "-c", command); result.Code != 0 {
			t.Errorf("`%s` exits %d:\n%s%s", command, result.Code, result.Stdout, result.Stderr)
		}
	}
}

// readersProject is the example, with k8s.io/api, a history, and the files that the pages name.
func readersProject(t *testing.T) string {
	dir := Copy(Root("examples/garden"), t.TempDir())
	Copy(Root("examples/garden"), filepath.Join(dir, "examples/garden"))
	_, requirements, _ := strings.Cut(Read(Corpus("kubernetes"), "go.mod"), "\ngo ")
	sample := Read(dir, "config/samples/bed.yaml")
	for name, text := range map[string]string{
		"go.mod": "module example.com/garden\n\ngo " + requirements, "go.sum": Read(Corpus("kubernetes"), "go.sum"),
		"bed.yaml": sample, "old.yaml": sample, "new.yaml": strings.Replace(sample, "rows: 3", "rows: 4", 1),
		"crds/beds.yaml":        Output(dir, Typekube(), "crd", "./api/..."),
		"config/rbac/role.yaml": "{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: manager-role}}",
		"kustomization.yaml":    "resources: [bed.yaml]",
	} {
		Write(filepath.Join(dir, name), text)
	}
	Output(dir, "bash", "-c", `git init --quiet && git add . && git -c user.name=reader -c user.email=reader@example.com commit --quiet -m start &&
		git tag v1.2.0 && git update-ref refs/remotes/origin/main HEAD`)
	return dir
}
