package bindings

import (
	"slices"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/engine"
	"github.com/simsh/simsh/lua"
	"github.com/simsh/simsh/lua/declare"
)

// scriptData is the `data` table of a model or a body. It is rewound in place, nested tables too,
// so that a script's references to them stay good.
type scriptData struct {
	root        *glua.LTable // nil until it is first used
	startRoot   *glua.LTable
	start       []savedTable
	markedEarly bool // ahead of its model, for another model's callback
}

type savedTable struct {
	table   *glua.LTable
	entries [][2]glua.LValue
}

func (d *scriptData) table(w *Workbench) *glua.LTable {
	if d.root == nil {
		d.root = w.host.State().NewTable()
	}
	return d.root
}

// access comes before the script is given the table. No write to it can be seen, so its starting state is noted as soon
// as another model's callback looks. If that only read it, the script may still set it up.
func (d *scriptData) access(owner *engine.Model) *scriptData {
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

func (d *scriptData) unchanged() bool {
	if d.startRoot == nil {
		return d.root == nil || tableEntries(d.root) == nil
	}
	return d.root == d.startRoot && !slices.ContainsFunc(d.start, func(saved savedTable) bool {
		return !slices.Equal(saved.entries, tableEntries(saved.table))
	})
}

// Mark implements engine.Rewinder.
func (d *scriptData) Mark() {
	if !d.markedEarly {
		d.startRoot, d.start = d.root, saveTables(d.root)
	}
}

// Rewind implements engine.Rewinder.
func (d *scriptData) Rewind() {
	d.markedEarly = false
	if d.startRoot != nil {
		d.root = d.startRoot
	} else if d.root != nil {
		lua.ClearTable(d.root)
	}
	for _, saved := range d.start {
		lua.ClearTable(saved.table)
		for _, entry := range saved.entries {
			saved.table.RawSet(entry[0], entry[1])
		}
	}
}

// saveTables lists the contents of root and of each table that can be reached from it, once each.
func saveTables(root *glua.LTable) []savedTable {
	if root == nil {
		return nil
	}
	saved, seen := []savedTable{{table: root}}, map[*glua.LTable]bool{root: true}
	for i := 0; i < len(saved); i++ {
		saved[i].entries = tableEntries(saved[i].table)
		for _, entry := range saved[i].entries {
			if inner, ok := entry[1].(*glua.LTable); ok && !seen[inner] {
				seen[inner], saved = true, append(saved, savedTable{table: inner})
			}
		}
	}
	return saved
}

func tableEntries(table *glua.LTable) (entries [][2]glua.LValue) {
	for key, value := range declare.Pairs(table) {
		entries = append(entries, [2]glua.LValue{key, value})
	}
	return entries
}
