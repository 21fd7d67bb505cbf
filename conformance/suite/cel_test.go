package suite

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"path/filepath"
	"regexp"
	"slices"
	"sort"
	"strconv"
	"strings"
	"testing"

	"example.com/conformance/suite/conversation"
	. "example.com/conformance/suite/harness"
)

const crdCollection = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions"

// bothServers sends each request to typekube and to the reference.
type bothServers struct {
	ours      Client
	reference *Reference
}

func TestCELAnswersAsTheReference(t *testing.T) {
	servers := bothServers{startServer(t), StartReference(t.TempDir())}
	t.Cleanup(servers.reference.Stop)
	t.Run("expressions", servers.compareExpressions)
	t.Run("rules", servers.compareRules)
}

func (servers bothServers) compareExpressions(t *testing.T) {
	subject := conversation.Load[struct{ Schema, Value object }]("testdata/cel/subject.yaml")
	var all []string
	for line := range strings.Lines(Read("testdata/cel/expressions.txt")) {
		if line = strings.TrimSpace(line); line != "" && !strings.HasPrefix(line, "#") {
			all = append(all, strings.Split(line, "  ")...)
		}
	}
	with := func(more object, rules []object) object {
		maps.Copy(more, subject.Schema["properties"].(object))
		return object{"type": "object", "properties": more, "x-kubernetes-validations": rules}
	}
	// refusals compares what the servers say of each rule, and returns the reference's words.
	refusals := func(expressions []string, schema object) map[int]string {
		said := [2]map[int]string{{}, {}}
		for side, causes := range servers.send(http.MethodPost, crdCollection+"?dryRun=All", ruledDefinition("drafts", schema)) {
			for _, cause := range causes {
				if match := ruleFault.FindStringSubmatch(cause); match != nil && !strings.Contains(cause, "contributed to") {
					said[side][Must(strconv.Atoi(match[1]))] += match[2]
				}
			}
		}
		for index, expression := range expressions {
			if got, want := said[0][index], said[1][index]; got != want && !isFirstFaultOf(got, want) {
				t.Errorf("%s\ngot:  %s\nwant: %s", expression, got, want)
			}
		}
		return said[1]
	}

	var sound []string
	said := refusals(all, with(object{}, rulesOf(all, "%s", "")))
	for index, expression := range all {
		if !strings.Contains(said[index], " failed: ") {
			sound = append(sound, expression)
		}
	}

	// A million more, ten times over, makes the factor in the refusal show the cost to the unit.
	padded := with(object{"pad": integers(1_000_000)}, rulesOf(sound, "size([%s\n]) in self.pad", ""))
	var cheap []string
	said = refusals(sound, object{"type": "array", "maxItems": 10, "items": padded})
	for index, expression := range sound {
		if strings.Contains(said[index], "factor of 1.") {
			cheap = append(cheap, expression)
		}
	}

	// The rule shows an error, and the message a value.
	for batch := range slices.Chunk(cheap, 90) {
		name := fmt.Sprint("values", slices.Index(cheap, batch[0]))
		servers.install(name, with(object{}, rulesOf(batch, "size([%s\n]) < 0", "'%%s'.format([dyn(%s\n)])")))
		said := servers.send(http.MethodPost, collectionOf(name, "v1")+"?dryRun=All", ruledObject(name, "v1", subject.Value))
		if len(said[0]) != len(batch) || len(said[1]) != len(batch) {
			t.Fatalf("%d rules gave %q and, on the reference, %q", len(batch), said[0], said[1])
		}
		for index, expression := range batch {
			if said[0][index] != said[1][index] {
				t.Errorf("%s\ngot:  %s\nwant: %s", expression, said[0][index], said[1][index])
			}
		}
	}

	// Each group runs after some ballast, and both servers must stop it at the same amount.
	var groups []string
	for group := range slices.Chunk(cheap, 16) {
		groups = append(groups, fmt.Sprintf("self.group != %d || !sets.contains(self.coarse, self.coarse) || 1 in self.fine || size([%s\n]) < 0",
			len(groups), strings.Join(group, "\n]) < 0 || size([")))
	}
	ballast := object{"group": object{"type": "integer"}, "coarse": integers(999), "fine": integers(2000)}
	servers.install("costs", with(ballast, rulesOf(groups, "%s", "")))
	for index, group := range groups {
		isStopped := func(client Client, fine int) bool {
			value := object{"group": index, "coarse": make([]int, 999), "fine": make([]int, fine)}
			maps.Copy(value, subject.Value)
			said := objections(client, http.MethodPost, collectionOf("costs", "v1")+"?dryRun=All", ruledObject("costs", "v1", value))
			return strings.Contains(strings.Join(said, ""), "actual cost limit exceeded")
		}
		least := sort.Search(2000, func(fine int) bool { return isStopped(servers.ours, fine) })
		if theirs := servers.reference.Client; least == 0 || isStopped(theirs, least-1) || !isStopped(theirs, least) {
			want := sort.Search(2000, func(fine int) bool { return isStopped(theirs, fine) })
			t.Errorf("this costs %d more than on the reference:\n%s", want-least, group)
		}
	}
	t.Logf("%d expressions, of which %d compile and %d ran", len(all), len(sound), len(cheap))
}

