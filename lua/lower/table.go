package lower

import (
	"math"
	"slices"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/lua/internal/vm"
)

// table is a Lua table that compiled code has made. Its keys are known to the translator, and its values lie in registers.
// Once a key is a number worked out at run time, a rule moves all that have numbers as keys to a list. A script makes the table real.
type table struct {
	fields []entry // in the order that pairs would give them
	list   Value   // a *list, or nil
	meta   Value   // a real table, or nil
	access access
	layout *layout // worked out when a copy that no longer changes is first boxed
}

// access says what a rule may do with a table that it is passed, and what it has done that the entries do not show.
type access uint8

const (
	strict   access = 1 << iota // it is an error to read an entry that is not there
	readOnly                    // and to write one
	givenNil                    // the rule has written nil under a key that was not there
)

type entry struct {
	key   glua.LValue
	value Value
}

func (t *table) hasList() bool { return t.list.kind == specialKind }

func (t *table) isRecord() bool {
	isNamed := func(e entry) bool { return e.key.Type() == glua.LTString }
	holdsTable := func(e entry) bool { return e.value.kind == localTableKind }
	return (!t.meta.isNil() || slices.ContainsFunc(t.fields, isNamed)) && !slices.ContainsFunc(t.fields, holdsTable)
}

func cloneTables(tables []table) []table {
	tables = slices.Clone(tables)
	for i := range tables {
		tables[i].fields = slices.Clone(tables[i].fields)
	}
	return tables
}

func (t *table) find(key glua.LValue) int {
	return slices.IndexFunc(t.fields, func(e entry) bool { return e.key == key })
}

func (t *table) keys() []glua.LValue {
	keys := make([]glua.LValue, len(t.fields))
	for i, e := range t.fields {
		keys[i] = e.key
	}
	return keys
}

func (b *Builder) newTable(t table) Value {
	if !t.hasList() {
		t.list = null()
	}
	t.meta = null()
	b.tables = append(b.tables, t)
	return Value{shape: shape{kind: localTableKind}, at: int32(len(b.tables) - 1)}
}

// indexLocal is object[key]. Reading raw, a strict table gives nil like any other.
func (b *Builder) indexLocal(object, key Value, raw bool) Value {
	if key.kind != constantKind {
		b.escape(object)
	}
	t := &b.tables[object.at]
	exact := t.access&strict != 0 && !raw
	if b.usesList(t, key, true) {
		return b.listGet(t.list.at, b.Number(key), exact)
	}
	if !b.absent && (key.kind == numberKind || key.kind == textKind) {
		b.specialize(key, t.keys())
	}
	if b.absent {
		b.absent = false
	} else if i := t.find(b.knownKey(key)); i >= 0 && !t.fields[i].value.isNil() {
		return t.fields[i].value
	}
	if exact {
		b.Fail("it reads an entry that the state does not have under that name")
	}
	return null()
}

// maxScriptFields is the most that a script's table keeps in registers.
const maxScriptFields = 16

// staysPlain reports whether a store leaves a table with a plain [layout], and cannot call __newindex.
func (b *Builder) staysPlain(object, key, v Value) bool {
	t := &b.tables[object.at]
	switch {
	case key.kind != constantKind:
		return false
	case t.find(key.known) >= 0:
		return !v.isNil()
	case key.Type() != glua.LTString && key.known != b.localLength(object).known.(glua.LNumber)+1:
		return false
	}
	return len(t.fields) < maxScriptFields && b.metamethod(object, "__newindex").isNil()
}

// storeListItems stores a batch of a constructor's items. before counts the items of earlier batches.
func (b *Builder) storeListItems(object Value, before int, items []Value) {
	if b.isScript() {
		fits := object.kind == localTableKind && len(b.tables[object.at].fields)+len(items) <= maxScriptFields
		if !fits || before > 0 || slices.ContainsFunc(items, Value.isNil) {
			b.Refuse("it writes out a long list, or one with nil in it")
		}
	}
	for i, v := range items {
		b.storeLocal(object, Constant(glua.LNumber(before+i+1)), v)
	}
}

