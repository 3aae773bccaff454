package bindings

import (
	"errors"
	"math"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/engine/agent"
	"github.com/simsh/simsh/engine/grid"
	"github.com/simsh/simsh/engine/vec"
	"github.com/simsh/simsh/engine/world"
	"github.com/simsh/simsh/lua/declare"
)

// cellPlace is the first argument of a method that is called with a body, with a vec, or with two numbers x, y.
type cellPlace struct {
	world.Place
	isNumber bool // the argument is the x of x, y, and is kept in Point.X
}

// cellPlaceType takes an x of the given type.
func cellPlaceType(x declare.Type[float64], luaType, want string) declare.Type[cellPlace] {
	return declare.OneOf(
		declare.NewType(luaType, "", func(r *declare.Registry, value glua.LValue) (cellPlace, error) {
			if value.Type() != glua.LTNumber {
				return cellPlace{}, declare.ErrMismatch
			}
			number, err := x.Convert(r, "", value)
			if err != nil {
				return cellPlace{}, declare.ErrMismatch
			}
			return cellPlace{world.Place{Point: vec.XY(number, 0)}, true}, nil
		}),
		declare.Map(placeType, func(place world.Place) (cellPlace, error) { return cellPlace{Place: place}, nil }),
	).Described(want)
}

var wholeNumber = declare.Map(cellCoordinate, func(x int) (float64, error) { return float64(x), nil })

// inWorld maps the cells to the world that they are attached to. It is nil if they are in none.
func (m *cellModel) inWorld() *agent.Patches {
	if m.Host() == nil {
		return nil
	}
	return m.patches
}

var errNotInWorld = errors.New("a body or a vec is a place in a world, and these cells are in none; " +
	"call world:attach with them first, or give a cell's x, y")

// cellAt is the cell at a place, or at x, y.
func (m *cellModel) cellAt(place cellPlace, y float64) (int, int, error) {
	switch patches := m.inWorld(); {
	case place.isNumber:
		return int(place.Point.X), int(y), nil
	case patches == nil:
		return 0, 0, errNotInWorld
	default:
		return patches.Cell(place.Place)
	}
}

// pointAt gives a point in the cells' own coordinates. For a place in a world it gives patches instead, which can convert that.
func (m *cellModel) pointAt(place cellPlace, y *float64) (vec.Vec3, *agent.Patches, error) {
	switch patches := m.inWorld(); {
	case place.isNumber != (y != nil):
		return vec.Vec3{}, nil, errors.New("give the point either as x, y or as one vec or body")
	case place.isNumber:
		return vec.XY(place.Point.X, *y), nil, nil
	case patches == nil && place.Body != nil:
		return vec.Vec3{}, nil, errNotInWorld
	default:
		return place.Point, patches, nil
	}
}

// splitValue reads the later arguments of a method that is called as f(x, y, value) or f(place, value).
func splitValue(place cellPlace, second float64, third *float64, name string) (y *float64, value float64, _ error) {
	switch {
	case place.isNumber != (third != nil):
		return nil, 0, declare.Errorf("give x, y and the %s, or a vec or body and the %[1]s", name)
	case place.isNumber:
		return &second, *third, nil
	}
	return nil, second, nil
}

