package luadata

import (
	"fmt"
	"math"
	"reflect"
	"slices"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/engine"
	"github.com/simsh/simsh/engine/checkpoint"
	"github.com/simsh/simsh/engine/world"
	"github.com/simsh/simsh/internal/quantity"
	"github.com/simsh/simsh/lua"
	"github.com/simsh/simsh/lua/declare"
)

// archive is the `data` of a model and its bodies in a checkpoint. The tables are a flat list, and refer to each other
// by index, which keeps sharing and cycles.
type archive struct {
	state    *glua.LState
	registry *declare.Registry
	model    *engine.Model
	bodies   *world.Archive // nil unless the model is a world
	tables   checkpoint.Index[glua.LTable]
	places   []*location // where each table was first met
}

// location is a key in a table, or with no parent an owner's data.
type location struct {
	parent *location
	key    glua.LValue
	owner  *world.Body
	memory bool // it is an integrator's table, and no one's data
}

func (p *location) String() string {
	const maxKeys = 8
	keys := ""
	for depth := 0; p.parent != nil; p, depth = p.parent, depth+1 {
		switch name, named := p.key.(glua.LString); {
		case depth > maxKeys:
		case depth == maxKeys:
			keys = "…" + keys
		case named:
			keys = "." + string(name) + keys
		case p.key.Type() == glua.LTNumber || p.key.Type() == glua.LTBool:
			keys = fmt.Sprintf("[%v]%s", p.key, keys)
		default:
			keys = fmt.Sprintf("[a %s]%s", lua.TypeName(p.key), keys)
		}
	}
	if p.memory {
		return "the integrator's memory" + keys
	}
	if p.owner == nil {
		return "data" + keys
	}
	return p.owner.String() + "'s data" + keys
}

// Exchange saves the data of a model and its bodies to a checkpoint, or restores it from one.
func Exchange(L *glua.LState, registry *declare.Registry, m *engine.Model, r *checkpoint.Record) {
	a := &archive{state: L, registry: registry, model: m}
	var owners []*world.Body
	a.bodies, _ = r.Shared.(*world.Archive)
	if a.bodies != nil {
		owners = a.bodies.Bodies()
	}
	records := r.Children("bodies", len(owners))
	r.Require(len(records) == len(owners), "bodies")
	if r.Err() != nil {
		return
	}
	owners = append([]*world.Body{nil}, owners...)
	records = append([]*checkpoint.Record{r.Child("model")}, records...)
	if r.Restoring() {
		a.restore(r, owners, records)
	} else {
		a.save(r, owners, records)
	}
}

// ExchangeMemory saves or restores the table that a script's own integrator keeps, which may be nil.
func ExchangeMemory(L *glua.LState, registry *declare.Registry, r *checkpoint.Record, memory *any) {
	a := &archive{state: L, registry: registry}
	root, _ := (*memory).(*glua.LTable)
	if r.Restoring() {
		a.restoreTables(r, func() {})
		a.tables.Refer(r, "table", &root)
	} else if root != nil {
		a.saveTable(r, root, location{memory: true})
		a.saveTables(r)
	}
	if root != nil {
		*memory = root
	}
}

// dataOf is a body's data, or for nil the model's.
func (a *archive) dataOf(owner *world.Body) *Data {
	if owner == nil {
		return OfModel(a.model)
	}
	if owner.Data() == nil {
		return &Data{}
	}
	return OfBody(owner)
}

func (a *archive) save(r *checkpoint.Record, owners []*world.Body, records []*checkpoint.Record) {
	for i, owner := range owners {
		if root := a.dataOf(owner).Root; root != nil {
			a.saveTable(records[i], root, location{owner: owner})
		}
	}
	a.saveTables(r)
	for i, owner := range owners {
		for _, saved := range a.dataOf(owner).start {
			a.tables.Refer(records[i].Append("start"), "table", &saved.table)
		}
	}
}

// saveTables saves the entries of the tables met so far, and of those that they hold.
func (a *archive) saveTables(r *checkpoint.Record) {
	for i := 0; i < len(a.tables.Items) && r.Err() == nil; i++ {
		a.saveEntries(r.Append("tables"), a.tables.Items[i], a.places[i])
	}
}

