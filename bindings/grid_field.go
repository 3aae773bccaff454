package bindings

import (
	"fmt"

	"github.com/simsh/simsh/engine/grid"
	"github.com/simsh/simsh/lua/declare"
)

type fieldModel struct {
	cellModel
	field *grid.Field
}

func declareField(w *Workbench, shape shapeOptions) {
	class := declare.NewClass[*fieldModel](w.registry, "Field", "A grid of amounts that spread and fade, such as heat or a scent.").
		Print(func(m *fieldModel) string {
			return fmt.Sprintf("Field (%s) %v, sum %.10g", modelSummary(m), m.Shape(), m.Sum())
		})
	inheritLattice(w, class)
	declare.Field(class, "diffusion", declare.Fraction, "The fraction that a cell shares equally among its eight neighbours each frame.",
		func(m *fieldModel) float64 { return m.field.Diffusion() },
		func(m *fieldModel, fraction float64) error { return m.field.SetDiffusion(fraction) }).Default(0)
	declare.Field(class, "evaporation", declare.Fraction, "The fraction that a cell loses each frame, after diffusion.",
		func(m *fieldModel) float64 { return m.field.Evaporation() },
		func(m *fieldModel, fraction float64) error { return m.field.SetEvaporation(fraction) }).Default(0)
	declare.Func1(w.namespace("sim"), "field", "A field with nothing in it. It needs a width and a height.",
		declare.Options(shape.width, shape.height, shape.edges, class).Arg("options"),
		func(given *declare.Given) (any, error) {
			field, err := grid.NewField(shape.read(given))
			if err != nil {
				return nil, prefixed(err)
			}
			return w.registerModel(&fieldModel{cellModel{Grid: field.Grid}, field}, given)
		}).Returns("Field").Example(`
		local scent = sim.field{ width = 40, height = 40, diffusion = 0.5, evaporation = 0.01 }
		scent:add(20, 20, 100)
		scent:step(30)
		print(scent:sum(), scent:sample(22.5, 20), scent:gradient(vec(22.5, 20)))`)
}
