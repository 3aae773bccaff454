package plots

import (
	"cmp"
	"errors"
	"image"
	"image/color"
	"math"
	"slices"

	"github.com/simsh/simsh/plots/internal/coord"
	"github.com/simsh/simsh/plots/internal/geom"
	"github.com/simsh/simsh/plots/internal/surface"
	"github.com/simsh/simsh/plots/internal/theme"
)

// Swatch is the colour of the cells that hold one value. A Name puts it in the legend.
type Swatch struct {
	Value float64
	Color color.Color
	Name  string
}

// Palette says how the values of cells become colours. The zero value is a heat map's default.
type Palette struct {
	// Swatches colour particular values. A cell with any other is left clear, with a note.
	Swatches []Swatch
	// RGB reads each value as 0xRRGGBB.
	RGB bool
	// Colormap and Limits are as for a heat map, and serve if neither Swatches nor RGB is set.
	Colormap Colormap
	Limits   Limits
}

// CellOptions place and colour the cells of a grid.
type CellOptions struct {
	// X and Y are the outer edges of the first and the last column and row.
	X, Y    Limits
	Palette Palette
	// Sparse says that cells other than 0 are few, and must not be lost where cells are smaller than pixels.
	// It does not apply to a colour map.
	Sparse bool
}

// Cells draws rows of values as touching squares with sharp edges, and turns the y axis so that the first row is
// at the top.
func (f *Figure) Cells(rows [][]float64, options CellOptions) error {
	if len(rows) == 0 || len(rows[0]) == 0 || slices.ContainsFunc(rows, func(row []float64) bool { return len(row) != len(rows[0]) }) {
		return errors.New("cells need at least one row, and all their rows must have the same length, of 1 or more")
	}
	palette := options.Palette
	axes := f.Axes()[0]
	x, y := spaced(options.X.Min, options.X.Max, len(rows[0])+1, false), spaced(options.Y.Min, options.Y.Max, len(rows)+1, false)
	if palette.RGB || len(palette.Swatches) > 0 {
		if err := f.add(item{newCells(rows, x, y, options), roleBackdrop, Style{}}, ""); err != nil {
			return err
		}
	} else {
		if err := f.Heatmap(rows, HeatmapOptions{Colormap: palette.Colormap, Limits: palette.Limits}); err != nil {
			return err
		}
		h := axes.items[len(axes.items)-1].layer.(*heatmap)
		h.x, h.y = x, y
	}
	axes.XLim = options.X
	axes.YLim = Limits{Min: options.Y.Max, Max: options.Y.Min}
	axes.NoGrid = true
	for _, swatch := range palette.Swatches {
		if swatch.Name != "" {
			axes.Legend = cmp.Or(axes.Legend, LegendAbove)
			axes.items = append(axes.items, item{legendKey(squareSwatch), roleBackdrop, Style{Label: swatch.Name, Color: swatch.Color}})
		}
	}
	return nil
}

type cells struct {
	// picture has a pixel for each cell.
	picture *image.NRGBA
	// x and y are the cells' edges.
	x, y  []float64
	notes []string
	// live are the columns and rows of a sparse layer's cells that are not 0.
	live []image.Point
	// onWhite says that the first swatch, the background, is light.
	onWhite bool
}

func newCells(rows [][]float64, x, y []float64, options CellOptions) *cells {
	shading := NewShading(options.Palette)
	c := &cells{x: x, y: y, picture: shading.Image(rows)}
	c.notes = shading.notes()
	c.onWhite = len(shading.Swatches) > 0 && theme.Lightness(shading.Swatches[0].Color) > 0x80
	if !options.Sparse {
		return c
	}
	for j, row := range rows {
		for i, value := range row {
			if value != 0 {
				c.live = append(c.live, image.Pt(i, j))
			}
		}
	}
	return c
}

func (c *cells) extend(e *coord.Extent) {
	e.X.Integer = true
	e.Y.Integer = true
	e.LayerNotes = c.notes
	e.X.IncludeSticky(c.x[0], c.x[len(c.x)-1])
	e.Y.IncludeSticky(c.y[0], c.y[len(c.y)-1])
}

func (c *cells) draw(a *coord.Area, _ appearance) {
	text, inTerminal := a.Surface.(*surface.Terminal)
	picture, block := c.picture, 1
	if c.live != nil {
		dot := max(a.X.PerPixel()/math.Abs(c.x[1]-c.x[0]), a.Y.PerPixel()/math.Abs(c.y[1]-c.y[0])) // in cells
		switch s := a.Surface.(type) {
		case *surface.Terminal:
			dot *= surface.DotsAcross
		case *surface.Raster:
			dot /= s.Scale
		}
		block = int(geom.Clamp(math.Ceil(dot), 1, float64(len(c.x)+len(c.y))))
		picture = c.pooled(block)
	}
	find := func(edges []float64, along *coord.Axis) func(float64) int {
		return func(position float64) int {
			if i := cellAt(edges, along.ValueAt(position)); i >= 0 {
				return i / block
			}
			return -1
		}
	}
	a.Paint(a.Frame, surface.CellImage{
		Column: find(c.x, &a.X), Row: find(c.y, &a.Y),
		Color: func(column, row int) color.NRGBA {
			rgba := picture.NRGBAAt(column, row)
			if inTerminal && !text.Colored && c.onWhite {
				// Without colour, the lighter a cell the heavier its character, and the background should be the faintest.
				level := 0xff - theme.Lightness(rgba)
				return color.NRGBA{level, level, level, rgba.A}
			}
			return rgba
		},
	})
}

// pooled has one colour for each square block of cells: that of a live one, if it has any.
func (c *cells) pooled(block int) *image.NRGBA {
	size := c.picture.Rect.Size().Add(image.Pt(block-1, block-1)).Div(block)
	pooled := image.NewNRGBA(image.Rectangle{Max: size})
	for y := range size.Y {
		for x := range size.X {
			pooled.SetNRGBA(x, y, c.picture.NRGBAAt(x*block, y*block))
		}
	}
	for _, p := range c.live {
		pooled.SetNRGBA(p.X/block, p.Y/block, c.picture.NRGBAAt(p.X, p.Y))
	}
	return pooled
}

func (c *cells) swatch(*coord.Area, appearance) {}

func squareSwatch(a *coord.Area, l appearance) {
	side := min(a.Frame.Width(), a.Frame.Height())
	square := a.Frame.Align(geom.Pt(side, side), geom.Pt(0.5, 0.5))
	a.Fill(square.Outline(), theme.Frame)
	a.Fill(square.Expand(-a.Unit).Outline(), l.rgba)
}
