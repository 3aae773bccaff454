package scene

import (
	"cmp"
	"image/color"
	"math"
	"slices"

	"github.com/simsh/simsh/plots/internal/coord"
	"github.com/simsh/simsh/plots/internal/geom"
	"github.com/simsh/simsh/plots/internal/surface"
)

// renderer draws a scene on an area.
type renderer struct {
	*layer
	*projection
	area *coord.Area
	// clip is where lines and bodies are drawn.
	clip  aabb
	items []item
	// shrink applies to the styles that ask for it.
	shrink float64
	// labelBoxes are the places that text has taken.
	labelBoxes []geom.Rect
	// labels are written last, clear of the obstacles. Those are nil in a scene that can have no label.
	labels    []label
	obstacles *obstacles
}

// item is a part of a scene that is drawn in its turn, from back to front.
type item struct {
	at    Vector
	viewZ float64
	// body is drawn if it is not nil, and else paint is called, to draw something along the path.
	body  *Body
	paint func()
	path  []Vector
}

// Draw renders the scene from back to front.
func (p *layer) Draw(a *coord.Area) {
	all := Vector{coord.MaxValue, coord.MaxValue, coord.MaxValue}
	r := &renderer{layer: p, area: a, clip: aabb{all.scale(-1), all}, shrink: p.layout.shrink()}
	if p.layout.labelled() && p.layout.named > 0 || p.forceScale.Strongest > 0 {
		r.obstacles = newObstacles(a.Frame, a.Unit)
	}
	if p.perspective {
		r.projection = a.Projection.(*projection)
		spare := Vector{1, 1, 1}.scale(1e-6 * r.diagonal)
		r.clip = aabb{r.projection.bounds.low.sub(spare), r.projection.bounds.high.add(spare)}
		r.drawFarSides()
		r.drawImages()
	} else {
		r.projection = p.flatProjection(a)
		r.drawImages()
		r.drawSections()
	}
	r.drawItems()
	if p.perspective {
		r.drawNearSides()
	}
	r.drawOverlay()
}

func (r *renderer) pen(rgba color.NRGBA, width float64) surface.Pen {
	return surface.Pen{Color: rgba, Width: width * r.area.Unit}
}

func (r *renderer) drawItems() {
	r.items = make([]item, 0, len(r.Bodies))
	for i := range r.Bodies {
		r.addTrail(&r.Bodies[i])
	}
	r.eachPrimitive(false, r.addPrimitive)
	for i := range r.Bodies {
		r.addParts(&r.Bodies[i])
	}
	if !r.perspective {
		// Trails and primitives lie under the bodies that move, and over the rest.
		for i := range r.items {
			if r.items[i].body == nil {
				r.items[i].viewZ = -coord.MaxValue
			} else if body := r.items[i].body; body.Hollow || body.Fixed && body.sharp() {
				r.items[i].viewZ = math.Inf(-1)
			}
		}
	}
	slices.SortStableFunc(r.items, func(a, b item) int { return cmp.Compare(a.viewZ, b.viewZ) })
	if r.perspective {
		r.sortAroundSolids()
	}
	for _, it := range r.items {
		if it.body != nil {
			r.drawBody(it.body, it.at)
		} else {
			it.paint()
		}
	}
}

// addParts adds a body, or each part of a compound that is larger than a dot.
func (r *renderer) addParts(body *Body) {
	if body.Shape != Compound || r.screenRadius(body, body.Center) <= 0.75*r.layout.dotRadius(body)*r.area.Unit {
		r.addBody(body)
		return
	}
	if body.Heading != (Vector{}) && r.clip.contains(body.Center) {
		r.addPath([]Vector{body.Center}, func() { r.drawBody(body, body.Center) })
	}
	parts := body.parts()
	if r.perspective {
		trimShafts(parts)
	}
	for i := range parts {
		r.addBody(&parts[i])
	}
}

// addBody adds a body, and in a flat view its images across the periodic walls that it straddles.
func (r *renderer) addBody(body *Body) {
	if !r.clip.contains(body.Center) {
		return
	}
	first := len(r.items)
	r.items = append(r.items, item{at: body.Center, viewZ: r.viewZ(body.Center), body: body})
	if !r.Wraps || r.perspective {
		return
	}
	for _, axis := range [2]int{r.xAxis, r.yAxis} {
		center, reach, shift := body.Center.at(axis), body.halfExtents().at(axis), r.Max.at(axis)-r.Min.at(axis)
		if center+reach > r.Max.at(axis) {
			shift = -shift
		} else if center-reach >= r.Min.at(axis) {
			continue
		}
		for _, image := range r.items[first:] {
			image.at = image.at.with(axis, center+shift)
			if shift != 0 {
				r.items = append(r.items, image)
			}
		}
	}
}

// trace returns the visible pieces of a line in the scene.
func (r *renderer) trace(line []Vector) (lines [][]geom.Point) {
	frame := r.area.Frame.Expand(0.01)
	for i := 1; i < len(line); i++ {
		if v, w, visible := r.clip.clipSegment(line[i-1], line[i]); visible {
			lines = frame.AppendClipped(lines, r.toScreen(v), r.toScreen(w))
		}
	}
	return lines
}

// strokeLine draws the visible part of a line on the surface.
func (r *renderer) strokeLine(line []geom.Point, with surface.Pen) {
	r.stroke(r.clipped(line), with)
}

// stroke draws lines that labels keep off.
func (r *renderer) stroke(lines [][]geom.Point, with surface.Pen) {
	r.obstacles.addLines(lines)
	r.area.Stroke(lines, with)
}

// drawArrows draws arrows that labels keep off, each from its tail to its tip.
func (r *renderer) drawArrows(arrows [][2]geom.Point, with surface.Pen) {
	for _, arrow := range arrows {
		r.obstacles.addLines(r.clipped(arrow[:]))
	}
	coord.DrawArrows(r.area, arrows, with)
}

func (r *renderer) clipped(line []geom.Point) (lines [][]geom.Point) {
	for i := 1; i < len(line); i++ {
		lines = r.area.Frame.Expand(0.01).AppendClipped(lines, line[i-1], line[i])
	}
	return lines
}

// drawOverlay draws what lies over the bodies: primitives, velocities, forces and names.
func (r *renderer) drawOverlay() {
	r.eachPrimitive(true, r.drawPrimitive)
	for _, arrow := range r.PlaneConveyors(r.projection.bounds.low, r.projection.bounds.high) {
		r.drawPrimitive(&arrow)
	}
	var arrows [][2]geom.Point
	for i := range r.Bodies {
		if s := &r.Bodies[i]; r.layout.Arrows && r.clip.contains(s.Center) && s.Velocity.drawable() {
			arrows = append(arrows, [2]geom.Point{r.toScreen(s.Center), r.toScreen(s.Center.add(s.Velocity.scale(r.arrowTime)))})
		}
	}
	style := r.layout.velocityStyle()
	r.drawArrows(arrows, r.pen(style.Color, style.Width))
	r.drawForces()
	if r.layout.labelled() {
		r.addNames()
	}
	r.drawLabels()
}
