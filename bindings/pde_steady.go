package bindings

import (
	"slices"

	"github.com/simsh/simsh/bindings/internal/picture"
	"github.com/simsh/simsh/engine/pde"
	"github.com/simsh/simsh/lua/declare"
)

func declareSteady(w *Workbench, models *declare.Class[*pdeModel]) {
	method := declare.Option("method", declare.Enum[pde.SteadyMethod](pde.SteadyMethodNames...),
		"Newton's method, with multigrid or a direct solve, is fast. The others relax one node at a time, and are for teaching.").
		DefaultText(`"newton"`)
	tolerance := declare.Option("tolerance", declare.Positive.Where("a number above 0 and below 1", func(x float64) bool { return x < 1 }),
		"It ends when the largest residual is this many times the first, or is only round-off.").Default(1e-10)
	omega := declare.Option("omega", declare.Positive.Where("a number above 0 and below 2", func(x float64) bool { return x < 2 }),
		"The factor by which `\"sor\"` over-relaxes.").DefaultText("the best for Laplace's equation in a box")
	declare.Method1(models, "steady", "Solves rate = 0 in place, at the present time. If no value is fixed there may be many solutions, "+
		"and Newton's method picks the one that keeps the equation's conserved quantities. If it finds no solution, that is an error and the state is unchanged.",
		declare.Options(method, tolerance, omega).Arg("options"), func(m *pdeModel, given *declare.Given) (any, error) {
			if omega.In(given) && method.Of(given) != pde.SOR {
				return nil, declare.Errorf(`omega is for method = "sor"; give that too, or leave omega out`)
			}
			result, err := m.Steady(w.host.Context(), pde.SteadyOptions{Method: method.Of(given), Tolerance: tolerance.Of(given), Omega: omega.Of(given)})
			return result, prefixed(err)
		}).Returns("Steady").Example(`
		local box = sim.pde{
		  x = { 0, 1 }, y = { 0, 1 }, cells = { 32, 32 }, state = { u = 0 },
		  boundary = { u = { left = 0, right = 0, bottom = 0, top = 1 } },
		  rate = function(_, p) return { u = p.u_xx + p.u_yy } end,
		}
		print(box:steady{ method = "sor" })
		print(box:value("u", 0.5, 0.5))`)

	class := declare.NewClass[*pde.Steady](w.registry, "Steady", "The result of `steady`.").Print((*pde.Steady).String).ReadOnly("solve it again")
	declare.Getter(class, "iterations", declare.Integer, "The number of Newton's steps, or of sweeps over the nodes.", (*pde.Steady).Iterations)
	declare.Getter(class, "residuals", arrayType, "The largest absolute rate at any node: at the start, and then after each iteration.",
		func(s *pde.Steady) []float64 { return slices.Clip(s.Residuals) })
	declare.Query0(class, "table", "A row for each `iteration`, from 0, with its `residual`.", (*pde.Steady).Table).Returns("Table")
	declare.Method1(class, "plot", "The residual against the iteration, on a log axis.", studyFigureOptions(w).Arg("options"),
		func(s *pde.Steady, given *declare.Given) (any, error) {
			return picture.Steady(s, readStudyOptions(given))
		}).Returns("Figure")
}
