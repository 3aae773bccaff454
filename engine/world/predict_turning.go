package world

import (
	"github.com/simsh/simsh/engine/internal/narrowphase"
	"github.com/simsh/simsh/engine/vec"
)

// touchSearch is the separation of two things, one of which has corners and may turn, along an approach.
type touchSearch struct {
	pairing
	*approach
	from   float64
	turns  [2]turnPath
	solids [2]narrowphase.Solid // b stays at the origin
	side   float64              // −1 to look for a parting
}

func (s *touchSearch) separation(theta float64) float64 {
	for i, b := range s.bodies() {
		if b.turns() && (!b.plain() || s.bond != nil) {
			s.solids[i].Axes = s.turns[i].at(s.from + theta*(s.until-s.from)).rotation.Matrix()
		}
	}
	s.solids[0].Pos = s.route.At(theta)
	if s.bond != nil {
		ends := s.ends()
		return s.size() - s.solids[0].Pos.Add(s.solids[0].Axes.Apply(ends.AtA)).Sub(s.solids[1].Axes.Apply(ends.AtB)).Len()
	}
	if s.plane != nil {
		return s.plane.def.Normal.Dot(s.solids[0].Pos) - s.solids[0].Reach(s.plane.def.Normal)
	}
	return s.side * narrowphase.Separation(&s.solids[0], &s.solids[1])
}

// searchTouch is the gap at the start of an approach, and the first θ at which it closes; with side −1, the depth
// of an overlap and its end. It advances by no more than the gap could close in, so nothing tunnels, until that is
// a small share of the bodies' size: a corner that grazes more shallowly than that may pass.
func (w *World) searchTouch(p pairing, approach *approach, side float64) (width, theta float64, found bool) {
	const grazing, leastStride = 0.02, 1e-6
	s := touchSearch{pairing: p, approach: approach, from: w.step.now, side: side}
	closing := approach.route
	for k := 1; p.plane != nil && k <= closing.Degree; k++ {
		closing.Terms[k] = vec.Vec3{X: closing.Terms[k].Dot(p.plane.def.Normal)}
	}
	pace := closing.Pace()
	for i, b := range p.bodies() {
		if b != nil {
			w.turnPathOf(b, &s.turns[i])
			s.solids[i] = narrowphase.Solid{RoundedBox: b.shape(), Axes: s.turns[i].from.rotation.Matrix()}
			lever := b.swing()
			if p.bond != nil {
				lever = [...]vec.Vec3{p.ends().AtA, p.ends().AtB}[i].Len()
			}
			pace += s.turns[i].sweep() * (s.until - s.from) * lever
		}
	}
	width = s.separation(0)
	level := min(width, 0) - roundOff*(p.size()+sumAbs(approach.route.Terms[0]))
	for open, gap := 0.0, width-level; open < 1 && pace > 0; {
		shut := min(open+max(max(gap, grazing*p.size())/pace, leastStride), 1)
		if gap = s.separation(shut) - level; gap >= 0 {
			open = shut
			continue
		}
		for range 52 {
			if middle := (open + shut) / 2; s.separation(middle) < level {
				shut = middle
			} else {
				open = middle
			}
		}
		return width, open, true
	}
	return width, 0, false
}
