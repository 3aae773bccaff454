package scene

import (
	"github.com/simsh/simsh/plots"
	"github.com/simsh/simsh/plots/internal/surface"
	"github.com/simsh/simsh/plots/internal/theme"
)

// This file makes the symbols of mechanics out of primitives.

var (
	rodColor    = theme.RGB(0x3d444d)
	ropeColor   = theme.RGB(0x8a6a3f)
	targetColor = theme.RGB(0xc1272d)
)

// AddSpring adds a coil, whose turns and width follow from its rest length.
func (s *Scene) AddSpring(from, to Vector, restLength float64) {
	style := Style{Color: theme.Muted, Width: 1.4, Decoration: Coil, Shrinks: true}
	s.Primitives = append(s.Primitives, Primitive{Kind: Line, Points: []Vector{from, to}, Style: style, RestLength: restLength})
}

// AddRod adds a bar.
func (s *Scene) AddRod(from, to Vector) {
	s.Add(Line, Style{Color: rodColor, Width: 2.6, Shrinks: true}, from, to)
}

// AddRope adds a rope. A slack one sags towards Down, which must be set first, or without gravity is dashed.
func (s *Scene) AddRope(from, to Vector, length float64) {
	const taut = 0.9999 // of the length, which allows for round-off
	style := Style{Color: ropeColor, Width: 1.7, Shrinks: true}
	points := []Vector{from, to}
	if slack := to.Distance(from) < taut*length; slack && s.Down == (Vector{}) {
		style.Dash = plots.Dashed
	} else if slack {
		points = sag(from, to, length, s.Down.Unit())
	}
	s.Add(Line, style, points...)
}

// sag returns a parabola of a given length, whose depth it finds by bisection.
func sag(from, to Vector, length float64, down Vector) []Vector {
	const segments, halvings = 24, 16
	points := make([]Vector, segments+1)
	low, high := 0.0, length/2
	for range halvings {
		depth := (low + high) / 2
		total := 0.0
		for i := range points {
			share := float64(i) / segments
			points[i] = from.lerp(to, share).add(down.scale(4 * depth * share * (1 - share)))
			total += points[i].Distance(points[max(i-1, 0)])
		}
		if total < length {
			low = depth
		} else {
			high = depth
		}
	}
	return points
}

// AddAnchor marks the fixed end of a spring, a rod or a rope.
func (s *Scene) AddAnchor(at Vector) {
	s.Add(Marker, Style{Color: rodColor, Marker: plots.Square, Size: 7}, at)
}

// AddPin marks the point about which a joint turns. It lies over the bodies, since a joint is nearly always inside one.
func (s *Scene) AddPin(at Vector) {
	style := Style{Color: rodColor, Marker: plots.Circle, Size: 7.8, Overlay: true, Shrinks: true, Detail: true}
	s.Add(Marker, style, at)
	style.Color = theme.Background
	style.Size /= 2
	s.Add(Marker, style, at)
}

// AddTarget adds cross-hairs.
func (s *Scene) AddTarget(at Vector) {
	s.Add(Marker, Style{Color: targetColor, Marker: plots.Ring, Size: 14, Overlay: true, Pointer: true}, at)
	s.Add(Marker, Style{Color: targetColor, Marker: surface.CrossHairs, Size: 20, Overlay: true, Pointer: true}, at)
}
