package surface

import (
	"image"
	"image/color"
	"math"

	"golang.org/x/image/font/sfnt"
	"gonum.org/v1/plot/vg"

	"github.com/simsh/simsh/plots/internal/geom"
	"github.com/simsh/simsh/plots/internal/theme"
)

// Beyond these counts a layer of a vector file is embedded as an image, which keeps the file small and quick to open.
const (
	maxVectorMarkers = 2500
	maxVectorPoints  = 30000
	// embeddedDensity is such an image's pixels for each of the figure's: about 200 to the inch.
	embeddedDensity = 2
)

// Canvas is the part of gonum's vg.Canvas that a Vector draws with.
type Canvas interface {
	SetColor(color.Color)
	SetLineWidth(vg.Length)
	SetLineDash(pattern []vg.Length, offset vg.Length)
	Stroke(vg.Path)
	Fill(vg.Path)
	DrawImage(vg.Rectangle, image.Image)
}

// Vector is a surface on a canvas.
type Vector struct {
	Typesetter
	Target Canvas
	Size   geom.Point
	// Scale is the canvas's units for each pixel.
	Scale float64
	// Written is all the text that was drawn as outlines.
	Written []WrittenLine
}

// at rounds to a hundredth of a unit, since further digits only lengthen the file.
func (c *Vector) at(p geom.Point) vg.Point {
	round := func(v float64) vg.Length { return vg.Length(math.Round(v*c.Scale*100) / 100) }
	return vg.Point{X: round(p.X), Y: round(c.Size.Y - p.Y)}
}

// Stroke implements Surface.
func (c *Vector) Stroke(lines [][]geom.Point, p Pen) {
	if geom.CountPoints(lines) > maxVectorPoints {
		c.embed(p.Color, func(s *mask) { s.stroke(lines, p) })
		return
	}
	var path vg.Path
	for _, line := range lines {
		for i, q := range line {
			if i == 0 {
				path.Move(c.at(q))
				continue
			}
			path.Line(c.at(q))
			// gonum has only mitred joins, which would overshoot the data at a sharp turn.
			if i+1 < len(line) && q.Sub(line[i-1]).Dot(line[i+1].Sub(q)) < 0 {
				path.Move(c.at(q))
			}
		}
	}
	if len(path) == 0 {
		return
	}
	var dashes []vg.Length
	for _, length := range p.DashPattern() {
		dashes = append(dashes, vg.Length(length*c.Scale))
	}
	c.Target.SetColor(p.Color)
	c.Target.SetLineWidth(vg.Length(p.Width * c.Scale))
	c.Target.SetLineDash(dashes, 0)
	c.Target.Stroke(path)
}

// Fill implements Surface.
func (c *Vector) Fill(polygon []geom.Point, rgba color.NRGBA) { c.fillAt(geom.Point{}, polygon, rgba) }

func (c *Vector) fillAt(origin geom.Point, polygon []geom.Point, rgba color.NRGBA) {
	if len(polygon) < 3 || rgba.A == 0 {
		return
	}
	var path vg.Path
	path.Move(c.at(origin.Add(polygon[0])))
	for _, p := range polygon[1:] {
		path.Line(c.at(origin.Add(p)))
	}
	path.Close()
	c.Target.SetColor(rgba)
	c.Target.Fill(path)
}

// Mark implements Surface.
func (c *Vector) Mark(points []geom.Point, m Marker, size float64, rgba color.NRGBA) {
	if len(points) > maxVectorMarkers {
		c.embed(theme.Opaque(rgba), func(s *mask) { s.mark(points, m, size, rgba.A) })
		return
	}
	shape := m.Outline(size)
	for _, p := range points {
		c.fillAt(p, shape, rgba)
	}
}

func (c *Vector) embed(rgba color.NRGBA, draw func(*mask)) {
	s := newMask(c.Size, embeddedDensity*max(1, c.Scale))
	draw(s)
	if picture := s.image(rgba); picture != nil {
		r := picture.Rect
		corner := func(p image.Point) geom.Point { return geom.Pt(float64(p.X), float64(p.Y)).Scale(1 / s.scale) }
		c.drawImage(geom.RectBetween(corner(r.Min), corner(r.Max)), picture)
	}
}

// Paint embeds the cells as an image.
func (c *Vector) Paint(b geom.Rect, m CellImage) {
	pixels := func(length float64) int { return int(math.Ceil(length * embeddedDensity)) }
	if b.Width() > 0 && b.Height() > 0 {
		c.drawImage(b, m.sample(b, pixels(b.Width()), pixels(b.Height())))
	}
}

func (c *Vector) drawImage(b geom.Rect, picture image.Image) {
	c.Target.DrawImage(vg.Rectangle{Min: c.at(geom.Pt(b.Left, b.Bottom)), Max: c.at(geom.Pt(b.Right, b.Top))}, picture)
}

func (c *Vector) Write(l Label) {
	if l.Backdrop && l.Text != "" {
		c.Fill(l.Bounds(c.Measure(l)).Expand(1).Outline(), theme.Fade(theme.Background, 0.75))
	}
	var path vg.Path
	var last geom.Point
	written := c.outline(l, func(op sfnt.SegmentOp, p [3]geom.Point) {
		switch op {
		case sfnt.SegmentOpMoveTo:
			path.Move(c.at(p[0]))
			last = p[0]
		case sfnt.SegmentOpLineTo:
			path.Line(c.at(p[0]))
			last = p[0]
		default:
			// TrueType has only quadratic curves. They are raised to cubics, which are all that PDF has.
			control := func(end geom.Point) vg.Point { return c.at(end.Add(p[0].Sub(end).Scale(2. / 3))) }
			path.CubeTo(control(last), control(p[1]), c.at(p[1]))
			last = p[1]
		}
	})
	if len(path) > 0 {
		c.Written = append(c.Written, written...)
		c.Target.SetColor(l.Color)
		c.Target.Fill(path)
	}
}
