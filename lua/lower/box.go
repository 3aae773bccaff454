package lower

import (
	"slices"
	"strings"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/lua/internal/vm"
)

// primitive is the interpreter's form of a constant, a number or a string. It works on any thread.
func (m *Machine) primitive(v *Value) glua.LValue {
	switch v.kind {
	case constantKind:
		return v.known
	case numberKind:
		return m.boxes.box(m.numbers[v.at])
	}
	return m.refs[v.at].(glua.LValue)
}

// existing is the interpreter's form of any value but a table or a vec that is only in registers.
func (m *Machine) existing(v *Value) glua.LValue {
	switch v.kind {
	case vectorKind:
		return m.refs[v.wrapper].(*glua.LUserData)
	case objectKind:
		return v.class.Wrap(m.refs[v.at])
	case pendingKind:
		if v.at < 0 {
			return *m.stackSlot(v.at)
		}
		if x, isNumber := m.fetched[v.at].(glua.LNumber); isNumber { // Its box may belong to a table.
			return m.boxes.box(float64(x))
		}
		return m.fetched[v.at]
	}
	return m.primitive(v)
}

// boxer makes the interpreter's form of any value, and the same one each time that it is given the same table or vec.
type boxer struct {
	*program
	tables []table
}

type boxed struct {
	kind  kind
	at    int32
	value glua.LValue
}

// boxer starts a new boxer. A program has only one at a time, since they share its list of what has been boxed.
func (p *program) boxer(tables []table) boxer {
	if len(p.boxed) > 0 {
		clear(p.boxed)
		p.boxed = p.boxed[:0]
	}
	return boxer{p, tables}
}

func (x boxer) box(v *Value) glua.LValue {
	if !v.lacksIdentity() {
		return x.existing(v)
	}
	for _, earlier := range x.boxed {
		if earlier.kind == v.kind && earlier.at == v.at {
			return earlier.value
		}
	}
	if v.kind == localTableKind {
		return x.table(v.at)
	}
	made := x.compiler.options.Box(*x.Vec(Vec(v.at)))
	x.boxed = append(x.boxed, boxed{v.kind, v.at, made})
	return made
}

func (x boxer) table(at int32) *glua.LTable {
	t := &x.tables[at]
	if t.layout == nil {
		t.layout = x.compiler.layoutOf(t)
	}
	made := t.layout.New(t.layout.items)
	x.boxed = append(x.boxed, boxed{localTableKind, at, made})
	made.Metatable = x.existing(&t.meta)
	items, names := 0, 0
	for i := range t.fields {
		e := &t.fields[i]
		switch value := x.box(&e.value); {
		case !t.layout.isPlain:
			made.RawSet(e.key, value)
		case e.key.Type() == glua.LTString:
			t.layout.Set(made, names, value)
			names++
		default:
			vm.Array(made)[items] = value
			items++
		}
	}
	if t.hasList() {
		x.list(t.list.at).fill(made)
	}
	return made
}

// layout is how to make a table. A plain one has names, and items from 1 in order, none of which is nil.
type layout struct {
	*vm.Template
	isPlain bool
	items   int
}

func (c *Compiler) layoutOf(t *table) *layout {
	l := &layout{isPlain: true}
	var names []string
	for _, e := range t.fields {
		name, isName := e.key.(glua.LString)
		switch {
		case e.value.isNil() || !isName && e.key != glua.LNumber(l.items+1):
			return &layout{Template: vm.NewTemplate(nil)}
		case isName:
			names = append(names, c.intern(string(name)))
		default:
			l.items++
		}
	}
	key := ""
	for _, name := range names {
		key += strings.ReplaceAll(name, "\x00", "\x00\x00") + "\x00,"
	}
	if c.templates[key] == nil {
		c.templates[key] = vm.NewTemplate(names)
	}
	l.Template = c.templates[key]
	return l
}

// parts adds to a list a value that lacks identity, and all such that it holds.
func (s *state) parts(list []Value, v Value) []Value {
	if !v.lacksIdentity() || slices.ContainsFunc(list, v.isSameObject) {
		return list
	}
	list = append(list, v)
	if v.kind == localTableKind {
		for _, e := range s.tables[v.at].fields {
			list = s.parts(list, e.value)
		}
	}
	return list
}

// escape makes a real object of a table or a vec that a script holds only in registers, and restarts the instruction with that.
func (b *Builder) escape(v Value) {
	if !b.isScript() || !v.lacksIdentity() {
		return
	}
	parts, tables, p := b.parts(nil, v), cloneTables(b.tables), b.program
	first := int32(len(b.refs))
	for range parts {
		b.NewRef()
	}
	b.Do(func(m *Machine) bool {
		x := p.boxer(tables)
		for i := range parts {
			m.refs[int(first)+i] = x.box(&parts[i])
		}
		return true
	})
	b.eachValue(func(held *Value) {
		switch i := slices.IndexFunc(parts, held.isSameObject); {
		case i < 0:
		case held.kind == vectorKind:
			held.wrapper = first + int32(i)
		default:
			*held = Value{shape: shape{kind: tableKind}, at: first + int32(i)}
		}
	})
	b.restart()
}

// goCallCost brings the next poll nearer, in turns of a loop, since Go code may take long or allocate much.
const goCallCost = 32

// Box is how to make the interpreter's form of a value, for Go code to use as it likes. The code that follows runs serially.
func (b *Builder) Box(v Value) func(*Machine) glua.LValue {
	b.RequireSerial()
	b.escape(v)
	b.requireBoxable(v, map[int32]bool{})
	tables, p := cloneTables(b.tables), b.program
	return func(m *Machine) glua.LValue {
		value := p.boxer(tables).box(&v)
		m.boxes.share()
		m.countdown -= goCallCost
		return value
	}
}

func (b *Builder) requireBoxable(v Value, seen map[int32]bool) {
	if v.kind == specialKind {
		b.Refuse("it passes on %v that is good only inside the rule", v)
	}
	if v.kind != localTableKind || seen[v.at] {
		return
	}
	seen[v.at] = true
	t := b.tables[v.at]
	for _, e := range t.fields {
		b.requireBoxable(e.value, seen)
	}
	if t.hasList() { // pairs gives keys below 1 in the order of their making, which a list does not keep.
		b.Do(func(m *Machine) bool {
			l := m.list(t.list.at)
			return len(l.below) == 0 || len(l.below) == 1 && len(t.fields) == 0
		})
	}
}
