package pde

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/simsh/simsh/engine/integrate"
)

// newModel has a rate that is a function of the named fields.
func newModel(t testing.TB, d Definition, names []string, rate func(fields, rates []float64)) *PDE {
	t.Helper()
	p, err := New(d)
	if err != nil {
		t.Fatal(err)
	}
	r := &Rule{}
	r.Apply = func() (err error) {
		columns, fields, rates := make([]*Column, len(names)), make([]float64, len(names)), make([]float64, len(d.Variables))
		for i, name := range names {
			field, _ := p.FindField(name)
			if columns[i], err = r.Column(field); err != nil {
				return err
			}
		}
		for node := range r.Nodes {
			for i, column := range columns {
				fields[i] = column.Values()[node]
			}
			rate(fields, rates)
			for v, rate := range rates {
				r.Results[v*r.Nodes+node] = rate
			}
		}
		return nil
	}
	p.SetRate(r)
	if err := p.Start(); err != nil {
		t.Fatal(err)
	}
	return p
}

func TestTheJacobianIsThatOfTheRate(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	noise := Source{Func: func(_, _, _ float64) (float64, error) { return random.Float64(), nil }}
	smooth := Source{Func: func(_, x, y float64) (float64, error) { return x - y*y, nil }}
	for range 40 {
		d := Definition{
			Grid:      Grid{{High: 1, Cells: 2 + random.IntN(5)}, {Low: -1, High: 1, Cells: 2 + random.IntN(5)}},
			Variables: []Variable{{Name: "u", Start: noise}, {Name: "v", Start: noise}},
		}
		for axis := range 2 {
			periodic := random.IntN(3) == 0
			for side := range 4 {
				c := Condition{Value + ConditionKind(random.IntN(2)), []Source{{Constant: 0.5}, smooth}[random.IntN(2)]}
				if periodic {
					c.Kind = Periodic
				}
				d.Variables[side/2].Boundary[axis][side%2] = c
			}
		}
		p := newModel(t, d, []string{"u", "v", "u_xx", "v_yy", "u_xy", "v_x", "u_y_forward", "v_x_backward", "y"}, func(f, rates []float64) {
			rates[0] = f[0]*f[3] + f[4] + f[5]*f[6] + f[8]
			rates[1] = f[2]*f[8] + f[4]*f[1] + math.Sin(f[7])
		})
		y := p.flow.Values()
		jacobian, err := p.Jacobian(0, y)
		if err != nil {
			t.Fatal(err)
		}
		const h = 1e-6
		s, direction := &steadySolver{PDE: p, y: y}, make([]float64, len(y))
		for i := range direction {
			direction[i] = random.NormFloat64()
		}
		ahead, _ := p.freeRates(s.moved(h, direction))
		behind, _ := p.freeRates(s.moved(-h, direction))
		for entry := range y {
			got, want := jacobian.Dot(p.row(entry), direction), (ahead[entry]-behind[entry])/(2*h)
			if !(math.Abs(got-want) < 1e-4*(1+math.Abs(want))) {
				t.Fatalf("%v, %s: got %g, want %g", p.Grid, p.describe(entry), got, want)
			}
		}
	}
}

// box is u_t = ∇²u + 1 on the unit square, with cold sides.
func box(t testing.TB, cells int) *PDE {
	side := Axis{High: 1, Cells: cells}
	cold := [2]Condition{{Kind: Value}, {Kind: Value}}
	d := Definition{Grid: Grid{side, side}, Variables: []Variable{{Name: "u", Boundary: Boundary{cold, cold}}}}
	return newModel(t, d, []string{"u_xx", "u_yy"}, func(f, rates []float64) { rates[0] = f[0] + f[1] + 1 })
}

func TestAnInterruptedSolveChangesNothing(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for method := range SteadyMethodNames {
		p := box(t, 40)
		_, err := p.Steady(ctx, SteadyOptions{Method: SteadyMethod(method), Tolerance: 1e-10})
		if middle, _ := p.Value(0, 0.5, 0.5); err == nil || middle != 0 {
			t.Errorf("%s gives %v, and leaves %g", SteadyMethod(method), err, middle)
		}
	}
}

func reportPerCell(b *testing.B, cells int) {
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*cells*cells), "ns/cell")
}

// BenchmarkPoisson should take about the same time for each cell at any size.
func BenchmarkPoisson(b *testing.B) {
	for _, cells := range []int{128, 256, 512, 1024} {
		b.Run(fmt.Sprint(cells), func(b *testing.B) {
			for b.Loop() {
				if _, err := box(b, cells).Steady(b.Context(), SteadyOptions{Tolerance: 1e-10}); err != nil {
					b.Fatal(err)
				}
			}
			reportPerCell(b, cells)
		})
	}
}

func BenchmarkImplicitFrame(b *testing.B) {
	for _, method := range []*integrate.Method{integrate.BackwardEuler(), integrate.Radau5()} {
		for _, cells := range []int{64, 128} {
			b.Run(fmt.Sprint(method.Name, "/", cells), func(b *testing.B) {
				p := box(b, cells)
				if _, err := p.Steady(b.Context(), SteadyOptions{Tolerance: 1e-10}); err != nil {
					b.Fatal(err)
				}
				warm := Source{Func: func(_, x, y float64) (float64, error) {
					steady, err := p.Value(0, x, y)
					return steady + math.Sin(math.Pi*x)*math.Sin(math.Pi*y), err
				}}
				if err := errors.Join(p.Set(0, warm), p.SetIntegrator(method)); err != nil {
					b.Fatal(err)
				}
				for b.Loop() {
					if err := errors.Join(p.Reset(b.Context()), p.Step(b.Context(), 1)); err != nil {
						b.Fatal(err)
					}
				}
				reportPerCell(b, cells)
			})
		}
	}
}
