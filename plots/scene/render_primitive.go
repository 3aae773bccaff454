package scene

import (
	"cmp"

	"github.com/simsh/simsh/plots"
	"github.com/simsh/simsh/plots/internal/geom"
	"github.com/simsh/simsh/plots/internal/surface"
)

// eachPrimitive visits the primitives that this view shows: those of the overlay, or the others but for images.
func (r *renderer) eachPrimitive(overlay bool, visit func(*Primitive)) {
	hideDetails := r.area.InTerminal() || r.perspective && r.ManyDetails()
	for i := range r.Primitives {
		if p := &r.Primitives[i]; len(p.Points) > 0 && p.Kind != Image && p.Style.Overlay == overlay && (!p.Style.Detail || !hideDetails) {
			visit(p)
		}
	}
}

// addPrimitive queues a primitive. In perspective a curve may pass both before and behind a body, so it is cut into stretches.
func (r *renderer) addPrimitive(p *Primitive) {
	const depthSteps = 64
	cuts := r.perspective && p.Kind == Line && len(p.Points) > 2 && p.Style.Field == 0
	if !cuts || p.Style.Color.A < 0xff || cmp.Or(p.Style.Dash, plots.Solid) != plots.Solid { // The cuts would show.
		r.addPath(p.Points, func() { r.drawPrimitive(p) })
		return
	}
	stretch := len(p.Points)/depthSteps + 1
	for start := 0; start < len(p.Points)-1; start += stretch {
		part := Primitive{Kind: Line, Points: p.Points[start:min(start+stretch+1, len(p.Points))], Style: p.Style}
		r.addPath(part.Points, func() { r.drawPrimitive(&part) })
	}
}

// addPath queues something long. It is sorted by its farther end, which puts it behind what it joins.
func (r *renderer) addPath(path []Vector, paint func()) {
	from, to := path[0], path[len(path)-1]
	viewZ := min(r.viewZ(from), r.viewZ(to)) - flatness*r.diagonal
	r.items = append(r.items, item{at: from.lerp(to, 0.5), viewZ: viewZ, paint: paint, path: path})
}

func (r *renderer) drawPrimitive(p *Primitive) {
	if p.Strength > 0 {
		p = r.toScale(*p)
	}
	style := p.Style.Shrunk(r.shrink)
	pen := r.pen(style.Color, style.Width)
	pen.Dash = style.Dash
	switch p.Kind {
	case Line:
		if line := r.decorated(p); line != nil {
			r.strokeLine(line, pen)
		} else {
			r.stroke(r.trace(p.Points), pen)
		}
	case Arrow:
		if tail, tip := p.Points[0], p.Points[len(p.Points)-1]; r.clip.contains(tail) && tip.drawable() {
			r.drawArrows([][2]geom.Point{{r.toScreen(tail), r.toScreen(tip)}}, pen)
		}
	case Polygon:
		r.area.FillClipped(r.allToScreen(r.clip.clipPolygon(p.Points)), style.Color)
	case Marker:
		r.area.Mark(r.visible(p.Points), style.Marker, style.Size*r.area.Unit, style.Color)
	case Text:
		for _, at := range r.visible(p.Points) {
			text := surface.Label{Text: p.Text, Size: style.Size, Color: style.Color}
			r.write(text, r.boxAbout(at, r.area.Measure(text)))
		}
	}
}

// decorated returns a line with its decoration, or nil if it is to be drawn plain.
func (r *renderer) decorated(p *Primitive) []geom.Point {
	pattern := p.Style.Decoration.Pattern()
	if pattern == nil || len(p.Points) != 2 || !r.clip.contains(p.Points[0]) || !r.clip.contains(p.Points[1]) {
		return nil
	}
	restLength := pattern.DefaultLength * r.area.Unit
	if p.RestLength != 0 {
		restLength = r.vectorToScreen(r.projection.bounds.center(), r.right.scale(p.RestLength)).Len()
	}
	return pattern.layOut(r.toScreen(p.Points[0]), r.toScreen(p.Points[1]), restLength, r.area.Unit)
}

// visible projects the points that are in view.
func (r *renderer) visible(points []Vector) (shown []geom.Point) {
	for _, v := range points {
		if at := r.toScreen(v); r.clip.contains(v) && r.area.Shows(at) {
			shown = append(shown, at)
		}
	}
	return shown
}
