package engine

// Inputs is all that a user's function depends on, apart from the time.
type Inputs struct {
	Parts     []*Handle
	Variables []Variable
}

// Variable is something outside the model, with the value that it had when it was listed. It must be comparable.
type Variable interface{ Changed() bool }

// inputIndex tells which watchers a change concerns. It is built at the first change in a step.
type inputIndex struct {
	built     bool
	byPart    map[*Handle][]*Watcher
	variables []variableReaders
	places    map[Variable]int // in variables
	untraced  []*Watcher       // whose inputs are not known
	inputs    Inputs
}

type variableReaders struct {
	Variable
	readers []*Watcher
}

// add lists a watcher under its present inputs.
func (x *inputIndex) add(w *Watcher) {
	if !x.built || w.untraced {
		return
	}
	x.inputs = Inputs{x.inputs.Parts[:0], x.inputs.Variables[:0]}
	if w.Trace == nil || !w.Trace(&x.inputs) {
		w.untraced = true
		x.untraced = append(x.untraced, w)
		return
	}
	for _, part := range x.inputs.Parts {
		x.byPart[part] = appendOnce(x.byPart[part], w)
	}
	for _, variable := range x.inputs.Variables {
		place, known := x.places[variable]
		if !known {
			place = len(x.variables)
			x.places[variable] = place
			x.variables = append(x.variables, variableReaders{Variable: variable})
		}
		x.variables[place].readers = appendOnce(x.variables[place].readers, w)
	}
}

func appendOnce(watchers []*Watcher, w *Watcher) []*Watcher {
	if len(watchers) > 0 && watchers[len(watchers)-1] == w {
		return watchers
	}
	return append(watchers, w)
}

// inputIndex builds the index if it must. It returns nil if there are no forecasts to keep.
func (m *Model) inputIndex() *inputIndex {
	s := &m.scanner
	if !s.current {
		return nil
	}
	if !s.index.built {
		s.index = inputIndex{built: true, byPart: map[*Handle][]*Watcher{}, places: map[Variable]int{}}
		for _, w := range m.watchers.Live() {
			w.untraced = false
			s.index.add(w)
		}
	}
	return &s.index
}

// PartChanged is called by a system when it changes a part, or its motion through the rest of the step.
func (m *Model) PartChanged(part *Handle) {
	if x := m.inputIndex(); x != nil {
		m.scanner.dirty = append(m.scanner.dirty, x.byPart[part]...)
	}
}

// markUntracedDirty is called after any event or impact, since that may change a value whose inputs are unknown.
func (m *Model) markUntracedDirty() {
	if x := m.inputIndex(); x != nil {
		m.scanner.dirty = append(m.scanner.dirty, x.untraced...)
	}
}

// markVariableReadersDirty is called after a callback, which may have assigned to any variable.
func (m *Model) markVariableReadersDirty() {
	x := m.inputIndex()
	if x == nil {
		return
	}
	for i := 0; i < len(x.variables); i++ {
		if x.variables[i].Changed() {
			v := x.variables[i]
			m.scanner.dirty = append(m.scanner.dirty, v.readers...)
			last := len(x.variables) - 1
			x.variables[i] = x.variables[last]
			x.places[x.variables[i].Variable] = i
			x.variables = x.variables[:last]
			delete(x.places, v.Variable)
			i--
		}
	}
}
