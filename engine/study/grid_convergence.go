package study

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/simsh/simsh/engine/integrate"
	"github.com/simsh/simsh/engine/pde"
	"github.com/simsh/simsh/engine/table"
	"github.com/simsh/simsh/internal/portable"
)

// GridConvergence is how the error of a PDE falls as its cells shrink.
type GridConvergence struct {
	Report
	// Runs go from the coarsest grid to the finest.
	Runs []*GridRun
	// Order is the fitted power of the cells' width, or NaN.
	Order float64
	// Verdict says in a few words what the order means, or why there is none.
	Verdict string
	// HasExact says that the errors are from the exact answer, and not from an extrapolation.
	HasExact bool
}

// ConvergeInSpace runs the model on each grid, with a method that is its own if nil. A grid that has only its cells
// along x keeps the shape of the model's own cells.
func ConvergeInSpace(ctx context.Context, p *pde.PDE, spec Spec, grids [][]int, method *integrate.Method) (*GridConvergence, error) {
	c := &GridConvergence{HasExact: spec.Exact != nil}
	grids, err := completeGrids(p.Grid.Cells(), grids, c.HasExact)
	if err != nil {
		return nil, err
	}
	err = runStudy(ctx, p.Model, spec, &c.Report, func(s *session) error {
		s.own.Method = cmp.Or(method, s.own.Method)
		if err := p.SetIntegrator(s.own.Method); err != nil {
			return err
		}
		return s.onGrids(p, func(s *gridSession) error { return c.runStudy(s, grids) })
	})
	if err != nil {
		return nil, err
	}
	return c, nil
}

func completeGrids(own []int, asked [][]int, hasExact bool) (grids [][]int, _ error) {
	for _, cells := range asked {
		switch {
		case len(cells) > len(own):
			return nil, fmt.Errorf("cells has a grid of %s, but this equation is in one dimension; give numbers, such as { 10, 20, 40 }", CellsText(cells))
		case len(cells) < len(own):
			cells = []int{cells[0], max(int(math.Round(float64(cells[0])*float64(own[1])/float64(own[0]))), 2)}
		}
		grids = append(grids, cells)
	}
	slices.SortFunc(grids, slices.Compare)
	grids = slices.CompactFunc(grids, slices.Equal)
	for i := 1; i < len(grids); i++ {
		if grids[i][0] == grids[i-1][0] {
			return nil, fmt.Errorf("the order is fitted to the cells along x, and two grids have %d; refine both axes together", grids[i][0])
		}
	}
	if len(grids) < 2 {
		return nil, errors.New("cells needs two or more different grids to show a slope, such as { 10, 20, 40 }")
	}
	if len(grids) == 2 && !hasExact {
		grids = append(grids, scaledCells(grids[1], 2))
	}
	return grids, nil
}

func scaledCells(cells []int, factor float64) (scaled []int) {
	for _, count := range cells {
		scaled = append(scaled, int(math.Round(float64(count)*factor)))
	}
	return scaled
}

func (c *GridConvergence) runStudy(s *gridSession, grids [][]int) (err error) {
	const timeShare = 0.01 // of the error in space, which moves the order by about 0.01
	for _, cells := range grids {
		if err := s.grids.Check(cells); err != nil {
			return err
		}
	}
	truth := func(runs []*GridRun) (Curve, error) {
		if c.HasExact {
			return s.exactAt(s.times)
		}
		return limitInSpace(runs, leastOrder/2, highestOrder), nil
	}
	c.Runs, err = s.runGrids(grids, truth, func(inSpace float64) float64 { return timeShare * inSpace })
	if err != nil {
		return err
	}
	if slices.ContainsFunc(c.Runs, func(g *GridRun) bool { return len(g.Gap.Sizes) == 0 }) {
		return fmt.Errorf("the model stopped itself at t = %.6g, before it was first measured; give a duration near that", c.Runs[0].End)
	}
	c.fit()
	s.note("Each grid ran with %s at shorter and shorter steps, down to the dt shown, to remove the error in time.", s.own.Method.Name)
	if math.Abs(c.Order-math.Round(c.Order)) > settledOrder {
		s.note("An order that is not whole comes from grids that are too coarse, from a solution that is not smooth, " +
			"or from a measure that is interpolated between the nodes.")
	}
	switch {
	case c.HasExact && c.Verdict == doesNotFall:
		s.note("An error that more cells do not reduce is not the grid's: check that exact solves this very model.")
	case c.Verdict == doesNotFall:
		c.measureFromFinest()
		s.note("These grids point to no limit, so errors are measured from the finest. " +
			"Try more cells: a curved edge or a sharp front converges unevenly on few.")
	case !c.HasExact:
		s.note("With no exact answer given, errors are measured from the limit that the three finest grids point to.")
	}
	return nil
}