func (a *archive) saveTable(r *checkpoint.Record, table *glua.LTable, place location) {
	if a.tables.Place(table) == 0 {
		a.tables.Items = append(a.tables.Items, table)
		a.places = append(a.places, new(place))
	}
	if table.Metatable != glua.LNil && table.Metatable != nil {
		r.Fail(unsavable(place, "a table with a metatable"))
	}
	a.tables.Refer(r, "table", &table)
}

func (a *archive) saveEntries(r *checkpoint.Record, table *glua.LTable, place *location) {
	saveEntry := func(key, value glua.LValue) {
		entry := r.Append("entries")
		a.saveValue(entry.Child("key"), key, location{parent: place, key: key})
		a.saveValue(entry.Child("value"), value, location{parent: place, key: key})
	}
	var numbers []float64
	keys := hashKeys(table)
	for key, value := range declare.Pairs(table) {
		index, _ := key.(glua.LNumber)
		if index < 1 || index >= glua.LNumber(glua.MaxArrayIndex) || float64(index) != math.Floor(float64(index)) {
			break
		}
		if x, isNumber := value.(glua.LNumber); isNumber && int(index) == len(numbers)+1 {
			numbers = append(numbers, float64(x))
		} else {
			saveEntry(key, value)
		}
	}
	r.Series("numbers", &numbers)
	for _, key := range keys {
		if value := table.RawGet(key); value != glua.LNil || a.isStorableKey(key) {
			saveEntry(key, value)
		}
	}
}

// hashKeys lists the keys outside a table's array in the order of pairs. It includes those now nil, which keep their places
// in that order if they are set again, and which gopher-lua has no way to ask for.
func hashKeys(table *glua.LTable) []glua.LValue {
	return *(*[]glua.LValue)(reflect.ValueOf(table).Elem().FieldByName("keys").Addr().UnsafePointer())
}

// isStorableKey reports whether a restored script could use a key that is now nil again.
func (a *archive) isStorableKey(key glua.LValue) bool {
	if object, isObject := key.(*glua.LUserData); isObject {
		b, isBody := object.Value.(*world.Body)
		return isBody && b.Alive() && b.World().Core() == a.model
	}
	return slices.Contains([]glua.LValueType{glua.LTString, glua.LTNumber, glua.LTBool}, key.Type())
}

func unsavable(place location, what string) error {
	return fmt.Errorf("%v is %s, which a checkpoint cannot hold; keep it in a Lua variable, "+
		"and in data only numbers, strings, booleans, vecs, arrays, matrices, complex numbers, quantities, "+
		"the world's own bodies and plain tables of them", &place, what)
}

func (a *archive) saveValue(r *checkpoint.Record, value glua.LValue, place location) {
	kind := value.Type().String()
	switch value := value.(type) {
	case *glua.LNilType:
	case glua.LBool:
		r.Bool("is", new(bool(value)))
	case glua.LNumber:
		r.Number("is", new(float64(value)))
	case glua.LString:
		r.Text("is", new(string(value)))
	case *glua.LTable:
		a.saveTable(r, value, place)
	default:
		var content any
		if object, isObject := value.(*glua.LUserData); isObject {
			content = object.Value
		}
		if numeric := saveNumbers(r, content); numeric != "" {
			kind = numeric
		} else if q, isQuantity := content.(quantity.Quantity); isQuantity {
			kind = "quantity"
			exchangeQuantity(r, q.Store())
		} else if b, isBody := content.(*world.Body); !isBody || a.model == nil {
			r.Fail(unsavable(place, "of type "+lua.TypeName(value)))
		} else if b.World().Core() != a.model {
			r.Fail(unsavable(place, "a body of another world"))
		} else {
			kind = "body"
			a.bodies.Refer(r, &b)
		}
	}
	r.Text("type", &kind)
}

// restoreTables fills in every saved table. reuse may first choose existing tables for some of them; the rest are new.
func (a *archive) restoreTables(r *checkpoint.Record, reuse func()) {
	contents := r.Children("tables", 0)
	a.tables.Items = make([]*glua.LTable, len(contents))
	reuse()
	for i, table := range a.tables.Items {
		if table == nil {
			a.tables.Items[i] = a.state.CreateTable(0, 0)
		}
	}
	for i, content := range contents {
		a.restoreEntries(content, a.tables.Items[i])
		contents[i] = nil // frees what was parsed
	}
}

