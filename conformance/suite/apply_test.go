package suite

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/conformance/suite/conversation"
	. "example.com/conformance/suite/harness"
)

const definitions = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions"

// menu is an entry of testdata/server/menus.yaml.
type menu struct {
	Kind, Plural           string
	Versions, Subresources []string
	Menu                   any
}

// write is a request to an object. That of a PUT is a merge patch of what the server has.
type write struct {
	method, path, query, contentType string
	body                             any
}

func TestRandomWritesAreOwnedAsOnTheReference(t *testing.T) { compareRandomWrites(t, 0, 3) }

func compareRandomWrites(t *testing.T, firstSeed, seeds uint64) {
	const steps = 25
	reference := StartReference(t.TempDir())
	t.Cleanup(reference.Stop)
	ours := startServer(t)
	for _, client := range []Client{ours, reference.Client} {
		client.Create(definitions, Read("testdata/server/contraptions.yaml"))
	}
	reference.APIServer.Await("contraptions are served", func() bool { return reference.Has("/apis/example.com/v2/contraptions") })

	for _, kind := range conversation.Load[[]menu]("testdata/server/menus.yaml") {
		t.Run(kind.Kind, func(t *testing.T) {
			t.Parallel()
			codes := map[int]int{}
			for seed := firstSeed; seed < firstSeed+seeds && !t.Failed(); seed++ {
				// Entries are sorted by their second, so both servers must write in the same one. A
				// sequence in which they did not is begun again.
				for attempt := 0; !kind.play(t, [2]Client{reference.Client, ours}, seed, attempt, steps, codes); attempt++ {
					if attempt == 50 {
						t.Fatal("the machine is too busy for two requests in one second")
					}
				}
			}
			t.Logf("answers by their code: %v", codes)
			if !t.Failed() && (codes[http.StatusOK] == 0 || codes[http.StatusConflict] == 0) {
				t.Error("the writes should both succeed and conflict")
			}
		})
	}
}

// play tells whether it came to a verdict.
func (kind menu) play(t *testing.T, clients [2]Client, seed uint64, attempt, steps int, codes map[int]int) bool {
	random, name := rand.New(rand.NewPCG(seed, 0)), fmt.Sprintf("seed-%d-%d", seed, attempt)
	var story []string
	var versions [2]any
writes:
	for range steps {
		write := kind.draw(random, name, versions[0] == nil)
		story = append(story, fmt.Sprintf("%s %s?%s %s %s", write.method, write.path, write.query, write.contentType, Must(json.Marshal(write.body))))
		if left := time.Until(time.Now().Truncate(time.Second).Add(time.Second)); left < 300*time.Millisecond {
			time.Sleep(left)
		}
		began := time.Now().Unix()
		var outcomes [2]string
		var isStored [2]bool
		for side, client := range clients {
			reply := write.send(client)
			// The reference cannot apply to a custom object's Scale if its replicas have no owner.
			if side == 0 && strings.Contains(reply.Body, "invalid group/version: autoscaling/v1") {
				continue writes
			}
			answer := conversation.Answer{Code: reply.Code, Body: parse(reply.Body)}
			object := parse(Must(client.Send(http.MethodGet, kind.collection(kind.Versions[0])+"/"+name, "")).Body)
			metadata, _ := object["metadata"].(map[string]any)
			times := []any{}
			for _, entry := range entriesOf(object) {
				entry := entry.(map[string]any)
				times = append(times, entry["manager"], entry["time"])
			}
			outcomes[side] = fmt.Sprintf("%s%stimes: %v", comparable(answer, conversation.Step{}),
				comparable(conversation.Answer{Body: object}, conversation.Step{}), times)
			isStored[side], versions[side] = versions[side] != metadata["resourceVersion"], metadata["resourceVersion"]
			codes[reply.Code] += side
		}
		// The reference also stores an object whose bytes differ where no client can see it.
		if isStored[1] && !isStored[0] {
			outcomes[1] += "\nwith a new resourceVersion"
		}
		if time.Now().Unix() != began {
			return false
		} else if outcomes[0] != outcomes[1] {
			t.Logf("%s\nThe reference gives\n%s", strings.Join(story, "\n"), outcomes[0])
			equalText(t, "the outcome of the last write", outcomes[1], outcomes[0])
			break
		}
	}
	return true
}

func (kind menu) collection(version string) string {
	if version == "v1" {
		return "/api/v1/namespaces/default/" + kind.Plural
	}
	return "/apis/" + version + "/namespaces/default/" + kind.Plural
}

