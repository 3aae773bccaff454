package vm

import (
	"maps"
	"slices"

	glua "github.com/yuin/gopher-lua"
)

// Template makes tables that have the same fields, faster than setting those one by one, and with each in the same slot.
type Template struct {
	table  glua.LTable
	fields []Field
}

// NewTemplate takes the names in the order that pairs is to give them.
func NewTemplate(names []string) *Template {
	t := &Template{fields: make([]Field, len(names))}
	if len(names) > 0 {
		tableOf(&t.table).strdict = make(map[string]glua.LValue, len(names))
	}
	for i, name := range names {
		t.table.RawSetString(name, glua.LTrue)
		t.fields[i].Key = name
	}
	for i := range t.fields {
		t.fields[i].Find(&t.table, true)
	}
	return t
}

// New makes a table with a list of some length. The caller must give every field and item a value that is not nil.
func (t *Template) New(length int) *glua.LTable {
	const shortList = 4
	var made *glua.LTable
	if length <= shortList && len(t.fields) == 0 { // One allocation costs less than two.
		both := new(struct {
			glua.LTable
			items [shortList]glua.LValue
		})
		made = &both.LTable
		tableOf(made).array = both.items[:length]
	} else {
		made = new(glua.LTable)
		tableOf(made).array = make([]glua.LValue, length)
	}
	made.Metatable = glua.LNil
	from, to := tableOf(&t.table), tableOf(made)
	if len(t.fields) > 0 {
		to.strdict = maps.Clone(from.strdict)
		to.keys = slices.Clip(from.keys) // Adding a key then copies them.
		to.k2i = maps.Clone(from.k2i)
	}
	return made
}

// Set gives a new table's field its value.
func (t *Template) Set(made *glua.LTable, field int, value glua.LValue) {
	if slot, _ := t.fields[field].Find(made, false); slot != nil {
		*slot = value
	} else {
		tableOf(made).strdict[t.fields[field].Key] = value
	}
}
