package secret

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path"
	"reflect"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/BurntSushi/toml"
	"go.yaml.in/yaml/v3"
)

// A larger file is data that the checks need, not configuration.
const largestFile = 256 << 10

var (
	assignment = lazy(`(?m)^[ \t]*(?:export[ \t]+)?([^\s=#]+?)[ \t]*(?:=|:[ \t])[ \t]*(?:"((?:[^"\\]|\\.)*)"|'([^']*)'|(.*))`)
	comment    = lazy(`\s+#.*`)
	disabled   = lazy(`(?m)^#+[ \t]*(\w+=)`)
	privateKey = lazy(`(?s)-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----(.*?)-----END`)
	bareToken  = lazy(`^[^\s=]+={0,2}$`)
	netrcField = lazy(`\b(password)\s+(\S+)`)
	pgpassLine = lazy(`(?m)^[^#:\n]*(?::[^:\n]*){3}:([^\r\n]+)`)
)

// entries reads the values of a file. One that does not parse as its name
// promises is read as lines of KEY=value, since it holds secrets all the same.
func entries(name string, content []byte) []entry {
	if len(content) > largestFile {
		return nil
	}
	content = asText(content)
	if isBinary := !utf8.Valid(content) && bytes.IndexByte(content, 0) >= 0; isBinary {
		return nil
	}
	found, ok := structured(path.Ext(name), content)
	if !ok {
		found = lines(path.Base(name), string(content))
	}
	for _, e := range append(found, entry{value: string(content)}) {
		found = append(found, keyLines(e.value)...)
	}
	return found
}

// asText drops a byte-order mark, and decodes the UTF-16 that Windows PowerShell writes.
// An encoding of single bytes, such as Latin-1, stays as it is, since a copy would have those same bytes.
func asText(content []byte) []byte {
	for _, order := range byteOrders {
		encoded, marked := bytes.CutPrefix(content, []byte(inUTF16("\uFEFF", order)))
		if !marked {
			continue
		}
		units := make([]uint16, len(encoded)/2)
		for i := range units {
			units[i] = order.Uint16(encoded[2*i:])
		}
		return []byte(string(utf16.Decode(units)))
	}
	return bytes.TrimPrefix(content, []byte("\uFEFF"))
}

var byteOrders = []binary.ByteOrder{binary.LittleEndian, binary.BigEndian}

func inUTF16(text string, order binary.ByteOrder) string {
	units := utf16.Encode([]rune(text))
	encoded := make([]byte, 2*len(units))
	for i, unit := range units {
		order.PutUint16(encoded[2*i:], unit)
	}
	return string(encoded)
}

func structured(extension string, content []byte) ([]entry, bool) {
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

func yamlDocuments(content []byte) (documents []any, err error) {
	for decoder := yaml.NewDecoder(bytes.NewReader(content)); ; {
		var document any
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return documents, nil
		} else if err != nil {
			return nil, err
		}
		documents = append(documents, document)
	}
}

// leaves walks a document whose shape is the user's own.
func leaves(key string, tree any) []entry {
	var found []entry
	switch node := reflect.ValueOf(tree); node.Kind() {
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

// childKey lets a table of secrets, such as tokens.github, vouch for its values.
func childKey(parent, name string) string {
	for _, table := range []string{"secrets", "tokens", "passwords", "keys"} {
		if strings.HasSuffix(strings.ToLower(parent), table) {
			return parent + "." + name
		}
	}
	return name
}

// lines reads .env, .npmrc, INI and the like. What is no assignment has no
// key, unless it is all that the file holds: then the file's name is its key.
func lines(name, text string) []entry {
	var found []entry
	text = disabled().ReplaceAllString(text, "$1")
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

// keyLines makes each line of a PEM private key a secret of its own.
func keyLines(text string) []entry {
	var found []entry
	for _, match := range privateKey().FindAllStringSubmatch(text, -1) {
		for line := range strings.FieldsSeq(match[1]) {
			if len(line) >= distinctive {
				found = append(found, entry{"private key", line})
			}
		}
	}
	return found
}
