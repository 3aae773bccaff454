package sparse

import (
	"math"

	"gonum.org/v1/gonum/blas"
	blasgonum "gonum.org/v1/gonum/blas/gonum"
	"gonum.org/v1/gonum/lapack/gonum"

	"github.com/simsh/simsh/engine/internal/numeric"
)

// direct is a multifrontal LU factorization in the order of nested dissection (George, 1973): a line of nodes cuts the grid
// in two, and each half is eliminated before the line. For N nodes it takes N^1.5 operations on a square, and N on a line.
type direct struct {
	*Matrix
	fronts      []front   // in the order of elimination
	scales      []float64 // of the rows, so that the choice of pivots does not depend on their units
	places      []int32   // by unknown: its place in the front being made, counted from 1
	work        []float64
	interrupted func() error
}

// front is the elimination of some unknowns, 1, which are coupled to others, 2, that are eliminated later.
type front struct {
	own, later []int32
	pivots     []int
	upper      []float64 // the rows of the own unknowns: the factors of A₁₁, and then A₁₁⁻¹ A₁₂
	lower      []float64 // the rows of the later ones, of which A₂₁ is kept
}

// update is what a front adds to the matrix of its later unknowns: A₂₂ − A₂₁ A₁₁⁻¹ A₁₂.
type update struct {
	unknowns []int32
	cells    []float64
}

// box is the nodes from low up to, but not including, high.
type box struct{ low, high [2]int }

func (b box) width(axis int) int { return b.high[axis] - b.low[axis] }

func factor(m *Matrix, interrupted func() error) (*direct, error) {
	const mostNumbers, fill = 2.5e8, 16
	if fill*float64(m.Len()*m.Block)*math.Log2(float64(min(m.Nodes[0], m.Nodes[1])+1)) > mostNumbers {
		return nil, ErrTooLarge
	}
	d := &direct{Matrix: m, scales: make([]float64, m.Len()), places: make([]int32, m.Len()), interrupted: interrupted}
	for i := range d.scales {
		largest := 0.0
		_, values := m.Row(i)
		for _, value := range values {
			largest = max(largest, math.Abs(value))
		}
		if !(largest > 0) || math.IsInf(largest, 0) {
			return nil, ErrSingular
		}
		_, exponent := math.Frexp(largest)
		d.scales[i] = math.Ldexp(1, -exponent)
	}
	_, err := d.dissect(box{high: m.Nodes})
	if err != nil {
		return nil, err
	}
	return d, nil
}

// cut chooses a line that divides a box, and gives the parts. A small box is all line.
func (d *direct) cut(b box) (line box, parts []box) {
	const mostUncut = 12 // unknowns
	if b.width(0)*b.width(1)*d.Block <= mostUncut {
		return b, nil
	}
	longer := 0
	if b.width(1) > b.width(0) {
		longer = 1
	}
	for _, axis := range [...]int{longer, 1 - longer} {
		at, nodes := (b.low[axis]+b.high[axis])/2, d.Nodes[axis]
		isRing := d.Periodic[axis] && b.width(axis) == nodes
		nearEdge := !d.Periodic[axis] && (at < EdgeReach || at >= nodes-EdgeReach)
		if b.width(axis) < 3 || nearEdge {
			continue
		}
		if isRing {
			at = 0
		}
		line, before, after := b, b, b
		line.low[axis], line.high[axis] = at, at+1
		before.high[axis] = at
		after.low[axis] = at + 1
		if isRing {
			return line, []box{after}
		}
		return line, []box{before, after}
	}
	return b, nil
}

// dissect eliminates the unknowns of a box.
func (d *direct) dissect(b box) (update, error) {
	line, parts := d.cut(b)
	updates := make([]update, len(parts))
	for i, part := range parts {
		var err error
		updates[i], err = d.dissect(part)
		if err != nil {
			return update{}, err
		}
	}
	if err := d.interrupted(); err != nil {
		return update{}, err
	}
	f := d.newFront(line, b)
	schur := d.assemble(&f, updates)
	if !f.eliminate(schur) {
		return update{}, ErrSingular
	}
	d.fronts = append(d.fronts, f)
	return update{f.later, schur}, nil
}

