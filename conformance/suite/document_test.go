package suite

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	. "example.com/conformance/suite/harness"
)

type object = map[string]any

func parseObject(text string) object {
	var parsed object
	Check(json.Unmarshal([]byte(text), &parsed))
	return parsed
}

// child returns the object at a path of keys, or nil.
func child(node object, keys ...string) object {
	for _, key := range keys {
		node, _ = node[key].(object)
	}
	return node
}

// eachObject calls visit on every object in a JSON value, outer ones first.
func eachObject(value any, visit func(object)) {
	switch value := value.(type) {
	case object:
		visit(value)
		for _, inner := range value {
			eachObject(inner, visit)
		}
	case []any:
		for _, inner := range value {
			eachObject(inner, visit)
		}
	}
}

// equalJSON reports each of the innermost places at which two JSON values differ.
func equalJSON(t *testing.T, path string, got, want any) {
	t.Helper()
	gotObject, _ := got.(object)
	wantObject, _ := want.(object)
	switch {
	case reflect.DeepEqual(got, want):
	case gotObject != nil && wantObject != nil:
		both := maps.Clone(gotObject)
		maps.Copy(both, wantObject)
		for _, key := range slices.Sorted(maps.Keys(both)) {
			equalJSON(t, path+" "+key, gotObject[key], wantObject[key])
		}
	default:
		t.Errorf("%s\n got: %.600s\nwant: %.600s", path, Must(json.Marshal(got)), Must(json.Marshal(want)))
	}
}

// published is the part of an OpenAPI document, v2 or v3, that belongs to one version of a group.
type published struct{ paths, schemas object }

// publishedAt takes the paths below a root, such as /apis/apps/v1, and the schemas that they reach.
// It leaves out what docs/compatibility.md lists as different.
func publishedAt(root, text string) published {
	document, part := parseObject(text), published{object{}, object{}}
	schemas := child(document, "components", "schemas")
	if schemas == nil {
		schemas = child(document, "definitions")
	}
	var reach func(node object)
	reach = func(node object) {
		reference, _ := node["$ref"].(string)
		name := reference[strings.LastIndex(reference, "/")+1:]
		if strings.HasPrefix(reference, "#/parameters/") {
			clear(node)
			maps.Copy(node, child(document, "parameters", name))
		} else if name != "" && part.schemas[name] == nil {
			part.schemas[name] = schemas[name]
			eachObject(schemas[name], reach)
		}
	}
	for path, item := range child(document, "paths") {
		if strings.HasPrefix(path, root+"/") {
			part.paths[path] = item
			eachObject(item, reach)
		}
	}
	eachObject(part.paths, dropServersWords)
	for _, name := range []string{"DeleteOptions", "WatchEvent"} {
		delete(child(part.schemas, "io.k8s.apimachinery.pkg.apis.meta.v1."+name), "x-kubernetes-group-version-kind")
	}
	return part
}

func (part published) operations() (count int) {
	eachObject(part.paths, func(node object) {
		if node["operationId"] != nil {
			count++
		}
	})
	return count
}

// dropServersWords removes the descriptions that no Go type holds.
func dropServersWords(node object) {
	if node["operationId"] != nil || node["in"] == "path" || node["name"] == "pretty" {
		delete(node, "description")
	}
}

// dropElementDefaults removes the zero values that 1.34's openapi-gen gave to items and map values.
func dropElementDefaults(node object) {
	for _, key := range []string{"items", "additionalProperties"} {
		element := child(node, key)
		if node["type"] != "array" && node["type"] != "object" || element["default"] == nil {
			continue
		}
		delete(element, "default")
		if wrapped, _ := element["allOf"].([]any); len(element) == 1 && len(wrapped) == 1 {
			node[key] = wrapped[0]
		}
	}
}
