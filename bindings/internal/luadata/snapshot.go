package luadata

import (
	"slices"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/engine"
	"github.com/simsh/simsh/engine/world"
	"github.com/simsh/simsh/lua"
)

// Snapshot is the data of a model and its bodies at one moment. A plain table cannot refuse a write, but it can be put back.
type Snapshot struct {
	model  *engine.Model
	bodies []*world.Body
	tables []savedTable
	known  map[*glua.LTable]bool
}

// TakeSnapshot copies the tables, nested ones too.
func TakeSnapshot(m *engine.Model, bodies []*world.Body) *Snapshot {
	s := &Snapshot{model: m, bodies: bodies, known: map[*glua.LTable]bool{}}
	for _, root := range s.roots() {
		if !s.known[root] {
			s.known[root] = true
			s.tables = append(s.tables, saveTables(root)...)
		}
	}
	return s
}

func (s *Snapshot) roots() []*glua.LTable {
	roots := []*glua.LTable{OfModel(s.model).Root}
	for _, b := range s.bodies {
		roots = append(roots, TableIfAny(b))
	}
	return slices.DeleteFunc(roots, func(root *glua.LTable) bool { return root == nil })
}

// Restore undoes every write since the snapshot, and reports whether there was one.
func (s *Snapshot) Restore() (written bool) {
	same := func(a, b [2]glua.LValue) bool { return a[0] == b[0] && identical(a[1], b[1]) }
	for _, saved := range s.tables {
		if !slices.EqualFunc(saved.entries, Entries(saved.table), same) {
			saved.restore(saved.table)
			written = true
		}
	}
	for _, root := range s.roots() {
		if !s.known[root] && Entries(root) != nil { // Reading a table makes it, empty.
			lua.ClearTable(root)
			written = true
		}
	}
	return written
}
