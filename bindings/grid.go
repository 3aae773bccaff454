package bindings

import (
	"cmp"
	"errors"
	"fmt"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/engine/grid"
	"github.com/simsh/simsh/lua/declare"
)

type gridModel struct {
	cellModel
	// chosen is what the script has given, and a pattern file therefore may not change.
	chosen grid.Keep
}

// ruleType gives a grid.Notation or a function.
var ruleType = declare.OneOf(
	declare.Map(declare.String, func(text string) (any, error) {
		notation, err := grid.ParseRule(text)
		return notation, prefixed(err)
	}),
	declare.Map(declare.IntegerBetween(0, 255), func(number int) (any, error) {
		return grid.Notation{Rule: grid.Wolfram(number), Neighborhood: grid.Row}, nil
	}),
	declare.Loose(declare.Callback("fun(cell: number, n: table): number")),
).Described(`a string such as "B3/S23", a Wolfram number from 0 to 255, or a function`).Back(func(rule any) any { return rule })

func declareGrid(w *Workbench, shape shapeOptions) {
	class := declare.NewClass[*gridModel](w.registry, "Grid", "A cellular automaton: cells, and a rule that gives each its next value.").
		Print(func(m *gridModel) string {
			return fmt.Sprintf("Grid (%s) %s, %v", modelSummary(m), cmp.Or(m.Law().Notation(), "a function"), m.Grid)
		})
	inheritLattice(w, class)
	rule := declare.Field(class, "rule", ruleType, "A Life-like rule such as `\"B36/S23\"`, a Generations rule such as `\"B2/S/C3\"`, "+
		"a Wolfram number for a grid of one row, or `function(cell, n)`, which returns the cell's next value. "+
		"`n` has `n.sum` and `n:count(value)` over the neighbours, `n:at(dx, dy)`, and the cell's own `n.x` and `n.y`.",
		(*gridModel).rule, w.setRule).DefaultText(`"B3/S23"`)
	neighborhood := declare.Getter(class, "neighborhood", declare.Enum[grid.Neighborhood]("moore", "von_neumann", "hexagonal", "row"),
		"A cell's neighbours: all eight (`moore`), the four that share a side (`von_neumann`), "+
			"all but the top right and bottom left (`hexagonal`), or just left and right (`row`).",
		func(m *gridModel) grid.Neighborhood { return m.Law().Neighborhood }).DefaultText(`"moore", or "row" for a grid with only a width`)
	update := declare.Getter(class, "update", declare.Enum[grid.Update]("synchronous", "random"),
		"`synchronous` updates all the cells together. With `random`, each frame updates width × height cells, chosen at random one at a time.",
		func(m *gridModel) grid.Update { return m.Law().Update }).Default(grid.Synchronous)

	declare.Func1(w.namespace("sim"), "grid", "A cellular automaton, with every cell 0. With no size it is an unbounded plane.",
		declare.Options(shape.width, shape.height, shape.edges, rule, neighborhood, update, class).Arg("options"),
		func(given *declare.Given) (any, error) {
			m := &gridModel{chosen: grid.Keep{Neighborhood: neighborhood.In(given), Size: shape.width.In(given), Edges: shape.edges.In(given)}}
			law := grid.Law{Rule: grid.Life(), Neighborhood: neighborhood.Of(given), Update: update.Of(given)}
			if err := w.buildGrid(m, shape.read(given), law, rule.Of(given)); err != nil {
				return nil, prefixed(err)
			}
			return w.registerModel(m, given)
		}).Returns("Grid").Example(`
		local life = sim.grid{}
		life:place("b2o$2o$bo!")
		life:step(1103)
		print(life:count())`)
	declarePatterns(w, class)
}

// buildGrid completes a shape and a law from the script's rule, which may be nil.
func (w *Workbench) buildGrid(m *gridModel, shape grid.Shape, law grid.Law, rule any) (err error) {
	notation, _ := rule.(grid.Notation)
	if shape.Width == 0 && shape.Height == 0 && notation.Shape.Bounded() {
		shape.Width, shape.Height = notation.Shape.Width, notation.Shape.Height
		m.chosen.Size = true
	}
	if !m.chosen.Edges && notation.Shape.Bounded() {
		shape.Edges = notation.Shape.Edges
		m.chosen.Edges = true
	}
	if !shape.Bounded() && shape.Height != 0 {
		return errors.New("a height needs a width; give both, or neither for an unbounded plane")
	}
	if shape.Height == 0 && (shape.Bounded() || notation.Neighborhood == grid.Row || law.Neighborhood == grid.Row) {
		shape.Height = 1
		law.Neighborhood = grid.Row
		m.chosen.Neighborhood = true
	}
	law, err = w.lawWith(m, law, rule)
	if err == nil {
		m.Grid, err = grid.New(shape, law)
	}
	return err
}

// lawWith puts a script's rule in a law, with any neighbourhood that the rule's text implies.
func (w *Workbench) lawWith(m *gridModel, law grid.Law, rule any) (grid.Law, error) {
	switch rule := rule.(type) {
	case *glua.LFunction:
		law.Rule = w.newCellRule(m, rule)
	case grid.Notation:
		law.Rule = rule.Rule
		switch named := rule.Neighborhood; {
		case !m.chosen.Neighborhood || named == grid.Row:
			law.Neighborhood = named
		case named != grid.Moore && named != law.Neighborhood && law.Neighborhood != grid.Row:
			return law, errors.New("the letter at the end of the rule names one neighbourhood, and the option neighborhood another; give just one")
		}
	}
	return law, nil
}

func (w *Workbench) setRule(m *gridModel, rule any) error {
	if notation, _ := rule.(grid.Notation); notation.Shape.Bounded() && notation.Shape != m.Shape() {
		return errors.New("the rule names a size or edges other than the grid's; leave out the part from the colon on")
	}
	law, err := w.lawWith(m, m.Law(), rule)
	if err == nil {
		err = m.SetLaw(law)
	}
	m.chosen.Rule = m.chosen.Rule || err == nil
	return err
}

func (m *gridModel) rule() any {
	switch rule := m.Law().Rule.(type) {
	case *cellRule:
		return rule.fn
	case grid.Wolfram:
		return int(rule)
	}
	return m.Law().Notation()
}
