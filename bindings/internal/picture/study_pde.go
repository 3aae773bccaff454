package picture

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/simsh/simsh/bindings/internal/xslices"
	"github.com/simsh/simsh/engine/pde"
	"github.com/simsh/simsh/engine/study"
	"github.com/simsh/simsh/plots"
)

// GridConvergence draws the error against the cells, beside the slope of the nearest whole order.
func GridConvergence(c *study.GridConvergence, options StudyOptions) (*plots.Figure, error) {
	f := newPanel(plots.Options{
		Title: "Order of convergence in space", XLabel: "cells along x", YLabel: "largest error", XLog: true, YLog: true,
		Subtitle: fmt.Sprintf("t from 0 to %.6g, against the limit of the finest grids", c.Duration),
	})
	if c.HasExact {
		f.Subtitle = fmt.Sprintf("t from 0 to %.6g, against the exact solution", c.Duration)
	}
	runs := slices.DeleteFunc(slices.Clone(c.Runs), func(g *study.GridRun) bool { return g.Error == 0 })
	cells := xslices.Map(runs, func(g *study.GridRun) float64 { return float64(g.Cells[0]) })
	label := "no order"
	if !math.IsNaN(c.Order) {
		label = fmt.Sprintf("order %.2f", c.Order)
	}
	f.check(f.Line(cells, xslices.Map(runs, func(g *study.GridRun) float64 { return g.Error }),
		plots.Style{Slot: 1, Marker: plots.AutoMarker, Label: label}))
	if order := math.Round(c.Order); order >= 1 {
		const below = 0.6
		last := len(runs) - 1
		guide := xslices.Map(cells, func(n float64) float64 { return below * runs[last].Error * math.Pow(cells[last]/n, order) })
		f.check(f.Line(cells, guide, plots.Style{Color: guideGrey, Reference: true, Label: fmt.Sprintf("slope −%g", order)}))
	}
	return f.Figure, errors.Join(f.err, options.Style(f.Figure))
}

// GridTrust draws a run and the one on the finest grid, above the errors in space and in time.
func GridTrust(t *study.GridTrust, options StudyOptions) (*plots.Figure, error) {
	if t.Grids == nil {
		return Trust(&t.Trust, options)
	}
	first, tightest, finest := t.Runs[0], t.Runs[len(t.Runs)-1], t.Grids[len(t.Grids)-1]
	upper := newMeasurePanel(tightest.Curve, t.IsVec)
	upper.curve(upper.truncate(first.Curve), runStyle(0, first, study.CellsText(t.Cells)+" cells, "+runLabel(first.Settings)))
	upper.points(finest.Limit, plots.Style{Label: study.CellsText(finest.Cells) + " cells", Reference: true})
	lower := newPanel(plots.Options{XLabel: "t", YLabel: "largest error so far", YLog: true})
	for i, gap := range []study.Gap{t.SpaceGap, first.GapTo(tightest.Curve)} {
		lower.gap(largestSoFar(gap), upper, plots.Style{Slot: i + 2, Dash: plots.Solid, Label: []string{"space: the cells", "time: the steps"}[i]})
	}
	subtitle := fmt.Sprintf("digits to trust at the end: %d; %s limits them", t.Digits, t.Limit())
	return upper.stack(lower, "How far can this run be trusted?", subtitle, options)
}

// Steady draws the residuals of a solve.
func Steady(s *pde.Steady, options StudyOptions) (*plots.Figure, error) {
	f := newPanel(plots.Options{Title: "Approach to the steady state", Subtitle: s.Label(), XLabel: "iteration", YLabel: "largest residual", YLog: true})
	var iterations, residuals []float64
	for i, residual := range s.Residuals {
		if residual > 0 {
			iterations = append(iterations, float64(i))
			residuals = append(residuals, residual)
		}
	}
	style := plots.Style{Slot: 1}
	if len(residuals) <= fewSteps {
		style.Marker = plots.AutoMarker
	}
	f.check(f.Line(iterations, residuals, style))
	return f.Figure, errors.Join(f.err, options.Style(f.Figure))
}