// measureFromFinest replaces the errors from an extrapolation that has failed, which would be many times too large.
func (c *GridConvergence) measureFromFinest() {
	finest := c.Runs[len(c.Runs)-1]
	for _, g := range c.Runs {
		g.Gap = g.Limit.GapTo(finest.Limit)
		g.Error = g.Gap.Largest()
	}
}

const (
	doesNotFall = "no order: the error does not fall"
	// settledOrder is how far two orders may differ and count as one.
	settledOrder = 0.15
)

// orderOf is the slope of log error against log width.
func orderOf(runs []*GridRun) float64 {
	return fitSlope(runs, func(g *GridRun) (x, y float64) { return -portable.Log(float64(g.Cells[0])), portable.Log(g.Error) })
}

// fit takes the order from the two finest grids if the next agrees with them, and else from all.
func (c *GridConvergence) fit() {
	c.Order = math.NaN()
	runs := slices.DeleteFunc(slices.Clone(c.Runs), func(g *GridRun) bool { return !g.resolved() })
	n := len(runs)
	switch n {
	case 0:
		c.Verdict = "no order: no error in space shows above round-off and the error in time"
		return
	case 1:
		c.Verdict = "no order: only one grid has an error that shows; try fewer cells"
		return
	}
	order := orderOf(runs[n-2:])
	c.Verdict = fmt.Sprintf("doubling the cells divides the error by %.3g", math.Exp2(order))
	switch {
	case n == 2:
		c.Verdict += " (from two grids only)"
	case n == 3 && !c.HasExact:
		c.Verdict += " (from one ratio of differences; a fourth grid would check it)"
	case math.Abs(orderOf(runs[n-3:n-1])-order) > settledOrder && order >= leastOrder:
		order = orderOf(runs[n-3:])
		c.Verdict = "rough: the slope has not settled; try more cells, and measure at a place that is a node of every grid"
	}
	if !(order >= leastOrder) {
		c.Verdict = doesNotFall
		return
	}
	c.Order = order
}

// localOrder is that between a grid and the one before, or NaN.
func (c *GridConvergence) localOrder(g *GridRun) float64 {
	i := slices.Index(c.Runs, g)
	if i == 0 || !g.resolved() || !c.Runs[i-1].resolved() {
		return math.NaN()
	}
	return orderOf(c.Runs[i-1 : i+1])
}

// cellColumns are the cells along x and, in two dimensions, along y.
func cellColumns[T any](rows []T, cells func(T) []int) (columns []table.Column) {
	for axis, name := range []string{"cells", "cells_y"}[:len(cells(rows[0]))] {
		columns = append(columns, column(name, rows, func(row T) float64 { return float64(cells(row)[axis]) }))
	}
	return columns
}

// Table has a row for each grid.
func (c *GridConvergence) Table() *table.Table {
	return &table.Table{Columns: append(cellColumns(c.Runs, func(g *GridRun) []int { return g.Cells }),
		column("dt", c.Runs, func(g *GridRun) float64 { return g.DT }),
		column("error", c.Runs, func(g *GridRun) float64 { return g.Error }),
		column("order", c.Runs, c.localOrder),
		column("time_error", c.Runs, func(g *GridRun) float64 { return g.TimeError }),
	)}
}

// String has a row for each grid, the order and the notes.
func (c *GridConvergence) String() string {
	verdict := "In space there is " + c.Verdict + "."
	if !math.IsNaN(c.Order) {
		verdict = fmt.Sprintf("The order in space is %.2f: %s.", c.Order, c.Verdict)
	}
	return c.print(fmt.Sprintf("Convergence in space from t = 0 to %.6g", c.Duration), tabulate(
		textColumn("cells", c.Runs, func(g *GridRun) string { return CellsText(g.Cells) }),
		textColumn("dt", c.Runs, func(g *GridRun) string { return rounded(g.DT) }),
		textColumn("largest error", c.Runs, func(g *GridRun) string { return rounded(g.Error) }),
		textColumn("order", c.Runs, func(g *GridRun) string {
			if order := c.localOrder(g); !math.IsNaN(order) {
				return fmt.Sprintf("%.2f", order)
			}
			return "-"
		}),
		textColumn("error in time", c.Runs, func(g *GridRun) string { return fmt.Sprintf("%.2g", g.TimeError) }),
	), verdict)
}
