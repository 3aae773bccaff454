package scene

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/simsh/simsh/plots/internal/theme"
)

// The limits of one field.
const (
	MaxFieldArrows = 10_000
	MaxFieldLines  = 100
)

// FieldOptions say how a vector field is drawn.
type FieldOptions struct {
	// Min and Max are the corners of the region, or both nil for the picture's own.
	Min, Max *Vector
	// Samples is the number of arrows along the longest side, or 0.
	Samples int
	// Lines, if not 0, draws about so many field lines in place of arrows.
	Lines int
}

// field is a vector field in unit coordinates, in which its region runs from 0 to size, and the longest side is 1.
type field struct {
	value               func(Vector) (Vector, error)
	origin, units, size Vector
	// axes are those along which the region has some length.
	axes []int
	// err is the first failure, after which the field is zero everywhere.
	err error
	// finite says that some value was.
	finite bool
}

func newField(value func(Vector) (Vector, error), region aabb, space Space) (*field, error) {
	sides := region.size()
	f := &field{value: value, origin: region.low, units: Vector{1, 1, 1}.scale(sides.maxAbs())}
	for axis := range 3 {
		if sides.at(axis) < 0 {
			return nil, fmt.Errorf("min must not be above max, but its %c is", "xyz"[axis])
		}
		if sides.at(axis) <= flatness*sides.maxAbs() && space != Stretched || sides.at(axis) == 0 {
			continue
		}
		if space == Stretched {
			f.units = f.units.with(axis, sides.at(axis))
		}
		f.axes = append(f.axes, axis)
		f.size = f.size.with(axis, sides.at(axis)/f.units.at(axis))
	}
	if len(f.axes) < 2 {
		return nil, errors.New("min and max must differ along two or three axes, as vec(-1, -1) and vec(1, 1) do")
	}
	return f, nil
}

func (f *field) toScene(u Vector) Vector {
	return f.origin.add(Vector{u.X * f.units.X, u.Y * f.units.Y, u.Z * f.units.Z})
}

// at is zero where the field has no value, as on a point charge.
func (f *field) at(u Vector) Vector {
	if f.err != nil {
		return Vector{}
	}
	v, err := f.value(f.toScene(u))
	f.err = err
	if err != nil || !v.drawable() {
		return Vector{}
	}
	f.finite = true
	longest := f.units.maxAbs()
	return Vector{v.X * (longest / f.units.X), v.Y * (longest / f.units.Y), v.Z * (longest / f.units.Z)}
}

// failure says what was wrong with the values that were taken.
func (f *field) failure() error {
	if f.err == nil && !f.finite {
		return errors.New("the field is NaN, infinite or nil at every point tried; does its function divide by zero, or lack a return?")
	}
	return f.err
}

// lattice returns the centres of square cells that fill the region, so many along its longest side, and their number along each axis.
func (f *field) lattice(samples int) (centers []Vector, counts [3]int) {
	for axis := range counts {
		counts[axis] = max(int(f.size.at(axis)*float64(samples)+1e-6), 1)
	}
	for i := range counts[0] * counts[1] * counts[2] {
		offset := func(axis, index int) float64 { return (float64(index) - float64(counts[axis]-1)/2) / float64(samples) }
		center := Vector{offset(0, i%counts[0]), offset(1, i/counts[0]%counts[1]), offset(2, i/counts[0]/counts[1])}
		centers = append(centers, center.add(f.size.scale(0.5)))
	}
	return centers, counts
}

// Field draws a vector field, under all else. Places where it is zero or not finite are left empty.
func (c *Canvas) Field(value func(Vector) (Vector, error), options FieldOptions, brush Brush) error {
	var region aabb
	if options.Min == nil {
		region = c.defaultRegion()
	} else {
		region = aabb{*options.Min, *options.Max}
	}
	if err := c.check(region.low, region.high); err != nil {
		return err
	}
	f, err := newField(value, region, c.space)
	if err != nil {
		return err
	}
	style := brush.stroke(theme.Muted, 1.2)
	style.Field = c.fields + 1
	var primitives []Primitive
	if options.Lines > 0 {
		primitives = f.lines(options.Lines, style)
	} else {
		primitives = f.arrows(options.Samples, style)
	}
	if err := f.failure(); err != nil {
		return err
	}
	if err := c.add(primitives...); err != nil {
		return err
	}
	if c.fields == len(c.fullStrengths) {
		c.fullStrengths = append(c.fullStrengths, 0)
	}
	c.fullStrengths[c.fields] = max(c.fullStrengths[c.fields], fullStrength(primitives))
	c.fields++
	c.Rescale(c.scene)
	c.extent.include(region.low)
	c.extent.include(region.high)
	c.scene.Corners = append(c.scene.Corners, region.low, region.high)
	return nil
}

// arrows all have the full length. A renderer shortens them, once the strongest of all the pictures is known.
func (f *field) arrows(samples int, style Style) (arrows []Primitive) {
	const usualFlat, usualSolid, shareOfCell = 20, 6, 0.9
	if len(f.axes) == 3 {
		samples = cmp.Or(samples, usualSolid)
	}
	samples = cmp.Or(samples, usualFlat)
	count := 1.0
	for _, axis := range f.axes {
		count *= max(math.Floor(f.size.at(axis)*float64(samples)), 1)
	}
	if count > MaxFieldArrows {
		f.err = fmt.Errorf("samples = %d would make %.0f arrows, and the most is %d; give fewer", samples, count, MaxFieldArrows)
		return nil
	}
	centers, _ := f.lattice(samples)
	for _, center := range centers {
		if v := f.at(center); v != (Vector{}) {
			half := v.Unit().scale(shareOfCell / 2 / float64(samples))
			ends := []Vector{f.toScene(center.sub(half)), f.toScene(center.add(half))}
			arrows = append(arrows, Primitive{Kind: Arrow, Points: ends, Style: style, Strength: v.length()})
		}
	}
	return arrows
}

// fullStrength is the strength that gets the longest arrow. It leaves out the strongest few
// if they are far above the median, or one arrow beside a charge would shrink all the others.
func fullStrength(arrows []Primitive) float64 {
	const maxMedians, leastToScale = 3, 0.85
	if len(arrows) == 0 {
		return 0
	}
	strengths := make([]float64, len(arrows))
	for i := range arrows {
		strengths[i] = arrows[i].Strength
	}
	slices.Sort(strengths)
	quantile := func(share float64) float64 { return strengths[int(share*float64(len(strengths)-1))] }
	return min(quantile(1), max(maxMedians*quantile(0.5), quantile(leastToScale)))
}

// toScale shortens a field's arrow about its middle. One that is too strong for the scale is made bold. The page does the same.
func (s *Scene) toScale(arrow Primitive) *Primitive {
	const bolder = 1.8
	share := arrow.Strength / s.FullStrengths[arrow.Style.Field-1]
	if share > 1 {
		arrow.Style.Width *= bolder
		return &arrow
	}
	tail, tip := arrow.Points[0], arrow.Points[1]
	arrow.Points = []Vector{tail.lerp(tip, (1-share)/2), tail.lerp(tip, (1+share)/2)}
	return &arrow
}
