package bindings

import (
	"math"
	"slices"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/engine/world"
	"github.com/simsh/simsh/lua"
	"github.com/simsh/simsh/lua/declare"
)

// dataChanges keeps the bodies' data as it was while a rule decides. Data is a plain table, which cannot refuse a write,
// so its entries are noted beforehand and put back. Tables inside it are the script's own affair.
type dataChanges struct {
	before  map[*world.Body]savedTable
	entries [][2]glua.LValue // the room for those
	pending []dataChange
	stray   *world.Body
}

type dataChange struct {
	body       *world.Body
	key, value glua.LValue
}

// dataIfAny is a body's data, or nil if it has never been used.
func dataIfAny(b *world.Body) *glua.LTable {
	if b.Data() == nil {
		return nil
	}
	return bodyData(b).root
}

func (d *dataChanges) begin(m *world.World) {
	if clear(d.before); d.before == nil {
		d.before = map[*world.Body]savedTable{}
	}
	d.entries, d.stray = d.entries[:0], nil
	for _, b := range m.Bodies() {
		if table := dataIfAny(b); table != nil {
			first := len(d.entries)
			for key, value := range declare.Pairs(table) {
				d.entries = append(d.entries, [2]glua.LValue{key, value})
			}
			d.before[b] = savedTable{table, d.entries[first:]}
		}
	}
}

// holdBack takes back what a rule wrote to its own body's data, to be applied with the rest. It returns the table written to.
func (d *dataChanges) holdBack(b *world.Body) *glua.LTable {
	written := dataIfAny(b)
	d.pending = d.takeBack(b, d.pending)
	return written
}

// restoreOne takes back what was written to a body's data out of its turn.
func (d *dataChanges) restoreOne(b *world.Body) {
	if len(d.takeBack(b, nil)) > 0 && d.stray == nil {
		d.stray = b
	}
}

// restore takes back every write that was not held back, and returns the first body that had one.
func (d *dataChanges) restore(m *world.World) *world.Body {
	for _, b := range m.Bodies() {
		d.restoreOne(b)
	}
	return d.stray
}

// takeBack makes a body's data as it was, and appends the changes that this undid.
func (d *dataChanges) takeBack(b *world.Body, changes []dataChange) []dataChange {
	table := dataIfAny(b)
	if table == nil {
		return changes
	}
	saved, first, kept := d.before[b], len(changes), 0
	for _, entry := range saved.entries {
		value := table.RawGet(entry[0])
		if value != glua.LNil {
			kept++
		}
		if !identical(value, entry[1]) {
			changes = append(changes, dataChange{b, entry[0], value})
		}
	}
	for range declare.Pairs(table) {
		kept--
	}
	if kept < 0 { // some keys are new
		for key, value := range declare.Pairs(table) {
			if !slices.ContainsFunc(saved.entries, func(entry [2]glua.LValue) bool { return entry[0] == key }) {
				changes = append(changes, dataChange{b, key, value})
			}
		}
	}
	if table != saved.table && (saved.table != nil || len(changes) > first) {
		bodyData(b).root = saved.table // the rule assigned a whole table, which may be another body's
	} else if len(changes) > first {
		lua.ClearTable(table)
		for _, entry := range saved.entries {
			table.RawSet(entry[0], entry[1])
		}
	}
	return changes
}

func identical(a, b glua.LValue) bool {
	x, isNumber := a.(glua.LNumber)
	y, bothAre := b.(glua.LNumber)
	return a == b || isNumber && bothAre && math.IsNaN(float64(x)) && math.IsNaN(float64(y))
}

// merge notes the entries that a rule returned as a body's data.
func (d *dataChanges) merge(b *world.Body, data *glua.LTable) {
	for key, value := range declare.Pairs(data) {
		d.pending = append(d.pending, dataChange{b, key, value})
	}
}

func (d *dataChanges) apply(w *Workbench) {
	for _, change := range d.pending {
		lua.RawSet(w.host.State(), bodyData(change.body).table(w), change.key, change.value)
	}
}