func declareCellAccess(w *Workbench, class *declare.Class[lattice]) {
	const placed = " If the cells are attached to a world, a body or a vec stands for the cell that covers it."
	cell := cellPlaceType(wholeNumber, "integer", "a whole number, which math.floor can make of another, or a body or a vec").Arg("x")
	declare.Method2(class, "get", "`get(x, y)` is the value of a cell. One outside a bounded grid is an error, even if the edges wrap."+placed,
		cell, declare.Map(wholeNumber, func(y float64) (optionalNumber, error) { return optionalNumber{y, true}, nil }).Arg("y").Optional(),
		func(m lattice, place cellPlace, second optionalNumber) (any, error) {
			if place.isNumber != second.given {
				return nil, declare.Errorf("give a cell's x, y, or one body or vec")
			}
			x, y, err := m.cells().cellAt(place, second.value)
			if err != nil {
				return nil, prefixed(err)
			}
			value, err := m.cells().Get(x, y)
			return value, prefixed(err)
		}).Pure().Returns("number")
	declare.Method3(class, "set", "`set(x, y, value)` or `set(place, value)` gives a cell a value."+placed,
		cell, declare.Number.Arg("y"), declare.OrNil(declare.Number).Arg("value").Optional(),
		func(m lattice, place cellPlace, second float64, third *float64) (any, error) {
			_, value, err := splitValue(place, second, third, "value")
			if err == nil && place.isNumber {
				_, err = cellCoordinate.Convert(w.registry, "y", glua.LNumber(second))
				err = prefixed(err)
			}
			if err != nil {
				return nil, err
			}
			x, y, err := m.cells().cellAt(place, second)
			if err == nil {
				err = m.cells().Set(x, y, value)
			}
			return nil, prefixed(err)
		})
}

// optionalNumber is an argument that may be left out, without the allocation of declare.OrNil.
type optionalNumber struct {
	value float64
	given bool
}

func declareCellPoints(class *declare.Class[lattice]) {
	const placed = " The point is `x, y` or a vec, in coordinates where the centre of cell (x, y) is at (x, y). " +
		"If the cells are attached to a world, a vec or a body is instead a place in that world."
	point := cellPlaceType(declare.Number, "number", "a finite vec, a body, or a number x before y").Arg("x")
	number := declare.OrNil(declare.Number)
	declare.Method3(class, "add", "`add(x, y, amount)` or `add(place, amount)`. A field shares the amount among the four nearest cells, "+
		"and a grid adds it to the nearest."+placed, point, declare.Number.Arg("y"), number.Arg("amount").Optional(),
		func(m lattice, place cellPlace, second float64, third *float64) (any, error) {
			y, amount, err := splitValue(place, second, third, "amount")
			if err != nil {
				return nil, err
			}
			return nil, prefixed(addToCells(m, place, y, amount))
		})
	declare.Method2(class, "sample", "The value at a point, interpolated between the four nearest cells."+placed, point, number.Arg("y").Optional(),
		func(m lattice, place cellPlace, y *float64) (any, error) {
			at, patches, err := m.cells().pointAt(place, y)
			if patches == nil {
				return m.cells().Sample(at.X, at.Y), prefixed(err)
			}
			value, err := patches.Sample(place.Place)
			return value, prefixed(err)
		}).Pure().Returns("number")
	declare.Method2(class, "gradient", "The slope at a point, from the samples one cell to each side. It points towards higher values. "+
		"At a place in a world it is per metre, with y up, and otherwise per cell, with y down."+placed, point, number.Arg("y").Optional(),
		func(m lattice, place cellPlace, y *float64) (any, error) {
			at, patches, err := m.cells().pointAt(place, y)
			if patches == nil {
				return vec.XY(m.cells().Gradient(at.X, at.Y)), prefixed(err)
			}
			slope, err := patches.Gradient(place.Place)
			return slope, prefixed(err)
		}).Pure().Returns("Vec")
}

func addToCells(m lattice, place cellPlace, second *float64, amount float64) error {
	at, patches, err := m.cells().pointAt(place, second)
	if err != nil {
		return err
	}
	if field, isField := m.(*fieldModel); isField {
		if patches != nil {
			if at.X, at.Y, err = patches.Point(place.Place); err != nil {
				return err
			}
		}
		return field.field.Add(at.X, at.Y, amount)
	}
	nearest := func(x float64) int { return int(min(max(math.Round(x), -2*grid.MaxCoordinate), 2*grid.MaxCoordinate)) }
	x, y := nearest(at.X), nearest(at.Y)
	if patches != nil {
		if x, y, err = patches.Cell(place.Place); err != nil {
			return err
		}
	}
	value, err := m.cells().Get(x, y)
	if err != nil {
		return err
	}
	return m.cells().Set(x, y, value+amount)
}
