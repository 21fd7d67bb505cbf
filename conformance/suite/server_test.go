package suite

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/conformance/suite/conversation"
	. "example.com/conformance/suite/harness"
	"sigs.k8s.io/yaml"
)

func TestServerProtocol(t *testing.T) { playProtocol(t, startServer(t)) }

func playProtocol(t *testing.T, client Client) {
	client.Create("/apis/apiextensions.k8s.io/v1/customresourcedefinitions", Read("testdata/server/crds.yaml"))
	load := conversation.Load[[]conversation.Case]
	for index, test := range append(load("testdata/server/protocol.yaml"), load("testdata/server/apply.yaml")...) {
		t.Run(test.Name, func(t *testing.T) {
			talk := begin(t, client, index)
			for number, step := range test.Steps {
				if err := talk.Play(step); err != nil {
					t.Fatalf("step %d: %v", number+1, err)
				}
			}
		})
	}
}

func TestServerAnswersAsTheReference(t *testing.T) {
	reference := StartReference(t.TempDir())
	t.Cleanup(reference.Stop)
	ours := startServer(t)
	for _, client := range []Client{ours, reference.Client} {
		client.Create("/apis/apiextensions.k8s.io/v1/customresourcedefinitions", Read("testdata/server/gadgets.yaml"))
	}
	reference.APIServer.Await("gadgets are served", func() bool { return reference.Has("/apis/example.com/v1/gadgets") })

	count := 0
	for index, test := range conversation.Load[[]conversation.Case]("testdata/server/requests.yaml") {
		t.Run(test.Name, func(t *testing.T) {
			withUs, withReference := begin(t, ours, index), begin(t, reference.Client, index)
			for number, step := range test.Steps {
				got, want := comparable(withUs.Send(step), step), comparable(withReference.Send(step), step)
				equalText(t, fmt.Sprintf("the answer to step %d, %s,", number+1, step.Request), got, want)
				count++
			}
		})
	}
	t.Logf("%d requests", count)
}

// startServer returns one that, like the reference, has no controllers.
func startServer(t *testing.T) Client {
	t.Setenv("TYPEKUBE_GC", "0")
	server := StartServer(t.TempDir(), Corpus("kubernetes-1.34"), "k8s.io/api/core/v1")
	t.Cleanup(server.Stop)
	return server.Client
}

func begin(t *testing.T, client Client, index int) *conversation.Conversation {
	patience, cancel := context.WithTimeout(t.Context(), time.Minute)
	t.Cleanup(cancel)
	names := conversation.Load[map[string]any]("testdata/server/names.yaml")
	return conversation.Begin(patience, client, fmt.Sprint("case-", index), names)
}

// incidental matches IDs, the times of today, ages and allocated addresses.
var incidental = regexp.MustCompile(`[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|` +
	time.Now().UTC().Format(time.DateOnly) + `T[\d:]{8}Z|^\d+s$|^10\.0\.\d+\.\d+$|^made-\w{5}$`)

// comparable writes out an answer, without what no two servers would agree on.
func comparable(answer conversation.Answer, step conversation.Step) string {
	if status, _ := answer.Body.(map[string]any); status["status"] == "Failure" {
		sortCauses(status)
		if step.OwnWords {
			forget(status, "message")
		}
	}
	// A column's description is upstream's prose, which is not ours to repeat.
	if table, _ := answer.Body.(map[string]any); table["kind"] == "Table" {
		forget(table["columnDefinitions"], "description")
	}
	sortManagers(answer.Body)
	return string(Must(yaml.Marshal(map[string]any{
		"answer":   answer.Code,
		"body":     blur("", answer.Body),
		"warnings": slices.Sorted(slices.Values(answer.Header.Values("Warning"))),
	})))
}

// sortCauses makes a set of them: the real server finds them in the order of Go's maps, and some twice.
func sortCauses(status map[string]any) {
	details, _ := status["details"].(map[string]any)
	causes, _ := details["causes"].([]any)
	if len(causes) > 1 {
		set := map[string]any{}
		for _, cause := range causes {
			set[string(Must(json.Marshal(cause)))] = cause
		}
		causes = nil
		for _, key := range slices.Sorted(maps.Keys(set)) {
			causes = append(causes, set[key])
		}
		details["causes"] = causes
	}
	if len(causes) > 1 {
		status["message"], _, _ = strings.Cut(status["message"].(string), ": [")
	}
}

// sortManagers puts managedFields in an order that does not depend on the second of each write.
func sortManagers(value any) {
	object, _ := value.(map[string]any)
	key := func(entry any) string {
		fields, _ := entry.(map[string]any)
		return fmt.Sprint(fields["operation"], fields["manager"], fields["apiVersion"], fields["subresource"])
	}
	slices.SortStableFunc(entriesOf(object), func(a, b any) int { return strings.Compare(key(a), key(b)) })
	for _, field := range object {
		sortManagers(field)
	}
	items, _ := value.([]any)
	for _, item := range items {
		sortManagers(item)
	}
}

// forget removes a key at every depth.
func forget(value any, key string) {
	switch value := value.(type) {
	case map[string]any:
		delete(value, key)
		for _, field := range value {
			forget(field, key)
		}
	case []any:
		for _, item := range value {
			forget(item, key)
		}
	}
}

// blur keeps that an incidental value is there, and not what it is.
func blur(key string, value any) any {
	switch value := value.(type) {
	case string:
		if value != "" && (key == "resourceVersion" || key == "continue") {
			return "*"
		}
		return incidental.ReplaceAllString(value, "*")
	case map[string]any:
		blurred := map[string]any{}
		for key, field := range value {
			blurred[key] = blur(key, field)
		}
		return blurred
	case []any:
		blurred := []any{}
		for _, item := range value {
			blurred = append(blurred, blur(key, item))
		}
		return blurred
	}
	return value
}
