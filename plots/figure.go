// Package plots draws figures as PNG, SVG and PDF files and in the terminal.
//
// A figure is a list of layers (lines, markers, bars, heat maps) on one pair of
// axes, or a grid of other figures. Layers copy their data. Values that cannot
// be drawn, such as NaN or zero on a log axis, are left out, and a note says so.
// Any label may hold TeX between dollar signs. The same figure always gives the same bytes.
// A figure may be drawn by many goroutines at once, but not while it is being changed.
package plots

import (
	"errors"
	"fmt"

	"github.com/simsh/simsh/plots/internal/coord"
)

// Limits fixes the ends of an axis. The zero value fits the axis to the data,
// as NaN does for one end. Min above Max reverses the axis.
type Limits = coord.Limits

// Legend says where a figure's legend goes.
type Legend string

// The places for a legend. The zero value finds one that is clear of the data.
const (
	LegendNone        Legend = "none"
	LegendAbove       Legend = "above"
	LegendTopLeft     Legend = "top_left"
	LegendTopRight    Legend = "top_right"
	LegendBottomLeft  Legend = "bottom_left"
	LegendBottomRight Legend = "bottom_right"
)

// Legends lists the places for a legend.
func Legends() []Legend {
	return []Legend{LegendNone, LegendAbove, LegendTopLeft, LegendTopRight, LegendBottomLeft, LegendBottomRight}
}

// Options are a figure's settings. The zero value is a good figure.
type Options struct {
	Title, Subtitle string
	XLabel, YLabel  string
	XLog, YLog      bool
	XLim, YLim      Limits
	// Y2Label, Y2Log and Y2Lim are those of the right axis, which a figure has if a series asks for it.
	Y2Label string
	Y2Log   bool
	Y2Lim   Limits
	// Equal gives a unit the same length on both axes, so that circles are round.
	// The frame shrinks to the data, and so does a figure that is given no size.
	Equal bool
	// Width and Height are in pixels: 800 by 600 for one pair of axes. Text and
	// lines grow with a figure that is larger both ways.
	Width, Height int
	Legend        Legend
	NoGrid        bool
}

// The bounds of a figure's width and height, in pixels. The largest figure takes over 600 MB to draw.
const (
	MinSize = 100
	MaxSize = 8000
)

// Validate reports the first option that no figure could be drawn with.
func (o Options) Validate() error {
	for _, size := range []int{o.Width, o.Height} {
		if size != 0 && (size < MinSize || size > MaxSize) {
			return fmt.Errorf("size is in pixels, from %d to %d each way, such as {800, 600}; got {%d, %d}",
				MinSize, MaxSize, o.Width, o.Height)
		}
	}
	return errors.Join(
		o.XLim.Validate("xlim", o.XLog),
		o.YLim.Validate("ylim", o.YLog),
		o.Y2Lim.Validate("y2lim", o.Y2Log),
		checkChoice("legend", o.Legend, Legends()))
}

// Figure is one pair of axes with its layers, or a grid of panels.
// Its options can be changed until it is drawn, and again afterwards.
type Figure struct {
	Options
	items      []item
	categories []string
	grid       *grid
}

// New returns an empty figure.
func New(options Options) *Figure { return &Figure{Options: options} }

// add appends a layer if its style is valid and its series, which the error calls names, are equally long.
func (f *Figure) add(it item, names string, series ...[]float64) error {
	if err := it.style.validate(); err != nil {
		return err
	}
	for _, s := range series {
		if len(s) != len(series[0]) {
			return fmt.Errorf("%s must have the same length, but have %d and %d values", names, len(series[0]), len(s))
		}
	}
	first := f.Axes()[0]
	first.items = append(first.items, it)
	return nil
}