// newFront lists the unknowns of a line, and those around its box, and notes their places.
func (d *direct) newFront(line, b box) front {
	unknowns := make([]int32, 0, (line.width(0)*line.width(1)+2*(b.width(1)+min(b.width(0), d.Nodes[1]))+4)*d.Block)
	add := func(x, y int) {
		first := (y*d.Nodes[0] + x) * d.Block
		if d.places[first] > 0 {
			return
		}
		for i := first; i < first+d.Block; i++ {
			unknowns = append(unknowns, int32(i))
			d.places[i] = int32(len(unknowns))
		}
	}
	for y := line.low[1]; y < line.high[1]; y++ {
		for x := line.low[0]; x < line.high[0]; x++ {
			add(x, y)
		}
	}
	own := len(unknowns)
	for axis := range 2 {
		other := 1 - axis
		for _, side := range [...]int{b.low[axis] - 1, b.high[axis]} {
			var at [2]int
			at[axis] = d.wrap(axis, side)
			if at[axis] < 0 || b.width(axis) == d.Nodes[axis] {
				continue
			}
			for along := b.low[other] - 1; along <= b.high[other]; along++ {
				at[other] = d.wrap(other, along)
				if at[other] >= 0 {
					add(at[0], at[1])
				}
			}
		}
	}
	return front{own: unknowns[:own], later: unknowns[own:]}
}

// wrap is the node at an index that may be one beyond an end, or −1 if there is none.
func (g Grid) wrap(axis, index int) int {
	nodes := g.Nodes[axis]
	if (index < 0 || index == nodes) && !g.Periodic[axis] {
		return -1
	}
	return (index + nodes) % nodes
}

// assemble fills a front from the matrix and the updates, forgets its places, and returns A₂₂.
func (d *direct) assemble(f *front, updates []update) (schur []float64) {
	own, later := len(f.own), len(f.later)
	kept := make([]float64, own*(own+2*later))
	f.upper, f.lower = kept[:own*(own+later)], kept[own*(own+later):]
	schur = make([]float64, later*later)
	add := func(row, column int, value float64) {
		switch {
		case row < own:
			f.upper[row*(own+later)+column] += value
		case column < own:
			f.lower[(row-own)*own+column] += value
		default:
			schur[(row-own)*later+column-own] += value
		}
	}
	all := f.own[:own+later]
	for row, i := range all {
		columns, values := d.Row(int(i))
		for k, j := range columns {
			if column := int(d.places[j]) - 1; column >= 0 && min(row, column) < own {
				add(row, column, d.scales[i]*values[k])
			}
		}
	}
	for _, u := range updates {
		for row, i := range u.unknowns {
			for column, j := range u.unknowns {
				add(int(d.places[i])-1, int(d.places[j])-1, u.cells[row*len(u.unknowns)+column])
			}
		}
	}
	for _, i := range all {
		d.places[i] = 0
	}
	return schur
}

// eliminate reports whether A₁₁ has an inverse.
func (f *front) eliminate(schur []float64) bool {
	lapack := gonum.Implementation{}
	own, later := len(f.own), len(f.later)
	stride := own + later
	f.pivots = make([]int, own)
	if !lapack.Dgetrf(own, own, f.upper, stride, f.pivots) {
		return false
	}
	if later > 0 {
		lapack.Dgetrs(blas.NoTrans, own, later, f.upper, stride, f.pivots, f.upper[own:], stride)
		blasgonum.Implementation{}.Dgemm(blas.NoTrans, blas.NoTrans, later, later, own, -1, f.lower, own, f.upper[own:], stride, 1, schur, later)
	}
	return true
}

// solve overwrites the right-hand side with the solution.
func (d *direct) solve(x []float64) {
	for i, scale := range d.scales {
		x[i] *= scale
	}
	for k := range d.fronts {
		f := &d.fronts[k]
		y := d.gather(x, f.own)
		f.solveOwn(y)
		for row, i := range f.own {
			x[i] = y[row]
		}
		for row, i := range f.later {
			x[i] -= numeric.Dot(y, f.lower[row*len(y):])
		}
	}
	for k := len(d.fronts) - 1; k >= 0; k-- {
		f := &d.fronts[k]
		y := d.gather(x, f.later)
		for row, i := range f.own {
			x[i] -= numeric.Dot(y, f.upper[row*(len(f.own)+len(y))+len(f.own):])
		}
	}
}

func (d *direct) gather(x []float64, unknowns []int32) []float64 {
	d.work = d.work[:0]
	for _, i := range unknowns {
		d.work = append(d.work, x[i])
	}
	return d.work
}

// solveOwn multiplies y by A₁₁⁻¹.
func (f *front) solveOwn(y []float64) {
	stride := len(f.own) + len(f.later)
	for row, pivot := range f.pivots {
		y[row], y[pivot] = y[pivot], y[row]
		y[row] -= numeric.Dot(y[:row], f.upper[row*stride:])
	}
	for row := len(y) - 1; row >= 0; row-- {
		cells := f.upper[row*stride+row:]
		y[row] = (y[row] - numeric.Dot(y[row+1:], cells[1:])) / cells[0]
	}
}
