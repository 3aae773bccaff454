package grid

// automaton is a Grid as an engine.Discrete.
type automaton Grid

func (a *automaton) Mark() { a.start = a.cells.clone(a.start) }
func (a *automaton) Rewind() {
	a.cells = a.start.clone(a.cells)
	a.history = history{}
}

func (a *automaton) Advance() error {
	// A reset can bring back a shape from before the law was set.
	if err := a.law.suits(a.cells.shape()); err != nil {
		return err
	}
	if a.law.bitParallel() {
		return a.stepBits()
	}
	return a.stepNumbers()
}

func (a *automaton) stepBits() error {
	if _, isBits := a.cells.(bitStore); !isBits {
		if err := narrow(&a.cells); err != nil {
			return err
		}
	}
	bits := a.cells.(bitStore)
	if a.kernelOf != a.law {
		a.kernel = a.law.kernel()
		a.kernelOf = a.law
	}
	a.history.remember(bits)
	bits.Step(a.kernel, a.Model)
	return nil
}

func (a *automaton) stepNumbers() error {
	if err := widen(&a.cells); err != nil {
		return err
	}
	before, stream := a.cells, *a.Random()
	if a.law.Update == Random {
		before = a.cells.clone(a.spare)
		a.sweep.begin(a.cells, a.cells, a.law.Neighborhood, a.Random())
	} else {
		a.sweep.begin(a.cells, a.blank(), a.law.Neighborhood, nil)
	}
	a.sweeping = true
	err := a.quickest().Apply(&a.sweep)
	a.sweeping = false
	if err != nil {
		a.cells = before
		a.spare = a.sweep.to
		*a.Random() = stream
		return err
	}
	a.cells, a.spare = a.sweep.to, before
	a.history.remember(before)
	return nil
}

// quickest is the law's rule, or a form of it that works on whole rows.
func (a *automaton) quickest() Rule {
	if rule, ok := a.law.Rule.(Totalistic); ok && a.law.Update == Synchronous && a.cells.shape().Bounded() {
		a.generations.rule = rule
		a.generations.neighborhood = a.law.Neighborhood
		a.generations.crew = a.Model
		return &a.generations
	}
	return a.law.Rule
}

// blank is a store for a synchronous sweep to fill.
func (a *automaton) blank() store {
	if spare, ok := a.spare.(*sheet); ok && spare.Shape == a.cells.shape() {
		return spare
	}
	return newNumbers(a.cells.shape())
}
