package luadata

import (
	"math"
	"slices"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/engine/world"
	"github.com/simsh/simsh/lua"
	"github.com/simsh/simsh/lua/declare"
)

// Changes defers a rule's writes to the bodies' data, so that every body decides from the same old state. A plain table
// cannot refuse a write, so its entries are saved beforehand and put back. Nested tables are not covered.
type Changes struct {
	before       map[*world.Body]savedTable
	entries      [][2]glua.LValue // the storage for all the entries in before, which is reused
	pending      []change
	firstMisused *world.Body // the first body whose data was written during the call for another
}

type change struct {
	body       *world.Body
	key, value glua.LValue
}

// Clear drops the pending changes.
func (d *Changes) Clear() { d.pending = d.pending[:0] }

// Begin saves the data of every body.
func (d *Changes) Begin(m *world.World) {
	clear(d.before)
	if d.before == nil {
		d.before = map[*world.Body]savedTable{}
	}
	d.entries = d.entries[:0]
	d.firstMisused = nil
	for _, b := range m.Bodies() {
		if table := TableIfAny(b); table != nil {
			first := len(d.entries)
			for key, value := range declare.Pairs(table) {
				d.entries = append(d.entries, [2]glua.LValue{key, value})
			}
			d.before[b] = savedTable{table, d.entries[first:]}
		}
	}
}

// Defer undoes what a rule wrote to its own body's data, and keeps it for Apply. It returns the table written to.
func (d *Changes) Defer(b *world.Body) *glua.LTable {
	written := TableIfAny(b)
	d.pending = d.undo(b, d.pending)
	return written
}

// RestoreOne undoes what the calls for other bodies wrote to a body's data.
func (d *Changes) RestoreOne(b *world.Body) {
	if len(d.undo(b, nil)) > 0 && d.firstMisused == nil {
		d.firstMisused = b
	}
}

// Restore undoes every write that was not deferred, and returns the first body that had one.
func (d *Changes) Restore(m *world.World) *world.Body {
	for _, b := range m.Bodies() {
		d.RestoreOne(b)
	}
	return d.firstMisused
}

// undo makes a body's data as it was, and appends the changes that this undid.
func (d *Changes) undo(b *world.Body, changes []change) []change {
	table := TableIfAny(b)
	if table == nil {
		return changes
	}
	saved := d.before[b]
	first := len(changes)
	kept := 0
	for _, entry := range saved.entries {
		value := table.RawGet(entry[0])
		if value != glua.LNil {
			kept++
		}
		if !identical(value, entry[1]) {
			changes = append(changes, change{b, entry[0], value})
		}
	}
	for range declare.Pairs(table) {
		kept--
	}
	if kept < 0 { // The table has more keys than were kept, so some are new.
		for key, value := range declare.Pairs(table) {
			if !slices.ContainsFunc(saved.entries, func(entry [2]glua.LValue) bool { return entry[0] == key }) {
				changes = append(changes, change{b, key, value})
			}
		}
	}
	if table != saved.table && (saved.table != nil || len(changes) > first) {
		OfBody(b).Root = saved.table // the rule assigned a whole table, which may be another body's
	} else if len(changes) > first {
		saved.restore(table)
	}
	return changes
}

func identical(a, b glua.LValue) bool {
	x, isNumber := a.(glua.LNumber)
	y, bothAre := b.(glua.LNumber)
	return a == b || isNumber && bothAre && math.IsNaN(float64(x)) && math.IsNaN(float64(y))
}

// Merge defers the entries that a rule returned as a body's data.
func (d *Changes) Merge(b *world.Body, data *glua.LTable) {
	for key, value := range declare.Pairs(data) {
		d.pending = append(d.pending, change{b, key, value})
	}
}

// Apply makes the pending changes.
func (d *Changes) Apply(L *glua.LState) {
	for _, change := range d.pending {
		lua.RawSet(L, OfBody(change.body).Table(L), change.key, change.value)
	}
}
