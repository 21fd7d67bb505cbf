package conversation

import (
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// absent stands for a missing key, or for the end of a watch.
type absent struct{}

// match returns where a value breaks an expectation.
func match(path string, got, want any) error {
	holds := false
	switch want := want.(type) {
	case map[string]any:
		fields, isMap := got.(map[string]any)
		var faults []error
		for key, wanted := range want {
			if strings.HasPrefix(key, "$") {
				return verdict(got != absent{} && operate(key, got, wanted), path, got, want)
			}
			field, isThere := fields[key]
			if !isThere {
				field = absent{}
			}
			faults = append(faults, match(path+"."+key, field, wanted))
		}
		if isMap {
			return errors.Join(faults...)
		}
	case []any:
		if items, isList := got.([]any); isList && len(items) == len(want) {
			var faults []error
			for index, item := range items {
				faults = append(faults, match(fmt.Sprint(path, ".", index), item, want[index]))
			}
			return errors.Join(faults...)
		}
	default:
		holds = got == want || (want == "$absent" && got == absent{})
	}
	return verdict(holds, path, got, want)
}

func verdict(holds bool, path string, got, want any) error {
	if holds {
		return nil
	} else if got == (absent{}) {
		return fmt.Errorf("%s is absent, and should be %s", path, show(want))
	}
	return fmt.Errorf("%s is %s, and should be %s", path, show(got), show(want))
}

func operate(operator string, got, operand any) bool {
	text, isText := got.(string)
	items, isList := got.([]any)
	switch operator {
	case "$exactly":
		return reflect.DeepEqual(got, operand)
	case "$not":
		return match("", got, operand) != nil
	case "$oneOf":
		return slices.ContainsFunc(operand.([]any), func(want any) bool { return match("", got, want) == nil })
	case "$contains":
		return isText && strings.Contains(text, operand.(string))
	case "$regex":
		return isText && regexp.MustCompile("^(?s:"+operand.(string)+")$").MatchString(text)
	case "$above":
		number, err := strconv.ParseFloat(fmt.Sprint(got), 64)
		limit, limitErr := strconv.ParseFloat(fmt.Sprint(operand), 64)
		return err == nil && limitErr == nil && number > limit
	case "$includes", "$anyOrder":
		wanted := operand.([]any)
		isMissing := func(want any) bool {
			return !slices.ContainsFunc(items, func(item any) bool { return match("", item, want) == nil })
		}
		return isList && !slices.ContainsFunc(wanted, isMissing) && (operator == "$includes" || len(items) == len(wanted))
	}
	panic("no operator is called " + operator)
}
