// Package datafile reads a skill's JSON, YAML and TOML files into one form, and says where they do not parse.
package datafile

import (
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"reflect"
	"strconv"
	"strings"

	"github.com/BurntSushi/toml"
	"go.yaml.in/yaml/v3"

	"loopgate/gate/skill/script"
	"loopgate/gate/source"
	"loopgate/state/lazy"
)

var (
	extensions  = source.SetOf(".json .yaml .yml .toml")
	configWords = lazy.Regexp(`(?i)(^|[/_.-])(config|configs|configuration|settings|conf|defaults)([/_.-])`)
	errorPrefix = lazy.Regexp(`^(?:yaml|toml): (?:unmarshal errors:\s*)?(?:line (\d+)[^:]*: )?`)
)

// Is reports whether a file is in one of the formats, by its extension.
func Is(file string) bool { return extensions[path.Ext(file)] }

// IsConfiguration reports whether a file is in one of the formats, and is named like configuration.
func IsConfiguration(file string) bool { return Is(file) && configWords().MatchString(file) }

// Node is a parsed file, or a part of one.
type Node struct {
	// Fields is nil unless the node is a mapping or null.
	Fields map[string]*Node
	items  []*Node
	// Text is the value of a string.
	Text   string
	IsText bool
}

// Parse reads text by its file's extension.
func Parse(file, text string) (*Node, *script.Fault) {
	var parsed any
	var err error
	switch path.Ext(file) {
	case ".json":
		err = json.Unmarshal([]byte(text), &parsed)
	case ".toml":
		err = toml.Unmarshal([]byte(text), &parsed)
	default:
		err = yaml.Unmarshal([]byte(text), &parsed)
	}
	if err == nil {
		return nodeOf(reflect.ValueOf(parsed)), nil
	}
	line, message := SplitError(err)
	if broken, ok := errors.AsType[*json.SyntaxError](err); ok {
		line = strings.Count(text[:max(broken.Offset-1, 0)], "\n") + 1
	}
	return nil, &script.Fault{Line: line, Text: strings.Join(strings.Fields(message), " ")}
}

func nodeOf(v reflect.Value) *Node {
	node := &Node{}
	switch v.Kind() {
	case reflect.Interface:
		return nodeOf(v.Elem())
	case reflect.Map:
		node.Fields = map[string]*Node{}
		for key, value := range v.Seq2() {
			node.Fields[fmt.Sprint(key)] = nodeOf(value)
		}
	case reflect.Slice:
		for _, item := range v.Seq2() {
			node.items = append(node.items, nodeOf(item))
		}
	case reflect.String:
		node.Text, node.IsText = v.String(), true
	case reflect.Invalid:
		node.Fields = map[string]*Node{} // null, or a section left empty
	}
	return node
}

// At returns every node that the keys lead to. The key script.Each leads to all the items of a list.
func (n *Node) At(keys []string) []*Node {
	nodes := []*Node{n}
	for _, key := range keys {
		var next []*Node
		for _, node := range nodes {
			if key == script.Each {
				next = append(next, node.items...)
			} else if child := node.Fields[key]; child != nil {
				next = append(next, child)
			}
		}
		nodes = next
	}
	return nodes
}

// SplitError splits a YAML or TOML parser's error into its line and its message.
func SplitError(err error) (line int, message string) {
	match := errorPrefix().FindStringSubmatch(err.Error())
	if match == nil {
		return 1, err.Error()
	}
	line, _ = strconv.Atoi(match[1])
	return line, err.Error()[len(match[0]):]
}

// DecodeTOML fills a struct, and refuses a key that the struct lacks. With an error it returns the line at fault.
func DecodeTOML(text string, into any) (line int, err error) {
	meta, err := toml.Decode(text, into)
	if err != nil {
		line, message := SplitError(err)
		return line, errors.New(message)
	}
	unknown := meta.Undecoded()
	if len(unknown) == 0 {
		return 0, nil
	}
	key := unknown[0]
	before, _, _ := strings.Cut(text, key[len(key)-1])
	return strings.Count(before, "\n") + 1, fmt.Errorf("unknown key %q", key.String())
}
