package sparse

import (
	"errors"
	"math"
	"math/rand/v2"
	"testing"
)

func never() error { return nil }

// stencilMatrix has an entry for each pair of unknowns that the package allows to be coupled.
func stencilMatrix(g Grid, block int, fixed func(x, y int) bool, entry func(x, y, dx, dy int, same bool) float64) *Matrix {
	m := &Matrix{Grid: g, Block: block, Fixed: make([]bool, g.Size()*block)}
	m.eachUnknown(func(i, x, y, _ int) { m.Fixed[i] = fixed(x, y) })
	reach := func(axis, index int) (low, high int) {
		if g.Periodic[axis] {
			return -1, 1
		}
		most := 1
		if index == 0 || index == g.Nodes[axis]-1 {
			most = EdgeReach
		}
		return max(-most, -index), min(most, g.Nodes[axis]-1-index)
	}
	b := NewBuilder(len(m.Fixed), len(m.Fixed), 0)
	m.eachUnknown(func(i, x, y, c int) {
		defer b.EndRow()
		if m.Fixed[i] {
			b.Add(i, 1)
			return
		}
		left, right := reach(0, x)
		down, up := reach(1, y)
		for dy := down; dy <= up; dy++ {
			for dx := left; dx <= right; dx++ {
				for other := range block {
					if j := (g.wrap(1, y+dy)*g.Nodes[0]+g.wrap(0, x+dx))*block + other; !m.Fixed[j] {
						b.Add(j, entry(x, y, dx, dy, other == c))
					}
				}
			}
		}
	})
	m.Rows = b.Rows
	return m
}

// solveKnown solves for a random solution, and returns the largest error.
func solveKnown(t *testing.T, s *Solver) (largest float64) {
	t.Helper()
	random := rand.New(rand.NewPCG(1, 2))
	want, x := make([]float64, s.matrix.Len()), make([]float64, s.matrix.Len())
	for i := range want {
		want[i] = random.Float64()
	}
	s.matrix.multiply(x, want)
	if err := s.Solve(x, 1e-12); err != nil {
		t.Fatal(err)
	}
	for i := range x {
		largest = max(largest, math.Abs(x[i]-want[i]))
	}
	return largest
}

func TestRandomMatricesOnAnyGrid(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 150 {
		g := Grid{[2]int{2 + random.IntN(22), 1 + random.IntN(22)}, [2]bool{random.IntN(2) == 0, random.IntN(2) == 0}}
		m := stencilMatrix(g, 1+random.IntN(3),
			func(_, _ int) bool { return random.IntN(10) == 0 },
			func(_, _, _, _ int, _ bool) float64 { return random.NormFloat64() })
		if off := solveKnown(t, NewSolver(m, never)); !(off < 1e-6) {
			t.Errorf("%v with blocks of %d is off by %g", g, m.Block, off)
		}
	}
}

// laplacian has the conductivities kx and ky, and a diagonal that is larger by shift.
func laplacian(kx, ky, shift float64) func(x, y, dx, dy int, same bool) float64 {
	return func(_, _, dx, dy int, _ bool) float64 {
		return map[[2]int]float64{{0, 0}: 2*kx + 2*ky + shift, {-1, 0}: -kx, {1, 0}: -kx, {0, -1}: -ky, {0, 1}: -ky}[[2]int{dx, dy}]
	}
}

func TestMultigridTakesFewIterationsAtAnySize(t *testing.T) {
	for _, n := range []int{33, 66, 131} {
		edge := func(x, y int) bool { return min(x, y) == 0 || max(x, y) == n-1 }
		plate := func(x, y int) bool { return edge(x, y) || x == n/2|1 && y > n/4 && y < n/2 }
		nowhere := func(_, _ int) bool { return false }
		square := Grid{Nodes: [2]int{n, n}}
		for name, m := range map[string]*Matrix{
			"a box":        stencilMatrix(square, 1, edge, laplacian(1, 1, 0)),
			"a thin plate": stencilMatrix(square, 1, plate, laplacian(1, 1, 0)),
			"anisotropy":   stencilMatrix(square, 1, edge, laplacian(1, 300, 0)),
			"a torus":      stencilMatrix(Grid{square.Nodes, [2]bool{true, true}}, 1, nowhere, laplacian(1, 1, 1e-5)),
		} {
			s := NewSolver(m, never)
			if off := solveKnown(t, s); !(off < 1e-8) || s.direct != nil || s.iterations > 14 {
				t.Errorf("%s of %d: off by %g after %d iterations; direct: %v", name, n, off, s.iterations, s.direct != nil)
			}
		}
	}
}

func TestFailuresAreReported(t *testing.T) {
	nowhere := func(_, _ int) bool { return false }
	g := Grid{Nodes: [2]int{20, 20}}
	x := make([]float64, g.Size())
	x[0] = 1
	if err := NewSolver(stencilMatrix(g, 1, nowhere, laplacian(0, 0, 0)), never).Solve(x, 1e-6); !errors.Is(err, ErrSingular) {
		t.Errorf("a matrix of zeros gives %v", err)
	}
	stop := errors.New("stop")
	if err := NewSolver(stencilMatrix(g, 1, nowhere, laplacian(1, 1, 0)), func() error { return stop }).Solve(x, 1e-6); !errors.Is(err, stop) {
		t.Errorf("an interrupt gives %v", err)
	}
}
