package world

import (
	"slices"

	"github.com/simsh/simsh/engine/internal/narrowphase"
	"github.com/simsh/simsh/engine/vec"
)

// seamIndex knows which fixed bodies touch each other. Together they are one surface, whose seams must not act as edges.
type seamIndex struct {
	current bool
	bodies  []*Body
}

// seams lists the fixed bodies that a fixed body may touch. b may be nil.
func (b *Body) seams() []*Body {
	if b == nil || b.extra == nil {
		return nil
	}
	return b.extra.seams
}

func (s *seamIndex) update(w *World) {
	if s.current {
		return
	}
	s.current = true
	for _, b := range s.bodies {
		if b.extra != nil {
			b.extra.seams = b.extra.seams[:0]
		}
	}
	s.bodies = s.bodies[:0]
	for _, b := range w.bodies.Live() {
		if t := b.traits; t.Traits.Fixed && !t.isPoint() && !t.Ghost && !t.Sensor {
			s.bodies = append(s.bodies, b)
		}
	}
	w.forEachNearPair(s.bodies, func(a, b *Body) {
		a.ensureExtra().seams = append(a.seams(), b)
		b.ensureExtra().seams = append(b.seams(), a)
	})
}

// hasSeams reports whether one of the bodies is part of a larger fixed surface.
func (p pairing) hasSeams() bool { return len(p.a.seams()) > 0 || len(p.b.seams()) > 0 }

// gatherAlongside lists the contacts that a pairing's moving body has, at this moment, with the other pieces of the same fixed surface.
// They are struck together, as the points of one face are. Each is the lasting contact if there is one, and otherwise a trial.
func (r *impactResolver) gatherAlongside(p pairing) {
	r.alongside = r.alongside[:0]
	if !p.hasSeams() || p.mover().traits.shape.IsRound() || p.inPile() {
		return
	}
	wk, mover := &r.world.workers.main, p.mover()
	seen, touching := []*Body{p.other(mover)}, []*Body{p.other(mover)}
	for next := 0; next < len(touching); next++ {
		for _, piece := range touching[next].seams() {
			q := between(mover, piece)
			if slices.Contains(seen, piece) || !canMeet(mover, piece) || q.restitution() != p.restitution() {
				continue
			}
			seen = append(seen, piece)
			c := q.constraint()
			if c == nil {
				c = &constraintState{pairing: q, hasManifold: true}
				a, b := wk.posesOf(q)
				wk.findManifold(c, a, b, simultaneousGap*q.size()+q.slop(a.Pos, a.Linear))
			}
			if len(c.points) > 0 {
				r.alongside = append(r.alongside, c)
				touching = append(touching, piece)
			}
		}
	}
}

// isHidden reports whether all of a manifold lies on a part of a fixed body that its neighbours cover.
func (wk *worker) isHidden(p pairing, points []narrowphase.Point) bool {
	mover := p.mover()
	fixed := p.other(mover)
	if fixed == nil || fixed.moves() || fixed.isDriven() || !mover.moves() {
		return false
	}
	solid, reach := &wk.solids[1], seamReach*p.size()
	if fixed == p.a {
		solid = &wk.solids[0]
	}
	shift := fixed.pos.Sub(solid.Pos) // from the image that was met
	for i := range points {
		normal, on := points[i].Normal, points[i].OnB
		side := 1
		if fixed == p.a {
			normal, on, side = normal.Neg(), points[i].OnA, 0
		}
		if rounds := points[i].Rounds; rounds != nil {
			on = on.Add(rounds[side].Offset(normal))
		}
		if !wk.isCovered(fixed, mover, on.AddScaled(solid.Radius, normal).Add(shift), normal, reach) {
			return false
		}
	}
	return true
}

func (wk *worker) isCovered(fixed, mover *Body, point, normal vec.Vec3, reach float64) bool {
	for _, neighbor := range fixed.seams() {
		if canMeet(mover, neighbor) && narrowphase.Hides(neighbor.surface, fixed.surface, point, normal, reach) {
			return true
		}
	}
	for _, plane := range wk.world.layout.planes {
		if plane.def.Curve == nil && narrowphase.Hides(plane.surface, fixed.surface, point, normal, reach) {
			return true
		}
	}
	return false
}

// surface is the narrowphase.Surface of a fixed body.
func (b *Body) surface(point vec.Vec3) (distance float64, normal vec.Vec3) {
	axes := vec.Identity()
	if b.angular != nil {
		axes = b.angular.axes
	}
	var solid narrowphase.Solid
	solid.Place(&b.traits.shape, b.pos, &axes)
	return solid.Surface(point)
}

func (p *Plane) surface(point vec.Vec3) (distance float64, normal vec.Vec3) {
	return p.height(point), p.def.Normal
}
