package world

import (
	"math"

	"github.com/simsh/simsh/engine/internal/constraint"
	"github.com/simsh/simsh/engine/internal/narrowphase"
	"github.com/simsh/simsh/engine/internal/scratch"
	"github.com/simsh/simsh/engine/vec"
)

// margin is the gap within which a manifold's points may come to bear in the next two steps.
func (p pairing) margin(a, b *constraint.Pose) float64 {
	size, h := p.size(), p.timeStep()
	return speculativeMargin*size + 2*h*(p.speedBound(a, b)+p.a.world.step.gravity*h) + p.slopAtSize(size, a.Pos, a.Linear)
}

// marginAt is a body's part of any margin, if its outline moves at the given speed.
func (b *Body) marginAt(speed float64) float64 {
	h := b.contactStep()
	return speculativeMargin*b.thickness() + h*(2*speed+b.world.step.gravity*h)
}

// collide lists the points at which a pairing's gap is within a margin.
func (wk *worker) collide(p pairing, a, b *constraint.Pose, margin float64) []narrowphase.Point {
	solidA, solidB := &wk.solids[0], &wk.solids[1]
	solidA.Place(&p.a.traits.shape, a.Pos, &a.Axes)
	if wall := p.wall(); wall != nil {
		var side narrowphase.Side
		if p.a.traits.shape.IsRound() {
			side = p.isBehindWall
		}
		wk.found = narrowphase.OnCurve(solidA, wall, side, margin, wk.found[:0])
	} else if p.plane != nil {
		wk.found = narrowphase.OnPlane(solidA, p.plane.def.Point, p.plane.def.Normal, margin, wk.found[:0])
	} else {
		solidB.Place(&p.b.traits.shape, b.Pos, &b.Axes)
		solidA.Fixed, solidB.Fixed = p.a.traits.Fixed, p.b.traits.Fixed
		solidA.Cover, solidB.Cover = wk.coverOf(p.a, p, a.Pos), wk.coverOf(p.b, p, b.Pos)
		wk.found = narrowphase.Manifold(solidA, solidB, margin, wk.found[:0])
	}
	return wk.found
}

func (p pairing) contact(a, b *constraint.Pose) constraint.Contact {
	contact := constraint.Contact{A: a, B: b, RadiusA: p.a.traits.shape.Radius()}
	if p.b != nil {
		contact.RadiusB = p.b.traits.shape.Radius()
	}
	if p.hasGrip() {
		contact.Slip = p.surfaceSlip()
	}
	return contact
}

// findManifold gives a contact its points within a margin. Each takes over the force of the old one nearest to it.
func (wk *worker) findManifold(c *constraintState, a, b *constraint.Pose, margin float64) {
	found := wk.collide(c.pairing, a, b, margin)
	if len(found) == 0 {
		c.points, c.loads = c.points[:0], c.loads[:0]
		return
	}
	contact, stride := c.contact(a, b), c.rowsPerPoint()
	if len(found) == 1 && len(c.points) == 1 && len(c.loads) == stride && c.loads[0].mean != 0 { // the commonest case needs no matching
		contact.Attach(&c.points[0], &found[0])
		c.points[0].Tangent = constraint.Tangent(c.points[0].Tangent, found[0].Normal)
		return
	}
	old := &wk.old
	old.points, old.loads = append(old.points[:0], c.points...), append(old.loads[:0], c.loads...)
	c.points, c.loads = scratch.Resize(c.points, len(found)), scratch.Resize(c.loads, stride*len(found))
	clear(c.loads)
	for i := range c.points {
		contact.Attach(&c.points[i], &found[i])
		c.points[i].Tangent = vec.Vec3{}
	}
	if len(old.loads) == stride*len(old.points) {
		c.inheritLoads(old, found, stride)
	}
	for i := range c.points {
		if point := &c.points[i]; point.Tangent == (vec.Vec3{}) {
			point.Tangent = found[i].Normal.Across()
		}
	}
}

// inheritLoads hands each old point's force to the nearest new one, so that the total is kept as points come and go.
func (c *constraintState) inheritLoads(old *constraintState, found []narrowphase.Point, stride int) {
	for i := range old.points {
		from, loads := &old.points[i], old.loads[i*stride:]
		nearest, least := -1, math.Inf(1)
		for j := range c.points {
			if distance := c.points[j].OnA.Sub(from.OnA).Len2() + c.points[j].OnB.Sub(from.OnB).Len2(); distance < least {
				nearest, least = j, distance
			}
		}
		if nearest < 0 || loads[0].mean == 0 {
			continue
		}
		to := c.loads[nearest*stride:]
		if to[0].mean == 0 && stride > 1 {
			c.points[nearest].Tangent = constraint.Tangent(from.Tangent, found[nearest].Normal)
			copy(to[1:stride], loads[1:])
		}
		to[0].force += loads[0].force
		to[0].mean += loads[0].mean
	}
}

// refreshManifold finds a contact's points again, and notes their rates: after a step, or a sudden change of speed that may
// bring others within reach.
func (wk *worker) refreshManifold(c *constraintState) {
	a, b := wk.posesOf(c.pairing)
	wk.findManifold(c, a, b, c.margin(a, b))
	c.travel = 0
	if !c.inPile() {
		c.sliding = c.slidingAcceleration(a, b)
	}
	if c.hasGrip() {
		wk.startStep(c)
		return
	}
	contact, stride := c.contact(a, b), c.rowsPerPoint()
	var point constraint.Point
	for i := range c.points {
		gap := contact.Basis(&c.points[i], &point)
		rates := point.Rates(&a.Motion, &b.Motion)
		loads := c.loads[i*stride:]
		loads[0].gap, loads[0].rate = gap, rates.X
		loads[0].oneSided, loads[0].timed = true, false
		if stride > 1 {
			loads[1].rate, loads[2].rate = rates.Y, rates.Z
		}
	}
}

// forceAt is what a point of a manifold is expected to bear, along its normal and tangents.
func (c *constraintState) forceAt(point int) vec.Vec3 {
	if len(c.loads) == len(c.points) {
		return vec.Vec3{X: c.loads[point].force}
	}
	loads := c.loads[len(c.loads)/len(c.points)*point:][:roughRows]
	return vec.XYZ(loads[0].force, loads[1].force, loads[2].force)
}

// sumManifoldForces adds up the integrator's share of a manifold's forces.
func (c *constraintState) sumManifoldForces(a, b *constraint.Pose, sum *constraint.Jacobian) {
	contact := c.contact(a, b)
	var point constraint.Point
	for i := range c.points {
		if force := c.forceAt(i); force != (vec.Vec3{}) {
			contact.Basis(&c.points[i], &point)
			force = point.Axes.Apply(force.Scale(c.forceShare))
			sum.Linear = sum.Linear.Add(force)
			sum.TurnA, sum.TurnB = sum.TurnA.Add(point.LeverA.Cross(force)), sum.TurnB.Add(point.LeverB.Cross(force))
		}
	}
}
