package pde

import (
	"cmp"
	"context"
	"slices"

	"github.com/simsh/simsh/engine/equation"
)

// edit is a change to the starting state, kept so that it can be made again on another grid.
type edit struct {
	change func() error
	holds  []*Hold // at that time
}

// mostEdits are kept. A start that needs more is interpolated.
const mostEdits = 4 * MostVariables

// edit makes a change of the state.
func (p *PDE) edit(change func() error) error {
	if err := p.checkChange(); err != nil {
		return err
	}
	if err := change(); err != nil {
		return err
	}
	clear(p.spreads)
	if !p.Marked() && p.replaying == nil && len(p.edits) < mostEdits {
		p.edits = append(p.edits, edit{change, p.holds.Live()})
	}
	return nil
}

// Refinement moves a model to other grids, for a study. The model must have been reset at each call.
type Refinement struct {
	pde      *PDE
	ctx      context.Context
	grid     Grid
	equation *equation.Embedded
	start    []float64 // with its fixed values
	replays  bool      // the edits give the starting state
}

// Refine begins a refinement, which End must follow.
func (p *PDE) Refine(ctx context.Context) (*Refinement, error) {
	start, err := p.state(0)
	if err != nil {
		return nil, err
	}
	r := &Refinement{pde: p, ctx: ctx, grid: p.Grid, equation: p.flow.Embedded, start: start, replays: true}
	defer r.End()
	if err := r.remake(p.Grid); err != nil {
		return nil, err
	}
	again, err := p.state(0)
	r.replays = slices.Equal(start, again)
	return r, err
}

// Interpolates reports whether the start on other grids is interpolated, because making it again does not give the same.
func (r *Refinement) Interpolates() bool { return !r.replays }

// Check says why the model cannot have so many cells along each axis, or is nil.
func (r *Refinement) Check(cells []int) error {
	p := r.pde
	err := p.checkGrid(r.with(cells))
	if err == nil && p.Integrator().Implicit {
		err = p.checkSolvable(r.with(cells), p.Integrator().Name, "")
	}
	return err
}

func (r *Refinement) with(cells []int) Grid {
	g := r.grid
	for axis, count := range cells {
		g[axis].Cells = count
	}
	return g
}

// Use puts the model on a grid with so many cells along each axis.
func (r *Refinement) Use(cells []int) error {
	if err := r.Check(cells); err != nil {
		return err
	}
	if g := r.with(cells); g != r.grid {
		return r.remake(g)
	}
	r.End()
	return nil
}

func (r *Refinement) remake(g Grid) error {
	p := r.pde
	return p.Interruptible(r.ctx, func() error {
		if err := cmp.Or(findNodes(p.holds.Live(), g), p.discretize(g)); err != nil {
			return err
		}
		defer func() { p.replaying = nil }()
		if !r.replays {
			p.replaying = &edit{}
			return r.interpolate()
		}
		for i := range p.edits {
			p.replaying = &p.edits[i]
			if err := findNodes(p.replaying.holds, g); err != nil {
				return err
			}
			if err := p.replaying.change(); err != nil {
				return err
			}
		}
		return nil
	})
}

func findNodes(holds []*Hold, g Grid) error {
	for _, hold := range holds {
		if err := hold.findNodes(g); err != nil {
			return err
		}
	}
	return nil
}

func (r *Refinement) interpolate() error {
	for v := range r.pde.Variables {
		start := Source{Func: func(_, x, y float64) (float64, error) {
			return r.grid.interpolate(x, y, func(node int) (float64, error) { return r.start[v*r.grid.Size()+node], nil })
		}}
		if err := r.pde.Set(v, start); err != nil {
			return err
		}
	}
	return nil
}

// End puts the model back on its own grid.
func (r *Refinement) End() {
	p := r.pde
	p.Grid = r.grid
	p.fixedNodes = fixedNodes{}
	p.flow.Embedded = r.equation
}