// storeLocal is object[key] = v.
func (b *Builder) storeLocal(object, key, v Value) {
	const maxFields = 256
	if b.isScript() && !b.staysPlain(object, key, v) {
		b.escape(object)
	}
	t := &b.tables[object.at]
	if b.usesList(t, key, v.isNumber()) {
		if !v.isNumber() {
			b.Refuse("it puts %v in a list of numbers", v)
		}
		b.listSet(t.list.at, b.Number(key), b.Number(v))
		return
	}
	known := b.knownKey(key)
	switch i := t.find(known); {
	case known == glua.LNil || isNaN(known):
		b.Fail("it uses nil or NaN as a key")
	case i >= 0:
		t.fields[i].value = v
	case len(t.fields) == maxFields:
		b.Refuse("it fills a table with more than %d entries, other than as a list of numbers", maxFields)
	case len(t.fields) >= vm.SpareKeys && slices.ContainsFunc(t.fields, func(e entry) bool { return e.value.isNil() }):
		b.Refuse("it adds to a large table after removing from it") // which may change the order of pairs
	case !v.isNil():
		t.fields = append(t.fields, entry{known, v})
	default:
		t.access |= givenNil
	}
}

func isNaN(value glua.LValue) bool {
	x, isNumber := value.(glua.LNumber)
	return isNumber && math.IsNaN(float64(x))
}

func (b *Builder) knownKey(key Value) glua.LValue {
	switch key.kind {
	case numberKind, textKind:
		b.specialize(key, nil)
	case constantKind:
	default:
		b.Refuse("it uses %v as a key", key)
	}
	return key.known
}

// usesList reports whether a key is for the table's list, which it makes if that is allowed and possible.
func (b *Builder) usesList(t *table, key Value, mayMake bool) bool {
	if t.hasList() || key.kind != numberKind || !mayMake {
		return t.hasList() && key.isNumber()
	}
	var named, numbered []entry
	for _, e := range t.fields {
		x, isNumber := e.key.(glua.LNumber)
		switch _, fits := listKey(float64(x)); {
		case !isNumber:
			named = append(named, e)
		case fits && e.value.isNumber():
			numbered = append(numbered, e)
		default:
			return false
		}
	}
	t.fields = named
	t.list = b.newList(0, 0)
	for _, e := range numbered {
		b.listSet(t.list.at, b.Number(Constant(e.key)), b.Number(e.value))
	}
	return true
}

func (b *Builder) localLength(v Value) Value {
	t := &b.tables[v.at]
	if t.hasList() {
		list, r := t.list.at, b.NewNumber()
		b.Do(func(m *Machine) bool {
			m.numbers[r] = float64(len(m.list(list).items))
			return true
		})
		return r.Value()
	}
	var last glua.LNumber
	for _, e := range t.fields {
		if x, ok := e.key.(glua.LNumber); ok && !e.value.isNil() && x < glua.LNumber(glua.MaxArrayIndex) && x == glua.LNumber(int(x)) {
			last = max(last, x)
		}
	}
	return Constant(last)
}

func indices(n int) (keys []glua.LValue) {
	for i := range n {
		keys = append(keys, glua.LNumber(i+1))
	}
	return keys
}

// Keys makes names into keys.
func Keys(names ...string) (keys []glua.LValue) {
	for _, name := range names {
		keys = append(keys, glua.LString(name))
	}
	return keys
}

// Entries is the values under the keys, if v is a table that the rule made and has just those.
func (b *Builder) Entries(v Value, keys []glua.LValue) (values []Value, ok bool) {
	if v.kind != localTableKind || b.tables[v.at].hasList() || !b.tables[v.at].meta.isNil() {
		return nil, false
	}
	t := table{fields: slices.DeleteFunc(slices.Clone(b.tables[v.at].fields), func(e entry) bool { return e.value.isNil() })}
	for _, key := range keys {
		if i := t.find(key); i >= 0 {
			values = append(values, t.fields[i].value)
		}
	}
	return values, len(values) == len(keys) && len(keys) == len(t.fields)
}

// entryAfter is next for a table that the rule made.
func (b *Builder) entryAfter(t *table, last Value) []Value {
	if t.hasList() || slices.ContainsFunc(t.fields, func(e entry) bool { return e.key.Type() != glua.LTString }) {
		b.Refuse("it walks with pairs over a list that it made; use ipairs")
	}
	i := t.find(b.knownKey(last))
	if i < 0 && !last.isNil() {
		b.Fail("it asks for the entry after one that is not there")
	}
	for _, e := range t.fields[i+1:] {
		if !e.value.isNil() {
			return []Value{Constant(e.key), e.value}
		}
	}
	return []Value{null()}
}
