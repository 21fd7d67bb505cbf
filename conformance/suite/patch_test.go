package suite

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	. "example.com/conformance/suite/harness"
	jsonpatch "gopkg.in/evanphx/json-patch.v4"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/util/strategicpatch"
)

var patchedKinds = []any{
	appsv1.Deployment{}, corev1.Pod{}, corev1.Service{}, corev1.Node{}, corev1.ServiceAccount{}, policyv1.PodDisruptionBudget{},
}

// A third of the patches are those that kubectl would compute, and the rest are written at random.
func TestStrategicMergeAgreesWithApimachinery(t *testing.T) {
	comparePatches(t, "application/strategic-merge-patch+json", 6000, func(maker valueMaker, kind any, object []byte) []byte {
		if maker.IntN(3) > 0 {
			maker.directives = true
			return maker.json(kind)
		}
		schema := Must(strategicpatch.NewPatchMetaFromStruct(kind))
		if patch, err := strategicpatch.CreateThreeWayMergePatch(maker.json(kind), maker.json(kind), object, schema, true); err == nil {
			return patch
		}
		return maker.json(kind)
	}, strategicpatch.StrategicMergePatch)
}

func TestMergePatchAgreesWithKubernetes(t *testing.T) {
	comparePatches(t, "application/merge-patch+json", 1000, func(maker valueMaker, kind any, _ []byte) []byte {
		maker.directives = true
		return maker.json(kind)
	}, func(object, patch []byte, _ any) ([]byte, error) { return jsonpatch.MergePatch(object, patch) })
}

func TestJSONPatchAgreesWithKubernetes(t *testing.T) {
	comparePatches(t, "application/json-patch+json", 2000, func(maker valueMaker, _ any, object []byte) []byte {
		var root any
		Check(json.Unmarshal(object, &root))
		var operations []any
		for range 1 + maker.IntN(2) {
			path, value := maker.pointer(root)
			from, other := maker.pointer(root)
			op := pick(maker.Rand, "add", "remove", "replace", "move", "copy", "test")
			operations = append(operations, map[string]any{"op": op, "path": path, "from": from, "value": []any{value, other}[maker.IntN(2)]})
		}
		return Must(json.Marshal(operations))
	}, func(object, patch []byte, _ any) ([]byte, error) {
		return Must(jsonpatch.DecodePatch(patch)).Apply(object)
	})
}

func comparePatches(t *testing.T, media string, count int, write func(valueMaker, any, []byte) []byte, apply func(object, patch []byte, kind any) ([]byte, error)) {
	var requests []map[string]any
	var wants [][]byte
	for seed := range count {
		kind := patchedKinds[seed%len(patchedKinds)]
		maker := valueMaker{Rand: rand.New(rand.NewPCG(uint64(seed), 6)), focus: uint64(seed)}
		object := maker.json(kind)
		patch := write(maker, kind, object)
		want, _ := apply(object, patch, kind)
		ty := reflect.TypeOf(kind)
		definition := strings.ReplaceAll(strings.Replace(ty.PkgPath(), "k8s.io", "io.k8s", 1), "/", ".") + "." + ty.Name()
		wants = append(wants, want)
		requests = append(requests, map[string]any{"definition": definition, "media": media, "object": json.RawMessage(object), "patch": json.RawMessage(patch)})
	}
	refused := 0
	for seed, got := range ask(t, "kubernetes", requests, "k8s.io/api/core/v1", "k8s.io/api/apps/v1", "k8s.io/api/policy/v1") {
		what := fmt.Sprintf("seed %d: %s patched by %s", seed, requests[seed]["object"], requests[seed]["patch"])
		if wants[seed] != nil {
			equalText(t, what, got.Error+indented(got.Object), indented(wants[seed]))
		} else if refused++; got.Error == "" {
			t.Errorf("%s is not refused", what)
		}
		if t.Failed() {
			return
		}
	}
	t.Logf("%d patches, of which both refuse %d", count, refused)
	if refused > count/2 {
		t.Error("too few patches apply for the comparison to mean much")
	}
}

// A valueMaker makes JSON in the shape of a Go type, from so few values that two often overlap.
type valueMaker struct {
	*rand.Rand
	// Decides which fields may occur, so that an object and its patch are about the same ones.
	focus      uint64
	directives bool
}

func (maker valueMaker) json(kind any) []byte {
	return Must(json.Marshal(maker.value(reflect.TypeOf(kind), "")))
}

