package config

import (
	"maps"
	"reflect"
	"slices"

	"github.com/BurntSushi/toml"

	"loopgate/state"
)

// document is a parsed file whose values are still undecoded. Decoding it one
// value at a time tells which element of a list is wrong, which the library does not.
type document struct {
	meta toml.MetaData
	root toml.Primitive
}

func parse(text string) (*document, error) {
	var root toml.Primitive
	meta, err := toml.Decode(text, &root)
	return &document{meta: meta, root: root}, err
}

// table returns nil for a value of any other type.
func (d *document) table(value toml.Primitive) map[string]toml.Primitive {
	var entries map[string]toml.Primitive
	_ = d.meta.PrimitiveDecode(value, &entries)
	return entries
}

func (d *document) list(value toml.Primitive) ([]toml.Primitive, bool) {
	var items []toml.Primitive
	err := d.meta.PrimitiveDecode(value, &items)
	return items, err == nil
}

// overlay merges tables key by key and replaces everything else, lists included.
func (d *document) overlay(config *state.Config) *fault {
	return d.assign(nil, d.root, reflect.ValueOf(config).Elem())
}

func (d *document) assign(at address, value toml.Primitive, target reflect.Value) *fault {
	switch {
	case isTable(target.Type()):
		return d.assignTable(at, value, target)
	case target.Kind() == reflect.Slice && isTable(target.Type().Elem()):
		return d.assignTables(at, value, target)
	}
	fresh := reflect.New(target.Type())
	if d.meta.PrimitiveDecode(value, fresh.Interface()) != nil {
		return wrongType(at, target.Type())
	}
	target.Set(fresh.Elem())
	return nil
}

func (d *document) assignTable(at address, value toml.Primitive, target reflect.Value) *fault {
	entries := d.table(value)
	if entries == nil {
		return wrongType(at, target.Type())
	}
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		assign := d.assignField
		if target.Kind() == reflect.Map {
			assign = d.assignEntry
		}
		if found := assign(at.key(key), entries[key], target); found != nil {
			return found
		}
	}
	return nil
}

func (d *document) assignField(at address, value toml.Primitive, table reflect.Value) *fault {
	field, known := fieldsOf(table.Type())[at.last()]
	if !known {
		return unknownKey(at, table.Type())
	}
	return d.assign(at, value, table.FieldByIndex(field.Index))
}

func (d *document) assignEntry(at address, value toml.Primitive, table reflect.Value) *fault {
	if table.IsNil() {
		table.Set(reflect.MakeMap(table.Type()))
	}
	key := reflect.ValueOf(at.last()).Convert(table.Type().Key())
	entry := reflect.New(table.Type().Elem()).Elem()
	if earlier := table.MapIndex(key); earlier.IsValid() {
		entry.Set(earlier)
	}
	found := d.assign(at, value, entry)
	table.SetMapIndex(key, entry)
	return found
}

func (d *document) assignTables(at address, value toml.Primitive, target reflect.Value) *fault {
	items, isList := d.list(value)
	if !isList {
		return wrongType(at, target.Type())
	}
	target.Set(reflect.MakeSlice(target.Type(), len(items), len(items)))
	for i, item := range items {
		if found := d.assign(at.index(i), item, target.Index(i)); found != nil {
			return found
		}
	}
	return nil
}
