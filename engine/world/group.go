package world

import "slices"

// groupIndex lists the bodies of each group, oldest first. A list may also hold bodies that have since left the group or
// the world. It is nil until a group is asked for.
type groupIndex map[string][]*Body

// enter lists a body under its present group.
func (g groupIndex) enter(b *Body) {
	name := b.traits.Group
	if g == nil || name == "" {
		return
	}
	if place, listed := slices.BinarySearchFunc(g[name], b.id, compareID); !listed {
		g[name] = slices.Insert(g[name], place, b)
	}
}

func compareID(b *Body, id int) int { return b.id - id }

// BodiesIn is a new list of the bodies of a group, oldest first. The empty name stands for all bodies.
func (w *World) BodiesIn(group string) []*Body {
	if group == "" {
		return slices.Clone(w.Bodies())
	}
	if w.groups == nil {
		w.groups = groupIndex{}
		for _, b := range w.bodies.Live() {
			w.groups.enter(b)
		}
	}
	members := Group(group)
	w.groups[group] = slices.DeleteFunc(w.groups[group], func(b *Body) bool { return !members.Has(b) })
	return slices.Clone(w.groups[group])
}
