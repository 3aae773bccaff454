package constraint

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/simsh/simsh/engine/vec"
)

func TestRandomProblemsMeetTheirConditions(t *testing.T) {
	for seed := range uint64(200) {
		random := rand.New(rand.NewPCG(seed, 0))
		vector := func() vec.Vec3 { return vec.XYZ(random.NormFloat64(), random.NormFloat64(), random.NormFloat64()) }
		var s Solver
		s.Reset()
		bodies := 2 + random.Int32N(12)
		wanted := make([]Motion, bodies+1) // a motion that meets every row, so that the problem has an answer
		for range bodies {
			wanted[s.AddBody(math.Pow(10, 2*random.Float64()-1), vec.Identity())] = Motion{vector(), vector()}
		}
		for range 4 * bodies {
			row := Row{A: 1 + random.Int32N(bodies), Jacobian: Jacobian{vector().Unit(), vector(), vector()}, Most: math.Inf(1)}
			row.B = random.Int32N(row.A)
			row.Target = row.Along(&wanted[row.A], &wanted[row.B])
			if random.IntN(2) == 0 {
				row.Least = math.Inf(-1)
			}
			s.Rows = append(s.Rows, row)
		}
		s.Solve(1e-14, 2000)
		for i := range s.Rows {
			row := &s.Rows[i]
			if slack := -s.residual(row); slack < -1e-9 || row.Lambda < row.Least || slack > 1e-9 && row.Lambda > row.Least {
				t.Fatalf("seed %d, row %d: slack %g with λ = %g, least %g", seed, i, slack, row.Lambda, row.Least)
			}
		}
	}
}
