// Package luadata keeps the `data` tables of models and bodies: it rewinds them on reset, holds back a rule's writes,
// and stores them in checkpoints.
package luadata

import (
	"cmp"
	"slices"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/engine"
	"github.com/simsh/simsh/engine/world"
	"github.com/simsh/simsh/lua"
	"github.com/simsh/simsh/lua/declare"
)

// Data is the `data` table of a model or a body. It is rewound in place, nested tables too,
// so that a script's references to them stay valid.
type Data struct {
	Root        *glua.LTable // nil until it is first used
	startRoot   *glua.LTable
	start       []savedTable
	markedEarly bool // Access has saved the starting state before the model was marked
}

type savedTable struct {
	table   *glua.LTable
	entries [][2]glua.LValue
}

// restore gives a table the saved entries, and no others.
func (s savedTable) restore(table *glua.LTable) {
	lua.ClearTable(table)
	for _, entry := range s.entries {
		table.RawSet(entry[0], entry[1])
	}
}

// OfModel is a model's data, which the workbench gave it when it was made.
func OfModel(m *engine.Model) *Data { return m.Data.(*Data) }

// OfBody is a body's data, which is made when it is first asked for.
func OfBody(b *world.Body) *Data {
	if b.Data() == nil {
		b.SetData(&Data{})
	}
	return b.Data().(*Data)
}

// TableIfAny is a body's table, or nil if it has never been used.
func TableIfAny(b *world.Body) *glua.LTable {
	if b.Data() == nil {
		return nil
	}
	return OfBody(b).Root
}

// Table is Root, which it makes if there is none.
func (d *Data) Table(L *glua.LState) *glua.LTable {
	if d.Root == nil {
		d.Root = L.NewTable()
	}
	return d.Root
}

// Access must be called before the script is given the table. Writes to a plain table cannot be detected, so the starting
// state is saved as soon as another model's callback asks for it. If that only read it, the script may still set it up.
func (d *Data) Access(owner *engine.Model) *Data {
	switch {
	case owner.Marked():
	case owner.InOtherCallback():
		d.Mark()
		d.markedEarly = true
	case d.markedEarly && d.unchanged():
		d.markedEarly = false
	}
	return d
}

func (d *Data) unchanged() bool {
	if d.startRoot == nil {
		return d.Root == nil || Entries(d.Root) == nil
	}
	return d.Root == d.startRoot && !slices.ContainsFunc(d.start, func(saved savedTable) bool {
		return !slices.Equal(saved.entries, Entries(saved.table))
	})
}

// Mark implements engine.Rewinder.
func (d *Data) Mark() {
	if !d.markedEarly {
		d.startRoot = d.Root
		d.start = saveTables(d.Root)
	}
}

// Rewind implements engine.Rewinder.
func (d *Data) Rewind() {
	d.markedEarly = false
	if d.startRoot != nil {
		d.Root = d.startRoot
	} else if d.Root != nil {
		lua.ClearTable(d.Root)
	}
	for _, saved := range d.start {
		saved.restore(saved.table)
	}
}

// saveTables lists the contents of root and of each table that can be reached from it, once each.
func saveTables(root *glua.LTable) []savedTable {
	if root == nil {
		return nil
	}
	saved := []savedTable{{table: root}}
	seen := map[*glua.LTable]bool{root: true}
	for i := 0; i < len(saved); i++ {
		saved[i].entries = Entries(saved[i].table)
		for _, entry := range saved[i].entries {
			if inner, ok := entry[1].(*glua.LTable); ok && !seen[inner] {
				seen[inner] = true
				saved = append(saved, savedTable{table: inner})
			}
		}
	}
	return saved
}

// Entries lists the keys and values of a table, in the order of pairs.
func Entries(table *glua.LTable) (entries [][2]glua.LValue) {
	for key, value := range declare.Pairs(table) {
		entries = append(entries, [2]glua.LValue{key, value})
	}
	return entries
}

// Copy copies a table and those that it holds.
func Copy(L *glua.LState, root *glua.LTable) *glua.LTable {
	saved := saveTables(root)
	copies := make(map[glua.LValue]*glua.LTable, len(saved))
	for _, original := range saved {
		copies[original.table] = L.CreateTable(0, len(original.entries)) // With no size, gopher-lua would make room for 32.
		copies[original.table].Metatable = original.table.Metatable
	}
	for _, original := range saved {
		for _, entry := range original.entries {
			if inner, ok := copies[entry[1]]; ok {
				entry[1] = inner
			}
			copies[original.table].RawSet(entry[0], entry[1])
		}
	}
	return copies[root]
}

// Inherit is a copy of a parent's table, with the entries of changes copied into it. Either may be nil; if both are, so is the result.
func Inherit(L *glua.LState, parent, changes *glua.LTable) *glua.LTable {
	if parent == nil || changes == nil {
		return Copy(L, cmp.Or(parent, changes))
	}
	child := Copy(L, parent)
	for key, value := range declare.Pairs(Copy(L, changes)) {
		lua.RawSet(L, child, key, value)
	}
	return child
}
