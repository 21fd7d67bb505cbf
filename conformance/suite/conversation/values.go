package conversation

import (
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"strconv"
	"strings"

	. "example.com/conformance/suite/harness"
)

// values are what `<name.key.0>` stands for.
type values map[string]any

var placeholder = regexp.MustCompile(`<\w+(\.\w+)*>`)

// fill returns a copy of a template with its placeholders and each `$from` worked out.
func (known values) fill(template any) any {
	switch template := template.(type) {
	case string:
		if template != "" && placeholder.FindString(template) == template {
			return known.find(template)
		}
		return placeholder.ReplaceAllStringFunc(template, func(name string) string { return fmt.Sprint(known.find(name)) })
	case []any:
		filled := make([]any, len(template))
		for index, item := range template {
			filled[index] = known.fill(item)
		}
		return filled
	case map[string]any:
		filled := map[string]any{}
		for key, value := range template {
			filled[key] = known.fill(value)
		}
		if base, isLaidOver := filled["$from"]; isLaidOver {
			delete(filled, "$from")
			return merge(base, filled)
		}
		return filled
	}
	return template
}

// find leaves a placeholder as it is if it stands for nothing, as `<none>` in a table does.
func (known values) find(name string) any {
	var value any = map[string]any(known)
	for _, key := range strings.Split(strings.Trim(name, "<>"), ".") {
		list, _ := value.([]any)
		fields, _ := value.(map[string]any)
		if index, err := strconv.Atoi(key); err == nil && index < len(list) {
			value = list[index]
		} else if value = fields[key]; value == nil {
			return name
		}
	}
	return value
}

// merge applies a merge patch, and changes neither argument.
func merge(base, patch any) any {
	changes, isMap := patch.(map[string]any)
	if !isMap {
		return patch
	}
	fields, _ := base.(map[string]any)
	merged := map[string]any{}
	maps.Copy(merged, fields)
	for key, change := range changes {
		if merged[key] = merge(fields[key], change); change == nil {
			delete(merged, key)
		}
	}
	return merged
}

func show(value any) string { return string(Must(json.Marshal(value))) }