// compareRules stores each old value through a version without rules, so that it may break them.
func (servers bothServers) compareRules(t *testing.T) {
	type write struct{ Old, New any }
	for index, test := range conversation.Load[[]struct {
		Name       string
		Root, Spec object
		Writes     []write
	}]("testdata/cel/rules.yaml") {
		t.Run(test.Name, func(t *testing.T) {
			name := fmt.Sprint("cases", index)
			crd := ruledDefinition(name, test.Spec)
			maps.Copy(rootOf(crd), test.Root)
			compare := func(what any, method, path string, body object) {
				said := servers.send(method, path+"?dryRun=All", body)
				for _, causes := range said {
					slices.Sort(causes)
				}
				equalText(t, fmt.Sprint("the answer to ", what), strings.Join(said[0], "\n"), strings.Join(said[1], "\n"))
			}
			compare("the definition", http.MethodPost, crdCollection, crd)
			if len(test.Writes) > 0 {
				servers.serve(name, crd)
			}
			for number, write := range test.Writes {
				if write.Old == nil {
					compare(write, http.MethodPost, collectionOf(name, "v1"), ruledObject(name, "v1", write.New))
					continue
				}
				old := ruledObject(name, "v0", write.Old)
				old["metadata"] = object{"name": fmt.Sprint("old-", number)}
				for _, client := range []Client{servers.ours, servers.reference.Client} {
					client.Create(collectionOf(name, "v0"), string(Must(json.Marshal(old))))
				}
				compare(write, http.MethodPatch, fmt.Sprint(collectionOf(name, "v1"), "/old-", number), object{"spec": write.New})
			}
		})
	}
}

func TestRulesOfRealDefinitionsCompileAndFit(t *testing.T) {
	client, count := startServer(t), 0
	for _, pattern := range []string{
		filepath.Join(ModuleDir("openshift", "github.com/openshift/api"), "*/*/zz_generated.crd-manifests/*.yaml"),
		filepath.Join(ModuleDir("operators", "sigs.k8s.io/gateway-api"), "config/crd/*/gateway.*.yaml"),
	} {
		paths := Must(filepath.Glob(pattern))
		if len(paths) == 0 {
			t.Fatalf("nothing is at %s", pattern)
		}
		for _, path := range paths {
			text := Read(path)
			if !strings.Contains(text, "kind: CustomResourceDefinition") || !strings.Contains(text, " rule: ") {
				continue
			}
			count += strings.Count(text, " rule: ")
			if said := objections(client, http.MethodPost, crdCollection+"?dryRun=All", conversation.Load[object](path)); len(said) > 0 {
				t.Errorf("%s: %s", path, said)
			}
		}
	}
	t.Logf("%d rules", count)
}

