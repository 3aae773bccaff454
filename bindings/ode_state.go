package bindings

import (
	"fmt"
	"slices"
	"strings"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/lua/declare"
	"github.com/simsh/simsh/lua/lower"
)

// namedState and listState are what m.state gives.
type (
	namedState struct{ model *equationModel }
	listState  struct{ model *equationModel }
)

func declareStates(w *Workbench) {
	named := stateClass(w, "State", "The variables of an equation, by name or by place. `pairs` walks them in the order written. "+
		"A vec or an array is read as a copy, and written whole.",
		func(s namedState) *equationModel { return s.model })
	named.Keys(func(s namedState) []string { return s.model.names },
		func(s namedState, name string) (any, bool) {
			if i, found := s.model.places[name]; found {
				return s.model.get(i), true
			}
			return nil, false
		},
		func(s namedState, name string, value glua.LValue) error {
			return s.model.set(s.model.places[name], value)
		})

	list := stateClass(w, "ListState",
		"The variables of an equation whose state is a list. It is taken wherever an array is; `data.array` makes a copy to keep.",
		func(s listState) *equationModel { return s.model })
	declare.Inherit(list, declare.ClassOf[[]float64](w.registry), func(s listState) []float64 { return slices.Clone(s.model.state.Values()) })
}

func stateClass[T any](w *Workbench, name, doc string, owner func(T) *equationModel) *declare.Class[T] {
	return declare.NewClass[T](w.registry, name, doc).
		Print(func(s T) string { return owner(s).formatState() }).
		Length(func(s T) int { return len(owner(s).slots) }).
		Items(func(s T, i int) any { return owner(s).get(i) },
			func(s T, i int, value glua.LValue) error { return owner(s).set(i, value) })
}

func (m *equationModel) get(i int) glua.LValue {
	return slotValue(m.w.registry, m.slots[i], m.state.Values())
}

func (m *equationModel) set(i int, value glua.LValue) error {
	slot := m.slots[i]
	numbers := make([]float64, slot.Size)
	if !readSlot(m.w.registry, slot, value, numbers) {
		return fmt.Errorf("%s must be %s, not %s", slotName(slot), slotType(slot), describeRefused(m.w.registry, slot, value))
	}
	return m.state.Set(slot.First, numbers...)
}

// assign is m.state = value.
func (m *equationModel) assign(value glua.LValue) error {
	values := make([]float64, m.size)
	if err := m.read("the new state", value, values); err != nil {
		return err
	}
	return m.state.Set(0, values...)
}

// read converts a table shaped like the state, which subject names in an error.
func (m *equationModel) read(subject string, value glua.LValue, values []float64) error {
	if table, ok := value.(*glua.LTable); ok && m.readExact(table, values) {
		return nil
	}
	return m.readEach(subject, value, func(slot lower.Slot, entry glua.LValue) error {
		if entry == glua.LNil {
			return fmt.Errorf("%s is missing %s (it is left out, or nil); give every variable, as in %s", subject, slotLabel(slot), m.syntax())
		}
		return m.readEntry(subject, slot, entry, values)
	})
}

// readEach checks that a table has no entry but the state's variables, and passes on each of those, which may be nil.
func (m *equationModel) readEach(subject string, value glua.LValue, take func(lower.Slot, glua.LValue) error) error {
	table := m.asTable(value)
	if table == nil {
		return fmt.Errorf("%s must be a table like %s, not %s", subject, m.syntax(), m.w.registry.Describe(value))
	}
	for key := range declare.Pairs(table) {
		if _, found := m.find(key); !found {
			return fmt.Errorf("%s has %s", subject, m.describeUnknownKey(m.w.registry, key))
		}
		if _, byPlace := key.(glua.LNumber); byPlace && m.names != nil {
			return fmt.Errorf("%s has an entry with no name, but the state has names; write it as %s", subject, m.syntax())
		}
	}
	for _, slot := range m.slots {
		if err := take(slot, table.RawGet(slot.Key)); err != nil {
			return err
		}
	}
	return nil
}

func (m *equationModel) readEntry(subject string, slot lower.Slot, entry glua.LValue, values []float64) error {
	if r := m.w.registry; !readSlot(r, slot, entry, slot.Of(values)) {
		return fmt.Errorf("%s must have %s for %s, not %s", subject, slotType(slot), slotLabel(slot), describeRefused(r, slot, entry))
	}
	return nil
}

// readExact is the fast path. It reports whether the table has a value for each variable and nothing else.
func (m *equationModel) readExact(table *glua.LTable, values []float64) bool {
	if m.names == nil {
		for i, slot := range m.slots {
			if !readSlot(m.w.registry, slot, table.RawGetInt(i+1), slot.Of(values)) {
				return false
			}
		}
		extra, _ := table.Next(m.slots[len(m.slots)-1].Key)
		return extra == glua.LNil
	}
	count := 0
	for key, value := table.Next(glua.LNil); key != glua.LNil; key, value = table.Next(key) {
		name, named := key.(glua.LString)
		i := count // The entries are usually in the state's order, which saves the map lookup.
		found := i < len(m.names) && m.names[i] == string(name)
		if !found {
			i, found = m.places[string(name)]
		}
		if !named || !found || !readSlot(m.w.registry, m.slots[i], value, m.slots[i].Of(values)) {
			return false
		}
		count++
	}
	return count == len(m.slots)
}

// asTable is a table, or one with the contents of an array or of some model's state, or nil.
func (m *equationModel) asTable(value glua.LValue) *glua.LTable {
	wrapper, ok := value.(*glua.LUserData)
	if !ok {
		table, _ := value.(*glua.LTable)
		return table
	}
	switch object := wrapper.Value.(type) {
	case namedState:
		return object.model.table(object.model.state.Values())
	case listState:
		return object.model.table(object.model.state.Values())
	case []float64:
		return m.w.registry.Value(declare.List(object)).(*glua.LTable)
	}
	return nil
}

// table is a new table of the values, shaped like the state.
func (m *equationModel) table(values []float64) *glua.LTable {
	table := m.w.host.State().CreateTable(len(m.slots)-len(m.names), len(m.names))
	for i, slot := range m.slots {
		if value := slotValue(m.w.registry, slot, values); m.names == nil {
			table.RawSetInt(i+1, value)
		} else {
			table.RawSetString(m.names[i], value)
		}
	}
	return table
}

func (m *equationModel) formatState() string {
	if m.names == nil && m.size == len(m.slots) {
		return strings.TrimPrefix(formatArray(m.state.Values()), "array")
	}
	entries := make([]string, len(m.slots))
	for i := range m.slots {
		entries[i] = m.w.registry.Format(m.w.host.State(), m.get(i))
		if m.names != nil {
			entries[i] = m.names[i] + " = " + entries[i]
		}
	}
	return "{" + strings.Join(entries, ", ") + "}"
}