func (a *archive) restore(r *checkpoint.Record, owners []*world.Body, records []*checkpoint.Record) {
	a.restoreTables(r, func() { a.reuseTables(owners, records) })
	for i, owner := range owners {
		var root *glua.LTable
		a.tables.Refer(records[i], "table", &root)
		r.Later(func() {
			if owner != nil && root != nil {
				OfBody(owner) // makes its Data, if it has none
			}
			a.dataOf(owner).Root = root
		})
	}
}

// reuseTables chooses the tables of the starting state to be filled in place, so that a script's references to them stay valid.
// Other tables that are in the data now are not reused, since the script may hold them for something else.
func (a *archive) reuseTables(owners []*world.Body, records []*checkpoint.Record) {
	taken := map[*glua.LTable]bool{nil: true}
	reuse := func(r *checkpoint.Record, table *glua.LTable) {
		var place int
		r.Count("table", &place)
		if place > 0 && place <= len(a.tables.Items) && a.tables.Items[place-1] == nil && !taken[table] {
			a.tables.Items[place-1] = table
			taken[table] = true
		}
	}
	for i, owner := range owners {
		start := a.dataOf(owner).start
		if saved := records[i].Children("start", 0); len(saved) == len(start) {
			for j, r := range saved {
				reuse(r, start[j].table)
			}
		}
	}
	for i, owner := range owners {
		if data := a.dataOf(owner); data.startRoot == nil || len(records[i].Children("start", 0)) != len(data.start) {
			reuse(records[i], data.Root)
		}
	}
}

func (a *archive) restoreEntries(r *checkpoint.Record, table *glua.LTable) {
	var numbers []float64
	r.Series("numbers", &numbers)
	entries := r.Children("entries", 0)
	// Only a new table takes its keys in a new order. Without sizes, gopher-lua would make room for 32 of each sort.
	fresh := a.state.CreateTable(len(numbers)+len(entries), len(entries))
	for i, x := range numbers {
		fresh.RawSetInt(i+1, glua.LNumber(x))
	}
	for _, entry := range entries {
		key, value := a.restoreValue(entry.Child("key")), a.restoreValue(entry.Child("value"))
		x, _ := key.(glua.LNumber)
		r.Require(key != glua.LNil && !math.IsNaN(float64(x)), "key")
		if r.Err() != nil {
			return
		}
		fresh.RawSet(key, glua.LTrue) // so that a key whose value is nil keeps its position in the order of pairs
		fresh.RawSet(key, value)
	}
	r.Later(func() { *table = *fresh })
}

func (a *archive) restoreValue(r *checkpoint.Record) glua.LValue {
	var kind string
	r.Text("type", &kind)
	switch kind {
	case "nil":
		return glua.LNil
	case "boolean":
		return glua.LBool(storedValue(r.Bool))
	case "number":
		return glua.LNumber(storedValue(r.Number))
	case "string":
		return glua.LString(storedValue(r.Text))
	case "quantity":
		if q, ok := exchangeQuantity(r, quantity.Stored{}).Restore(); ok {
			return a.registry.Value(q)
		}
	case "table":
		var table *glua.LTable
		a.tables.Refer(r, "table", &table)
		if table != nil {
			return table
		}
	case "body":
		var b *world.Body
		if a.bodies != nil {
			a.bodies.Refer(r, &b)
		}
		if b != nil {
			return a.registry.Value(b)
		}
	default:
		if object := restoreNumbers(r, kind); object != nil {
			return a.registry.Value(object)
		}
	}
	r.Require(false, "type")
	return glua.LNil
}

func exchangeQuantity(r *checkpoint.Record, q quantity.Stored) quantity.Stored {
	r.Series("is", &q.Parts)
	r.Series("powers", &q.Powers)
	r.Text("unit", &q.Unit)
	return q
}

func storedValue[T any](field func(name string, value *T)) (value T) {
	field("is", &value)
	return value
}