func (maker valueMaker) value(ty reflect.Type, mergeKey string) any {
	if ty.Implements(reflect.TypeFor[json.Marshaler]()) {
		return pick(maker.Rand, "1", "2")
	}
	switch ty.Kind() {
	case reflect.Pointer:
		return maker.value(ty.Elem(), "")
	case reflect.Struct:
		return maker.object(ty, mergeKey)
	case reflect.Map:
		return map[string]any{pick(maker.Rand, "a", "b/~"): maker.value(ty.Elem(), "")}
	case reflect.Slice:
		items := []any{}
		for range maker.IntN(5) {
			// No stored list of scalars that merges has an item twice, and Kubernetes garbles one that does.
			if item := maker.value(ty.Elem(), mergeKey); ty.Elem().Kind() == reflect.Struct || !slices.Contains(items, item) {
				items = append(items, item)
			}
		}
		return items
	case reflect.String:
		return pick(maker.Rand, "a", "b", "c", "d", "e")
	case reflect.Bool:
		return maker.IntN(2) == 0
	default:
		return maker.IntN(5)
	}
}

func (maker valueMaker) object(ty reflect.Type, mergeKey string) map[string]any {
	object := map[string]any{}
	for index, field := range reflect.VisibleFields(ty) {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if name == "" || name == "-" || len(field.Index) > 1 && ty.Field(field.Index[0]).Name == "ObjectMeta" {
			continue
		}
		strategy, key := field.Tag.Get("patchStrategy"), field.Tag.Get("patchMergeKey")
		odds := 10
		if strategy != "" || slices.Contains([]string{"metadata", "spec", "template", "status"}, name) {
			odds = 60
		}
		inFocus := rand.New(rand.NewPCG(maker.focus, uint64(index*100+len(name)))).IntN(100) < odds
		switch {
		case name == mergeKey && !maker.rarely(200):
			object[name] = maker.value(field.Type, "")
		case !inFocus || maker.IntN(5) == 0:
		case maker.rarely(15):
			object[name] = nil
		case strings.Contains(strategy, "merge") && key == "" && maker.rarely(3):
			object["$deleteFromPrimitiveList/"+name] = maker.value(field.Type, "")
		default:
			object[name] = maker.value(field.Type, key)
			if items, ok := object[name].([]any); ok && strings.Contains(strategy, "merge") && maker.rarely(4) {
				object["$setElementOrder/"+name] = maker.order(items, field.Type, key)
			}
		}
	}
	if maker.rarely(12) {
		object["$patch"] = pick(maker.Rand, "delete", "delete", "delete", "delete", "replace", "replace", "replace", "merge")
	} else if maker.rarely(12) {
		object["$retainKeys"] = append(slices.Sorted(maps.Keys(object)), "name", "metadata")
	}
	return object
}

// order mixes other items among those of a patch. Now and then it loses one.
func (maker valueMaker) order(items []any, ty reflect.Type, key string) []any {
	maker.directives = false
	order := slices.Clone(items)
	for _, other := range append(maker.value(ty, key).([]any), maker.value(ty.Elem(), key)) {
		order = slices.Insert(order, maker.IntN(len(order)+1), other)
	}
	if len(order) > 1 && maker.IntN(30) == 0 {
		order = order[1:]
	}
	for i, item := range order {
		if fields, ok := item.(map[string]any); ok {
			order[i] = map[string]any{key: fields[key]}
		}
	}
	return order
}

// rarely is true once in so many times while a patch is being made.
func (maker valueMaker) rarely(times int) bool { return maker.directives && maker.IntN(times) == 0 }

// pointer picks a place in a value, which may be vacant, and returns what is there.
func (maker valueMaker) pointer(value any) (path string, found any) {
	for found = value; path == "" || maker.IntN(4) > 0; {
		switch container := found.(type) {
		case map[string]any:
			key := pick(maker.Rand, append(slices.Sorted(maps.Keys(container)), "new")...)
			path, found = path+"/"+strings.NewReplacer("~", "~0", "/", "~1").Replace(key), container[key]
		case []any:
			index := maker.IntN(2*len(container)+3) - len(container) - 1
			if path, found = fmt.Sprint(path, "/", index), nil; index >= 0 && index < len(container) {
				found = container[index]
			}
		default:
			return path, found
		}
	}
	return path, found
}
