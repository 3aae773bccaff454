package pde

// Rule works out some numbers at each node from the fields there. It belongs to one model.
type Rule struct {
	// Apply fills Results, reading the fields from Column.
	Apply func() error
	// Time, Nodes and Results are set for Apply. Results has all the nodes of the first number, then those of the second, and so on.
	Time    float64
	Nodes   int
	Results []float64

	pde     *PDE
	columns []*Column // the fields that it has ever read, which alone are worked out
	state   []float64
	buffer  []float64
}

// Column is for Apply to call, on one thread. The same Column is up to date for every later Apply.
func (r *Rule) Column(f Field) (*Column, error) {
	for _, c := range r.columns {
		if c.Field == f {
			return c, nil
		}
	}
	c := &Column{Field: f}
	if err := r.pde.checkBoundary(f); err != nil {
		return nil, err
	}
	if err := c.load(r.pde, r.Time, r.state); err != nil {
		return nil, err
	}
	r.columns = append(r.columns, c)
	return c, nil
}

// apply runs a rule on a state.
func (p *PDE) apply(r *Rule, t float64, y, results []float64) error {
	r.pde = p
	r.Time = t
	r.Nodes = p.Grid.Size()
	r.Results = results
	r.state = y
	if len(p.fixed().entries) > 0 {
		r.buffer = append(r.buffer[:0], y...)
		r.state = r.buffer
		if err := p.fillFixed(t, r.state, 0); err != nil {
			return err
		}
	}
	for _, c := range r.columns {
		if err := c.load(r.pde, r.Time, r.state); err != nil {
			return err
		}
	}
	return r.Apply()
}
