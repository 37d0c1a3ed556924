package lock

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"loopgate/adapters/git"
)

// A package.json holds both what the maker may change, such as its exports, and the scripts that check the maker's work.

func isEditedPackageJSON(delta git.Delta) bool {
	return path.Base(delta.Path) == "package.json" && delta.Old.ID != "" && delta.New.ID != ""
}

// scriptsReached lists the scripts that running the named ones runs. Their pre and post scripts count even if they do not exist.
func scriptsReached(scripts map[string]gjson.Result, names []string) []string {
	var reached []string
	for queue := slices.Clone(names); len(queue) > 0; queue = queue[1:] {
		for name, script := range scripts {
			matched, _ := path.Match(queue[0], name)
			if !matched || slices.Contains(reached, name) {
				continue
			}
			reached = append(reached, name)
			queue = append(queue, "pre"+name, "post"+name)
			for _, called := range calls(script.Str) {
				queue = append(queue, called.words[1:]...)
			}
		}
	}
	for _, name := range reached {
		reached = append(reached, "pre"+name, "post"+name)
	}
	return reached
}

// restoreScripts returns the manifest's new version with its old scripts, if any that the names lead to has changed.
// The values under the other keys are restored too.
func restoreScripts(ctx context.Context, repo *git.Repo, delta git.Delta, names []string, keys ...string) (git.Entry, error) {
	blobs, err := repo.Blobs(ctx, []string{delta.Old.ID, delta.New.ID})
	if err != nil {
		return git.Entry{}, err
	}
	before, after := string(blobs[delta.Old.ID]), string(blobs[delta.New.ID])
	was, is := gjson.Get(before, "scripts").Map(), gjson.Get(after, "scripts").Map()
	if slices.ContainsFunc(scriptsReached(was, names), func(name string) bool { return was[name].Str != is[name].Str }) {
		keys = append(slices.Clip(keys), "scripts")
	}
	restored := after
	for _, key := range keys {
		restored = withValue(restored, key, gjson.Get(before, key))
	}
	switch restored {
	case after:
		return delta.New, nil
	case before:
		return delta.Old, nil
	}
	id, err := repo.Store(ctx, []byte(restored))
	return git.Entry{Mode: delta.New.Mode, ID: id}, err
}

// withValue sets a key of a JSON object, and leaves the rest of its text alone. An absent value is an empty object.
func withValue(object, key string, value gjson.Result) string {
	present := gjson.Get(object, key)
	switch {
	case present.Get("@ugly").Raw == value.Get("@ugly").Raw:
		return object
	case !present.Exists():
		return strings.Replace(object, "{", `{"`+key+`": `+value.Raw+",", 1)
	case !value.Exists():
		value.Raw = "{}"
	}
	return object[:present.Index] + value.Raw + object[present.Index+len(present.Raw):]
}
