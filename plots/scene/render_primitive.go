package scene

import (
	"github.com/simsh/simsh/plots/internal/coord"
	"github.com/simsh/simsh/plots/internal/geom"
	"github.com/simsh/simsh/plots/internal/surface"
)

// eachPrimitive visits the primitives that this view shows: those of the overlay, or the others.
func (r *renderer) eachPrimitive(overlay bool, visit func(*Primitive)) {
	hideDetails := r.inTerminal() || r.perspective && r.ManyDetails()
	for i := range r.Primitives {
		if p := &r.Primitives[i]; len(p.Points) > 0 && p.Style.Overlay == overlay && (!p.Style.Detail || !hideDetails) {
			visit(p)
		}
	}
}

// addPath queues something long. It is sorted by its farther end, which puts it behind what it joins.
func (r *renderer) addPath(path []Vector, paint func()) {
	from, to := path[0], path[len(path)-1]
	viewZ := min(r.viewZ(from), r.viewZ(to)) - flatness*r.diagonal
	r.items = append(r.items, item{at: from.lerp(to, 0.5), viewZ: viewZ, paint: paint, path: path})
}

func (r *renderer) drawPrimitive(p *Primitive) {
	style := p.Style.Shrunk(r.shrink)
	pen := r.pen(style.Color, style.Width)
	pen.Dash = style.Dash
	switch p.Kind {
	case Line:
		if line := r.decorated(p); line != nil {
			r.strokeLine(line, pen)
		} else {
			r.area.Stroke(r.trace(p.Points), pen)
		}
	case Arrow:
		if tail, tip := p.Points[0], p.Points[len(p.Points)-1]; r.clip.contains(tail) && tip.drawable() {
			coord.DrawArrows(r.area, [][2]geom.Point{{r.toScreen(tail), r.toScreen(tip)}}, pen)
		}
	case Polygon:
		r.area.FillClipped(r.allToScreen(r.clip.clipPolygon(p.Points)), style.Color)
	case Marker:
		r.area.Mark(r.visible(p.Points), style.Marker, style.Size*r.area.Unit, style.Color)
	case Text:
		for _, at := range r.visible(p.Points) {
			r.area.Write(surface.Label{Text: p.Text, At: at, Anchor: geom.Pt(0.5, 0.5), Size: style.Size, Color: style.Color})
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
