package beyond

import (
	"reflect"
	"testing"
)

func TestACopyIsEqualAndSharesNothing(t *testing.T) {
	var bed Bed
	fill(reflect.ValueOf(&bed).Elem(), 10)
	copied := bed.DeepCopy()
	if !reflect.DeepEqual(&bed, copied) {
		t.Error("the copy differs")
	}
	apart(t, "Bed", reflect.ValueOf(bed), reflect.ValueOf(*copied))
}

func fill(value reflect.Value, depth int) {
	if depth == 0 || !value.CanSet() {
		return
	}
	switch value.Kind() {
	case reflect.Pointer:
		value.Set(reflect.New(value.Type().Elem()))
		fill(value.Elem(), depth-1)
	case reflect.Slice:
		value.Set(reflect.MakeSlice(value.Type(), 1, 1))
		fallthrough
	case reflect.Array:
		fill(value.Index(0), depth-1)
	case reflect.Map:
		element := reflect.New(value.Type().Elem()).Elem()
		fill(element, depth-1)
		value.Set(reflect.MakeMap(value.Type()))
		value.SetMapIndex(reflect.Zero(value.Type().Key()), element)
	case reflect.Struct:
		for i := range value.NumField() {
			fill(value.Field(i), depth-1)
		}
	case reflect.String:
		value.SetString("text")
	case reflect.Int, reflect.Int32:
		value.SetInt(1)
	}
}

func apart(t *testing.T, path string, a, b reflect.Value) {
	switch a.Kind() {
	case reflect.Pointer, reflect.Slice, reflect.Map:
		if a.IsNil() {
			return
		}
		if a.Pointer() == b.Pointer() {
			t.Errorf("%s is shared", path)
		}
	}
	switch a.Kind() {
	case reflect.Pointer:
		apart(t, path, a.Elem(), b.Elem())
	case reflect.Slice, reflect.Array:
		apart(t, path+"[0]", a.Index(0), b.Index(0))
	case reflect.Map:
		for _, key := range a.MapKeys() {
			apart(t, path+"[key]", a.MapIndex(key), b.MapIndex(key))
		}
	case reflect.Struct:
		for i := range a.NumField() {
			apart(t, path+"."+a.Type().Field(i).Name, a.Field(i), b.Field(i))
		}
	}
}
