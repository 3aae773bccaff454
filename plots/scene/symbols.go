package scene

import (
	"math"
	"slices"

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

// taut is the share of its length that a taut rope spans, allowing for round-off.
const taut = 0.9999

// AddRope adds a rope. A slack one sags towards Down, which must be set first, or without gravity is dashed.
func (s *Scene) AddRope(from, to Vector, length float64) {
	points := []Vector{from, to}
	slack := to.Distance(from) < taut*length
	if slack && s.Down != (Vector{}) {
		points = sag(from, to, length, s.Down.Unit())
	}
	s.addRope(points, slack)
}

func (s *Scene) addRope(points []Vector, slack bool) {
	style := Style{Color: ropeColor, Width: 1.7, Shrinks: true}
	if slack && s.Down == (Vector{}) {
		style.Dash = plots.Dashed
	}
	s.Add(Line, style, points...)
}

// AddThreadedRope adds a rope along a path, which takes up a share of its length. The long legs share the slack.
func (s *Scene) AddThreadedRope(path []Vector, share float64) {
	if share >= taut || s.Down == (Vector{}) {
		s.addRope(path, share < taut)
		return
	}
	var middle Vector
	legs := make([]float64, len(path)-1)
	for i := range legs {
		legs[i] = path[i].Distance(path[i+1])
		middle = middle.add(path[i].lerp(path[i+1], 0.5).scale(1 / float64(len(legs))))
	}
	least := slices.Max(legs) / 4 // Shorter ones are mostly the arcs round the pulleys.
	way, sagging := 0.0, 0.0
	for _, leg := range legs {
		way += leg
		if leg > least {
			sagging += leg
		}
	}
	points := []Vector{path[0]}
	for i, leg := range legs {
		from, to := path[i], path[i+1]
		if leg > least {
			length := leg * (1 + (way/share-way)/sagging)
			points = append(points, sag(from, to, length, s.sagDirection(from, to, middle))[1:]...)
		} else {
			points = append(points, to)
		}
	}
	s.addRope(points, true)
}

// sagDirection is down. A steep leg would hide such a sag, so it bows sideways, away from the rope's middle.
func (s *Scene) sagDirection(from, to, middle Vector) Vector {
	const steep = 0.9
	down := s.Down.Unit()
	if math.Abs(to.sub(from).Unit().dot(down)) < steep {
		return down
	}
	out := from.lerp(to, 0.5).sub(middle)
	out = out.sub(down.scale(out.dot(down)))
	if out.length() > flatness*from.Distance(to) {
		return out.Unit()
	}
	_, sideways := down.perpendiculars()
	return sideways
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

// AddWall adds a curve that bodies meet.
func (s *Scene) AddWall(points []Vector) {
	s.Add(Line, Style{Color: theme.Muted, Width: 2.4}, points...)
}

// AddTrack adds a wire that a bead slides on.
func (s *Scene) AddTrack(points []Vector) {
	s.Add(Line, Style{Color: theme.Frame, Width: 1.8}, points...)
}

// AddGear joins two joints that move together.
func (s *Scene) AddGear(first, second Vector) {
	s.Add(Line, Style{Color: rodColor, Width: 1.2, Dash: plots.Dashed, Overlay: true, Detail: true}, first, second)
}

// AddConveyor marks a body with an arrow along the velocity of its surface.
func (s *Scene) AddConveyor(body *Body, velocity Vector) {
	way := velocity.Unit()
	half := way.scale(min(body.support(way)/2, 2*body.thickness()))
	s.Primitives = append(s.Primitives, conveyorArrow(body.Center, half))
}

func conveyorArrow(middle, half Vector) Primitive {
	style := Style{Color: rodColor, Width: 1.2, Overlay: true, Detail: true}
	return Primitive{Kind: Arrow, Style: style, Points: []Vector{middle.sub(half), middle.add(half)}}
}

// The half length of an arrow on a wall or a plane, and its depth under that, as shares of the size.
const conveyorHalf, conveyorDepth = 1.0 / 24, 1.0 / 50

// AddWallConveyor marks a wall with a few arrows, under it where its surface moves along it.
func (s *Scene) AddWallConveyor(points []Vector, velocity Vector) {
	const arrows, leastCosine = 3, 0.1
	length := 0.0
	for i := 1; i < len(points); i++ {
		length += points[i].Distance(points[i-1])
	}
	next := length / arrows / 2
	for i := 1; i < len(points); i++ {
		way, step := points[i].sub(points[i-1]).Unit(), points[i].Distance(points[i-1])
		for ; next < step; next += length / arrows {
			under := Vector{X: way.Y, Y: -way.X}.scale(math.Copysign(conveyorDepth*length, way.X))
			if cosine := way.dot(velocity.Unit()); math.Abs(cosine) > leastCosine {
				middle := points[i-1].add(way.scale(next)).add(under)
				s.Primitives = append(s.Primitives, conveyorArrow(middle, way.scale(math.Copysign(conveyorHalf*length, cosine))))
			}
		}
		next -= step
	}
}

// PlaneConveyors is two arrows for each conveyor. A plane has no size, so theirs depends on the region shown.
func (s *Scene) PlaneConveyors(low, high Vector) (arrows []Primitive) {
	size := low.Distance(high)
	for _, plane := range s.Conveyors {
		along := plane.Velocity.sub(plane.Normal.scale(plane.Velocity.dot(plane.Normal)))
		if along.length() <= flatness*plane.Velocity.length() {
			continue
		}
		middle := plane.project(low.lerp(high, 0.5))
		if s.Flat { // A view in perspective shows nothing under its floor.
			middle = middle.sub(plane.Normal.scale(conveyorDepth * size))
		}
		way := along.Unit()
		span := way.abs().dot(high.sub(low))
		aside, half := way.scale(span/3), way.scale(conveyorHalf*size)
		arrows = append(arrows, conveyorArrow(middle.sub(aside), half), conveyorArrow(middle.add(aside), half))
	}
	return arrows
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
