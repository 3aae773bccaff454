package bindings

import (
	"fmt"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/engine/grid"
	"github.com/simsh/simsh/engine/vec"
	"github.com/simsh/simsh/lua/declare"
)

type fieldModel struct {
	cellModel
	field *grid.Field
}

// pointArgument is the first argument of a method that takes a point: a vec, or the x of x, y.
type pointArgument struct {
	vec.Vec3
	isVec bool
}

var pointArgumentType = declare.NewType("Vec|number[]|number", "a finite vec, or a number x before y",
	func(r *declare.Registry, value glua.LValue) (pointArgument, error) {
		if x, ok := value.(glua.LNumber); ok && finite(float64(x)) {
			return pointArgument{Vec3: vec.XY(float64(x), 0)}, nil
		}
		if point, err := vecType.Convert(r, "", value); err == nil {
			return pointArgument{point, true}, nil
		}
		return pointArgument{}, declare.ErrMismatch
	})

// complete gives the point, from this argument and the next.
func (p pointArgument) complete(y *float64) (float64, float64, error) {
	switch {
	case p.isVec == (y != nil):
		return 0, 0, declare.Errorf("give the point either as x, y or as one vec")
	case p.isVec:
		return p.X, p.Y, nil
	}
	return p.X, *y, nil
}

func declareField(w *Workbench, shape shapeOptions) {
	class := declare.NewClass[*fieldModel](w.registry, "Field", "A grid of amounts that spread and fade, such as heat or a scent. "+
		"`add`, `sample` and `gradient` take any point, as x, y or as a vec; the centre of cell (x, y) is the point (x, y).").
		Print(func(m *fieldModel) string {
			return fmt.Sprintf("Field (%s) %v, sum %.10g", modelSummary(m), m.Shape(), m.Sum())
		})
	inheritLattice(w, class)
	declare.Field(class, "diffusion", declare.Fraction, "The fraction that a cell shares equally among its eight neighbours each frame.",
		func(m *fieldModel) float64 { return m.field.Diffusion() },
		func(m *fieldModel, fraction float64) error { return m.field.SetDiffusion(fraction) }).Default(0)
	declare.Field(class, "evaporation", declare.Fraction, "The fraction that it then loses.",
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

	place, number := pointArgumentType.Arg("x"), declare.OrNil(declare.Number)
	declare.Method3(class, "add", "`add(x, y, amount)` or `add(point, amount)` shares an amount among the four cells nearest the point.",
		place, declare.Number.Arg("y"), number.Arg("amount").Optional(),
		func(m *fieldModel, p pointArgument, second float64, third *float64) (any, error) {
			switch {
			case p.isVec == (third != nil):
				return nil, declare.Errorf("give x, y and the amount, or a vec and the amount")
			case p.isVec:
				return nil, prefixed(m.field.Add(p.X, p.Y, second))
			}
			return nil, prefixed(m.field.Add(p.X, second, *third))
		})
	declare.Method2(class, "sample", "The amount at a point, interpolated between the four nearest cells.", place, number.Arg("y").Optional(),
		func(m *fieldModel, p pointArgument, second *float64) (any, error) {
			x, y, err := p.complete(second)
			return m.field.Sample(x, y), err
		}).Pure().Returns("number")
	declare.Method2(class, "gradient",
		"The slope at a point, per cell, from the samples one cell to each side. It points to where there is more.",
		place, number.Arg("y").Optional(),
		func(m *fieldModel, p pointArgument, second *float64) (any, error) {
			x, y, err := p.complete(second)
			return vec.XY(m.field.Gradient(x, y)), err
		}).Pure().Returns("Vec")
}
