package scene

import (
	"image/color"
	"math"
	"slices"

	"github.com/simsh/simsh/plots"
	"github.com/simsh/simsh/plots/internal/geom"
	"github.com/simsh/simsh/plots/internal/theme"
)

// This file has the colours and sizes that a Layout chooses.

func (b *Body) background() bool { return b.Fixed && !b.Hollow }

func (s *Layout) groupOf(body *Body) int {
	return slices.IndexFunc(s.groups, func(g group) bool { return g.name == body.Group })
}

func (s *Layout) colorOf(body *Body) color.NRGBA {
	const paleness = 0.55
	switch {
	case body.Color.A > 0:
		return theme.Opaque(body.Color)
	case s.Forces:
		return lighten(s.chosenColor(body), paleness)
	}
	return s.chosenColor(body)
}

func (s *Layout) chosenColor(body *Body) color.NRGBA {
	switch i := s.groupOf(body); {
	case i >= 0:
		return plots.SlotColor(i + 1)
	case body.background():
		return theme.RGB(fixedColor)
	case len(s.ranks) > maxColored:
		return plots.SlotColor(len(s.groups) + 1)
	}
	return plots.SlotColor(len(s.groups) + 1 + s.ranks[body.ID])
}

// usualDotRadius, in pixels, shrinks as bodies grow in number.
func (s *Layout) usualDotRadius() float64 {
	return geom.Clamp(6*math.Pow(10/float64(s.bodyCount), 0.24), 1.1, 6)
}

// dotRadius grows with the logarithm of the mass. A test particle is as small as the lightest body.
func (s *Layout) dotRadius(body *Body) float64 {
	radius := s.usualDotRadius()
	if decades := math.Log10(s.heaviest / s.lightest); decades > 1 {
		radius *= 0.75 + 0.6*math.Log10(max(body.Mass/s.lightest, 1))/decades
	}
	return radius
}

func (s *Layout) legend() (keys []plots.Swatch) {
	for _, g := range s.groups {
		if len(s.groups) > 1 && !g.mixed {
			keys = append(keys, plots.Swatch{Name: g.name, Color: s.colorOf(&Body{Group: g.name, Color: g.color})})
		}
	}
	if !s.forces.labelled() {
		for _, name := range s.forces.seen {
			keys = append(keys, plots.Swatch{Name: name, Color: ForceScale{Names: s.forces.names}.Color(name)})
		}
	}
	return keys
}

func (s *Layout) labelled() bool {
	if s.Labels != nil {
		return *s.Labels
	}
	return s.named <= maxLabels
}

// shrink is the factor for styles that thin out as the bodies grow in number.
func (s *Layout) shrink() float64 { return geom.Clamp(s.usualDotRadius()/6, 0.4, 1) }

func (s *Layout) trailWidth() float64 { return geom.Clamp(s.usualDotRadius()/3.5, 0.7, 1.6) }

func (s *Layout) velocityStyle() Style {
	return Style{Color: theme.Text, Width: geom.Clamp(s.usualDotRadius()/3.5, 0.6, 1.6), Overlay: true}
}
