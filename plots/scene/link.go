package scene

import (
	"math"

	"github.com/simsh/simsh/plots"
	"github.com/simsh/simsh/plots/internal/geom"
	"github.com/simsh/simsh/plots/internal/surface"
	"github.com/simsh/simsh/plots/internal/theme"
)

const (
	springInk = 0x59616b
	rodInk    = 0x3d444d
	ropeInk   = 0x8a6a3f
)

// addLine adds something long, which is drawn as if it were all as far away as its farther end, and so behind what it joins.
func (r *renderer) addLine(path []Vector, paint func()) {
	from, to := path[0], path[len(path)-1]
	viewZ := min(r.viewZ(from), r.viewZ(to)) - flatness*r.diagonal
	r.items = append(r.items, item{at: from.lerp(to, 0.5), viewZ: viewZ, paint: paint, path: path})
}

func (r *renderer) addLink(link *Link) {
	width := geom.Clamp(r.layout.dotRadius(&Body{})/6, 0.4, 1)
	path := link.path(r.Down)
	r.addLine(path, func() {
		switch link.Kind {
		case Spring:
			r.drawSpring(link, r.pen(theme.RGB(springInk), 1.4*width))
		case Rod:
			r.area.Stroke(r.trace(path), r.pen(theme.RGB(rodInk), 2.6*width))
		case Rope:
			rope := r.pen(theme.RGB(ropeInk), 1.7*width)
			if link.slack() && r.Down == (Vector{}) {
				rope.Dash = plots.Dashed
			}
			r.area.Stroke(r.trace(path), rope)
		}
		if at := r.toScreen(link.To); link.Anchored && r.clip.contains(link.To) && r.area.Shows(at) {
			r.area.Mark([]geom.Point{at}, plots.Square, 7*r.area.Unit, theme.RGB(rodInk))
		}
	})
}

// drawPins draws over the bodies, since a joint is nearly always inside one.
func (r *renderer) drawPins() {
	const maxInDepth = 24 // More, showing through whatever is before them, would hide the shapes.
	if r.inTerminal() || r.perspective && len(r.Pins) > maxInDepth {
		return
	}
	size := 1.3 * r.layout.dotRadius(&Body{}) * r.area.Unit
	for _, pin := range r.Pins {
		if at := r.toScreen(pin); r.clip.contains(pin) && r.area.Shows(at) {
			r.area.Mark([]geom.Point{at}, plots.Circle, size, theme.RGB(rodInk))
			r.area.Mark([]geom.Point{at}, plots.Circle, size/2, theme.RGB(0xffffff))
		}
	}
}

// drawSpring draws a helix from a little to one side. The rest length sets its turns and its width, so it stretches as a real one does.
func (r *renderer) drawSpring(link *Link, with surface.Pen) {
	const lead, stepsPerTurn, minCoil = 0.16, 14, 14
	from, to := r.toScreen(link.From), r.toScreen(link.To)
	along := to.Sub(from)
	length, rest := along.Len(), r.vectorToScreen(r.projection.bounds.center(), r.right.scale(link.Length)).Len()
	if link.Length == 0 {
		rest = 48 * r.area.Unit
	}
	if !(min(2*length, rest) >= minCoil) || !r.clip.contains(link.From) || !r.clip.contains(link.To) {
		r.area.Stroke(r.trace(link.path(r.Down)), with)
		return
	}
	turns, radius := math.Round(geom.Clamp(rest/12, 3, 14)), geom.Clamp(rest/9, 2, 8*r.area.Unit)
	forward := along.Scale(radius / length)
	line := []geom.Point{from}
	for i := range int(turns*stepsPerTurn) + stepsPerTurn/2 + 1 {
		turned := float64(i) / stepsPerTurn
		sin, cos := math.Sincos(2 * math.Pi * turned)
		center := from.Add(along.Scale(lead + (1-2*lead)*turned/(turns+0.5)))
		line = append(line, center.Add(geom.Pt(-forward.Y, forward.X).Scale(sin)).Sub(forward.Scale(0.45*cos)))
	}
	r.strokeLine(append(line, to), with)
}
