package world

import (
	"slices"

	"github.com/simsh/simsh/engine/internal/numeric"
)

// Selection says which bodies a force acts on. The zero value is all of them.
type Selection struct {
	group  string
	bodies []*Body
	listed map[*Body]bool
}

// Group selects the bodies of a group, including those that join it later.
func Group(name string) Selection { return Selection{group: name} }

// Only selects the given bodies.
func Only(bodies ...*Body) Selection {
	s := Selection{listed: make(map[*Body]bool, len(bodies))}
	for _, b := range bodies {
		if !s.listed[b] {
			s.listed[b] = true
			s.bodies = append(s.bodies, b)
		}
	}
	return s
}

// Group is the name given to the function Group, or "".
func (s Selection) Group() string { return s.group }

// Bodies is the list given to Only, and whether there was one.
func (s Selection) Bodies() ([]*Body, bool) { return slices.Clone(s.bodies), s.listed != nil }

// Has reports whether the body is in the world and selected.
func (s Selection) Has(b *Body) bool {
	if s.listed != nil {
		return s.listed[b] && b.Alive()
	}
	return (s.group == "" || s.group == b.traits.Group) && b.Alive()
}

func (s Selection) isAll() bool { return s.listed == nil && s.group == "" }

// Append adds the selected bodies to a list, oldest first.
func (s Selection) Append(list []*Body, w *World) []*Body {
	if s.isAll() { // It need not fetch them from memory.
		return append(list, w.bodies.Live()...)
	}
	for _, b := range w.bodies.Live() {
		if s.Has(b) {
			list = append(list, b)
		}
	}
	return list
}

// Validate refuses a body of another world.
func (s Selection) Validate(w *World) error {
	for _, b := range s.bodies {
		if b.world != w {
			return w.checkOwn(b)
		}
	}
	return nil
}

// among is a short list that holds every selected one of the given bodies, and perhaps others.
func (s Selection) among(bodies []*Body) []*Body {
	if s.listed != nil && len(s.bodies) < len(bodies) {
		return s.bodies
	}
	return bodies
}

// Sum adds up a quantity over the selected bodies that move, or just takes it from only if that is not nil.
// It is what a Law's PotentialEnergy needs.
func (s Selection) Sum(w *World, only *Body, quantity func(*Body) (float64, error)) (float64, error) {
	bodies := []*Body{only}
	if only == nil {
		bodies = s.among(w.bodies.Live())
	}
	var total numeric.Sum
	for _, b := range bodies {
		if b.moves() && s.Has(b) {
			term, err := quantity(b)
			if err != nil {
				return 0, err
			}
			total.Add(term)
		}
	}
	return total.Value(), nil
}
