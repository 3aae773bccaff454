package constraint

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/simsh/simsh/engine/internal/parallel"
	"github.com/simsh/simsh/engine/vec"
)

type teamPool struct{ *parallel.Team }

func (c teamPool) ParallelFor(blocks int, task parallel.Task) { c.Run(blocks, task) }

// randomPile is bodies in a row, each touching some of the next few, and the same problem for a Solver.
func randomPile(seed uint64) (*PileSolver, *Solver) {
	random := rand.New(rand.NewPCG(seed, 0))
	vector := func() vec.Vec3 { return vec.XYZ(random.NormFloat64(), random.NormFloat64(), random.NormFloat64()) }
	pile, s, bodies := &PileSolver{}, &Solver{}, 2+random.Int32N(300)
	pile.Reset(int(bodies))
	s.Reset()
	var points []Point
	for body := int32(1); body <= bodies; body++ {
		inverseMass, compliance := math.Pow(10, random.Float64()), new(vec.Turn(vector()).Matrix()).Stretch(vector().Abs())
		pile.SetBody(s.AddBody(inverseMass, compliance), inverseMass, &compliance)
		for range 1 + random.IntN(4) {
			p := Point{A: body, B: body + 1 + random.Int32N(20), Axes: vec.Turn(vector()).Matrix(), LeverA: vector(), LeverB: vector(),
				Friction: 0.1 + random.Float64(), Target: vector(), Lambda: vector().Abs(), Applied: vector()}
			if p.B > bodies {
				p.B = Ground
			}
			if random.IntN(2) == 0 {
				p.A, p.B = p.B, p.A
			}
			pile.AddContact(p.A, p.B)
			points = append(points, p)
		}
	}
	for parity := range 2 {
		for i := parity; i < len(pile.blocks); i += 2 {
			b := &pile.blocks[i]
			b.Clear()
			for _, p := range points[b.First:b.End] {
				b.Add(&p)
				for axis := range 3 {
					along := p.Axes.Column(axis)
					row := s.AddRow(p.A, p.B, &Jacobian{along, p.LeverA.Cross(along), p.LeverB.Cross(along)})
					row.Target = p.Target.At(axis)
					row.Lambda = p.Lambda.At(axis)
					row.Applied = p.Applied.At(axis)
					if axis == 0 {
						row.Least, row.Friction = 0, p.Friction
					}
				}
			}
		}
	}
	return pile, s
}

func checkChanges(t *testing.T, got, want []Motion, tolerance float64) {
	t.Helper()
	for body := range want {
		if off := got[body].Linear.Sub(want[body].Linear).Len() + got[body].Angular.Sub(want[body].Angular).Len(); !(off <= tolerance) {
			t.Fatalf("body %d changes by %v, want %v", body, got[body], want[body])
		}
	}
}

func TestAPileSweepsAsASolverDoes(t *testing.T) {
	for seed := range uint64(30) {
		pile, s := randomPile(seed)
		pile.Solve(teamPool{parallel.NewTeam(1 + int(seed%4))}, 0, 10)
		s.Solve(0, 10)
		checkChanges(t, pile.Change, s.Change, 1e-9)

		var rows []Row
		for parity := range 2 {
			for i := parity; i < len(pile.blocks); i += 2 {
				b := &pile.blocks[i]
				b.Measure()
				for point := range b.End - b.First {
					row := s.Rows[3*len(rows)]
					if lambda, change := b.Result(point); math.Abs(lambda.X-row.Lambda)+math.Abs(change.X-row.Target+s.residual(&row)) > 1e-9 {
						t.Fatalf("seed %d: a point has λ = %g, want %g, or the wrong rate", seed, lambda.X, row.Lambda)
					}
					b.Retarget(point, -row.Target)
					row.Target, row.Lambda, row.Applied, row.Friction = -row.Target, 0, 0, 0
					rows = append(rows, row)
				}
			}
		}
		s.Rows = rows
		pile.SolvePositions(teamPool{parallel.NewTeam(2)}, 0, 10)
		s.Solve(0, 10)
		checkChanges(t, pile.Change, s.Change, 1e-9)
	}
}

func TestPlainKernelsMatchTheFastOnes(t *testing.T) {
	for seed := range uint64(10) {
		pile, _ := randomPile(seed)
		pile.resetChange()
		fast, plain, change := pile.blocks[0].bundles, slices.Clone(pile.blocks[0].bundles), slices.Clone(pile.Change)
		for _, k := range []kernel{warmStart, sweep, sweep, sweepNormals, sweep, measure} {
			got := sums{beta: numbers{0.3, 0.3, 0.3, 0.3}}
			want := got
			k.run(fast, pile.Change, &got)
			k.runPlain(plain, change, &want)
			const fused = 1e-10 // the bits are the same unless the compiler fuses multiplications with additions
			checkChanges(t, pile.Change, change, fused)
			for lane := range lanes {
				off := math.Abs(got.energy[lane]-want.energy[lane]) + math.Abs(got.largest[lane]-want.largest[lane])
				for i := range fast {
					off += fast[i].step.at(lane).Sub(plain[i].step.at(lane)).Len() + fast[i].lambda.at(lane).Sub(plain[i].lambda.at(lane)).Len()
				}
				if !(off <= fused) {
					t.Fatalf("seed %d: kernel %d is off by %g in lane %d", seed, k, off, lane)
				}
			}
		}
	}
}
