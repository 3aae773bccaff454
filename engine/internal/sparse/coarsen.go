package sparse

import (
	"math"
	"slices"
)

// axis is one direction of a level's grid.
type axis struct {
	widths []float64 // of the cells, of which a periodic axis has one for each node
	// weights multiply the rows of the nodes. Halving those at the ends makes a Laplacian with given slopes symmetric.
	weights []float64
}

func finestAxis(nodes int, periodic bool) axis {
	ones := slices.Repeat([]float64{1}, nodes)
	if periodic {
		return axis{ones, ones}
	}
	a := axis{ones[1:], slices.Clone(ones)}
	a.weights[0] = 0.5
	a.weights[nodes-1] = 0.5
	return a
}

// parent is a coarse node's share in the value at a fine one.
type parent struct {
	node   int
	weight float64
}

// coarsen joins the cells in pairs if join is true, and gives the parents of each node.
func (a axis) coarsen(join bool) (coarse axis, parents [][]parent) {
	// Of an odd number the widest is left alone, so that the widths stay within a factor of two of each other.
	alone := -1
	for cell := 0; len(a.widths)%2 == 1 && cell < len(a.widths); cell += 2 {
		if alone < 0 || a.widths[cell] > a.widths[alone] {
			alone = cell
		}
	}
	for cell := 0; cell < len(a.widths); cell++ {
		node, width := len(coarse.widths), a.widths[cell]
		parents = append(parents, []parent{{node, 1}})
		if join && cell != alone {
			cell++
			share := width / (width + a.widths[cell])
			parents = append(parents, []parent{{node, 1 - share}, {node + 1, share}})
			width += a.widths[cell]
		}
		coarse.widths = append(coarse.widths, width)
	}
	nodes := len(coarse.widths)
	if last := parents[len(parents)-1]; len(parents) < len(a.weights) {
		parents = append(parents, []parent{{nodes, 1}})
		nodes++
	} else if len(last) == 2 {
		last[1].node = 0 // the axis is periodic
	}
	coarse.weights = slices.Repeat([]float64{1}, nodes)
	return coarse, parents
}

// strengths says how strongly the nodes are coupled along each axis.
func (m *Matrix) strengths() (along [2]float64) {
	const sampling = 7 // rows
	for i := 0; i < m.Len(); i += sampling {
		var sums [2]float64
		node := i / m.Block
		columns, values := m.Row(i)
		for k, column := range columns {
			other := int(column) / m.Block
			if other%m.Nodes[0] != node%m.Nodes[0] {
				sums[0] += values[k]
			}
			if other/m.Nodes[0] != node/m.Nodes[0] {
				sums[1] += values[k]
			}
		}
		along[0] += math.Abs(sums[0])
		along[1] += math.Abs(sums[1])
	}
	return along
}

// coarsen sets the level's transfers, and returns the next matrix with its axes.
func (l *level) coarsen(axes [2]axis) (*Matrix, [2]axis) {
	// Gauss–Seidel does not smooth the error along an axis that is this many times weaker, so that axis keeps its nodes.
	const weaker = 3
	strengths := l.strengths()
	coarse := &Matrix{Grid: l.Grid, Block: l.Block}
	var parents [2][][]parent
	var coarseAxes [2]axis
	for a := range axes {
		isWeak := weaker*strengths[a] < strengths[1-a]
		coarseAxes[a], parents[a] = axes[a].coarsen(!isWeak)
		coarse.Nodes[a] = len(coarseAxes[a].weights)
	}
	coarse.Fixed = make([]bool, coarse.Size()*l.Block)
	l.eachUnknown(func(i, x, y, c int) {
		if across, up := parents[0][x], parents[1][y]; len(across) == 1 && len(up) == 1 {
			coarse.Fixed[(up[0].node*coarse.Nodes[0]+across[0].node)*l.Block+c] = l.Fixed[i]
		}
	})
	l.prolong = l.interpolation(coarse, parents)
	l.restrict = l.prolong.transpose(len(coarse.Fixed))
	for k, i := range l.restrict.columns {
		node := int(i) / l.Block
		l.restrict.values[k] *= axes[0].weights[node%l.Nodes[0]] * axes[1].weights[node/l.Nodes[0]]
	}
	coarse.Rows = l.galerkin(coarse.Fixed)
	return coarse, coarseAxes
}

// eachUnknown gives the number of each, the place of its node, and its number within that.
func (m *Matrix) eachUnknown(visit func(i, x, y, c int)) {
	i := 0
	for y := range m.Nodes[1] {
		for x := range m.Nodes[0] {
			for c := range m.Block {
				visit(i, x, y, c)
				i++
			}
		}
	}
}

// interpolation is bilinear, and leaves out the fixed unknowns of both grids.
func (l *level) interpolation(coarse *Matrix, parents [2][][]parent) Rows {
	b := NewBuilder(l.Len(), len(coarse.Fixed), 9*l.Len()/4)
	l.eachUnknown(func(i, x, y, c int) {
		for _, up := range parents[1][y] {
			for _, across := range parents[0][x] {
				column := (up.node*coarse.Nodes[0]+across.node)*l.Block + c
				if !l.Fixed[i] && !coarse.Fixed[column] {
					b.Add(column, up.weight*across.weight)
				}
			}
		}
		b.EndRow()
	})
	return b.Rows
}

// galerkin is R·A·P.
func (l *level) galerkin(fixed []bool) Rows {
	b := NewBuilder(len(fixed), len(fixed), l.Entries()/2)
	product := NewBuilder(1, l.Len(), 0) // one row of R·A
	for row, isFixed := range fixed {
		if isFixed {
			b.Add(row, 1)
		}
		product.addProduct(&l.restrict, row, &l.Rows)
		product.EndRow()
		b.addProduct(&product.Rows, 0, &l.prolong)
		b.EndRow()
		product.Rows = Rows{product.starts[:1], product.columns[:0], product.values[:0]}
	}
	return b.Rows
}

// addProduct adds a row of left·right to the open row.
func (b *Builder) addProduct(left *Rows, row int, right *Rows) {
	middles, factors := left.Row(row)
	for k, middle := range middles {
		columns, values := right.Row(int(middle))
		for n, column := range columns {
			b.Add(int(column), factors[k]*values[n])
		}
	}
}
