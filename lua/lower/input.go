package lower

import glua "github.com/yuin/gopher-lua"

// input is a value that cannot change during a batch: the rule's function, or what a getter reads from another input.
type input struct {
	from   *input
	getter getter
	value  glua.LValue
	guard  [1]instruction
	as     Value
}

func (b *Builder) readInput(from *input, g getter) Value {
	for _, in := range b.inputs {
		if in.from == from && in.getter == g {
			return in.as
		}
	}
	return b.addInput(&input{from: from, getter: g, value: g.get(from.value)})
}

func (b *Builder) addInput(in *input) Value {
	in.as, in.guard[0] = b.guardFor(in.value)
	in.guard[0].yes = 1
	b.load(in)
	if in.as.kind != constantKind {
		in.as.input = in
	}
	b.inputs = append(b.inputs, in)
	return in.as
}

// load reports whether an input has the shape that the code was made for.
func (m *Machine) load(in *input) bool {
	slot := m.slot // A call that is being translated may need it.
	m.slot = &in.value
	next, _ := m.interpret(in.guard[:], 0, true)
	m.slot = slot
	return next == in.guard[0].yes
}

func (p *program) loadInputs() bool {
	for _, in := range p.inputs {
		if in.from == nil {
			continue
		}
		in.value = in.getter.get(in.from.value)
		if !p.load(in) {
			return false
		}
	}
	return true
}
