package scene

import (
	"cmp"
	"errors"
	"fmt"
	"image/color"
	"math"
	"slices"
	"unicode/utf8"

	"github.com/simsh/simsh/plots"
	"github.com/simsh/simsh/plots/internal/theme"
)

// The limits of one picture's canvas.
const (
	MaxCanvasPoints = 200_000
	MaxTextLength   = 1000
	// MaxCoordinate leaves room below the largest number that the page's 32 bits hold.
	MaxCoordinate = 1e30
)

// Space is how a canvas's coordinates appear in the picture.
type Space int

// The spaces.
const (
	Solid     Space = iota // x, y and z, to one scale
	Planar                 // x and y, to one scale
	Stretched              // x and y, each to its own scale
)

// Brush is the style of something on a canvas. What is left at zero is chosen.
type Brush struct {
	Color color.Color
	Alpha float64
	// Width is that of a line, and Size that of text, in pixels.
	Width, Size float64
	Dash        plots.Dash
	// Filled fills a polygon or a circle with Fill, or if that is nil with Color.
	Filled bool
	Fill   color.Color
}

func (b Brush) paint(c color.Color, usual color.NRGBA) color.NRGBA {
	if c != nil {
		usual = color.NRGBAModel.Convert(c).(color.NRGBA)
	}
	return theme.Fade(usual, cmp.Or(b.Alpha, 1))
}

func (b Brush) stroke(usualColor color.NRGBA, usualWidth float64) Style {
	return Style{Color: b.paint(b.Color, usualColor), Width: cmp.Or(b.Width, usualWidth), Dash: b.Dash}
}

// Canvas adds a user's own drawing to scenes, as primitives. One canvas serves all the pictures of an animation,
// so that a field keeps its region and its scale.
type Canvas struct {
	space  Space
	scene  *Scene
	limits [3]plots.Limits
	// points and fields count those of the present scene.
	points, fields int
	// contents holds all but the fields in every scene so far, and extent holds the fields too.
	contents, extent aabb
	// surroundings is the region last chosen around the contents.
	surroundings  aabb
	fullStrengths []float64
}

// NewCanvas returns a canvas that has seen no scene.
func NewCanvas(space Space) *Canvas {
	return &Canvas{space: space, contents: emptyAABB(), extent: emptyAABB(), surroundings: emptyAABB()}
}

// Begin directs what is drawn into a scene. The limits are those of the picture's axes, which a field fills by default.
func (c *Canvas) Begin(scene *Scene, limits [3]plots.Limits) {
	c.scene = scene
	c.limits = limits
	c.points, c.fields = 0, 0
	for i := range scene.Bodies {
		body := &scene.Bodies[i]
		reach := body.halfExtents()
		if scene.Flat || body.Shape == Sphere {
			reach.Z = 0 // Balls in one plane are pictured flat, and so should their field be.
		}
		c.contents.include(body.Center.sub(reach))
		c.contents.include(body.Center.add(reach))
	}
	for _, v := range scene.Corners {
		c.contents.include(v)
	}
}

// Extent returns the corners of all that has been drawn in any scene. They are infinite if that is nothing.
func (c *Canvas) Extent() (low, high Vector) { return c.extent.low, c.extent.high }

// Rescale gives an earlier scene's fields the scale that suits all the scenes.
func (c *Canvas) Rescale(scene *Scene) { scene.FullStrengths = slices.Clone(c.fullStrengths) }

func (c *Canvas) check(points ...Vector) error {
	for _, v := range points {
		if !(v.maxAbs() <= MaxCoordinate) {
			return fmt.Errorf("a coordinate must lie between %g and %g, but this reaches (%g, %g, %g)", -MaxCoordinate, MaxCoordinate, v.X, v.Y, v.Z)
		}
		if c.space != Solid && v.Z != 0 {
			return fmt.Errorf("this model's picture has only two axes, so z must be 0, not %g", v.Z)
		}
	}
	return nil
}

// add adds all the primitives, or after an error none.
func (c *Canvas) add(primitives ...Primitive) error {
	total := c.points
	for _, p := range primitives {
		if err := c.check(p.Points...); err != nil {
			return err
		}
		total += len(p.Points)
	}
	if total > MaxCanvasPoints {
		return fmt.Errorf("a canvas holds at most %d points in one picture; draw fewer things, or lines with fewer points", MaxCanvasPoints)
	}
	c.points = total
	for _, p := range primitives {
		for _, v := range p.Points {
			c.extent.include(v)
			if p.Style.Field == 0 {
				c.contents.include(v)
			}
		}
	}
	place := len(c.scene.Primitives)
	if len(primitives) > 0 && primitives[0].Style.Field > 0 {
		place = 0 // A field lies under the circles that mark its charges.
	}
	c.scene.Primitives = slices.Insert(c.scene.Primitives, place, primitives...)
	return nil
}

