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
func (p *renderer) addLine(path []Vector, paint func()) {
	from, to := path[0], path[len(path)-1]
	viewZ := min(p.viewZ(from), p.viewZ(to)) - flatness*p.diagonal
	p.items = append(p.items, item{at: from.lerp(to, 0.5), viewZ: viewZ, paint: paint, path: path})
}

func (p *renderer) addLink(link *Link) {
	width := geom.Clamp(p.layout.dotRadius(&Body{})/6, 0.4, 1)
	path := link.path(p.Down)
	p.addLine(path, func() {
		switch link.Kind {
		case Spring:
			p.drawSpring(link, p.pen(theme.RGB(springInk), 1.4*width))
		case Rod:
			p.area.Stroke(p.trace(path), p.pen(theme.RGB(rodInk), 2.6*width))
		case Rope:
			rope := p.pen(theme.RGB(ropeInk), 1.7*width)
			if link.slack() && p.Down == (Vector{}) {
				rope.Dash = plots.Dashed
			}
			p.area.Stroke(p.trace(path), rope)
		}
		if at := p.toScreen(link.To); link.Anchored && p.clip.contains(link.To) && p.area.Shows(at) {
			p.area.Mark([]geom.Point{at}, plots.Square, 7*p.area.Unit, theme.RGB(rodInk))
		}
	})
}

// drawPins draws over the bodies, since a joint is nearly always inside one.
func (p *renderer) drawPins() {
	const maxInDepth = 24 // More, showing through whatever is before them, would hide the shapes.
	if p.inTerminal() || p.perspective && len(p.Pins) > maxInDepth {
		return
	}
	size := 1.3 * p.layout.dotRadius(&Body{}) * p.area.Unit
	for _, pin := range p.Pins {
		if at := p.toScreen(pin); p.clip.contains(pin) && p.area.Shows(at) {
			p.area.Mark([]geom.Point{at}, plots.Circle, size, theme.RGB(rodInk))
			p.area.Mark([]geom.Point{at}, plots.Circle, size/2, theme.RGB(0xffffff))
		}
	}
}

// drawSpring draws a helix from a little to one side. The rest length sets its turns and its width, so it stretches as a real one does.
func (p *renderer) drawSpring(link *Link, with surface.Pen) {
	const lead, stepsPerTurn, minCoil = 0.16, 14, 14
	from, to := p.toScreen(link.From), p.toScreen(link.To)
	along := to.Sub(from)
	length, rest := along.Len(), p.vectorToScreen(p.projection.bounds.center(), p.right.scale(link.Length)).Len()
	if link.Length == 0 {
		rest = 48 * p.area.Unit
	}
	if !(min(2*length, rest) >= minCoil) || !p.clip.contains(link.From) || !p.clip.contains(link.To) {
		p.area.Stroke(p.trace(link.path(p.Down)), with)
		return
	}
	turns, radius := math.Round(geom.Clamp(rest/12, 3, 14)), geom.Clamp(rest/9, 2, 8*p.area.Unit)
	forward := along.Scale(radius / length)
	line := []geom.Point{from}
	for i := range int(turns*stepsPerTurn) + stepsPerTurn/2 + 1 {
		turned := float64(i) / stepsPerTurn
		sin, cos := math.Sincos(2 * math.Pi * turned)
		center := from.Add(along.Scale(lead + (1-2*lead)*turned/(turns+0.5)))
		line = append(line, center.Add(geom.Pt(-forward.Y, forward.X).Scale(sin)).Sub(forward.Scale(0.45*cos)))
	}
	p.strokeLine(append(line, to), with)
}
