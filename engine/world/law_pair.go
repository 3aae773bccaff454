package world

import (
	"cmp"
	"fmt"
	"math"

	"github.com/simsh/simsh/engine"
	"github.com/simsh/simsh/engine/internal/broadphase"
	"github.com/simsh/simsh/engine/internal/numeric"
	"github.com/simsh/simsh/engine/internal/scratch"
	"github.com/simsh/simsh/engine/vec"
)

// pairSet is the bodies of a pair law, packed together.
type pairSet struct {
	world      *World
	bodies     []*Body
	pos, force []vec.Vec3
	grid       broadphase.Grid
	found      []int32
	shifts     []vec.Vec3
}

func (s *pairSet) gather(w *World, law PairLaw) {
	s.world = w
	s.bodies, s.pos = s.bodies[:0], s.pos[:0]
	for _, b := range w.bodies.Live() {
		if law.Includes(b) {
			s.bodies, s.pos = append(s.bodies, b), append(s.pos, w.bounds.Wrap(b.Pos()))
		}
	}
	s.force = scratch.Resize(s.force, len(s.bodies))
	clear(s.force)
}

// repel adds equal and opposite forces of the given size between two bodies, the second at offset from the first.
func (s *pairSet) repel(i, j int, offset vec.Vec3, size, distance float64) {
	force := offset.Scale(size / distance)
	s.force[i], s.force[j] = s.force[i].Sub(force), s.force[j].Add(force)
}

// eachPair visits the pairs nearer than cutoff, or all of them if it is 0, with the offset from the first to the second.
func (s *pairSet) eachPair(cutoff float64, visit func(i, j int, offset vec.Vec3, distance float64) error) error {
	const few = 64 // for which a grid is no quicker
	bounds, reach := s.world.bounds, cmp.Or(cutoff, math.Inf(1))
	gridded := len(s.bodies) > few && 2*reach < bounds.LeastPeriod()
	if gridded {
		s.grid.Reset(len(s.bodies), cutoff)
		for i, pos := range s.pos {
			s.grid.Load(int32(i), broadphase.Box{Low: pos, High: pos})
		}
		s.grid.Pack()
	}
	for i, pos := range s.pos {
		if err := s.world.model.Interrupted(); err != nil {
			return err
		}
		for _, j := range s.candidates(i, cutoff, gridded) {
			offset := bounds.Shortest(s.pos[j].Sub(pos))
			if int(j) <= i || cutoff > 0 && offset.Len2() >= reach*reach { // With no cutoff, a square that overflows must not drop the pair.
				continue
			}
			if err := visit(i, int(j), offset, offset.Len()); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *pairSet) candidates(i int, cutoff float64, gridded bool) []int32 {
	s.found = s.found[:0]
	if !gridded {
		for j := i + 1; j < len(s.pos); j++ {
			s.found = append(s.found, int32(j))
		}
		return s.found
	}
	box := broadphase.Cube(s.pos[i], cutoff)
	s.shifts = s.world.bounds.Images(box, s.grid.Extent(), s.shifts[:0])
	for _, shift := range s.shifts {
		s.found = s.grid.Query(new(box.Shifted(shift)), s.found)
	}
	return s.found
}

// pairEnergy is the potential energy of two bodies, the older first.
type pairEnergy func(a, b *Body, distance float64) (float64, error)

// pairPotential sums a potential over a law's pairs, or if only is not nil over those of that body.
func pairPotential(w *World, law PairLaw, cutoff float64, only *Body, potential pairEnergy) (float64, error) {
	if only != nil {
		return potentialAround(law, cutoff, only, potential)
	}
	var s pairSet
	var total numeric.Sum
	s.gather(w, law)
	err := s.eachPair(cutoff, func(i, j int, _ vec.Vec3, distance float64) error {
		term, err := potential(s.bodies[i], s.bodies[j], distance)
		total.Add(term)
		return err
	})
	return total.Value(), err
}

// potentialAround sums a potential over one body's pairs, in time that follows their number.
func potentialAround(law PairLaw, cutoff float64, b *Body, potential pairEnergy) (float64, error) {
	if !law.Includes(b) {
		return 0, nil
	}
	neighbors, err := b.world.Near(Place{Body: b}, cmp.Or(cutoff, widestSearch), nil)
	var total numeric.Sum
	for _, neighbor := range neighbors {
		if err == nil && law.Includes(neighbor.Body) {
			var term float64
			pair := between(b, neighbor.Body)
			term, err = potential(pair.a, pair.b, neighbor.Offset.Len())
			total.Add(term)
		}
	}
	return total.Value(), err
}

func coincident(a, b *Body, force, advice string) error {
	return &engine.BlowUp{
		What:   fmt.Sprintf("%v and %v are both at %v, where %s", a, b, a.Pos(), force),
		Advice: "give each body its own pos" + advice,
	}
}
