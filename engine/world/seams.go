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

// hasCrack reports whether it is a point and a solid with seams. Falling right along a seam, the point would enter neither side.
func (p pairing) hasCrack() bool {
	hasPoint := p.a.traits.isPoint() || p.b.traits.isPoint()
	return hasPoint && (p.hasSeams() || p.a.traits.shape.Pieces() != nil || p.b.traits.shape.Pieces() != nil)
}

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

// fixedCover is the narrowphase.Cover of a fixed body: the fixed bodies and the planes that it touches.
type fixedCover struct {
	fixed, mover *Body
	shift        vec.Vec3 // from the image that was met
	reach        float64
}

// coverOf is for one of a pairing's two bodies, seen at a position. It is nil unless that body is fixed and the other moves.
func (wk *worker) coverOf(b *Body, p pairing, pos vec.Vec3) narrowphase.Cover {
	if b.moves() || b.isDriven() || !p.other(b).moves() {
		return nil
	}
	wk.cover = fixedCover{fixed: b, mover: p.other(b), shift: b.pos.Sub(pos), reach: seamReach * p.size()}
	return &wk.cover
}

// Hides implements narrowphase.Cover.
func (c *fixedCover) Hides(point, normal vec.Vec3) bool {
	point = point.Add(c.shift)
	for _, neighbor := range c.fixed.seams() {
		if canMeet(c.mover, neighbor) && narrowphase.Hides(neighbor.surface, c.fixed.surface, point, normal, c.reach) {
			return true
		}
	}
	for _, plane := range c.fixed.world.layout.planes {
		if plane.def.Curve == nil && narrowphase.Hides(plane.surface, c.fixed.surface, point, normal, c.reach) {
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
