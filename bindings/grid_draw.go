package bindings

import (
	"github.com/simsh/simsh/bindings/internal/picture"
	"github.com/simsh/simsh/engine/grid"
	"github.com/simsh/simsh/engine/world"
	"github.com/simsh/simsh/lua/declare"
	"github.com/simsh/simsh/plots"
)

var (
	drawPalette = newPictureOption("palette", paletteType, "For a grid or a field, or the first attached to a world: colours in place of its own `palette`.")
	drawStates  = newPictureOption("states", declare.ListOf(textType),
		"For a grid: the legend's names for the palette's colours, from the lowest value up.")
	drawLimits = newPictureOption("limits", limitsType, "For a grid, a field or a PDE: the values at the ends of a colour map.")
	drawRegion = newPictureOption("region", regionType, "For a grid or a field: the cells to show, as `{ left, top, right, bottom }`.")

	regionType = declare.Map(
		declare.ListOf(declare.IntegerBetween(-grid.MaxCoordinate, grid.MaxCoordinate)).
			Where("the cells { left, top, right, bottom }, such as { 1, 1, 40, 30 }", func(ends []int) bool {
				return len(ends) == 4 && ends[0] <= ends[2] && ends[1] <= ends[3]
			}),
		func(ends []int) (*grid.Box, error) {
			return &grid.Box{Left: ends[0], Top: ends[1], Right: ends[2], Bottom: ends[3]}, nil
		})

	cellPictures = picturesOf(newGridRenderer, drawPalette, drawStates, drawLimits, drawRegion)
)

func newGridRenderer(m lattice, options picture.Options, given *declare.Given) (*picture.Renderer, error) {
	return picture.NewGrid(m.cells().Grid, options, gridOptions(m, given))
}

// gridOptions reads those of a picture, which may be nil.
func gridOptions(m lattice, given *declare.Given) picture.GridOptions {
	own := picture.GridOptions{States: drawStates.Of(given), Region: drawRegion.Of(given)}
	_, own.Automaton = m.(*gridModel)
	own.Palette = func() (plots.Palette, bool) {
		chosen := givenOr(drawPalette.Setting, given, m.cells().palette)
		return chosen.Palette, chosen.given != nil
	}
	if limits, ok := drawLimits.Lookup(given); ok {
		own.Limits = &limits
	}
	return own
}

// attachedCells lists the grids and fields that cover some of a world. The options of its picture are for the first.
func attachedCells(m *world.World, given *declare.Given) (all []picture.AttachedCells) {
	for _, attachment := range m.Core().Attachments() {
		cells, isLattice := modelOf(attachment.Model()).(lattice)
		if !isLattice {
			continue
		}
		if region, err := cells.cells().patches.Region(); err == nil {
			all = append(all, picture.AttachedCells{Grid: cells.cells().Grid, Region: region, GridOptions: gridOptions(cells, given)})
			given = nil
		}
	}
	return all
}
