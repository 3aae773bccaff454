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
	if err := a.law.checkShape(a.cells.shape()); err != nil {
		return err
	}
	if a.law.bitParallel() {
		return a.stepBits()
	}
	return a.stepNumbers()
}

func (a *automaton) stepBits() error {
	if _, isBits := a.cells.(bitStore); !isBits {
		if err := convertToBits(&a.cells); err != nil {
			return err
		}
	}
	bits := a.cells.(bitStore)
	if a.kernelOf != a.law {
		a.kernel = a.law.kernel()
		a.kernelOf = a.law
	}
	a.history.push(bits)
	bits.Step(a.kernel, a.Model)
	return nil
}

func (a *automaton) stepNumbers() error {
	if err := convertToNumbers(&a.cells); err != nil {
		return err
	}
	before, stream := a.cells, *a.Random()
	if a.law.Update == Random {
		before = a.cells.clone(a.spare)
		a.cursor.begin(a.cells, a.cells, a.law.Neighborhood, a.Random())
	} else {
		a.cursor.begin(a.cells, a.outputStore(), a.law.Neighborhood, nil)
	}
	a.updating = true
	err := a.fastestRule().Apply(&a.cursor)
	a.updating = false
	if err != nil {
		a.cells = before
		a.spare = a.cursor.to
		*a.Random() = stream
		return err
	}
	a.cells, a.spare = a.cursor.to, before
	a.history.push(before)
	return nil
}

// fastestRule is the law's rule, or a faster form of it that works on whole rows.
func (a *automaton) fastestRule() Rule {
	if rule, ok := a.law.Rule.(Totalistic); ok && a.law.Update == Synchronous && a.cells.shape().Bounded() {
		a.generations.rule = rule
		a.generations.neighborhood = a.law.Neighborhood
		a.generations.pool = a.Model
		return &a.generations
	}
	return a.law.Rule
}

// outputStore is a store for a synchronous update to fill.
func (a *automaton) outputStore() store {
	if spare, ok := a.spare.(*denseNumbers); ok && spare.Shape == a.cells.shape() {
		return spare
	}
	return newNumbers(a.cells.shape())
}
