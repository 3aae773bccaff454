package world

import (
	"math"

	"github.com/simsh/simsh/engine/internal/narrowphase"
	"github.com/simsh/simsh/engine/internal/scratch"
	"github.com/simsh/simsh/engine/vec"
)

// A contact is rough if it has friction, or a body with corners that may turn. It then has several points, which
// are found once a step, and is solved once a step for the impulses that the whole step needs. That is what lets
// friction stick exactly, and a pile of thousands come to rest.

// Unset is the friction of a surface that leaves the choice to the other.
const Unset = math.MaxFloat64

// friction is the lower of the values that the two surfaces set, or 0 if neither does.
func (p pairing) friction() float64 {
	least := p.a.traits.Friction
	switch {
	case p.bond != nil:
		return 0
	case p.b != nil && p.b.traits.Friction < least:
		least = p.b.traits.Friction
	case p.plane != nil && p.plane.def.Friction < least:
		least = p.plane.def.Friction
	}
	if least == Unset {
		return 0
	}
	return least
}

// isPlain reports whether the pairing's gap depends on the places of the centres alone.
func (p pairing) isPlain() bool {
	if p.bond != nil {
		return !p.ends().offCentre()
	}
	return p.a.plain() && p.b.plain()
}

func (p pairing) isRough() bool { return p.bond == nil && (!p.isPlain() || p.friction() > 0) }

// swing is the farthest from its centre that a body's turning moves its outline.
func (b *Body) swing() float64 {
	if b.plain() {
		return 0
	}
	return b.shape().Half.Len()
}

// swirl is the fastest that a body's turning moves its outline.
func (b *Body) swirl(p *pose) float64 {
	if b.plain() {
		return 0
	}
	return math.Sqrt(p.Angular.Len2() * b.shape().Half.Len2())
}

// speedBound is the fastest that a pairing's gap can be closing.
func (p pairing) speedBound(a, b *pose) float64 {
	return a.Linear.Sub(b.Linear).Len() + p.a.swirl(a) + p.b.swirl(b)
}

// margin is the gap within which a rough contact's points may come to bear in the next two steps.
func (w *World) margin(p pairing, a, b *pose) float64 {
	size := p.size()
	return marginShare*size + 2*w.DT()*(p.speedBound(a, b)+w.step.fall) + w.slopOf(p, size, a.pos, a.Linear)
}

// marginShare is the share of the size in a margin, for pushes that cannot be foreseen.
const marginShare = 0.02

// ownMargin is a body's part of any margin, if its outline moves at the given speed.
func (w *World) ownMargin(b *Body, speed float64) float64 {
	return marginShare*b.thickness() + w.DT()*(2*speed+w.step.fall)
}

// touching lists, until the next call, the points at which a pairing's gap is within a margin.
func (d *desk) touching(p pairing, a, b *pose, margin float64) []narrowphase.Point {
	solidA, solidB := &d.solids[0], &d.solids[1]
	solidA.RoundedBox, solidA.Pos, solidA.Axes = p.a.shape(), a.pos, a.axes
	if p.plane != nil {
		d.found = narrowphase.OnPlane(solidA, p.plane.def.Point, p.plane.def.Normal, margin, d.found[:0])
	} else {
		solidB.RoundedBox, solidB.Pos, solidB.Axes = p.b.shape(), b.pos, b.axes
		d.found = narrowphase.Between(solidA, solidB, margin, d.found[:0])
	}
	return d.found
}

// findPoints gives a rough contact its points within a margin. Each takes over the force of the old one nearest to it.
func (d *desk) findPoints(t *tie, a, b *pose, margin float64) {
	if len(d.touching(t.pairing, a, b, margin)) == 0 {
		t.points, t.loads = t.points[:0], t.loads[:0]
		return
	}
	if len(d.found) == 1 && len(t.points) == 1 && len(t.loads) == t.axesPerPoint() && t.loads[0].mean != 0 { // the commonest case needs no matching
		t.points[0].set(&d.found[0], a, b)
		t.points[0].tangent = flatten(t.points[0].tangent, d.found[0].Normal)
		return
	}
	old := &d.oldPoints
	old.points, old.loads = append(old.points[:0], t.points...), append(old.loads[:0], t.loads...)
	stride := t.axesPerPoint()
	t.points, t.loads = scratch.Resize(t.points, len(d.found)), scratch.Resize(t.loads, stride*len(d.found))
	clear(t.loads)
	for i := range t.points {
		t.points[i].set(&d.found[i], a, b)
		t.points[i].tangent = vec.Vec3{}
	}
	if len(old.loads) == stride*len(old.points) {
		t.inherit(old, d.found, stride)
	}
	for i := range t.points {
		if point := &t.points[i]; point.tangent == (vec.Vec3{}) {
			point.tangent = d.found[i].Normal.Across()
		}
	}
}

// inherit hands each old point's force to the nearest new one, so that the total is kept as points come and go.
func (t *tie) inherit(old *tie, found []narrowphase.Point, stride int) {
	for i := range old.points {
		from, loads := &old.points[i], old.loads[i*stride:]
		nearest, least := -1, math.Inf(1)
		for j := range t.points {
			if distance := t.points[j].onA.Sub(from.onA).Len2() + t.points[j].onB.Sub(from.onB).Len2(); distance < least {
				nearest, least = j, distance
			}
		}
		if nearest < 0 || loads[0].mean == 0 {
			continue
		}
		heir := t.loads[nearest*stride:]
		if heir[0].mean == 0 && stride > 1 {
			t.points[nearest].tangent = flatten(from.tangent, found[nearest].Normal)
			heir[1], heir[2] = loads[1], loads[2]
		}
		heir[0].force, heir[0].mean = heir[0].force+loads[0].force, heir[0].mean+loads[0].mean
	}
}

// refresh finds a rough contact's points again: after a step, or a sudden change of speed that may bring others within reach.
func (d *desk) refresh(t *tie) {
	a, b := d.posesOf(t.pairing)
	d.findPoints(t, a, b, d.world.margin(t.pairing, a, b))
	t.aimPoints(a, b)
}
