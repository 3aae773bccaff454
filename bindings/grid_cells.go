package bindings

import (
	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/engine/agent"
	"github.com/simsh/simsh/engine/grid"
	"github.com/simsh/simsh/lua/declare"
)

// lattice is a grid or a field. Its class has the members that they share.
type lattice interface {
	model
	cells() *cellModel
}

type cellModel struct {
	*grid.Grid
	palette palette
	patches *agent.Patches // see inWorld
}

func (m *cellModel) cells() *cellModel { return m }

// shapeOptions are those that give a lattice its shape.
type shapeOptions struct {
	width, height *declare.Setting[int]
	edges         *declare.Setting[grid.Edges]
}

func (o shapeOptions) read(given *declare.Given) grid.Shape {
	return grid.Shape{Width: o.width.Of(given), Height: o.height.Of(given), Edges: o.edges.Of(given)}
}

func inheritLattice[T lattice](w *Workbench, class *declare.Class[T]) {
	declare.Inherit(class, declare.ClassOf[lattice](w.registry), func(m T) lattice { return m })
	inheritModel(w, class)
}

func declareGrids(w *Workbench) {
	class := declare.NewClass[lattice](w.registry, "Cells", "What grids and fields have: cells that hold numbers. "+
		"They count from 1, with x to the right and y down.")
	length := func(name, doc string, of func(grid.Shape) int) *declare.Setting[int] {
		return declare.Getter(class, name, nilAs(declare.Count, 0), doc, func(m lattice) int { return of(m.cells().Shape()) })
	}
	shape := shapeOptions{
		width:  length("width", "The number of columns. A grid with no size is unbounded.", func(s grid.Shape) int { return s.Width }),
		height: length("height", "The number of rows. A grid with only a width has one row.", func(s grid.Shape) int { return s.Height }),
		edges: declare.Getter(class, "edges", declare.Enum[grid.Edges]("wrap", "dead"),
			"What lies beyond an edge: the opposite side, or cells that are always 0.",
			func(m lattice) grid.Edges { return m.cells().Shape().Edges }).Default(grid.Wrap),
	}
	declare.Stored(class, "palette", paletteType, paletteDoc, func(m lattice) *palette { return &m.cells().palette }).
		DefaultText("one that suits the values")
	declareCellMethods(w, class)
	declareGrid(w, shape)
	declareField(w, shape)
}

var cellCoordinate = declare.Integer.Described("a whole number, which math.floor can make of another")

func declareCellMethods(w *Workbench, class *declare.Class[lattice]) {
	declareCellAccess(w, class)
	declareCellPoints(class)
	filler := declare.OneOf(declare.Loose(declare.Fraction), declare.Loose(declare.Callback("fun(x: integer, y: integer): number"))).
		Described("a density from 0 to 1, or a function of x and y")
	declare.Method1(class, "fill", "Sets every cell: to 1 with the given probability and otherwise 0, or to what a function returns for it. "+
		"Both draw on the model's own random stream.", filler.Arg("filler"),
		func(m lattice, filler any) (any, error) {
			if density, ok := filler.(float64); ok {
				return nil, prefixed(m.cells().Scatter(density))
			}
			return nil, prefixed(w.fillCells(m, filler.(*glua.LFunction)))
		}).Example(`
		local grid = sim.grid{ width = 8, height = 8 }
		grid:fill(function(x, y) return (x + y) % 2 end)
		print(grid:count())`)
	declare.Method0(class, "clear", "Sets every cell to 0.", func(m lattice) (any, error) { return nil, prefixed(m.cells().Clear()) })
	declare.Method1(class, "count", "The number of cells that hold a value; with none given, of those that are not 0.",
		declare.OrNil(declare.Number).Arg("value").Optional(), func(m lattice, value *float64) (any, error) {
			if value == nil {
				return m.cells().Population(), nil
			}
			count, err := m.cells().Count(*value)
			return count, prefixed(err)
		}).Pure().Returns("integer")
	declare.Query0(class, "sum", "The total of the cells.", func(m lattice) float64 { return m.cells().Sum() }).Pure().Returns("number")
	declare.Method0(class, "bounds", "The left, top, right and bottom of the cells that are not 0, or nil if there are none.",
		func(m lattice) (any, error) {
			if b, found := m.cells().Bounds(); found {
				return declare.Results{b.Left, b.Top, b.Right, b.Bottom}, nil
			}
			return glua.LNil, nil
		}).Pure().Returns("integer?", "integer?", "integer?", "integer?")
	declare.Query0(class, "cells", "An iterator over `x, y, value` of the cells that are not 0, row by row. It does not see changes made during the loop.", w.cellIterator).
		Returns("fun(): integer, integer, number").Example(`
		local grid = sim.grid{}
		grid:place("bo$2bo$3o!")
		for x, y, value in grid:cells() do print(x, y, value) end`)
}

func (w *Workbench) cellIterator(m lattice) glua.LValue {
	var cells []grid.Cell
	m.cells().Each(func(x, y int, value float64) { cells = append(cells, grid.Cell{X: x, Y: y, Value: value}) })
	return w.host.Function(func(L *glua.LState) int {
		if len(cells) == 0 {
			return 0
		}
		L.Push(glua.LNumber(cells[0].X))
		L.Push(glua.LNumber(cells[0].Y))
		L.Push(glua.LNumber(cells[0].Value))
		cells = cells[1:]
		return 3
	})
}

func (w *Workbench) fillCells(m lattice, fn *glua.LFunction) error {
	caller := cellCaller{w: w, fn: fn, title: "fill's function"}
	return caller.protect(m, func(L *glua.LState) error {
		return m.cells().Fill(func(x, y int) (float64, error) { return caller.call(L, x, y, glua.LNumber(x), glua.LNumber(y)) })
	})
}
