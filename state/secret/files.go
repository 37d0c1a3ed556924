package secret

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path"
	"reflect"
	"strings"
	"unicode/utf8"

	"loopgate/state/lazy"

	"github.com/BurntSushi/toml"
	"go.yaml.in/yaml/v3"
)

// A larger file is data that the checks need, not configuration.
const largestFile = 256 << 10

var (
	assignment   = lazy.Regexp(`(?m)^[ \t]*(?:export[ \t]+)?([^\s=#]+?)[ \t]*(?:=|:[ \t])[ \t]*(?:"((?:[^"\\]|\\.)*)"|'([^']*)'|(.*))`)
	comment      = lazy.Regexp(`\s+#.*`)
	commentedOut = lazy.Regexp(`(?m)^#+[ \t]*(\w+=)`)
	bareToken    = lazy.Regexp(`^[^\s=]+={0,2}$`)
	netrcField   = lazy.Regexp(`\b(password)\s+(\S+)`)
	pgpassLine   = lazy.Regexp(`(?m)^[^#:\n]*(?::[^:\n]*){3}:([^\r\n]+)`)
)

// entries reads the values of a file. One that does not parse as its name
// promises is read as lines of KEY=value, since it holds secrets all the same.
func entries(name string, content []byte) []entry {
	if len(content) > largestFile {
		return nil
	}
	content = asText(content)
	isBinary := !utf8.Valid(content) && bytes.IndexByte(content, 0) >= 0
	if isBinary {
		return nil
	}
	found, ok := structuredEntries(path.Ext(name), content)
	if !ok {
		found = lineEntries(path.Base(name), string(content))
	}
	for _, e := range append(found, entry{value: string(content)}) {
		found = append(found, privateKeyLines(e.value)...)
	}
	return found
}

func structuredEntries(extension string, content []byte) ([]entry, bool) {
	var tree any
	var err error
	switch extension {
	case ".json":
		decoder := json.NewDecoder(bytes.NewReader(content))
		decoder.UseNumber()
		err = decoder.Decode(&tree)
	case ".yaml", ".yml":
		tree, err = yamlDocuments(content)
	case ".toml":
		err = toml.Unmarshal(content, &tree)
	default:
		return nil, false
	}
	return leaves("", tree), err == nil
}

func yamlDocuments(content []byte) ([]any, error) {
	var documents []any
	decoder := yaml.NewDecoder(bytes.NewReader(content))
	for {
		var document any
		err := decoder.Decode(&document)
		if errors.Is(err, io.EOF) {
			return documents, nil
		}
		if err != nil {
			return nil, err
		}
		documents = append(documents, document)
	}
}

// leaves lists every scalar of a decoded document, of whatever shape, with the key nearest to it.
func leaves(key string, tree any) []entry {
	var found []entry
	node := reflect.ValueOf(tree)
	switch node.Kind() {
	case reflect.Invalid:
	case reflect.Map:
		for name, child := range node.Seq2() {
			found = append(found, leaves(childKey(key, fmt.Sprint(name)), child.Interface())...)
		}
	case reflect.Slice:
		for _, child := range node.Seq2() {
			found = append(found, leaves(key, child.Interface())...)
		}
	default:
		found = append(found, entry{key, fmt.Sprint(tree)})
	}
	return found
}

// childKey keeps the name of a table of secrets in its keys, as in tokens.github, so that its values count as secrets.
func childKey(parent, name string) string {
	for _, table := range []string{"secrets", "tokens", "passwords", "keys"} {
		if strings.HasSuffix(strings.ToLower(parent), table) {
			return parent + "." + name
		}
	}
	return name
}

// lineEntries reads .env, .npmrc, INI and the like. A line that is not an assignment has no key.
// If the file holds one bare token and nothing else, its key is the name of the file.
func lineEntries(name, text string) []entry {
	var found []entry
	text = commentedOut().ReplaceAllString(text, "$1")
	unescape := strings.NewReplacer(`\n`, "\n", `\"`, `"`, `\\`, `\`, `\$`, `$`)
	for _, match := range assignment().FindAllStringSubmatch(text, -1) {
		value := match[2] + match[3] + strings.TrimSpace(comment().ReplaceAllString(match[4], ""))
		found = append(found, entry{match[1], value}, entry{match[1], unescape.Replace(value)})
	}
	rest := assignment().ReplaceAllString(text, "")
	if strings.HasSuffix(name, "netrc") {
		for _, match := range netrcField().FindAllStringSubmatch(rest, -1) {
			found = append(found, entry{match[1], match[2]})
		}
	}
	if name == ".pgpass" {
		for _, match := range pgpassLine().FindAllStringSubmatch(text, -1) {
			found = append(found, entry{"password", match[1]})
		}
		return found
	}
	if bare := strings.TrimSpace(text); bareToken().MatchString(bare) {
		return append(found, entry{name, bare})
	}
	for line := range strings.Lines(rest) {
		found = append(found, entry{value: strings.TrimSpace(line)})
	}
	return found
}

// privateKeyLines makes each line of a PEM private key a secret of its own.
func privateKeyLines(text string) []entry {
	var found []entry
	for _, match := range privateKey().FindAllStringSubmatch(text, -1) {
		for line := range strings.FieldsSeq(match[1]) {
			if len(line) >= distinctiveLength {
				found = append(found, entry{"private key", line})
			}
		}
	}
	return found
}
