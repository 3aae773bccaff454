package pde

import (
	"cmp"
	"slices"
)

// The state has an entry for every node, but that of a fixed node is never read: its value is worked out for the time
// at which it is wanted. So each of an integrator's stages sees the boundary values of its own time, and keeps its order.

// The owners of an entry. Each hold has a number from firstHold on.
const (
	free int32 = iota
	byBoundary
	byPosition // a velocity whose position is fixed
	firstHold
)

// fixedNodes says which entries of the state are given, and by what.
type fixedNodes struct {
	holds   []*Hold
	owners  []int32 // by entry
	entries []int   // that are not free, in rising order
}

// fixed returns the fixed nodes, which it works out again if the holds have changed.
func (p *PDE) fixed() *fixedNodes {
	f, holds := &p.fixedNodes, p.holds.Live()
	if p.replaying != nil {
		holds = p.replaying.holds
	}
	if f.owners != nil && slices.Equal(f.holds, holds) {
		return f
	}
	*f = fixedNodes{holds: holds, owners: make([]int32, p.size())}
	nodes := p.Grid.Size()
	for entry := range f.owners {
		if conditions := p.valuesOnEdge(entry/nodes, entry%nodes); conditions[0] != nil || conditions[1] != nil {
			f.owners[entry] = byBoundary
		}
	}
	for i, hold := range holds {
		for _, node := range hold.nodes[p.Grid] {
			f.owners[hold.variable*nodes+node] = firstHold + int32(i)
		}
	}
	for _, pair := range p.Velocities {
		for node, owner := range f.owners[pair.Position*nodes:][:nodes] {
			if velocity := &f.owners[pair.Velocity*nodes+node]; owner != free && *velocity == free {
				*velocity = byPosition
			}
		}
	}
	for entry, owner := range f.owners {
		if owner != free {
			f.entries = append(f.entries, entry)
		}
	}
	return f
}

// within is the fixed entries from one up to, but not including, another.
func (f *fixedNodes) within(from, to int) []int {
	first, _ := slices.BinarySearch(f.entries, from)
	end, _ := slices.BinarySearch(f.entries, to)
	return f.entries[first:end]
}

// valuesOnEdge gives, for each axis, the value that a variable has at a node because it is at an end, or nil.
func (p *PDE) valuesOnEdge(variable, node int) (values [2]*Source) {
	at := p.Grid.indices(node)
	for axis, i := range at[:p.Grid.Dims()] {
		for end, last := range [2]int{0, p.Grid[axis].Cells} {
			if c := &p.Variables[variable].Boundary[axis][end]; i == last && c.Kind == Value {
				values[axis] = &c.Source
			}
		}
	}
	return values
}

// fillFixed writes the fixed values at a time into a part of a state, which begins at an entry.
func (p *PDE) fillFixed(t float64, y []float64, first int) (err error) {
	f := p.fixed()
	for _, entry := range f.within(first, first+len(y)) {
		y[entry-first], err = p.fixedValue(f, t, entry)
		if err != nil {
			return err
		}
	}
	return nil
}

// fixedValue is that of an entry that is not free. At a corner between two values it is their mean.
func (p *PDE) fixedValue(f *fixedNodes, t float64, entry int) (float64, error) {
	variable, node := entry/p.Grid.Size(), entry%p.Grid.Size()
	switch owner := f.owners[entry]; owner {
	case byBoundary:
		sides := p.valuesOnEdge(variable, node)
		value, err := cmp.Or(sides[0], sides[1]).at(t, p.Grid, node)
		if err != nil || sides[0] == nil || sides[1] == nil {
			return value, err
		}
		other, err := sides[1].at(t, p.Grid, node)
		return (value + other) / 2, err
	case byPosition:
		pair := p.Velocities[slices.IndexFunc(p.Velocities, func(pair Pair) bool { return pair.Velocity == variable })]
		return p.fixedRate(f, t, pair.Position*p.Grid.Size()+node)
	default:
		return f.holds[owner-firstHold].value.at(t, p.Grid, node)
	}
}

// fixedRate is how fast a fixed value changes, by a difference that never looks before the start.
func (p *PDE) fixedRate(f *fixedNodes, t float64, entry int) (float64, error) {
	const shareOfFrame = 0x1p-10
	h := shareOfFrame * p.DT()
	var values [3]float64
	for i := range values {
		var err error
		values[i], err = p.fixedValue(f, t+float64(i)*h, entry)
		if err != nil {
			return 0, err
		}
	}
	return (4*(values[1]-values[0]) - (values[2] - values[0])) / (2 * h), nil
}
