package sparse

import (
	"math"

	"gonum.org/v1/gonum/lapack/gonum"

	"github.com/simsh/simsh/engine/internal/numeric"
)

// level is one grid of a multigrid V-cycle. It smooths by Gauss–Seidel on whole nodes, and its coarse matrix is Galerkin's,
// R·A·P, which carries the boundaries, the fixed regions and the coefficients down with no knowledge of them.
type level struct {
	*Matrix
	inverses []float64 // of each node's block on the diagonal
	direct   *direct   // on the coarsest level

	coarse                     *level // nil if smoothing is enough
	prolong, restrict          Rows
	residual, coarseB, coarseX []float64
}

// isNarrow reports whether factoring costs little for each node.
func (g Grid) isNarrow() bool { return min(g.Nodes[0], g.Nodes[1]) <= 12 }

func newLevel(m *Matrix, interrupted func() error) (*level, error) {
	var axes [2]axis
	for a := range axes {
		axes[a] = finestAxis(m.Nodes[a], m.Periodic[a])
	}
	return buildLevel(m, axes, interrupted)
}

func buildLevel(m *Matrix, axes [2]axis, interrupted func() error) (l *level, err error) {
	// Where the neighbours weigh no more than this share of a node, as in a short implicit step, errors do not travel far.
	const weakCoupling = 0.8
	l = &level{Matrix: m}
	if m.isNarrow() {
		l.direct, err = factor(m, interrupted)
		return l, err
	}
	if err := interrupted(); err != nil {
		return nil, err
	}
	coupling, err := l.invertBlocks()
	if err != nil || coupling <= weakCoupling {
		return l, err
	}
	coarse, axes := l.coarsen(axes)
	l.residual = make([]float64, m.Len())
	l.coarseB = make([]float64, coarse.Len())
	l.coarseX = make([]float64, coarse.Len())
	l.coarse, err = buildLevel(coarse, axes, interrupted)
	return l, err
}

// invertBlocks returns a bound on the factor by which a sweep of Jacobi's method multiplies the error.
func (l *level) invertBlocks() (coupling float64, _ error) {
	n := l.Block
	l.inverses = make([]float64, l.Len()*n)
	outside, pivots, work := make([]float64, n), make([]int, n), make([]float64, n)
	for first := 0; first < l.Len(); first += n {
		block := l.inverses[first*n:][:n*n]
		clear(outside)
		for row := range n {
			columns, values := l.Row(first + row)
			for k, column := range columns {
				if c := int(column) - first; c >= 0 && c < n {
					block[row*n+c] = values[k]
				} else {
					outside[row] += math.Abs(values[k])
				}
			}
		}
		if !invert(block, pivots, work) {
			return 0, ErrSingular
		}
		for row := range n {
			sum := 0.0
			for c, weight := range outside {
				sum += math.Abs(block[row*n+c]) * weight
			}
			coupling = max(coupling, sum)
		}
	}
	return coupling, nil
}

func invert(block []float64, pivots []int, work []float64) bool {
	n := len(pivots)
	if n == 1 {
		block[0] = 1 / block[0]
		return !math.IsInf(block[0], 0)
	}
	lapack := gonum.Implementation{}
	return lapack.Dgetf2(n, n, block, n, pivots) && lapack.Dgetri(n, block, n, pivots, work, n)
}

// cycle writes to x an approximate solution of A·x = b.
func (l *level) cycle(x, b []float64) {
	if l.direct != nil {
		copy(x, b)
		l.direct.solve(x)
		return
	}
	clear(x)
	l.smooth(x, b, 0, 1)
	if l.coarse != nil {
		for i := range l.residual {
			l.residual[i] = b[i] - l.Dot(i, x)
		}
		l.restrict.multiply(l.coarseB, l.residual)
		l.coarse.cycle(l.coarseX, l.coarseB)
		for i := range x {
			x[i] += l.prolong.Dot(i, l.coarseX)
		}
	}
	l.smooth(x, b, l.Size()-1, -1)
}

// smooth visits every node, from one end in steps of 1 or −1.
func (l *level) smooth(x, b []float64, node, step int) {
	n := l.Block
	residual := make([]float64, n)
	for range l.Size() {
		first := node * n
		for row := range residual {
			residual[row] = b[first+row] - l.Dot(first+row, x)
		}
		for row := range residual {
			x[first+row] += numeric.Dot(residual, l.inverses[(first+row)*n:])
		}
		node += step
	}
}
