package pde

// term is a multiple of the value at the node with an index along an axis.
type term struct {
	index  int
	weight float64
}

// stencil is a difference along one axis of a grid, with the boundary conditions at its ends.
type stencil struct {
	difference
	grid    Grid
	axis    int
	weights [2]float64
	ends    [2]Condition
}

// stencil is the part of a field that is along an axis.
func (p *PDE) stencil(f Field, axis int) stencil {
	s := stencil{difference: f.Along[axis], grid: p.Grid, axis: axis, ends: p.Variables[f.Variable].Boundary[axis]}
	if s.difference != none {
		s.weights = s.difference.weights(p.Grid[axis].Spacing())
	}
	// The mixed difference takes that along y of u_x, whose slope is known only where that of u is constant.
	for end, c := range s.ends {
		switch {
		case axis == 0 || f.Along[0] == none || c.Kind != Slope:
		case c.Func == nil:
			s.ends[end] = Condition{Kind: Slope}
		default:
			s.ends[end] = Condition{Kind: Value}
		}
	}
	return s
}

// appendNeighbor gives u[beside] − u[i], for the node beside i towards an end, as a sum of terms in u[index] − u[i].
// Beyond a slope it is the mirror image, to which a derivative adds the slope. Beyond a value it is the cubic through the last four nodes.
func (s stencil) appendNeighbor(terms []term, i, end int) []term {
	step, nodes := 2*end-1, s.grid[s.axis].Nodes()
	switch beside := i + step; {
	case beside >= 0 && beside < nodes || s.ends[end].Kind == Periodic:
		return append(terms, term{(beside + nodes) % nodes, 1})
	case s.ends[end].Kind == Slope:
		return append(terms, term{i - step, 1})
	case nodes == 3:
		return append(terms, term{i - step, -3}, term{i - 2*step, 1})
	}
	return append(terms, term{i - step, -6}, term{i - 2*step, 4}, term{i - 3*step, -1})
}

// appendTerms gives the difference at an index as a sum of terms in u[index] − u[i], without any given slope.
func (s stencil) appendTerms(terms []term, i int) []term {
	for end, weight := range s.weights {
		if weight == 0 {
			continue
		}
		first := len(terms)
		terms = s.appendNeighbor(terms, i, end)
		for k := first; k < len(terms); k++ {
			terms[k].weight *= weight
		}
	}
	return terms
}

// appendRow gives the difference at an index as a sum of terms in the values themselves.
func (s stencil) appendRow(terms []term, i int) []term {
	if s.difference == none {
		return append(terms, term{i, 1})
	}
	first, own := len(terms), term{index: i}
	terms = s.appendTerms(terms, i)
	for _, t := range terms[first:] {
		own.weight -= t.weight
	}
	return append(terms, own)
}
