package bindings

import (
	"slices"

	"github.com/simsh/simsh/bindings/internal/picture"
	"github.com/simsh/simsh/engine/pde"
	"github.com/simsh/simsh/lua/declare"
)

var (
	drawVariable = newPictureOption("variable", declare.OneOf(
		declare.Map(quantityOnGrid, func(quantity any) ([]declare.Named[any], error) { return labelQuantities([]any{quantity}), nil }),
		declare.NamedOf(quantityOnGrid),
		declare.Map(declare.ListOf(quantityOnGrid), func(list []any) ([]declare.Named[any], error) { return labelQuantities(list), nil }),
	).Described("a variable's name, a function of p, or a table of those"),
		"For a PDE: a variable's name or a function of `p`; in one dimension also a list of them, or a table of them by label. "+
			"By default it is the first variable, and in one dimension all but the velocities.")

	pdePictures = picturesOf(newPDERenderer, drawVariable, drawLimits, drawPalette)
)

// labelQuantities labels each variable by its name. A function has none.
func labelQuantities(quantities []any) (labelled []declare.Named[any]) {
	for _, quantity := range quantities {
		name, _ := quantity.(string)
		labelled = append(labelled, declare.Named[any]{Name: name, Value: quantity})
	}
	return labelled
}

func (m *pdeModel) defaultQuantities() (names []any) {
	for i, v := range m.Variables {
		if !slices.ContainsFunc(m.Velocities, func(pair pde.Pair) bool { return pair.Velocity == i }) {
			names = append(names, v.Name)
		}
	}
	if m.Grid.Dims() == 2 {
		return names[:1]
	}
	return names
}

func newPDERenderer(m *pdeModel, options picture.Options, given *declare.Given) (*picture.Renderer, error) {
	quantities := givenOr(drawVariable.Setting, given, labelQuantities(m.defaultQuantities()))
	colors := drawPalette.Of(given)
	switch {
	case len(quantities) == 0 || len(quantities) > 1 && m.Grid.Dims() == 2:
		return nil, declare.Errorf("variable has %d entries; give one for a heat map, or one or more for profiles", len(quantities))
	case m.Grid.Dims() == 1 && (drawLimits.In(given) || drawPalette.In(given)):
		return nil, declare.Errorf("limits and palette are for a heat map, and this equation is in one dimension; use ylim")
	case colors.RGB || colors.Swatches != nil:
		return nil, declare.Errorf(`a PDE's values are continuous, so its palette must be a colour map, such as "viridis"`)
	}
	own := picture.PDEOptions{Palette: colors.Palette}
	own.Palette.Limits = drawLimits.Of(given)
	for _, quantity := range quantities {
		if name, named := quantity.Value.(string); named && m.Find(name) < 0 {
			return nil, declare.Errorf("variable names %v", m.unknownVariable(name))
		}
		own.Quantities = append(own.Quantities, picture.Quantity{Label: quantity.Name, Values: func() (values []float64, err error) {
			err = m.WhileDrawing(func() (err error) {
				values, err = m.valuesOf(quantity.Value)
				return err
			})
			return values, err
		}})
	}
	return picture.NewPDE(m.PDE, options, own)
}
