package bindings

import (
	glua "github.com/yuin/gopher-lua"
	"gonum.org/v1/gonum/mat"

	"github.com/simsh/simsh/lua/declare"
)

var quantityOnGrid = declare.OneOf(declare.Loose(declare.String), declare.Loose(declare.Callback("fun(p: table): number"))).
	Described("a variable's name, or a function of p")

func declarePDEValues(class *declare.Class[*pdeModel]) {
	declare.Getter(class, "x", arrayType, "The positions of the nodes along x.", func(m *pdeModel) []float64 { return m.Grid[0].Positions() })
	declare.Getter(class, "y", declare.OrNil(arrayType).Back(func(y *[]float64) any {
		if y == nil {
			return nil
		}
		return *y
	}), "The positions of the nodes along y, or nil in one dimension.", func(m *pdeModel) *[]float64 {
		if m.Grid.Dims() == 1 {
			return nil
		}
		return new(m.Grid[1].Positions())
	})

	name := declare.String.Arg("name")
	declare.Method3(class, "value", "A variable at a position, interpolated linearly. A periodic axis wraps round.",
		name, declare.Number.Arg("x"), declare.OrNil(declare.Number).Arg("y").Optional(), (*pdeModel).value).Returns("number")
	declare.Method1(class, "values", "A variable, or a function of `p`, at every node: an array in one dimension, "+
		"and in two a matrix with a row for each y, from the lowest, and a column for each x.", quantityOnGrid.Arg("name"),
		func(m *pdeModel, quantity any) (any, error) {
			values, err := m.valuesOf(quantity)
			if err != nil || m.Grid.Dims() == 1 {
				return values, err
			}
			return mat.NewDense(m.Grid[1].Nodes(), m.Grid[0].Nodes(), values), nil
		}).Returns("Array|Matrix")
	declare.Method2(class, "set", "Changes a variable at every node that is not fixed, to a number or a function of `(x, y)`.",
		name, sourceType.Arg("value"), func(m *pdeModel, name string, value any) (any, error) {
			variable, err := m.variable(name)
			if err != nil {
				return nil, err
			}
			values, _ := m.source(name, value, false)
			return nil, m.Set(variable, values)
		})
	declare.Method1(class, "integral", "The integral of a variable, or of a function of `p`, by the trapezoid rule. "+
		"It covers the whole period of a periodic axis.", quantityOnGrid.Arg("name"),
		func(m *pdeModel, quantity any) (any, error) {
			values, err := m.valuesOf(quantity)
			if err != nil {
				return nil, err
			}
			return m.Grid.Integral(values), nil
		}).Returns("number").Example(`
		local rod = sim.pde{
		  x = { 0, 1 }, cells = 100, state = { u = function(x) return x end }, rate = function() return { u = 0 } end,
		}
		print(rod:integral("u"), rod:integral(function(p) return p.u ^ 2 end))`)
}

func (m *pdeModel) value(name string, x float64, y *float64) (any, error) {
	variable, err := m.variable(name)
	switch {
	case err != nil:
		return nil, err
	case y == nil && m.Grid.Dims() == 2:
		return nil, declare.Errorf("this equation is in two dimensions, so y is needed too; write value(%q, x, y)", name)
	case y != nil && m.Grid.Dims() == 1:
		return nil, declare.Errorf("this equation is in one dimension, so there is no y; write value(%q, x)", name)
	case y == nil:
		y = new(0.0)
	}
	value, err := m.Value(variable, x, *y)
	return value, prefixed(err)
}

// valuesOf takes a value of quantityOnGrid.
func (m *pdeModel) valuesOf(quantity any) ([]float64, error) {
	if fn, ok := quantity.(*glua.LFunction); ok {
		return m.evaluate(fn)
	}
	variable, err := m.variable(quantity.(string))
	if err != nil {
		return nil, err
	}
	return m.Values(variable)
}