var (
	ruleFault = regexp.MustCompile(`(?s)^\S*x-kubernetes-validations\[(\d+)\](.*)`)
	// clockInTypeName is the number that the reference puts in the name of an object's type.
	clockInTypeName = regexp.MustCompile(`selfType\d+`)
)

// isFirstFaultOf allows for the reference going on after a syntax error, where typekube stops.
func isFirstFaultOf(got, want string) bool {
	return strings.Contains(got, "Syntax error") && strings.HasPrefix(want, got+"\nERROR")
}

func rulesOf(expressions []string, rule, message string) (rules []object) {
	for _, expression := range expressions {
		rules = append(rules, object{"rule": fmt.Sprintf(rule, expression), "message": "no"})
		if message != "" {
			rules[len(rules)-1]["messageExpression"] = fmt.Sprintf(message, expression)
		}
	}
	return rules
}

func integers(most int) object {
	return object{"type": "array", "maxItems": most, "items": object{"type": "integer"}}
}

// ruledDefinition has a version v1 with a schema for its spec, and a version v0 that takes anything.
func ruledDefinition(plural string, spec object) object {
	version := func(name string, spec object) object {
		root := object{"type": "object", "properties": object{"spec": spec}}
		return object{"name": name, "served": true, "storage": name == "v0", "schema": object{"openAPIV3Schema": root}}
	}
	return object{
		"apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition",
		"metadata": object{"name": plural + ".example.com"},
		"spec": object{
			"group": "example.com", "scope": "Cluster",
			"names":    object{"plural": plural, "singular": "a" + plural, "kind": "A" + plural},
			"versions": []object{version("v1", spec), version("v0", object{"x-kubernetes-preserve-unknown-fields": true})},
		},
	}
}

func rootOf(definition object) object {
	return definition["spec"].(object)["versions"].([]object)[0]["schema"].(object)["openAPIV3Schema"].(object)
}

func collectionOf(plural, version string) string {
	return "/apis/example.com/" + version + "/" + plural
}

func ruledObject(plural, version string, spec any) object {
	return object{"apiVersion": "example.com/" + version, "kind": "A" + plural, "metadata": object{"name": "new"}, "spec": spec}
}

func (servers bothServers) install(plural string, spec object) {
	servers.serve(plural, ruledDefinition(plural, spec))
}

func (servers bothServers) serve(plural string, definition object) {
	for _, client := range []Client{servers.ours, servers.reference.Client} {
		client.Create(crdCollection, string(Must(json.Marshal(definition))))
	}
	servers.reference.APIServer.Await(plural+" are served", func() bool { return servers.reference.Has(collectionOf(plural, "v1")) })
}

// send returns what typekube says, and then what the reference says.
func (servers bothServers) send(method, path string, body object) [2][]string {
	return [2][]string{objections(servers.ours, method, path, body), objections(servers.reference.Client, method, path, body)}
}

// objections returns the causes of a refusal, and the warnings. A patch is a merge patch.
func objections(client Client, method, path string, body object) (said []string) {
	format := "application/json"
	if method == http.MethodPatch {
		format = "application/merge-patch+json"
	}
	reply := Must(client.Send(method, path, string(Must(json.Marshal(body))), "Content-Type", format))
	if reply.Code >= http.StatusBadRequest && reply.Code != http.StatusUnprocessableEntity {
		panic(fmt.Sprintf("%s answered %d:\n%s", path, reply.Code, reply.Body))
	}
	var status struct {
		Details struct {
			Causes []struct{ Field, Reason, Message string }
		}
	}
	Check(json.Unmarshal([]byte(reply.Body), &status))
	for _, cause := range status.Details.Causes {
		said = append(said, clockInTypeName.ReplaceAllString(cause.Field+": "+cause.Reason+": "+cause.Message, "selfType"))
	}
	return append(said, reply.Header.Values("Warning")...)
}