// Arrow draws a vector at its true length, over the bodies.
func (c *Canvas) Arrow(from, vector Vector, brush Brush) error {
	style := brush.stroke(theme.Text, 2)
	style.Overlay = true
	return c.add(Primitive{Kind: Arrow, Points: []Vector{from, from.add(vector)}, Style: style})
}

// Line joins points, under the bodies. A path that has just begun may have fewer than two.
func (c *Canvas) Line(points []Vector, brush Brush) error {
	return c.add(Primitive{Kind: Line, Points: points, Style: brush.stroke(theme.Text, 1.6)})
}

// Polygon draws a closed outline, under the bodies.
func (c *Canvas) Polygon(corners []Vector, brush Brush) error {
	if len(corners) < 3 {
		return fmt.Errorf("a polygon needs 3 or more points, not %d; join two with line", len(corners))
	}
	outline := Primitive{Kind: Line, Points: append(slices.Clip(corners), corners[0]), Style: brush.stroke(theme.Text, 1.6)}
	if !brush.Filled {
		return c.add(outline)
	}
	inside := Style{Color: brush.paint(cmp.Or(brush.Fill, brush.Color), theme.RGB(fixedColor))}
	return c.add(Primitive{Kind: Polygon, Points: corners, Style: inside}, outline)
}

// Circle draws a circle that is perpendicular to a normal, which must not be zero.
func (c *Canvas) Circle(center Vector, radius float64, normal Vector, brush Brush) error {
	const sides = 72
	if c.space != Solid && (normal.X != 0 || normal.Y != 0) {
		return errors.New("this model's picture has only two axes, so a circle cannot be tilted; leave out normal")
	}
	u, v := normal.Unit().perpendiculars()
	corners := make([]Vector, sides)
	for i := range corners {
		sin, cos := math.Sincos(2 * math.Pi * float64(i) / sides)
		corners[i] = center.add(u.scale(radius * cos)).add(v.scale(radius * sin))
	}
	return c.Polygon(corners, brush)
}

// Text centres text on a point, over the bodies.
func (c *Canvas) Text(at Vector, text string, brush Brush) error {
	const usualSize = 14
	if length := utf8.RuneCountInString(text); length > MaxTextLength {
		return fmt.Errorf("a text has at most %d characters, not %d", MaxTextLength, length)
	}
	style := Style{Color: brush.paint(brush.Color, theme.Text), Size: cmp.Or(brush.Size, usualSize), Overlay: true}
	return c.add(Primitive{Kind: Text, Points: []Vector{at}, Style: style, Text: text})
}

// defaultRegion is what a field fills unless told: the picture's limits, else the walls, else the contents and some room.
func (c *Canvas) defaultRegion() aabb {
	if !c.surroundings.contains(c.contents.low) || !c.surroundings.contains(c.contents.high) {
		c.surroundings = c.surround()
	}
	region := c.surroundings
	for axis, limits := range c.limits {
		ends := [2]float64{region.low.at(axis), region.high.at(axis)}
		if c.scene.bounded(axis) {
			ends = finiteOr(plots.Limits{Min: c.scene.Min.at(axis), Max: c.scene.Max.at(axis)}, ends)
		}
		ends = finiteOr(limits, ends)
		region.set(axis, min(ends[0], ends[1]), max(ends[0], ends[1]))
	}
	return region
}

// finiteOr returns the ends that limits fix, and otherwise the fallback's.
func finiteOr(limits plots.Limits, fallback [2]float64) [2]float64 {
	for i, end := range [2]float64{limits.Min, limits.Max} {
		if limits != (plots.Limits{}) && !math.IsNaN(end) && !math.IsInf(end, 0) {
			fallback[i] = end
		}
	}
	return fallback
}

func (c *Canvas) surround() aabb {
	contents := c.contents
	if contents.empty() {
		contents = aabb{}
	}
	region, size, center := contents, contents.size(), contents.center()
	for axis := range 3 {
		if axis == 2 && size.Z <= flatness*size.maxAbs() {
			continue
		}
		half := max(size.at(axis), 0.75*size.maxAbs())
		if c.space == Stretched {
			half = 0.65 * size.at(axis)
		}
		half = cmp.Or(half, center.maxAbs(), 1)
		region.set(axis, center.at(axis)-half, center.at(axis)+half)
	}
	return region
}
