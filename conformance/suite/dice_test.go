package suite

import (
	"encoding/json"
	"maps"
	"math/rand/v2"
	"slices"

	. "example.com/conformance/suite/harness"
)

// dice make up schemas, and values that nearly fit them.
type dice struct{ *rand.Rand }

// pick returns one of the values in a JSON list.
func (dice dice) pick(list string) any {
	var choices []any
	Check(json.Unmarshal([]byte("["+list+"]"), &choices))
	return choices[dice.IntN(len(choices))]
}

// with adds one of some sets of keywords.
func (dice dice) with(schema mapping, keywords string) mapping {
	maps.Copy(schema, dice.pick(keywords).(mapping))
	return schema
}

// schema returns a structural one.
func (dice dice) schema(depth int) mapping {
	switch kind := dice.IntN(4 + 7*min(depth, 1)); kind {
	case 0, 1:
		return dice.with(mapping{"type": "string"}, `{}, {"maxLength":1}, {"minLength":2}, {"pattern":"^a"}, {"enum":["a","b"]},
			{"format":"date"}, {"format":"k8s-short-name"}, {"nullable":true}, {"default":"a"}, {"not":{"enum":["b"]}},
			{"anyOf":[{"format":"ipv4"},{"maxLength":1}]}, {"oneOf":[{"pattern":"a"},{"minLength":2}]}`)
	case 2:
		return dice.with(mapping{"type": dice.pick(`"integer", "number"`)}, `{}, {"minimum":1}, {"maximum":2,"exclusiveMaximum":true},
			{"multipleOf":2}, {"multipleOf":0.5}, {"enum":[1,2]}, {"default":1}, {"allOf":[{"minimum":1},{"maximum":2}]}`)
	case 3:
		return dice.with(mapping{}, `{"type":"boolean"}, {"x-kubernetes-preserve-unknown-fields":true},
			{"x-kubernetes-int-or-string":true,"anyOf":[{"type":"integer"},{"type":"string"}],"pattern":"^a"},
			{"type":"array","x-kubernetes-list-type":"set","items":{"type":"string","maxLength":1}},
			{"type":"object","x-kubernetes-embedded-resource":true,"x-kubernetes-preserve-unknown-fields":true}`)
	case 4:
		return dice.with(mapping{"type": "array", "items": dice.schema(depth - 1)}, `{}, {"maxItems":1}, {"minItems":2}`)
	case 5, 6:
		item := mapping{"type": "object", "required": []any{"a"}, "properties": mapping{"a": mapping{"type": "string"}, "b": dice.schema(depth - 1)}}
		return mapping{"type": "array", "items": item, "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": []any{"a"}}
	case 7:
		return dice.with(mapping{"type": "object", "additionalProperties": dice.schema(depth - 1)}, `{}, {"maxProperties":1}`)
	default:
		return dice.with(mapping{"type": "object", "properties": mapping{"a": dice.schema(depth - 1), "b": dice.schema(depth - 1)}},
			`{}, {"required":["a"]}, {"minProperties":2}, {"nullable":true}, {"oneOf":[{"required":["a"]},{"required":["b"]}]}`)
	}
}

// spoil adds keywords to one node, where they may not belong.
func (dice dice) spoil(schema mapping) {
	var children []mapping
	properties, _ := schema["properties"].(mapping)
	for _, name := range slices.Sorted(maps.Keys(properties)) {
		children = append(children, properties[name].(mapping))
	}
	for _, name := range []string{"items", "additionalProperties"} {
		if child, is := schema[name].(mapping); is {
			children = append(children, child)
		}
	}
	switch choice := dice.IntN(12); {
	case choice > 3 && len(children) > 0:
		dice.spoil(children[max(dice.IntN(len(children)), dice.IntN(len(children)))])
	case choice%4 == 0:
		schema["default"] = dice.value(schema)
	case choice == 1:
		branch := dice.with(mapping{}, misfits)
		maps.Copy(schema, dice.pick(`{"allOf":[]}, {"anyOf":[]}, {"oneOf":[]}`).(mapping))
		for _, name := range []string{"allOf", "anyOf", "oneOf"} {
			if branches, is := schema[name].([]any); is {
				schema[name] = append(branches, branch)
			}
		}
	default:
		dice.with(schema, misfits)
	}
}

const misfits = `{"type":""}, {"type":"array"}, {"type":"string"}, {"nullable":true}, {"uniqueItems":true}, {"description":"d"},
	{"pattern":"("}, {"additionalProperties":true}, {"additionalProperties":false},
	{"properties":{"z":{"minLength":1}}}, {"properties":{"kind":{"type":"integer"},"metadata":{"type":"object"}}},
	{"properties":{"name":{"type":"string","default":"a"}}}, {"items":{"maxLength":1}}, {"not":{"type":"string"}},
	{"x-kubernetes-int-or-string":true}, {"x-kubernetes-embedded-resource":true}, {"x-kubernetes-preserve-unknown-fields":true},
	{"x-kubernetes-list-type":"set"}, {"x-kubernetes-list-type":"map"}, {"x-kubernetes-map-type":"atomic"},
	{"x-kubernetes-list-map-keys":["b"]}, {"x-kubernetes-list-map-keys":["a","a","z"]},
	{"type":"object","x-kubernetes-embedded-resource":true,"properties":{"kind":{"type":"string","default":"-"}}}`

// value has the schema's type, as a rule, and little regard for its other keywords.
func (dice dice) value(schema mapping) any {
	switch {
	case dice.IntN(15) == 0 || schema["type"] == nil:
		return dice.pick(`null, 1, "a", "b", true, [], {"z":1}`)
	case schema["x-kubernetes-embedded-resource"] == true:
		return dice.pick(`{}, {"apiVersion":"v1","kind":"A"}, {"apiVersion":"a/b/c","kind":"A","metadata":{"name":"/"}}`)
	case schema["type"] == "array":
		items := []any{}
		for range dice.IntN(4) {
			items = append(items, dice.value(schema["items"].(mapping)))
		}
		return items
	case schema["type"] == "object":
		fields := mapping{}
		for _, name := range []string{"a", "b"} {
			if dice.IntN(5) > 0 {
				fields[name] = dice.value(fieldSchema(schema, name))
			}
		}
		return fields
	}
	return dice.pick(map[any]string{
		"string": `"a", "b", "ab", "2020-01-01", "10.0.0.1"`, "integer": `0, 1, 2, 3`, "number": `0, 1.5, 1.25, 2`, "boolean": `true`,
	}[schema["type"]])
}

// vary returns a value with most of its parts as they were.
func (dice dice) vary(value any, schema mapping) any {
	if dice.IntN(6) == 0 {
		return dice.value(schema)
	}
	switch value := value.(type) {
	case mapping:
		varied := mapping{}
		for _, name := range slices.Sorted(maps.Keys(value)) {
			varied[name] = dice.vary(value[name], fieldSchema(schema, name))
		}
		return varied
	case []any:
		item, _ := schema["items"].(mapping)
		varied := []any{}
		for _, one := range value {
			varied = append(varied, dice.vary(one, item))
		}
		if dice.IntN(2) == 0 {
			slices.Reverse(varied)
		}
		return varied
	}
	return value
}

func fieldSchema(schema mapping, name string) mapping {
	properties, _ := schema["properties"].(mapping)
	field, is := properties[name].(mapping)
	if !is {
		field, _ = schema["additionalProperties"].(mapping)
	}
	return field
}
