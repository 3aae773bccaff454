package world

import (
	"math"
	"slices"

	"github.com/simsh/simsh/engine/internal/broadphase"
	"github.com/simsh/simsh/engine/internal/geometry"
	"github.com/simsh/simsh/engine/vec"
)

// course is where a body may be until its horizon: in a box, and in a ball that moves steadily along its path's chord.
type course struct {
	ball
	box   broadphase.Box
	shift vec.Vec3 // from its path to its box and ball, in wrapped bounds
}

type ball struct {
	horizon    float64
	from, pace vec.Vec3 // its centre is from + pace·offset
	radius     float64
}

// clears reports whether two balls stay apart from an offset to the nearer horizon, with the first moved by image.
func (c *ball) clears(other *ball, image vec.Vec3, now float64) bool {
	pace, left := c.pace.Sub(other.pace), c.horizon-now
	if other.horizon < c.horizon {
		left = other.horizon - now
	}
	offset := c.from.Add(image).Sub(other.from).AddScaled(now, pace)
	if closing, square := -offset.Dot(pace), pace.Len2(); closing >= square*left {
		offset = offset.AddScaled(left, pace)
	} else if closing > 0 {
		offset = offset.AddScaled(closing/square, pace)
	}
	reach := c.radius + other.radius
	return offset.Len2() > reach*reach
}

// charted is the world as the grid's source of boxes.
type charted struct{ *World }

// Box implements broadphase.Source.
func (c charted) Box(slot int32) *broadphase.Box { return &c.step.search.courses[slot].box }

// indexed reports whether a body is in the grid. Points are not, unless a sensor may come to them.
func (w *World) indexed(b *Body) bool {
	return b.Alive() && !b.traits.Ghost && (!b.traits.point() || w.layout.movingSensors > 0)
}

// chart gives a body its course from the present moment.
func (w *World) chart(b *Body) *course {
	s := &w.step
	c := &s.search.courses[b.slot]
	c.horizon = s.end
	extent, radius, swirl := w.extent(b)
	start, chord, bulge := w.chordOf(b, s.end)
	half := chord.Abs().Scale(0.5)
	if sides := half.Add(bulge).Scale(2); sides.X+sides.Y+sides.Z > s.search.spacing && w.layout.pairsPossible() {
		const leastShare = 1e-6 // bounds the work that a runaway body makes
		travel, limit := max(sides.X, sides.Y, sides.Z), max(s.search.spacing, 2*max(extent.X, extent.Y, extent.Z))
		if until := s.now + (s.end-s.now)*max(limit/travel, leastShare); travel > limit && limit > 0 && until > s.now {
			_, chord, bulge = w.chordOf(b, until)
			c.horizon, half = until, chord.Abs().Scale(0.5)
		}
	}
	if c.shift = (vec.Vec3{}); w.bounds.wraps {
		c.shift = w.bounds.wrap(start).Sub(start)
	}
	rate := 0.0
	if c.horizon > s.now {
		rate = 1 / (c.horizon - s.now)
	}
	noise := 2 * roundOff * (sumAbs(start) + 2*(half.X+half.Y+half.Z)*rate*s.frame.Length)
	start = start.Add(c.shift)
	middle := start.AddScaled(0.5, chord)
	half = half.Add(bulge).AddScaled(1+2*touchShare, extent).Add(vec.XYZ(noise, noise, noise))
	c.box.Low, c.box.High = middle.Sub(half), middle.Add(half)
	c.pace = chord.Scale(rate)
	c.from = start.AddScaled(-s.now, c.pace)
	c.radius = (1+4*touchShare)*radius + bulge.X + bulge.Y + bulge.Z + noise
	if len(w.contacts) > 0 {
		c.radius += w.ownMargin(b, c.pace.Len()+swirl)
	}
	return c
}

// chordOf describes a body's path from the present moment to an offset: its start, its chord, and its bulge from that.
func (w *World) chordOf(b *Body, until float64) (start, chord, bulge vec.Vec3) {
	if s := &w.step; s.coasting && s.now == s.start && b.moves() && s.flights[b.slot].piece == 0 {
		t := until - s.now
		return b.pos, b.vel.AddScaled(t/2, s.gravity).Scale(t), s.pull.Scale(t * t / 8)
	}
	var route geometry.Path
	w.routeOf(b, until, &route)
	return route.Terms[0], route.At(1).Sub(route.Terms[0]), route.Bulge()
}

// extent is how far a body may reach along each axis, and in any direction, in the rest of the step,
// and the fastest that its turning moves its outline.
func (w *World) extent(b *Body) (extent vec.Vec3, radius, swirl float64) {
	if t := b.traits; t.round() {
		return vec.XYZ(t.Radius, t.Radius, t.Radius), t.Radius, 0
	}
	shape := b.shape()
	swing := shape.Half.Len()
	if b.plain() {
		return shape.Extent(), shape.Radius + swing, 0
	}
	var p turnPath
	w.turnPathOf(b, &p)
	axes := p.at(w.step.now).rotation.Matrix()
	core := axes.X.Abs().Scale(shape.Half.X).AddScaled(shape.Half.Y, axes.Y.Abs()).AddScaled(shape.Half.Z, axes.Z.Abs())
	all := w.inPlane(vec.XYZ(1, 1, 1))
	swirl = swing * p.sweep()
	return core.AddScaled(swirl*(w.step.end-w.step.now), all).Min(all.Scale(swing)).AddScaled(shape.Radius, all), shape.Radius + swing, swirl
}

// spacing is the side of the cube, or square, that each solid body has to itself.
func (w *World) spacing() float64 {
	const few = 16 // whose every pair can be tried
	count := w.layout.movingSolids + w.layout.fixedSolids
	if count <= few {
		return w.bounds.narrowest()
	}
	const sample, scatter = 256, 2654435761 // a prime stride, which keeps out of step with any lattice
	bodies := w.layout.bodies
	low, high := bodies[0].pos, bodies[0].pos
	for i := range uint64(min(len(bodies), sample)) {
		pos := bodies[i*scatter%uint64(len(bodies))].pos
		low, high = low.Min(pos), high.Max(pos)
	}
	extent := high.Sub(low)
	sides := []float64{extent.X, extent.Y, extent.Z}
	slices.Sort(sides)
	n := float64(count)
	return min(max(sides[2]/n, math.Sqrt(sides[2]*sides[1]/n), math.Cbrt(sides[2]*sides[1]*sides[0]/n)), w.bounds.narrowest())
}

// typicalBox is the median side of a sample of the boxes in the grid.
func (w *World) typicalBox() float64 {
	var room [31]float64
	sides, slots := room[:0], w.layout.indexed
	for i := 0; i < len(slots); i += len(slots)/len(room) + 1 {
		for i < len(slots)-1 && w.layout.bodies[slots[i]].traits.point() {
			i++
		}
		sides = append(sides, w.step.search.courses[slots[i]].box.Side())
	}
	if len(sides) == 0 {
		return 0
	}
	slices.Sort(sides)
	return sides[len(sides)/2]
}
