package openshift

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"reflect"
	"slices"
	"strings"
	"time"

	. "example.com/conformance/suite/harness"
	jsonpatch "gopkg.in/evanphx/json-patch.v4"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

const definitions = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions"

type object = *unstructured.Unstructured

// stage is a server with a suite's CRD on it.
type stage struct {
	client Client
	suite  Suite
	// crd has the one version that is served, and collection is the path of its objects.
	crd        object
	collection string
}

// Play installs the CRD, and returns how each case failed, or nil for one that passed.
func (suite Suite) Play(client Client) (failures []error) {
	crd := suite.crd.DeepCopy()
	spec := crd.Object["spec"].(map[string]any)
	versions := spec["versions"].([]any)
	version := versions[max(0, slices.IndexFunc(versions, func(one any) bool { return one.(map[string]any)["name"] == suite.version }))].(map[string]any)
	version["served"], version["storage"], spec["versions"] = true, true, []any{version}
	scope := map[any]string{"Namespaced": "namespaces/default/"}[spec["scope"]]
	stage := stage{client, suite, crd, fmt.Sprint("/apis/", spec["group"], "/", version["name"], "/", scope, spec["names"].(map[string]any)["plural"])}

	if _, err := stage.send(http.MethodPost, definitions, crd); err != nil {
		return slices.Repeat([]error{fmt.Errorf("the CRD is refused: %w", err)}, len(suite.Cases))
	}
	Check(eventually(func() error { return stage.ask(http.MethodGet, stage.collection) }))
	for _, test := range suite.Cases {
		failures = append(failures, stage.play(test))
		Check(stage.ask(http.MethodDelete, stage.collection))
	}
	Check(stage.ask(http.MethodDelete, definitions+"/"+crd.GetName()))
	Check(eventually(func() error { return expect(stage.ask(http.MethodGet, definitions+"/"+crd.GetName()), "not found") }))
	return failures
}

func (stage stage) play(test Case) error {
	initial := stage.object(test.Initial)
	if test.Updated == "" {
		created, err := stage.send(http.MethodPost, stage.collection, initial)
		if err != nil || test.ExpectedError != "" {
			return expect(err, test.ExpectedError)
		}
		return stage.compare(created, test.Expected)
	}
	current, err := stage.prepare(initial, test.InitialCRDPatches)
	if err != nil {
		return err
	}
	updated := stage.object(test.Updated)
	updated.SetName(current.GetName())
	updated.SetResourceVersion(current.GetResourceVersion())
	if current, err = stage.send(http.MethodPut, stage.path(updated), updated); err != nil || test.ExpectedError != "" {
		return expect(err, test.ExpectedError)
	}
	if current, err = stage.setStatus(current, updated); err != nil || updated.Object["status"] != nil && test.ExpectedStatusError != "" {
		return expect(err, test.ExpectedStatusError)
	}
	return stage.compare(current, test.Expected)
}

// prepare stores an update's first object, under a looser schema if there are patches. A field that
// takes one value alone shows when the server has taken up each schema.
func (stage stage) prepare(initial object, patches []any) (current object, err error) {
	if len(patches) == 0 {
		if current, err = stage.send(http.MethodPost, stage.collection, initial); err != nil {
			return nil, err
		}
		return stage.setStatus(current, initial)
	}
	patch := Must(jsonpatch.DecodePatch(Must(json.Marshal(patches))))
	stage.redefine(parse(string(Must(patch.Apply(Must(json.Marshal(stage.suite.crd)))))), "patched")
	initial.Object["sentinel"] = "patched"
	err = eventually(func() (err error) {
		current, err = stage.send(http.MethodPost, stage.collection, initial)
		return err
	})
	if err == nil {
		current, err = stage.setStatus(current, initial)
	}
	stage.redefine(stage.crd, "restored")
	if err == nil {
		current.Object["sentinel"] = "restored"
		err = eventually(func() error { _, err := stage.send(http.MethodPut, stage.path(current), current); return err })
	}
	stage.redefine(stage.crd, "")
	if err != nil {
		return nil, err
	}
	return stage.send(http.MethodGet, stage.path(current), nil)
}

func (stage stage) redefine(crd object, sentinel string) {
	spec := crd.DeepCopy().Object["spec"].(map[string]any)
	if sentinel != "" {
		field := map[string]any{"type": "string", "enum": []any{sentinel}}
		Check(unstructured.SetNestedField(spec["versions"].([]any)[0].(map[string]any), field, "schema", "openAPIV3Schema", "properties", "sentinel"))
	}
	Check(eventually(func() error {
		stored := Must(stage.send(http.MethodGet, definitions+"/"+crd.GetName(), nil))
		stored.Object["spec"] = spec
		_, err := stage.send(http.MethodPut, definitions+"/"+crd.GetName(), stored)
		return err
	}))
}

func (stage stage) setStatus(current, source object) (object, error) {
	if source.Object["status"] == nil {
		return current, nil
	}
	current.Object["status"] = source.Object["status"]
	return stage.send(http.MethodPut, stage.path(current)+"/status", current)
}

func (stage stage) compare(written object, expected string) error {
	got, want := Must(stage.send(http.MethodGet, stage.path(written), nil)), stage.object(expected)
	want.SetName(got.GetName())
	for _, name := range []string{"uid", "generation", "creationTimestamp", "resourceVersion", "managedFields"} {
		unstructured.RemoveNestedField(got.Object, "metadata", name)
		unstructured.RemoveNestedField(want.Object, "metadata", name)
	}
	if !reflect.DeepEqual(got.Object, want.Object) {
		return fmt.Errorf("got %s\nwant %s", Must(json.Marshal(got.Object)), Must(json.Marshal(want.Object)))
	}
	return nil
}

func (stage stage) object(text string) object {
	object := parse(text)
	object.SetGenerateName("test-")
	object.SetNamespace("")
	if strings.Contains(stage.collection, "/namespaces/") {
		object.SetNamespace("default")
	}
	return object
}

func (stage stage) path(object object) string { return stage.collection + "/" + object.GetName() }

func (stage stage) ask(method, path string) error {
	_, err := stage.send(method, path, nil)
	return err
}

// send returns the answer, or a refusal's message.
func (stage stage) send(method, path string, body object) (object, error) {
	text := ""
	if body != nil {
		text = string(Must(json.Marshal(body.Object)))
	}
	reply, answer := Must(stage.client.Send(method, path, text, "Content-Type", "application/json")), map[string]any{}
	if json.Unmarshal([]byte(reply.Body), &answer) != nil {
		return nil, errors.New(reply.Body)
	} else if reply.Code >= 300 {
		return nil, fmt.Errorf("%s", answer["message"])
	}
	return &unstructured.Unstructured{Object: answer}, nil
}

func expect(err error, message string) error {
	if err == nil || message == "" || !strings.Contains(err.Error(), message) {
		return fmt.Errorf("got the error %v\nwant %q", err, message)
	}
	return nil
}

func eventually(attempt func() error) error {
	for patience := time.Now().Add(10 * time.Second); ; time.Sleep(20 * time.Millisecond) {
		if err := attempt(); err == nil || time.Now().After(patience) {
			return err
		}
	}
}