func (kind menu) draw(random *rand.Rand, name string, isMissing bool) write {
	version := pick(random, kind.Versions...)
	object := map[string]any{"apiVersion": version, "kind": kind.Kind}
	maps.Copy(object, drawFrom(random, kind.Menu).(map[string]any))
	metadata := object["metadata"].(map[string]any)
	metadata["name"] = name
	drawn := write{http.MethodPatch, kind.collection(version) + "/" + name,
		"fieldManager=" + pick(random, "ann", "ann", "bob", "kubectl"), "application/merge-patch+json", object}
	if random.IntN(20) == 0 {
		drawn.query += "&dryRun=All"
	}
	if !isMissing && len(kind.Subresources) > 0 && random.IntN(4) == 0 {
		drawn.path += "/" + pick(random, kind.Subresources...)
	}
	if strings.HasSuffix(drawn.path, "/scale") {
		drawn.body = map[string]any{"apiVersion": "autoscaling/v1", "kind": "Scale",
			"metadata": map[string]any{"name": name}, "spec": map[string]any{"replicas": random.IntN(3)}}
	}
	switch lot := random.IntN(40); {
	case isMissing && lot%2 == 0:
		drawn.method, drawn.path, drawn.contentType, drawn.body = http.MethodPost, kind.collection(version), "application/json", object
	case lot < 24:
		drawn.contentType = "application/apply-patch+yaml"
		drawn.query += fmt.Sprint("&force=", lot%2 == 0)
	case lot < 28:
		drawn.method, drawn.contentType = http.MethodPut, "application/json"
	case lot < 31:
		// As kubectl's client-side apply does.
		metadata["annotations"] = map[string]any{"kubectl.kubernetes.io/last-applied-configuration": string(Must(json.Marshal(object)))}
		drawn.query = "fieldManager=kubectl-client-side-apply"
	case lot == 31:
		drawn.body = map[string]any{"metadata": map[string]any{"managedFields": pick(random, []any{}, []any{map[string]any{}})}}
	}
	return drawn
}

func (write write) send(client Client) Reply {
	body := write.body
	if write.method == http.MethodPut {
		if current := Must(client.Send(http.MethodGet, write.path, "")); current.Code == http.StatusOK {
			body = mergedOver(parse(current.Body), body.(map[string]any))
		}
	}
	return Must(client.Send(write.method, write.path+"?"+write.query, string(Must(json.Marshal(body))), "Content-Type", write.contentType))
}

func drawFrom(random *rand.Rand, menu any) any {
	switch menu := menu.(type) {
	case []any:
		items := []any{}
		for _, index := range random.Perm(len(menu))[random.IntN(len(menu)*3+1)/3:] {
			items = append(items, drawFrom(random, menu[index]))
		}
		return items
	case map[string]any:
		if choices, isChoice := menu["$oneOf"].([]any); isChoice {
			return drawFrom(random, pick(random, choices...))
		}
		fields := map[string]any{}
		for _, key := range slices.Sorted(maps.Keys(menu)) {
			if name, isOptional := strings.CutSuffix(key, "~"); !isOptional || random.IntN(2) == 0 {
				fields[name] = drawFrom(random, menu[key])
			}
		}
		return fields
	}
	return menu
}

func parse(text string) (object map[string]any) {
	Check(json.Unmarshal([]byte(text), &object))
	return object
}

func entriesOf(object map[string]any) []any {
	metadata, _ := object["metadata"].(map[string]any)
	entries, _ := metadata["managedFields"].([]any)
	return entries
}

func TestKubectlMovesBetweenClientSideAndServerSideApply(t *testing.T) {
	dir := t.TempDir()
	server := StartServer(dir, Corpus("kubernetes-1.34"))
	defer server.Stop()
	kubectl := func(code int, want, input string, arguments ...string) {
		t.Helper()
		base := []string{Kubernetes("kubectl"), "--kubeconfig=" + server.Kubeconfig, "--cache-dir=" + filepath.Join(dir, "cache")}
		result := RunWithInput(dir, input, append(base, arguments...)...)
		if result.Code != code || !strings.Contains(result.Stdout+result.Stderr, want) {
			t.Fatalf("kubectl %q: want exit %d and %q, got %+v", arguments, code, want, result)
		}
	}
	apply := func(code int, want, data string, flags ...string) {
		t.Helper()
		manifest := "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: c}\ndata: " + data
		kubectl(code, want, manifest, append([]string{"apply", "-f", "-", "-o", "jsonpath={.data}"}, flags...)...)
	}
	apply(0, `{"a":"1","b":"1","c":"1"}`, `{a: "1", b: "1", c: "1"}`)
	apply(1, `conflict with "kubectl-client-side-apply" using v1: .data.a`, `{a: "2"}`, "--server-side", "--field-manager=ann")
	apply(0, `{"a":"2","b":"1"}`, `{a: "2", b: "1"}`, "--server-side")
	kubectl(0, `a: "2"`, "", "apply", "view-last-applied", "configmap/c")
	apply(0, `{"a":"3"}`, `{a: "3"}`)
	apply(0, `{"a":"4"}`, `{a: "4"}`, "--server-side", "--field-manager=ann", "--force-conflicts")
	kubectl(1, `+  a: "5"`, "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: c}\ndata: {a: '5'}", "diff", "--server-side", "--field-manager=ann", "-f", "-")
}
