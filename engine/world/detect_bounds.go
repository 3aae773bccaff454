package world

import (
	"slices"

	"github.com/simsh/simsh/engine"
	"github.com/simsh/simsh/engine/internal/broadphase"
	"github.com/simsh/simsh/engine/vec"
)

// Box implements broadphase.Source.
func (d *detector) Box(slot int32) *broadphase.Box { return &d.bounds[slot].Box }

// ParallelFor implements broadphase.Source.
func (d *detector) ParallelFor(blocks int, task engine.Task) { d.world.model.ParallelFor(blocks, task) }

// sweep gives a body its swept bounds from the present moment. A fast one gets them for only part of the step.
func (d *detector) sweep(b *Body) *broadphase.Swept {
	w, s := d.world, &d.world.step
	horizon := w.paths.stepEnd(b)
	if b.isDriven() {
		horizon = min(horizon, b.driveEnd(s.now))
	}
	extent, radius, outlineSpeed := d.extent(b)
	start, chord, bulge := w.paths.chordUntil(b, horizon)
	if sides := chord.Abs().Scale(0.5).Add(bulge).Scale(2); sides.X+sides.Y+sides.Z > d.spacing && w.layout.pairsPossible() {
		travel, limit := max(sides.X, sides.Y, sides.Z), max(d.spacing, 2*max(extent.X, extent.Y, extent.Z))
		if until := s.now + (horizon-s.now)*max(limit/travel, leastHorizon); travel > limit && limit > 0 && until > s.now {
			horizon = until
			_, chord, bulge = w.paths.chordUntil(b, until)
		}
	}
	bounds := &d.bounds[b.slot]
	sweeping := broadphase.Sweeping{Domain: &w.bounds.Domain, Now: s.now, Share: touchTolerance, Latest: s.frame.Length}
	bounds.Set(&sweeping, horizon, start, chord, bulge, extent, radius)
	if w.solver.anyPile {
		bounds.Radius += b.marginAt(bounds.Velocity.Len() + outlineSpeed)
	}
	return bounds
}

// extent is how far a body may reach along each axis, and in any direction, in the rest of the step,
// and the fastest that its turning moves its outline.
func (d *detector) extent(b *Body) (extent vec.Vec3, radius, outlineSpeed float64) {
	if outline := &b.traits.shape; outline.IsRound() {
		radius = outline.Radius()
		return vec.XYZ(radius, radius, radius), radius, 0
	}
	w, box := d.world, b.traits.shape.Bounds()
	corner := box.Half.Len()
	if b.isAxisAligned() {
		return box.Extent(), box.Radius + corner, 0
	}
	var rotation rotationPath
	w.paths.rotationOf(b, &rotation)
	axes := rotation.at(w.step.now).rotation.Matrix()
	core := axes.X.Abs().Scale(box.Half.X).AddScaled(box.Half.Y, axes.Y.Abs()).AddScaled(box.Half.Z, axes.Z.Abs())
	ones := w.inPlane(vec.XYZ(1, 1, 1))
	outlineSpeed = corner * rotation.mostSpin()
	core = core.AddScaled(outlineSpeed*(w.paths.stepEnd(b)-w.step.now), ones).Min(ones.Scale(corner))
	return core.AddScaled(box.Radius, ones), box.Radius + corner, outlineSpeed
}

// misses reports whether two bodies, the first moved by image, neither meet nor come near enough for a speculative contact.
func (d *detector) misses(slot, other int32, image vec.Vec3) bool {
	return d.bounds[slot].Misses(&d.bounds[other].MovingSphere, image, d.world.step.now)
}

// pairAcross pairs two bodies, the first moved by image, with the shift of a's path that brings it to b's.
func (d *detector) pairAcross(slot, other int32, image vec.Vec3) (p pairing, shift vec.Vec3) {
	bodies := d.world.layout.bodies
	p = between(bodies[slot], bodies[other])
	if !d.world.bounds.Wraps {
		return p, shift
	}
	shift = d.bounds[slot].Shift.Add(image).Sub(d.bounds[other].Shift)
	if p.a != bodies[slot] {
		shift = shift.Neg()
	}
	return p, shift
}

// estimateSpacing is the side of the cube, or square, that each solid body has to itself.
func (d *detector) estimateSpacing() float64 {
	const few = 16                         // whose every pair can be tried
	const sample, stride = 256, 2654435761 // a prime, which keeps out of step with any lattice
	w := d.world
	bodies, count := w.layout.bodies, w.layout.movingSolids+w.layout.fixedSolids
	if count <= few {
		return w.bounds.LeastPeriod()
	}
	low, high := bodies[0].pos, bodies[0].pos
	for i := range uint64(min(len(bodies), sample)) {
		pos := bodies[i*stride%uint64(len(bodies))].pos
		low, high = low.Min(pos), high.Max(pos)
	}
	return min(broadphase.Spacing(high.Sub(low), count), w.bounds.LeastPeriod())
}

// typicalBox is the median side of a sample of the boxes in the grid.
func (d *detector) typicalBox() float64 {
	var room [31]float64
	sides, layout := room[:0], &d.world.layout
	for i := 0; i < len(layout.indexed); i += len(layout.indexed)/len(room) + 1 {
		for i < len(layout.indexed)-1 && layout.bodies[layout.indexed[i]].traits.isPoint() {
			i++
		}
		sides = append(sides, d.bounds[layout.indexed[i]].Box.Side())
	}
	if len(sides) == 0 {
		return 0
	}
	slices.Sort(sides)
	return sides[len(sides)/2]
}
