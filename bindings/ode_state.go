package bindings

import (
	"fmt"
	"slices"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/bindings/internal/xslices"
	"github.com/simsh/simsh/engine/equation"
	"github.com/simsh/simsh/lua/declare"
)

// namedState and listState are what m.state gives.
type (
	namedState struct{ model *equationModel }
	listState  struct{ model *equationModel }
)

var (
	startingValue = declare.Number.Described("a finite number (give a vec as its components, such as x and y)")
	startingState = declare.NewType("table<string, number>|number[]|Array", "a table of starting values, such as { x = 1, v = 0 } or { 1, 0 }",
		func(r *declare.Registry, value glua.LValue) ([]equation.Variable, error) {
			if table, ok := value.(*glua.LTable); ok && table.Len() == 0 {
				named, err := declare.NamedOf(startingValue).Convert(r, "", value)
				return xslices.Map(named, func(n declare.Named[float64]) equation.Variable { return equation.Variable(n) }), err
			}
			values, err := declare.OneOf(declare.Instance[[]float64]("Array"), declare.ListOf(startingValue)).
				Described("a table of starting values, such as { x = 1, v = 0 } or { 1, 0 }").Convert(r, "", value)
			return xslices.Map(values, func(x float64) equation.Variable { return equation.Variable{Value: x} }), err
		})
)

func declareStates(w *Workbench) {
	named := stateClass(w, "State", "The variables of an equation, by name or by place. `pairs` walks them in the order written.",
		func(s namedState) *equationModel { return s.model })
	named.Keys(func(s namedState) []string { return s.model.names },
		func(s namedState, name string) (any, bool) {
			i, found := s.model.state.Find(name)
			return glua.LNumber(s.model.state.Values()[i]), found
		},
		func(s namedState, name string, value glua.LValue) error {
			i, _ := s.model.state.Find(name)
			return s.model.set(i, value)
		})

	list := stateClass(w, "ListState",
		"The variables of an equation whose state is a list. It is taken wherever an array is; `data.array` makes a copy to keep.",
		func(s listState) *equationModel { return s.model })
	declare.Inherit(list, declare.ClassOf[[]float64](w.registry), func(s listState) []float64 { return slices.Clone(s.model.state.Values()) })
}

func stateClass[T any](w *Workbench, name, doc string, owner func(T) *equationModel) *declare.Class[T] {
	return declare.NewClass[T](w.registry, name, doc).
		Print(func(s T) string { return owner(s).formatState() }).
		Length(func(s T) int { return len(owner(s).state.Values()) }).
		Items(func(s T, i int) any { return glua.LNumber(owner(s).state.Values()[i]) },
			func(s T, i int, value glua.LValue) error { return owner(s).set(i, value) })
}

func (m *equationModel) set(i int, value glua.LValue) error {
	number, ok := value.(glua.LNumber)
	if !ok {
		return fmt.Errorf("%s must be a number, not %s", m.state.Name(i), m.w.registry.Describe(value))
	}
	return m.state.Set(i, float64(number))
}

// assign is m.state = value.
func (m *equationModel) assign(value glua.LValue) error {
	values := make([]float64, len(m.state.Values()))
	if err := m.read("the new state", value, values); err != nil {
		return err
	}
	return m.state.Set(0, values...)
}

// read converts a table shaped like the state, which subject names in an error.
func (m *equationModel) read(subject string, value glua.LValue, values []float64) error {
	table, ok := value.(*glua.LTable)
	if !ok {
		table = m.unwrap(value)
		if table == nil {
			return fmt.Errorf("%s must be a table like %s, not %s", subject, m.stateSyntax(), m.w.registry.Describe(value))
		}
	}
	if m.readExact(table, values) {
		return nil
	}
	for key := range declare.Pairs(table) {
		if _, found := m.find(key); !found {
			return fmt.Errorf("%s has %s", subject, m.describeUnknownKey(key))
		}
		if _, byPlace := key.(glua.LNumber); byPlace && m.names != nil {
			return fmt.Errorf("%s has an entry with no name, but the state has names; write it as %s", subject, m.stateSyntax())
		}
	}
	for i := range values {
		switch entry := m.entry(table, i); entry.(type) {
		case glua.LNumber:
		case *glua.LNilType:
			return fmt.Errorf("%s is missing %s (it is left out, or nil); give every variable, as in %s", subject, m.label(i), m.stateSyntax())
		default:
			return fmt.Errorf("%s must have a number for %s, not %s", subject, m.label(i), m.w.registry.Describe(entry))
		}
	}
	return nil
}

// readExact is the fast path. It reports whether the table has a number for each variable and nothing else.
func (m *equationModel) readExact(table *glua.LTable, values []float64) bool {
	if m.names == nil {
		for i := range values {
			number, ok := table.RawGetInt(i + 1).(glua.LNumber)
			if !ok {
				return false
			}
			values[i] = float64(number)
		}
		extra, _ := table.Next(m.lastIndex)
		return extra == glua.LNil
	}
	count := 0
	for key, value := table.Next(glua.LNil); key != glua.LNil; key, value = table.Next(key) {
		name, named := key.(glua.LString)
		number, ok := value.(glua.LNumber)
		i, found := count, count < len(values) && m.names[count] == string(name)
		if !found {
			i, found = m.state.Find(string(name))
		}
		if !named || !ok || !found {
			return false
		}
		values[i] = float64(number)
		count++
	}
	return count == len(values)
}

// unwrap is a table with the contents of an array or of some model's state, or nil.
func (m *equationModel) unwrap(value glua.LValue) *glua.LTable {
	wrapper, ok := value.(*glua.LUserData)
	if !ok {
		return nil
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

// find is the index of the variable with this name, or with this index from 1.
func (m *equationModel) find(key glua.LValue) (int, bool) {
	switch key := key.(type) {
	case glua.LString:
		return m.state.Find(string(key))
	case glua.LNumber:
		return int(key) - 1, key == glua.LNumber(int(key)) && key >= 1 && int(key) <= len(m.state.Values())
	}
	return 0, false
}

// describeUnknownKey describes a key that names no variable, as the end of an error message.
func (m *equationModel) describeUnknownKey(key glua.LValue) string {
	name, named := key.(glua.LString)
	switch described := m.w.registry.Describe(key); {
	case m.names == nil:
		return fmt.Sprintf("an entry [%s], but the state is a list of %d", described, len(m.state.Values()))
	case named:
		return fmt.Sprintf("%q, which is not a variable of the state%s", name, declare.Hint(string(name), m.names))
	default:
		return fmt.Sprintf("an entry [%s], but the state is %s", described, m.stateSyntax())
	}
}

func (m *equationModel) label(i int) string {
	if m.names == nil {
		return fmt.Sprintf("entry [%d]", i+1)
	}
	return fmt.Sprintf("%q", m.names[i])
}

// stateSyntax is the shape of the state, for a message.
func (m *equationModel) stateSyntax() string {
	const maxShown = 6
	if m.names == nil {
		return fmt.Sprintf("{ … } with %d numbers", len(m.state.Values()))
	}
	text := "{"
	for i, name := range m.names {
		if i == maxShown {
			return text + " … }"
		}
		text += " " + name + " = …,"
	}
	return text[:len(text)-1] + " }"
}
