package bindings

import (
	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/bindings/internal/picture"
	"github.com/simsh/simsh/engine/integrate"
	"github.com/simsh/simsh/engine/pde"
	"github.com/simsh/simsh/engine/study"
	"github.com/simsh/simsh/lua/declare"
)

var studyCells = declare.Option("cells", declare.ListOf(gridCellsType).Described("a list of grids, such as { 10, 20, 40 }"),
	"For a PDE: the grids to try, in place of steps. The result is then a `GridConvergence`. "+
		"In two dimensions a grid is `{ nx, ny }`, or just nx with ny in proportion.")

// pdesOf lists the PDEs among a model and those attached to it, at any depth.
func pdesOf(m model) (pdes []*pde.PDE) {
	if p, isPDE := m.(*pdeModel); isPDE {
		pdes = append(pdes, p.PDE)
	}
	for _, a := range m.Core().Attachments() {
		pdes = append(pdes, pdesOf(modelOf(a.Model()))...)
	}
	return pdes
}

// convergeInSpace is convergence with cells.
func (w *Workbench) convergeInSpace(m model, spec study.Spec, grids [][]int, dts []float64, methods []*integrate.Method) (any, error) {
	p, isPDE := m.(*pdeModel)
	switch {
	case !isPDE:
		return nil, declare.Errorf("cells is for a model of sim.pde, and this one has no grid to refine; leave it out")
	case dts != nil || len(methods) > 1:
		return nil, declare.Errorf("with cells it finds the order in space, and chooses the steps for one integrator; " +
			"for the orders in time, call it again with dts or integrators and no cells")
	}
	var method *integrate.Method // nil for the model's own
	if len(methods) == 1 {
		method = methods[0]
	}
	return study.ConvergeInSpace(w.host.Context(), p.PDE, spec, grids, method)
}

func declareGridStudies(w *Workbench) {
	convergence := studyResultClass(w, "GridConvergence", "The result of `convergence` with `cells`.",
		"A row for each grid: `cells` (and `cells_y`), the shortest `dt`, the largest `error`, the `order` from the grid before, "+
			"and the `time_error` that remains.", func(c *study.GridConvergence) study.Report { return c.Report })
	bySpace := func(value any) *glua.LTable {
		return w.registry.Value(declare.Record{{Name: "space", Value: value}}).(*glua.LTable)
	}
	declare.Getter(convergence, "orders", declare.Table, "`orders.space` is the fitted order, or nil if none can be fitted.",
		func(c *study.GridConvergence) *glua.LTable { return bySpace(numberOrNil(c.Order)) })
	declare.Getter(convergence, "verdicts", declare.Table, "`verdicts.space` says what the order means, or why there is none.",
		func(c *study.GridConvergence) *glua.LTable { return bySpace(c.Verdict) })
	declare.Method1(convergence, "plot", "The error against the number of cells, on log axes.", studyFigureOptions(w).Arg("options"),
		func(c *study.GridConvergence, given *declare.Given) (any, error) {
			return picture.GridConvergence(c, readStudyOptions(given))
		}).Returns("Figure")

	trust := studyResultClass(w, "GridTrust", "The result of `trust` on a PDE, which refines the cells as well as the steps.",
		"A row for each run: its `cells` (and `cells_y`), its settings, its last `value`, and its `difference` from the first.",
		func(t *study.GridTrust) study.Report { return t.Report })
	declare.Inherit(trust, declare.ClassOf[*study.Trust](w.registry), func(t *study.GridTrust) *study.Trust { return &t.Trust })
	declare.Getter(trust, "limit", declare.Choice("space", "time"), "Whether the error in space or in time is the larger, and so limits the digits.",
		(*study.GridTrust).Limit)
	declare.Getter(trust, "space_error", declare.OrNil(declare.Number), "The part of `error` that comes from the grid; nil if the error in time is too large to measure it.",
		func(t *study.GridTrust) *float64 { return unlessNaN(t.SpaceError) })
	declare.Getter(trust, "time_error", declare.AnyNumber, "The part of `error` that comes from the time steps.", func(t *study.GridTrust) float64 { return t.TimeError })
	declare.Method1(trust, "plot", "Above, the run and the rerun on the finest grid. Below, its errors in space and in time.",
		studyFigureOptions(w, errorLabel, timeLabel).Arg("options"),
		func(t *study.GridTrust, given *declare.Given) (any, error) {
			return picture.GridTrust(t, readStudyOptions(given))
		}).Returns("Figure")
}
