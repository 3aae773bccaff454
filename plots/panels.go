package plots

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/simsh/simsh/internal/english"
	"github.com/simsh/simsh/plots/internal/coord"
)

// PanelOptions arrange a grid of figures.
type PanelOptions struct {
	Title, Subtitle string
	// Columns defaults to 1 for up to three figures or a shared x axis, and otherwise to a near square.
	Columns int
	// ShareX gives the panels of a column one x range, labelled under the lowest only.
	ShareX bool
	// Heights are the rows' relative heights; equal by default.
	Heights []float64
	// Width and Height are in pixels. By default they grow with the grid.
	Width, Height int
}

type grid struct {
	panels  []*Figure
	columns int
	shareX  bool
	heights []float64
}

// Panels returns a figure that shows others in a grid, row by row. Later changes
// to them show in it, and a layer added to it goes to its first panel. A legend
// that would only repeat an earlier panel's is left out.
func Panels(figures []*Figure, options PanelOptions) (*Figure, error) {
	if len(figures) == 0 || slices.Contains(figures, nil) {
		return nil, errors.New("panels need at least one figure, and none may be missing")
	}
	columns := min(options.Columns, len(figures))
	switch {
	case columns < 0:
		return nil, fmt.Errorf("columns must be 1 or more; got %d", columns)
	case columns == 0 && (len(figures) <= 3 || options.ShareX):
		columns = 1
	case columns == 0:
		columns = int(math.Ceil(math.Sqrt(float64(len(figures)))))
	}
	rows := (len(figures) + columns - 1) / columns
	heights := slices.Clone(options.Heights)
	if len(heights) == 0 {
		heights = slices.Repeat([]float64{1}, rows)
	}
	if len(heights) != rows {
		return nil, fmt.Errorf("heights has length %d, but the panels make %s", len(heights), english.Count(rows, "row"))
	}
	for _, height := range heights {
		if !(height > 0 && height <= coord.MaxValue) {
			return nil, fmt.Errorf("heights must be above zero; got %g", height)
		}
	}
	f := New(Options{Title: options.Title, Subtitle: options.Subtitle, Width: options.Width, Height: options.Height})
	f.grid = &grid{panels: slices.Clone(figures), columns: columns, shareX: options.ShareX, heights: heights}
	return f, f.Validate()
}

// Axes returns the figures that have axes of their own: f itself, or its panels in order.
func (f *Figure) Axes() []*Figure {
	if f.grid == nil {
		return []*Figure{f}
	}
	var all []*Figure
	for _, panel := range f.grid.panels {
		all = append(all, panel.Axes()...)
	}
	return all
}
