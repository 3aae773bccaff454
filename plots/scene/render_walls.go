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
func (r *renderer) drawSections() {
	for _, plane := range r.Planes {
		r.drawSection(plane, false)
	}
	for side, wall := range (aabb{r.Min, r.Max}).sides() {
		if r.bounded(side / 2) {
			r.drawSection(wall, r.Wraps)
		}
	}
}

func (r *renderer) drawSection(plane Plane, seam bool) {
	a, middle := r.area, r.area.Frame.Center()
	center := r.projection.bounds.center().with(r.xAxis, a.X.ValueAt(middle.X)).with(r.yAxis, a.Y.ValueAt(middle.Y))
	normal := plane.Normal.sub(r.back.scale(plane.Normal.dot(r.back)))
	if normal.length() < 1e-6 {
		return
	}
	depth, normal := plane.distance(center)/normal.length(), normal.Unit()
	reach := math.Abs(a.X.High-a.X.Low) + math.Abs(a.Y.High-a.Y.Low)
	foot, along, under := center.sub(normal.scale(depth)), normal.cross(r.back).scale(reach), normal.scale(reach+math.Abs(depth))
	outline := r.allToScreen([]Vector{foot.sub(along), foot.add(along), foot.add(along).sub(under), foot.sub(along).sub(under)})
	if !(outline[0].Len()+outline[2].Len() <= coord.MaxValue) {
		return
	}
	edge := r.pen(theme.Muted, 2)
	if seam {
		edge.Dash = plots.Dashed
	} else {
		r.area.FillClipped(outline, theme.Fade(theme.Frame, 0.22))
	}
	r.strokeLine(outline[:2], edge)
}

// outlineOf is the part of a plane that is within the bounds, with its first corner again.
func (r *renderer) outlineOf(plane Plane) []Vector {
	u, v := plane.Normal.perpendiculars()
	u, v = u.scale(2*r.diagonal), v.scale(2*r.diagonal)
	middle := plane.project(r.center)
	outline := r.clip.clipPolygon([]Vector{middle.add(u), middle.add(v), middle.sub(u), middle.sub(v)})
	return append(outline, outline[:min(len(outline), 1)]...)
}

// ticksAlong returns the ticks of an edge of the bounds, with each one's share of the way as its position.
func (r *renderer) ticksAlong(direction int, from, to Vector) []coord.Tick {
	along := r.toScreen(to).Sub(r.toScreen(from))
	scale := coord.Axis{Low: from.at(direction), High: to.at(direction), To: min(along.Len(), plots.MaxSize)}
	if scale.To < 20*r.area.Unit {
		return nil
	}
	textRoom := func(text string) float64 {
		extent := r.area.Measure(surface.Label{Text: text, Size: smallTextSize})
		return min((extent.X+8*r.area.Unit)/math.Abs(along.X), 1.3*extent.Y/math.Abs(along.Y)) * along.Len()
	}
	ticks := coord.Labelled(scale.Ticks(min(64*r.area.Unit, scale.To/2), textRoom))
	for i := range ticks {
		ticks[i].Position /= scale.To
	}
	return ticks
}

// numberedEdge is the edge of the bounds along which an axis is numbered.
type numberedEdge struct {
	from, to Vector
	ticks    []coord.Tick
}

// numberedEdges are the two lowest edges of the floor as the viewer sees them, and the leftmost upright edge.
func (r *renderer) numberedEdges() (numbered [3]numberedEdge) {
	bounds := r.projection.bounds
	for axis := range numbered {
		corner := bounds.corner(r.back).with(r.upAxis, bounds.low.at(r.upAxis))
		if axis == r.upAxis {
			corner = bounds.corner(r.right.scale(-1))
		}
		from, to := corner.with(axis, bounds.low.at(axis)), corner.with(axis, bounds.high.at(axis))
		numbered[axis] = numberedEdge{from, to, r.ticksAlong(axis, from, to)}
	}
	return numbered
}

