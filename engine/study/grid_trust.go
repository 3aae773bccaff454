package study

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/simsh/simsh/engine"
	"github.com/simsh/simsh/engine/pde"
	"github.com/simsh/simsh/engine/table"
)

// GridTrust is how much of a PDE's run is physics. The Trust's error, digits, horizon and verdict allow for both space and time.
type GridTrust struct {
	Trust
	// Cells are the model's own.
	Cells []int
	// Grids are the model's own and two others, from the coarsest. There are none if the steps alone leave nothing to trust.
	Grids []*GridRun
	// SpaceGap is the error of the model's own grid against time.
	SpaceGap Gap
	// SpaceError and TimeError are the parts of Error. The first is NaN if there are no Grids.
	SpaceError, TimeError float64
}

// CheckGrid is Check with the cells refined as well as the steps. The PDEs are the model itself or are attached to it,
// and the first is the one refined.
func CheckGrid(ctx context.Context, m *engine.Model, pdes []*pde.PDE, spec Spec) (*GridTrust, error) {
	if err := refuseNoise(m, "trust"); err != nil {
		return nil, err
	}
	p := pdes[0]
	t := &GridTrust{Cells: p.Grid.Cells(), SpaceError: math.NaN()}
	spec.Exact = nil
	err := runStudy(ctx, m, spec, &t.Report, func(s *session) error {
		err := t.runStudy(s)
		t.TimeError = t.Error
		if err != nil || math.IsInf(t.Error, 1) {
			return err
		}
		if len(pdes) > 1 {
			s.warn("Of the %d PDEs only the first had its cells refined, so the others' error in space is left out. "+
				"Try them with more cells, or make them variables of one PDE.", len(pdes))
		}
		return s.onGrids(p, t.refineCells)
	})
	if err != nil {
		return nil, err
	}
	return t, nil
}

// Limit is "space" or "time": the one whose error is the larger.
func (t *GridTrust) Limit() string {
	if t.SpaceError > t.TimeError {
		return "space"
	}
	return "time"
}

// chooseGrids gives the model's own grid and two more, which are finer as far as that is affordable.
func (t *GridTrust) chooseGrids(s *gridSession) (grids [][]int, err error) {
	const fewCells = 400 // in all; four times as many each way cost an explicit method 64 or 256 times as much
	choices := [][]float64{{0.5, 1, 2}, {1, 2, 4}, {0.25, 0.5, 1}}
	total := 1
	for _, count := range t.Cells {
		total *= count
	}
	if total <= fewCells {
		choices[0], choices[1] = choices[1], choices[0]
	}
	for _, factors := range choices {
		grids, err = nil, nil
		for _, factor := range factors {
			grids = append(grids, scaledCells(t.Cells, factor))
			if err == nil { // a thin hold may have no node on a coarser grid
				err = s.use(grids[len(grids)-1])
			}
		}
		if err == nil || s.ctx.Err() != nil {
			break
		}
	}
	return grids, err
}

func (t *GridTrust) refineCells(s *gridSession) error {
	// The differences are of second order at best, and a corner or a jump seldom makes them worse than ½.
	const leastOrder, mostOrder, timeShare = 0.5, 2, 0.1
	grids, err := t.chooseGrids(s)
	if err != nil {
		return err
	}
	t.Grids, err = s.runGrids(grids,
		func(runs []*GridRun) (Curve, error) { return limitInSpace(runs, leastOrder, mostOrder), nil },
		func(inSpace float64) float64 { return timeShare * max(inSpace, t.TimeError) })
	if err != nil {
		return err
	}
	own := t.Grids[slices.IndexFunc(t.Grids, t.isOwn)]
	t.SpaceGap = own.Gap
	// The limit may agree with this grid by luck, where a finer one does not.
	t.SpaceError = max(lastSize(own.Gap), lastSize(own.Limit.GapTo(t.Grids[2].Limit)))
	if i := own.Gap.passes(t.Threshold); i >= 0 && own.resolved() && !(t.Horizon < own.Gap.Times[i]) {
		t.Horizon = min(own.Gap.Times[i], own.End)
	}
	t.Error += t.SpaceError
	t.countDigits()
	t.Verdict = t.describeDigits() + " " + t.describeLimit()
	return nil
}

func (t *GridTrust) isOwn(g *GridRun) bool { return slices.Equal(g.Cells, t.Cells) }

func lastSize(g Gap) float64 { return g.largestOf(max(len(g.Sizes)-1, 0), len(g.Sizes)) }

func (t *GridTrust) describeLimit() string {
	text := fmt.Sprintf("Time limits the digits: the steps give an error of %.2g and the cells %.2g, so try shorter steps.",
		t.TimeError, t.SpaceError)
	if t.Limit() == "space" {
		text = fmt.Sprintf("Space limits the digits: the cells give an error of %.2g and the steps %.2g, so try more cells.", t.SpaceError, t.TimeError)
	}
	if !math.IsNaN(t.Horizon) {
		text += fmt.Sprintf(" The runs part by t = %.4g.", t.Horizon)
	}
	if t.chaotic {
		text += " Their gap grows exponentially, as in chaos, so refining only puts that off."
	}
	return text
}

// allRuns are those on the model's own grid, and then the last on each other grid, with the cells of each.
func (t *GridTrust) allRuns() (*Trust, [][]int) {
	all := t.Trust
	all.Runs = slices.Clone(t.Runs)
	cells := slices.Repeat([][]int{t.Cells}, len(t.Runs))
	for _, g := range t.Grids {
		if !t.isOwn(g) {
			all.Runs = append(all.Runs, g.Run)
			cells = append(cells, g.Cells)
		}
	}
	return &all, cells
}

// Table is the Trust's, with the cells.
func (t *GridTrust) Table() *table.Table {
	all, cells := t.allRuns()
	return &table.Table{Columns: append(cellColumns(cells, slices.Clone), all.Table().Columns...)}
}

// String is the runs, the verdict and the notes.
func (t *GridTrust) String() string {
	all, cells := t.allRuns()
	return all.printAfter(textColumn("cells", cells, CellsText))
}
