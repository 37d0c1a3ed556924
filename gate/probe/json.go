package probe

import (
	"fmt"

	"github.com/tidwall/gjson"
)

// differences lists where got departs from want. An object may have more fields than are wanted;
// a list may not have more items. A key that is no field is tried as a path, such as users.0.name.
func differences(at string, want, got gjson.Result) []string {
	var found []string
	switch {
	case hasFieldsToCompare(want, got):
		fields := got.Map()
		want.ForEach(func(key, value gjson.Result) bool {
			field, direct := fields[key.Str]
			if !direct {
				field = got.Get(key.Str)
			}
			found = append(found, differences(at+"."+key.Str, value, field)...)
			return true
		})
	case want.IsArray() && got.IsArray() && len(want.Array()) == len(got.Array()):
		items := got.Array()
		for i, item := range want.Array() {
			found = append(found, differences(fmt.Sprint(at, ".", i), item, items[i])...)
		}
	case !got.Exists():
		found = []string{fmt.Sprintf("expected json%s to be %s, but it is missing", at, truncate(want.Raw, maxExcerpt))}
	case !isSameScalar(want, got):
		found = []string{fmt.Sprintf("expected json%s to be %s, got %s", at, truncate(want.Raw, maxExcerpt), truncate(got.Raw, maxExcerpt))}
	}
	return found
}

// hasFieldsToCompare also accepts a list for an object with keys, since those may be paths into the list.
func hasFieldsToCompare(want, got gjson.Result) bool {
	if !want.IsObject() {
		return false
	}
	if got.IsArray() {
		return len(want.Map()) > 0
	}
	return got.IsObject()
}

// isSameScalar compares numbers as integers too, since two large ones can be the same float.
func isSameScalar(want, got gjson.Result) bool {
	if want.Type != got.Type || want.Type == gjson.JSON {
		return false
	}
	return want.Str == got.Str && want.Num == got.Num && want.Int() == got.Int()
}
