package world

import "slices"

// groupIndex has an entry for each group, and one under "" for all the bodies. It is nil until a group is asked for.
type groupIndex map[string]*groupEntry

type groupEntry struct {
	count  int
	bodies []*Body // oldest first; it may also hold bodies that have since left the group or the world
}

// enter lists a body under its present group.
func (g groupIndex) enter(b *Body) {
	if g == nil {
		return
	}
	g[""].count++
	name := b.traits.Group
	if name == "" {
		return
	}
	if g[name] == nil {
		g[name] = &groupEntry{}
	}
	entry := g[name]
	if len(entry.bodies) > 2*entry.count { // so that the dead do not pile up in a group that is only counted
		entry.prune(name)
	}
	entry.count++
	if place, listed := slices.BinarySearchFunc(entry.bodies, b.id, compareID); !listed {
		entry.bodies = slices.Insert(entry.bodies, place, b)
	}
}

// leave comes before a body is removed or changes its group.
func (g groupIndex) leave(b *Body) {
	if g == nil {
		return
	}
	g[""].count--
	if name := b.traits.Group; name != "" {
		g[name].count--
	}
}

func (e *groupEntry) prune(name string) {
	members := Group(name)
	e.bodies = slices.DeleteFunc(e.bodies, func(b *Body) bool { return !members.Has(b) })
}

func compareID(b *Body, id int) int { return b.id - id }

// groupEntry is nil for a group that has had no bodies.
func (w *World) groupEntry(group string) *groupEntry {
	if w.groups == nil {
		w.groups = groupIndex{"": {}}
		for _, b := range w.bodies.Live() {
			w.groups.enter(b)
		}
	}
	return w.groups[group]
}

// BodiesIn is a new list of the bodies of a group, oldest first. The empty name stands for all bodies.
func (w *World) BodiesIn(group string) []*Body {
	if group == "" {
		return slices.Clone(w.Bodies())
	}
	entry := w.groupEntry(group)
	if entry == nil {
		return nil
	}
	entry.prune(group)
	return slices.Clone(entry.bodies)
}

// Count is the length of BodiesIn, at a cost that does not grow with it.
func (w *World) Count(group string) int {
	if entry := w.groupEntry(group); entry != nil {
		return entry.count
	}
	return 0
}
