// Package conversation plays the cases of testdata/server, whose README has their format.
package conversation

import (
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"strings"
	"time"

	. "example.com/conformance/suite/harness"
	"sigs.k8s.io/yaml"
)

// Case is a conversation in a namespace of its own.
type Case struct {
	Name  string
	Steps []Step
}

// Step is a request or a part of a watch, and what is expected of it.
type Step struct {
	Request, Watch, From, Save string
	Headers, Body              any
	Anonymous, Retry, OwnWords bool
	AnyOrder                   bool
	Code                       int
	Reply, ReplyHeaders        any
	Events                     []any
}

// Answer is a reply, with its body parsed if it is JSON.
type Answer struct {
	Code   int
	Header http.Header
	Body   any
}

// Conversation is a case in progress.
type Conversation struct {
	context context.Context
	client  Client
	values  values
	watches map[string]*json.Decoder
}

// Load reads a file of YAML, and refuses keys that it has no place for.
func Load[T any](path string) (loaded T) {
	Check(yaml.UnmarshalStrict([]byte(Read(path)), &loaded))
	return loaded
}

// Begin creates a namespace to talk in. Watches end with the context.
func Begin(context context.Context, client Client, namespace string, names map[string]any) *Conversation {
	client.Create("/api/v1/namespaces", "metadata: {name: "+namespace+"}")
	talk := &Conversation{context, client, values{"ns": namespace}, map[string]*json.Decoder{}}
	talk.Define(names)
	return talk
}

// Define gives more names their values, in which the names so far may be used.
func (talk *Conversation) Define(names map[string]any) {
	maps.Copy(talk.values, talk.values.fill(names).(map[string]any))
}

// Answer is Send for any step. The body of a watch is as many events as the step lists.
func (talk *Conversation) Answer(step Step) Answer {
	if step.Request != "" {
		return talk.Send(step)
	}
	if step.Watch != "" {
		talk.watches[step.Save] = json.NewDecoder(talk.open(step, "GET "+step.Watch).Body)
	}
	events := make([]any, len(step.Events))
	for index := range events {
		if err := talk.watches[cmp.Or(step.From, step.Save)].Decode(&events[index]); err != nil {
			events[index] = err.Error()
		}
	}
	return Answer{Body: events}
}

// Play takes a step, and returns how the answer differs from the expected one.
func (talk *Conversation) Play(step Step) error {
	if step.Request == "" {
		return talk.watch(step)
	}
	for patience := time.Now().Add(10 * time.Second); ; time.Sleep(50 * time.Millisecond) {
		err := talk.judge(step, talk.Send(step))
		if err == nil || !step.Retry || time.Now().After(patience) {
			return err
		}
	}
}

// Send makes a step's request, and saves the answer if the step asks for that.
func (talk *Conversation) Send(step Step) Answer {
	response := talk.open(step, step.Request)
	defer response.Body.Close()
	text := Must(io.ReadAll(response.Body))
	answer := Answer{response.StatusCode, response.Header, string(text)}
	if json.Valid(text) {
		Check(json.Unmarshal(text, &answer.Body))
	}
	if step.Save != "" {
		talk.values[step.Save] = answer.Body
	}
	return answer
}

func (talk *Conversation) open(step Step, line string) *http.Response {
	method, path, _ := strings.Cut(talk.values.fill(line).(string), " ")
	client := talk.client
	if step.Anonymous {
		client = client.Anonymous()
	}
	body := strings.NewReader(encode(talk.values.fill(step.Body)))
	request := Must(http.NewRequestWithContext(talk.context, method, client.URL+path, body))
	request.Header = http.Header{"Accept": {"application/json"}, "User-Agent": {"tester/1"}}
	if method == http.MethodPatch {
		request.Header.Set("Content-Type", "application/merge-patch+json")
	} else if step.Body != nil {
		request.Header.Set("Content-Type", "application/json")
	}
	headers, _ := talk.values.fill(step.Headers).(map[string]any)
	for name, value := range headers {
		request.Header.Set(name, value.(string))
	}
	return Must(client.HTTP.Do(request))
}

func encode(body any) string {
	switch body := body.(type) {
	case nil:
		return ""
	case string:
		return body
	case map[string]any:
		if encoded, isBinary := body["$base64"].(string); isBinary {
			return string(Must(base64.StdEncoding.DecodeString(encoded)))
		}
	}
	return show(body)
}

func (talk *Conversation) judge(step Step, answer Answer) error {
	code := step.Code
	if code == 0 && strings.HasPrefix(step.Request, "POST") {
		code = http.StatusCreated
	} else if code == 0 {
		code = http.StatusOK
	}
	if answer.Code != code {
		return fmt.Errorf("the code is %d, not %d: %s", answer.Code, code, show(answer.Body))
	}
	headers, _ := step.ReplyHeaders.(map[string]any)
	for name, want := range headers {
		got := []any{}
		for _, value := range answer.Header.Values(name) {
			got = append(got, value)
		}
		if err := match(name, got, want); err != nil {
			return err
		}
	}
	if step.Reply == nil {
		return nil
	}
	return match("reply", answer.Body, talk.values.fill(step.Reply))
}

func (talk *Conversation) watch(step Step) error {
	stream := talk.watches[step.From]
	if step.Watch != "" {
		response := talk.open(step, "GET "+step.Watch)
		if response.StatusCode != http.StatusOK {
			return fmt.Errorf("the watch answered %d", response.StatusCode)
		}
		stream = json.NewDecoder(response.Body)
		talk.watches[step.Save] = stream
	}
	for index, want := range step.Events {
		var event any
		if err := stream.Decode(&event); errors.Is(err, io.EOF) {
			event = absent{}
		} else if err != nil {
			return err
		}
		if err := match(fmt.Sprint("event ", index), event, talk.values.fill(want)); err != nil {
			return err
		}
	}
	return nil
}
