package plots

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/simsh/simsh/plots/internal/coord"
	"github.com/simsh/simsh/plots/internal/geom"
	"github.com/simsh/simsh/plots/internal/surface"
)

// fewArrows is the most that make a vector diagram rather than a field.
const fewArrows = 12

// Arrows draws an arrow from each (x, y) to (x, y) + scale·(dx, dy). A scale of zero
// draws up to 12 arrows at their true length, and scales more so that the longest
// just fits between its neighbours.
func (f *Figure) Arrows(x, y, dx, dy []float64, scale float64, style Style) error {
	if !(scale >= 0 && scale <= coord.MaxValue) {
		return fmt.Errorf("scale must be a finite number above zero; got %g", scale)
	}
	s := &arrows{x: slices.Clone(x), y: slices.Clone(y), dx: slices.Clone(dx), dy: slices.Clone(dy), scale: scale}
	if err := f.add(item{s, roleArrows, style}, "x, y, dx and dy", x, y, dx, dy); err != nil {
		return err
	}
	if scale == 0 {
		s.scale = s.fittingScale()
	}
	return nil
}

// DirectionField draws the direction of fn, as arrows of one length, on a square grid
// of the given side over the ranges x and y. It calls fn at once.
func (f *Figure) DirectionField(fn func(x, y float64) (dx, dy float64), x, y Limits, side int, style Style) error {
	columns, rows, err := f.sampleGrid(x, y, side)
	if err != nil {
		return err
	}
	s := &directionField{across: x, up: y, side: side}
	for _, y := range rows {
		for _, x := range columns {
			dx, dy := fn(x, y)
			s.x = append(s.x, x)
			s.y = append(s.y, y)
			s.dx = append(s.dx, dx)
			s.dy = append(s.dy, dy)
		}
	}
	return f.add(item{s, roleBackdrop, style}, "")
}

type arrows struct {
	x, y, dx, dy []float64
	scale        float64
}

func (s *arrows) classify(i int) coord.ValueClass {
	return max(coord.Classify(s.dx[i], false), coord.Classify(s.dy[i], false))
}

func (s *arrows) fittingScale() float64 {
	if len(s.x) <= fewArrows {
		return 1
	}
	e := coord.Extent{X: coord.NewRange(false, Limits{}), Y: coord.NewRange(false, Limits{})}
	e.IncludeSeries(s.x, s.y)
	width, height := e.X.High-e.X.Low, e.Y.High-e.Y.Low
	width, height = cmp.Or(width, height), cmp.Or(height, width)
	longest := 0.0
	for i := range s.x {
		if s.classify(i) == coord.Drawable {
			longest = max(longest, math.Hypot(s.dx[i]/width, s.dy[i]/height))
		}
	}
	if scale := 1 / (longest * math.Sqrt(float64(len(s.x)))); scale > 0 && scale <= coord.MaxValue {
		return scale
	}
	return 1
}

func (s *arrows) tip(i int) (x, y float64) { return s.x[i] + s.scale*s.dx[i], s.y[i] + s.scale*s.dy[i] }

func (s *arrows) extend(e *coord.Extent) {
	for i := range s.x {
		e.IncludePoint(s.tip(i))
		e.X.Include(s.x[i])
		e.Y.Include(s.y[i])
	}
}

func (s *arrows) width(l appearance) float64 {
	if len(s.x) <= fewArrows {
		return cmp.Or(l.Width, lineWidth)
	}
	return cmp.Or(l.Width, 1.3)
}

func (s *arrows) draw(a *coord.Area, l appearance) {
	var ends [][2]geom.Point
	for i := range s.x {
		tail, tailOK := a.At(s.x[i], s.y[i])
		if tip, tipOK := a.At(s.tip(i)); tailOK && tipOK {
			ends = append(ends, [2]geom.Point{tail, tip})
		}
	}
	coord.DrawArrows(a, ends, surface.Pen{Color: l.withAlpha(1), Width: s.width(l) * a.Unit})
}

func (s *arrows) swatch(a *coord.Area, l appearance) {
	pen := surface.Pen{Color: l.withAlpha(1), Width: min(s.width(l), 3) * a.Unit}
	coord.DrawArrows(a, [][2]geom.Point{[2]geom.Point(a.MidLine()[0])}, pen)
}

type directionField struct {
	arrows
	across, up Limits
	side       int
}

func (s *directionField) extend(e *coord.Extent) {
	e.X.IncludeSticky(s.across.Min, s.across.Max)
	e.Y.IncludeSticky(s.up.Min, s.up.Max)
	for i := range s.x {
		e.Omitted[s.classify(i)]++
	}
}

func (s *directionField) draw(a *coord.Area, l appearance) {
	covered := geom.RectBetween(geom.Pt(a.X.Position(s.across.Min), a.Y.Position(s.up.Min)),
		geom.Pt(a.X.Position(s.across.Max), a.Y.Position(s.up.Max)))
	// A terminal has room for only every few arrows.
	const minPitch = 8
	pitch := geom.Pt(covered.Width(), covered.Height()).Scale(1 / float64(s.side))
	stride := func(pitch float64) int { return int(geom.Clamp(math.Ceil(minPitch/pitch), 1, float64(s.side))) }
	across, up := stride(pitch.X), stride(pitch.Y)
	length := 0.75 * min(pitch.X*float64(across), pitch.Y*float64(up))
	var ends [][2]geom.Point
	for i := range s.x {
		if i%s.side%across != across/2 || i/s.side%up != up/2 {
			continue
		}
		center, ok := a.At(s.x[i], s.y[i])
		heading := geom.Pt(s.dx[i]*a.X.Slope(s.x[i]), s.dy[i]*a.Y.Slope(s.y[i]))
		if size := math.Hypot(heading.X, heading.Y); ok && size > 1/coord.MaxValue && size <= coord.MaxValue {
			half := geom.Pt(heading.X/size, heading.Y/size).Scale(length / 2)
			ends = append(ends, [2]geom.Point{center.Sub(half), center.Add(half)})
		}
	}
	coord.DrawArrows(a, ends, surface.Pen{Color: l.withAlpha(0.75), Width: cmp.Or(l.Width, 1.1) * a.Unit})
}
