package plots

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/simsh/simsh/plots/internal/coord"
	"github.com/simsh/simsh/plots/internal/geom"
	"github.com/simsh/simsh/plots/internal/isoline"
	"github.com/simsh/simsh/plots/internal/theme"
)

// MaxLevels bounds the levels of one set of contours.
const MaxLevels = 100

// ContourOptions place contours and choose their levels.
type ContourOptions struct {
	// X and Y place the columns and rows, as in a heat map.
	X, Y []float64
	// Levels are the values to draw. Without them there are about Count round ones (10 by default)
	// within Limits, evenly spaced on a linear scale or, with Log, on a log scale.
	Levels []float64
	Count  int
	Limits Limits
	Log    bool
	// Colormap, if set, colours the lines by level, with a colour bar that the style's label names.
	Colormap Colormap
	// NoLabels leaves out the numbers on the lines.
	NoLabels bool
}

// Contour draws the lines along which rows of values have certain levels, with a gap around a value that cannot be drawn.
// If the levels have both signs, the negative ones are dashed.
func (f *Figure) Contour(ctx context.Context, rows [][]float64, options ContourOptions, style Style) error {
	grid, err := f.nodesOf(rows, options.X, options.Y)
	if err := cmp.Or(err, options.validate()); err != nil {
		return err
	}
	c := &contours{fieldLines: fieldLines{across: ends(grid.x), up: ends(grid.y)}, labelled: !options.NoLabels}
	scale := coord.Axis{Log: options.Log}
	scaled, values := make([][]float64, len(rows)), coord.NewRange(options.Log, options.Limits)
	for j, row := range rows {
		scaled[j] = slices.Repeat([]float64{math.NaN()}, len(row))
		for i, value := range row {
			class := values.Include(value)
			c.omitted[class]++
			if class == coord.Drawable {
				scaled[j][i] = scale.Scaled(value)
			}
		}
	}
	levels := slices.Compact(slices.Sorted(slices.Values(options.Levels)))
	if len(levels) == 0 {
		c.round = true
		levels = roundLevels(scaled, values, cmp.Or(options.Count, 10))
	}
	for k, text := range coord.NumberTexts(levels) {
		lines, err := isoline.Lines(scaled, scale.Scaled(levels[k]))
		if err := cmp.Or(context.Cause(ctx), err); err != nil {
			return err
		}
		if len(lines) > 0 {
			c.levels = append(c.levels, contourLevel{levels[k], text, grid.placed(lines)})
		}
	}
	if len(c.levels) == 0 {
		c.notes = []string{whyNoContours(values)}
	} else if options.Colormap != "" {
		values.Low, values.High = c.levels[0].value, c.levels[len(c.levels)-1].value
		if err := c.colorBy(values, options.Colormap, &style); err != nil {
			return err
		}
	}
	return f.add(item{c, roleField, style}, "")
}

// ContourOf is Contour of fn over the ranges x and y, sampled at once on a square grid of the given side, ends included.
func (f *Figure) ContourOf(ctx context.Context, fn func(x, y float64) float64, x, y Limits, side int, options ContourOptions, style Style) error {
	axes := f.Axes()[0]
	if err := cmp.Or(f.checkSampling(x, y, side), options.validate()); err != nil {
		return err
	}
	options.X, options.Y = spaced(x.Min, x.Max, side, axes.XLog), spaced(y.Min, y.Max, side, axes.YLog)
	return f.Contour(ctx, tabulate(fn, options.X, options.Y), options, style)
}

func (o ContourOptions) validate() error {
	if count := max(o.Count, len(o.Levels)); o.Count < 0 || count > MaxLevels {
		return fmt.Errorf("there can be from 1 to %d levels; got %d", MaxLevels, cmp.Or(count, o.Count))
	}
	for i, level := range o.Levels {
		if class := coord.Classify(level, o.Log); class != coord.Drawable {
			return fmt.Errorf("a level cannot be %s; number %d is %g", class, i+1, level)
		}
	}
	return o.Limits.Validate("the range of the levels", o.Log)
}

// roundLevels are the ticks of an axis over the values, but for the least and the greatest value, where a contour is only a speck.
func roundLevels(scaled [][]float64, values coord.Range, count int) (levels []float64) {
	least, greatest := values.Low, values.High
	scale := coord.Axis{Log: values.Log}
	const roundOff = 1e-12
	if !(greatest-least > roundOff*math.Abs(greatest)) {
		return nil
	}
	low, high := rangeWithoutPoles(scaled)
	values.Low, values.High = scale.Unscaled(low), scale.Unscaled(high)
	scale = values.TightAxis()
	const pixels = 1000
	scale.To = pixels * float64(count+1)
	for _, tick := range coord.Labelled(scale.Ticks(pixels, func(string) float64 { return 0 })) {
		if min(math.Abs(tick.Position-scale.Position(least)), math.Abs(tick.Position-scale.Position(greatest))) > 1 {
			levels = append(levels, tick.Value)
		}
	}
	return levels
}

func whyNoContours(values coord.Range) string {
	switch {
	case values.Low > values.High:
		return "no contours (no value can be drawn)"
	case values.Low == values.High:
		return fmt.Sprintf("no contours (every value is %g)", values.Low)
	}
	return fmt.Sprintf("no contours (the values run from %.6g to %.6g, and cross no level)", values.Low, values.High)
}

// placed takes lines from fractional columns and rows to the data's coordinates.
func (n nodes) placed(lines [][]geom.Point) []polyline {
	placed := make([]polyline, len(lines))
	for i, line := range lines {
		for _, p := range line {
			placed[i].x = append(placed[i].x, atIndex(n.x, p.X, n.xLog))
			placed[i].y = append(placed[i].y, atIndex(n.y, p.Y, n.yLog))
		}
	}
	return placed
}

type contours struct {
	fieldLines
	// levels ascend, and each has some lines.
	levels   []contourLevel
	labelled bool
	// round says that the levels were not given.
	round   bool
	omitted [coord.ValueClasses]int
}

type contourLevel struct {
	value float64
	text  string
	lines []polyline
}

func (c *contours) extend(e *coord.Extent) {
	c.fieldLines.extend(e)
	e.Omitted = c.omitted
}

// fewerLevels keeps every other one, zero included, if a terminal has no room for all.
func fewerLevels(levels []contourLevel) (kept []contourLevel) {
	const most = 7
	if len(levels) <= most {
		return levels
	}
	zero := slices.IndexFunc(levels, func(level contourLevel) bool { return level.value == 0 })
	for k := (zero + 2) % 2; k < len(levels); k += 2 {
		kept = append(kept, levels[k])
	}
	return kept
}

func (c *contours) draw(a *coord.Area, l appearance) {
	levels := c.levels
	if a.InTerminal() && c.round {
		levels = fewerLevels(levels)
	}
	traces := make([][][]geom.Point, len(levels))
	for k, level := range levels {
		traces[k] = traceAll(a, level.lines)
	}
	labels := newContourLabels(a, traces, traceAll(a, l.streamlines))
	for k, level := range levels {
		pen := c.pen(a, l, traces[k])
		if c.colors != nil {
			pen.Color = theme.Fade(c.colors.shades[c.colors.place(level.value)], cmp.Or(l.Alpha, 1))
		} else if level.value < 0 && c.levels[len(c.levels)-1].value > 0 && !l.ownDash && !a.InTerminal() {
			pen.Dash = Dashed
		}
		if c.labelled {
			traces[k] = labels.write(traces[k], level.text, pen.Color)
		}
		a.Stroke(traces[k], pen)
	}
}
