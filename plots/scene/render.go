package scene

import (
	"cmp"
	"image/color"
	"math"
	"slices"

	"github.com/simsh/simsh/plots"
	"github.com/simsh/simsh/plots/internal/coord"
	"github.com/simsh/simsh/plots/internal/geom"
	"github.com/simsh/simsh/plots/internal/surface"
	"github.com/simsh/simsh/plots/internal/theme"
)

// renderer draws a scene on an area.
type renderer struct {
	*layer
	*projection
	area *coord.Area
	// clip is where lines and bodies are drawn.
	clip  aabb
	items []item
	// labelBoxes are the places that text has taken.
	labelBoxes []geom.Rect
}

// item is a part of a scene that is drawn in its turn, from back to front.
type item struct {
	at    Vector
	viewZ float64
	// body is drawn if it is not nil, and else paint is called, to draw something along the course.
	body  *Body
	paint func()
	path  []Vector
}

// Draw renders the scene from back to front.
func (p *layer) Draw(a *coord.Area) {
	all := Vector{coord.MaxValue, coord.MaxValue, coord.MaxValue}
	r := &renderer{layer: p, area: a, clip: aabb{all.scale(-1), all}}
	if p.perspective {
		r.projection = a.Projection.(*projection)
		spare := Vector{1, 1, 1}.scale(1e-6 * r.projection.diagonal)
		r.clip = aabb{r.projection.bounds.low.sub(spare), r.projection.bounds.high.add(spare)}
		r.drawFarSides()
	} else {
		r.projection = p.flatProjection(a)
		r.drawSections()
	}
	r.drawItems()
	if p.perspective {
		r.drawNearSides()
	}
	r.drawOverlay()
}

// inTerminal says that the surface is a terminal, where shading would hide more than it shows.
func (p *renderer) inTerminal() bool { return p.area.Unit < 1 }

func (p *renderer) pen(rgba color.NRGBA, width float64) surface.Pen {
	return surface.Pen{Color: rgba, Width: width * p.area.Unit}
}

func (p *renderer) drawItems() {
	p.items = make([]item, 0, len(p.Bodies))
	for i := range p.Bodies {
		p.addTrail(&p.Bodies[i])
	}
	for i := range p.Links {
		p.addLink(&p.Links[i])
	}
	lines := len(p.items)
	for i := range p.Bodies {
		p.addBody(&p.Bodies[i])
	}
	if !p.perspective {
		// Lines lie under the bodies that move, and over the rest.
		for i := range p.items {
			if i < lines {
				p.items[i].viewZ = -coord.MaxValue
			} else if body := p.items[i].body; body.Hollow || body.Fixed && body.Shape == Box {
				p.items[i].viewZ = math.Inf(-1)
			}
		}
	}
	slices.SortStableFunc(p.items, func(a, b item) int { return cmp.Compare(a.viewZ, b.viewZ) })
	if p.perspective {
		p.sortAroundBoxes()
	}
	for _, piece := range p.items {
		if piece.body != nil {
			p.drawBody(piece.body, piece.at)
		} else {
			piece.paint()
		}
	}
}

// addBody adds a body, and in a flat view its images across the seams that it straddles.
func (p *renderer) addBody(body *Body) {
	if !p.clip.contains(body.Center) {
		return
	}
	first := len(p.items)
	p.items = append(p.items, item{at: body.Center, viewZ: p.viewZ(body.Center), body: body})
	if !p.Wraps || p.perspective {
		return
	}
	for _, axis := range [2]int{p.xAxis, p.layer.yAxis} {
		center, reach, shift := body.Center.at(axis), body.halfExtents().at(axis), p.Max.at(axis)-p.Min.at(axis)
		if center+reach > p.Max.at(axis) {
			shift = -shift
		} else if center-reach >= p.Min.at(axis) {
			continue
		}
		for _, image := range p.items[first:] {
			if image.at = image.at.with(axis, center+shift); shift != 0 {
				p.items = append(p.items, image)
			}
		}
	}
}

// trace returns the visible pieces of a line in the scene.
func (p *renderer) trace(line []Vector) (lines [][]geom.Point) {
	frame := p.area.Frame.Expand(0.01)
	for i := 1; i < len(line); i++ {
		if v, w, visible := p.clip.clipSegment(line[i-1], line[i]); visible {
			lines = frame.AppendClipped(lines, p.toScreen(v), p.toScreen(w))
		}
	}
	return lines
}

// strokeLine draws the visible part of a line on the surface.
func (p *renderer) strokeLine(line []geom.Point, with surface.Pen) {
	p.area.Stroke(p.clipped(line), with)
}

func (p *renderer) clipped(line []geom.Point) (lines [][]geom.Point) {
	for i := 1; i < len(line); i++ {
		lines = p.area.Frame.Expand(0.01).AppendClipped(lines, line[i-1], line[i])
	}
	return lines
}

func (p *renderer) fill(polygon []geom.Point, rgba color.NRGBA) { p.area.FillClipped(polygon, rgba) }

// drawOverlay draws what lies over the bodies: pins, velocities, targets and names.
func (p *renderer) drawOverlay() {
	p.drawPins()
	var arrows [][2]geom.Point
	for i := range p.Bodies {
		if s := &p.Bodies[i]; p.layout.Arrows && p.clip.contains(s.Center) && s.Velocity.drawable() {
			arrows = append(arrows, [2]geom.Point{p.toScreen(s.Center), p.toScreen(s.Center.add(s.Velocity.scale(p.arrowTime)))})
		}
	}
	coord.DrawArrows(p.area, arrows, p.pen(theme.Text, geom.Clamp(p.layout.dotRadius(&Body{})/3.5, 0.6, 1.6)))
	for _, target := range p.Targets {
		if at := p.toScreen(target); p.clip.contains(target) && p.area.Shows(at) {
			const targetInk = 0xc1272d
			p.area.Mark([]geom.Point{at}, plots.Ring, 14*p.area.Unit, theme.RGB(targetInk))
			for _, arm := range []geom.Point{geom.Pt(12*p.area.Unit, 0), geom.Pt(0, 12*p.area.Unit)} {
				p.strokeLine([]geom.Point{at.Sub(arm), at.Add(arm)}, p.pen(theme.RGB(targetInk), 1.2))
			}
		}
	}
	if p.layout.labelled() {
		p.drawNames()
	}
}
