package scene

import (
	"math"

	"github.com/simsh/simsh/plots"
	"github.com/simsh/simsh/plots/internal/coord"
	"github.com/simsh/simsh/plots/internal/geom"
	"github.com/simsh/simsh/plots/internal/surface"
	"github.com/simsh/simsh/plots/internal/theme"
)

const (
	floorColor    = 0xeef0f3
	wallColor     = 0xf7f8fa
	wallGridColor = 0xdde1e5
)

// drawSections draws the planes and walls of a flat view, where they cut it.
func (p *renderer) drawSections() {
	for _, plane := range p.Planes {
		p.drawSection(plane, false)
	}
	for side, wall := range (aabb{p.Min, p.Max}).sides() {
		if p.bounded(side / 2) {
			p.drawSection(wall, p.Wraps)
		}
	}
}

func (p *renderer) drawSection(plane Plane, seam bool) {
	a, middle := p.area, p.area.Frame.Center()
	center := p.projection.bounds.center().with(p.xAxis, a.X.ValueAt(middle.X)).with(p.layer.yAxis, a.Y.ValueAt(middle.Y))
	normal := plane.Normal.sub(p.back.scale(plane.Normal.dot(p.back)))
	if normal.length() < 1e-6 {
		return
	}
	depth, normal := plane.distance(center)/normal.length(), normal.unit()
	reach := math.Abs(a.X.High-a.X.Low) + math.Abs(a.Y.High-a.Y.Low)
	foot, along, under := center.sub(normal.scale(depth)), normal.cross(p.back).scale(reach), normal.scale(reach+math.Abs(depth))
	outline := p.allToScreen([]Vector{foot.sub(along), foot.add(along), foot.add(along).sub(under), foot.sub(along).sub(under)})
	if !(outline[0].Len()+outline[2].Len() <= coord.MaxValue) {
		return
	}
	edge := p.pen(theme.Muted, 2)
	if seam {
		edge.Dash = plots.Dashed
	} else {
		p.fill(outline, theme.Fade(theme.Frame, 0.22))
	}
	p.strokeLine(outline[:2], edge)
}

// outlineOf is the part of a plane that is in the room, with its first corner again.
func (p *renderer) outlineOf(plane Plane) []Vector {
	u := plane.Normal.cross(unitAlong(0))
	if u.length() < 0.5 {
		u = plane.Normal.cross(unitAlong(1))
	}
	u = u.unit().scale(2 * p.diagonal)
	v, middle := plane.Normal.cross(u), plane.project(p.center)
	outline := p.clip.clipPolygon([]Vector{middle.add(u), middle.add(v), middle.sub(u), middle.sub(v)})
	return append(outline, outline[:min(len(outline), 1)]...)
}

// ticksAlong returns the ticks of an edge of the room, with each one's share of the way as its position.
func (p *renderer) ticksAlong(direction int, from, to Vector) []coord.Tick {
	along := p.toScreen(to).Sub(p.toScreen(from))
	ruler := coord.Axis{Low: from.at(direction), High: to.at(direction), To: min(along.Len(), plots.MaxSize)}
	if ruler.To < 20*p.area.Unit {
		return nil
	}
	room := func(text string) float64 {
		extent := p.area.Measure(surface.Label{Text: text, Size: smallTextSize})
		return min((extent.X+8*p.area.Unit)/math.Abs(along.X), 1.3*extent.Y/math.Abs(along.Y)) * along.Len()
	}
	ticks := coord.Labelled(ruler.Ticks(min(64*p.area.Unit, ruler.To/2), room))
	for i := range ticks {
		ticks[i].Position /= ruler.To
	}
	return ticks
}

// numberedEdge is the edge of the room along which an axis is numbered.
type numberedEdge struct {
	from, to Vector
	ticks    []coord.Tick
}

// numberedEdges are the two lowest edges of the floor as the viewer sees them, and the leftmost upright edge.
func (p *renderer) numberedEdges() (numbered [3]numberedEdge) {
	room := p.projection.bounds
	for axis := range numbered {
		corner := room.corner(p.back).with(p.upAxis, room.low.at(p.upAxis))
		if axis == p.upAxis {
			corner = room.corner(p.right.scale(-1))
		}
		from, to := corner.with(axis, room.low.at(axis)), corner.with(axis, room.high.at(axis))
		numbered[axis] = numberedEdge{from, to, p.ticksAlong(axis, from, to)}
	}
	return numbered
}