// drawFarSides draws what lies behind every body: the sides of the bounds that face the viewer, the planes that do, shadows and numbers.
func (r *renderer) drawFarSides() {
	bounds, numbered := r.projection.bounds, r.numberedEdges()
	floor := bounds.sides()[2*r.upAxis]
	var grid, edges [][]geom.Point
	for n, side := range bounds.sides() {
		if !r.faces(side) {
			continue
		}
		outline := r.outlineOf(side)
		edges = append(edges, r.clipped(r.allToScreen(outline))...)
		if r.area.InTerminal() {
			continue
		}
		if side == floor {
			r.area.FillClipped(r.allToScreen(outline), theme.RGB(floorColor))
		} else if r.bounded(n / 2) {
			r.area.FillClipped(r.allToScreen(outline), theme.RGB(wallColor))
		}
		for _, axis := range [2]int{(n/2 + 1) % 3, (n/2 + 2) % 3} {
			other := 3 - axis - n/2
			for _, t := range numbered[axis].ticks {
				at := side.Point.with(axis, bounds.low.lerp(bounds.high, t.Position).at(axis))
				grid = append(grid, r.trace([]Vector{at.with(other, bounds.low.at(other)), at.with(other, bounds.high.at(other))})...)
			}
		}
	}
	if !r.noGrid {
		r.area.Stroke(grid, r.pen(theme.RGB(wallGridColor), 1))
	}
	r.area.Stroke(edges, r.pen(theme.Border, 1))
	for _, plane := range r.Planes {
		if r.faces(plane) {
			r.drawPlane(plane, 0.2)
		}
	}
	if level, exists := r.layout.floor(r.upAxis); exists {
		floor.Point = floor.Point.with(r.upAxis, level)
	} else if !r.bounded(r.upAxis) || r.Wraps {
		floor.Normal = Vector{}
	}
	if r.faces(floor) && !r.area.InTerminal() {
		r.drawShadows(floor)
	}
	r.drawWallEdges(true)
	for axis, edge := range numbered {
		r.drawEdgeNumbers(edge, r.names[axis])
	}
}

func (r *renderer) drawPlane(plane Plane, alpha float64) {
	outline := r.outlineOf(plane)
	if !r.area.InTerminal() {
		r.area.FillClipped(r.allToScreen(outline), theme.Fade(theme.Frame, alpha))
	}
	r.strokeLine(r.allToScreen(outline), r.pen(theme.Frame, 1.2))
}

// drawNearSides draws what would hide the bodies, so faintly that it does not.
func (r *renderer) drawNearSides() {
	for _, plane := range r.Planes {
		if !r.faces(plane) {
			r.drawPlane(plane, 0.06)
		}
	}
	r.drawWallEdges(false)
}

// drawWallEdges outlines the walls that face the viewer, or the others.
func (r *renderer) drawWallEdges(far bool) {
	var lines [][]geom.Point
	for n, wall := range (aabb{r.Min, r.Max}).sides() {
		if r.bounded(n/2) && r.faces(wall) == far {
			lines = append(lines, r.clipped(r.allToScreen(r.outlineOf(wall)))...)
		}
	}
	edge := r.pen(theme.Fade(theme.Frame, 0.35), 1)
	if far {
		edge.Color = theme.Frame
	}
	if r.Wraps && far {
		edge.Color = theme.Border
	}
	r.area.Stroke(lines, edge)
}

func (r *renderer) drawEdgeNumbers(edge numberedEdge, name string) {
	if len(edge.ticks) == 0 {
		return
	}
	from, to := r.toScreen(edge.from), r.toScreen(edge.to)
	along, middle := to.Sub(from), from.Add(to).Scale(0.5)
	outward := geom.Pt(-along.Y, along.X).Scale(1 / along.Len())
	if outward.Dot(middle.Sub(r.origin)) < 0 {
		outward = outward.Scale(-1)
	}
	// write sets a text just clear of a point, and returns how far out it reaches.
	write := func(text surface.Label, at geom.Point) float64 {
		extent := r.area.Measure(text)
		depth := math.Abs(outward.X)*extent.X + math.Abs(outward.Y)*extent.Y
		r.writeIfClear(text, at.Add(outward.Scale(depth/2)))
		return depth
	}
	gap, deepest := 5*r.area.Unit, 0.0
	for _, t := range edge.ticks {
		at := r.toScreen(edge.from.lerp(edge.to, t.Position)).Add(outward.Scale(gap))
		deepest = max(deepest, write(surface.Label{Text: t.Text, Size: smallTextSize, Color: theme.Muted}, at))
	}
	write(surface.Label{Text: name, Size: theme.TickSize, Color: theme.Text}, middle.Add(outward.Scale(deepest+2.8*gap)))
}
