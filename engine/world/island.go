package world

import (
	"math"
	"slices"

	"github.com/simsh/simsh/engine/internal/constraint"
)

// island is bodies that constraints join, which must be solved together. Each body's node is its number in the solver.
type island struct {
	bodies      []*Body
	constraints []*constraintState
}

func (b *Body) nodeOrGround() int32 {
	if !b.moves() {
		return constraint.Ground
	}
	return b.node
}

// find makes it the island of a pairing's bodies, along the chosen constraints. It gives up, returning false,
// when it has met more than the given number of contacts.
func (i *island) find(p pairing, chosen func(*constraintState) bool, mostContacts int) bool {
	p.a.world.visit++
	i.bodies, i.constraints = i.bodies[:0], i.constraints[:0]
	return i.grow(p, chosen, mostContacts)
}

// grow appends another island to the lists.
func (i *island) grow(p pairing, chosen func(*constraintState) bool, mostContacts int) bool {
	first, visit := len(i.bodies), p.a.world.visit
	add := func(b *Body) {
		if b.moves() && b.visit != visit {
			i.bodies = append(i.bodies, b)
			b.visit = visit
			b.node = int32(len(i.bodies) - first)
		}
	}
	p.each(add)
	for next := first; next < len(i.bodies); next++ {
		b := i.bodies[next]
		prefetchConstraints(i.bodies, next)
		for _, c := range b.constraints() {
			if c.visit == visit || !chosen(c) {
				continue
			}
			c.visit = visit
			i.constraints = append(i.constraints, c)
			add(c.other(b))
			for _, linked := range c.linked() {
				add(linked)
			}
			if !c.isPermanent() {
				mostContacts--
			}
		}
		if mostContacts < 0 {
			return false
		}
	}
	return true
}

func (i *island) hasPerStepRows() bool {
	return slices.ContainsFunc(i.constraints, (*constraintState).hasPerStepRows)
}

// isPile reports whether it has many contacts. A pile is solved for a bounded time, and keeps small overlaps.
func (i *island) isPile() bool {
	contacts := 0
	for k := 0; k < len(i.constraints) && len(i.constraints) > pileContacts; k++ {
		if !i.constraints[k].isPermanent() {
			contacts++
		}
		if contacts > pileContacts {
			return true
		}
	}
	return false
}

func (i *island) contactCount() int {
	count := 0
	for _, c := range i.constraints {
		if !c.isPermanent() {
			count++
		}
	}
	return count
}

// hasLoop reports whether its links close a loop, and so may be redundant.
func (i *island) hasLoop() bool {
	links, isGrounded := 0, false
	for _, c := range i.constraints {
		if c.link != nil {
			links++
		}
		isGrounded = isGrounded || !c.a.moves() || !c.b.moves()
	}
	return links > 1 && (len(i.constraints) > len(i.bodies) || len(i.constraints) == len(i.bodies) && !isGrounded)
}

func (i *island) mass() (total float64) {
	for _, b := range i.bodies {
		total += b.traits.Mass
	}
	return total
}

// islands is all the islands among some bodies, one after another.
type islands struct {
	island
	ends [][2]int // of each one's bodies and constraints
}

func (s *islands) find(w *World, bodies []*Body, chosen func(*constraintState) bool) {
	w.visit++
	s.bodies, s.constraints, s.ends = s.bodies[:0], s.constraints[:0], s.ends[:0]
	if len(w.contacts.all)+len(w.layout.permanent) == 0 {
		return
	}
	for _, b := range bodies {
		if len(b.constraints()) == 0 || b.visit == w.visit {
			continue
		}
		bodiesBefore, constraintsBefore := len(s.bodies), len(s.constraints)
		s.grow(pairing{a: b}, chosen, math.MaxInt)
		if len(s.constraints) == constraintsBefore {
			s.bodies = s.bodies[:bodiesBefore]
		} else {
			s.ends = append(s.ends, [2]int{len(s.bodies), len(s.constraints)})
		}
	}
}

func (s *islands) at(index int) island {
	var start [2]int
	if index > 0 {
		start = s.ends[index-1]
	}
	return island{s.bodies[start[0]:s.ends[index][0]], s.constraints[start[1]:s.ends[index][1]]}
}