// drawFarSides draws what lies behind every body: the sides of the room that face the viewer, the planes that do, shadows and numbers.
func (p *renderer) drawFarSides() {
	room, numbered := p.projection.bounds, p.numberedEdges()
	floor := room.sides()[2*p.upAxis]
	var grid, edges [][]geom.Point
	for n, side := range room.sides() {
		if !p.faces(side) {
			continue
		}
		outline := p.outlineOf(side)
		edges = append(edges, p.clipped(p.allToScreen(outline))...)
		if p.inTerminal() {
			continue
		}
		if side == floor {
			p.fill(p.allToScreen(outline), theme.RGB(floorColor))
		} else if p.bounded(n / 2) {
			p.fill(p.allToScreen(outline), theme.RGB(wallColor))
		}
		for _, axis := range [2]int{(n/2 + 1) % 3, (n/2 + 2) % 3} {
			other := 3 - axis - n/2
			for _, t := range numbered[axis].ticks {
				at := side.Point.with(axis, room.low.lerp(room.high, t.Position).at(axis))
				grid = append(grid, p.trace([]Vector{at.with(other, room.low.at(other)), at.with(other, room.high.at(other))})...)
			}
		}
	}
	if !p.noGrid {
		p.area.Stroke(grid, p.pen(theme.RGB(wallGridColor), 1))
	}
	p.area.Stroke(edges, p.pen(theme.Border, 1))
	for _, plane := range p.Planes {
		if p.faces(plane) {
			p.drawPlane(plane, 0.2)
		}
	}
	if level, exists := p.layout.floor(p.upAxis); exists {
		floor.Point = floor.Point.with(p.upAxis, level)
	} else if !p.bounded(p.upAxis) || p.Wraps {
		floor.Normal = Vector{}
	}
	if p.faces(floor) && !p.inTerminal() {
		p.drawShadows(floor)
	}
	p.drawWallEdges(true)
	for axis, r := range numbered {
		p.drawEdgeNumbers(r, p.names[axis])
	}
}

func (p *renderer) drawPlane(plane Plane, alpha float64) {
	outline := p.outlineOf(plane)
	if !p.inTerminal() {
		p.fill(p.allToScreen(outline), theme.Fade(theme.Frame, alpha))
	}
	p.strokeLine(p.allToScreen(outline), p.pen(theme.Frame, 1.2))
}

// drawNearSides draws what would hide the bodies, so faintly that it does not.
func (p *renderer) drawNearSides() {
	for _, plane := range p.Planes {
		if !p.faces(plane) {
			p.drawPlane(plane, 0.06)
		}
	}
	p.drawWallEdges(false)
}

// drawWallEdges outlines the walls that face the viewer, or the others.
func (p *renderer) drawWallEdges(far bool) {
	var lines [][]geom.Point
	for n, wall := range (aabb{p.Min, p.Max}).sides() {
		if p.bounded(n/2) && p.faces(wall) == far {
			lines = append(lines, p.clipped(p.allToScreen(p.outlineOf(wall)))...)
		}
	}
	edge := p.pen(theme.Fade(theme.Frame, 0.35), 1)
	if far {
		edge.Color = theme.Frame
	}
	if p.Wraps && far {
		edge.Color = theme.Border
	}
	p.area.Stroke(lines, edge)
}

func (p *renderer) drawEdgeNumbers(r numberedEdge, name string) {
	if len(r.ticks) == 0 {
		return
	}
	from, to := p.toScreen(r.from), p.toScreen(r.to)
	along, middle := to.Sub(from), from.Add(to).Scale(0.5)
	outward := geom.Pt(-along.Y, along.X).Scale(1 / along.Len())
	if outward.Dot(middle.Sub(p.origin)) < 0 {
		outward = outward.Scale(-1)
	}
	// write sets a text just clear of a point, and returns how far out it reaches.
	write := func(text surface.Label, at geom.Point) float64 {
		extent := p.area.Measure(text)
		depth := math.Abs(outward.X)*extent.X + math.Abs(outward.Y)*extent.Y
		p.writeIfClear(text, at.Add(outward.Scale(depth/2)))
		return depth
	}
	gap, deepest := 5*p.area.Unit, 0.0
	for _, t := range r.ticks {
		at := p.toScreen(r.from.lerp(r.to, t.Position)).Add(outward.Scale(gap))
		deepest = max(deepest, write(surface.Label{Text: t.Text, Size: smallTextSize, Color: theme.Muted}, at))
	}
	write(surface.Label{Text: name, Size: theme.TickSize, Color: theme.Text}, middle.Add(outward.Scale(deepest+1.6*gap)))
}
