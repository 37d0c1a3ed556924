package dependency

import (
	"fmt"
	"strings"

	"github.com/BurntSushi/toml"

	"loopgate/gate/source"
)

var (
	// Each of the dependencyKeys holds a table or a list of dependencies, and each of the groupKeys a table of such lists.
	dependencyKeys = source.SetOf("dependencies dev-dependencies build-dependencies dev-packages libraries requires crates-io")
	groupKeys      = source.SetOf("optional-dependencies dependency-groups")
)

type tomlTable map[string]toml.Primitive

// tomlReader walks the manifests of Cargo, Python and Gradle, whose tables nest freely.
type tomlReader struct {
	toml.MetaData
	found Requirements
}

func readTOML(text string) Requirements {
	var document tomlTable
	meta, _ := toml.Decode(text, &document)
	r := tomlReader{meta, Requirements{}}
	r.readTable("", document)
	return r.found
}

func (r *tomlReader) readTable(key string, table tomlTable) {
	for name, value := range table {
		if dependencyKeys[key] || key == "packages" {
			r.readEntry(name, value)
			continue
		}
		var child tomlTable
		if r.PrimitiveDecode(value, &child) == nil {
			r.readTable(name, child)
		}
		if dependencyKeys[name] || groupKeys[key] {
			r.readList(value)
		}
	}
}

// readList reads a list of pip's entries, and passes over anything else.
func (r *tomlReader) readList(value toml.Primitive) {
	var items []toml.Primitive
	_ = r.PrimitiveDecode(value, &items)
	for _, item := range items {
		var entry string
		if r.PrimitiveDecode(item, &entry) == nil {
			r.found.addPip(entry)
		}
	}
}

// readEntry reads name = "1.0" and name = { version = "1.0", … }.
func (r *tomlReader) readEntry(name string, value toml.Primitive) {
	var decoded any
	_ = r.PrimitiveDecode(value, &decoded)
	version := fmt.Sprint(decoded)
	isSetting := name == "python" || name == "find"
	isLocal := source.ContainsAny(version, "path:", "workspace:true")
	if !isSetting && !isLocal {
		// One name may be in several tables, which come in no order.
		r.found[name] = max(r.found[name], strings.TrimPrefix(version, "map"))
	}
}
