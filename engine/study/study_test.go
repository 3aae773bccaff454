package study_test

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/simsh/simsh/engine"
	"github.com/simsh/simsh/engine/equation"
	"github.com/simsh/simsh/engine/integrate"
	"github.com/simsh/simsh/engine/study"
)

// subject is an equation whose first variable is measured.
type subject struct {
	*equation.ODE
	t      *testing.T
	warned strings.Builder
}

func newSubject(t *testing.T, rate func(t float64, y, dydt []float64), start ...float64) *subject {
	var variables []equation.Variable
	for i, value := range start {
		variables = append(variables, equation.Variable{Name: fmt.Sprint("y", i), Value: value})
	}
	ode, err := equation.NewODE(func(t float64, y, dydt []float64) error { rate(t, y, dydt); return nil }, variables...)
	must(t, err)
	s := &subject{ODE: ode, t: t}
	ode.Log = slog.New(slog.NewTextHandler(&s.warned, nil))
	return s
}

// particle obeys x″ = a(t, x, v).
func particle(t *testing.T, x, v float64, a func(t, x, v float64) float64) *subject {
	s := newSubject(t, func(t float64, y, dydt []float64) { dydt[0], dydt[1] = y[1], a(t, y[0], y[1]) }, x, v)
	must(t, s.SetVelocities(equation.Pair{Position: 0, Velocity: 1}))
	return s
}

func oscillator(t *testing.T) *subject {
	return particle(t, 1, 0, func(_, x, _ float64) float64 { return -x })
}

func falling(t *testing.T, v float64) *subject {
	return particle(t, 0, v, func(_, _, _ float64) float64 { return -9.8 })
}

func lorenz(t *testing.T) *subject {
	return newSubject(t, func(_ float64, y, dydt []float64) {
		dydt[0], dydt[1], dydt[2] = 10*(y[1]-y[0]), y[0]*(28-y[2])-y[1], y[0]*y[1]-8.0/3*y[2]
	}, 1, 1, 1)
}

// stiff has the solution cos t, to which all others rush.
func stiff(t *testing.T, rate float64) *subject {
	return newSubject(t, func(t float64, y, dydt []float64) { dydt[0] = -rate*(y[0]-math.Cos(t)) - math.Sin(t) }, 1)
}

func methods(names string) (found []*integrate.Method) {
	for name := range strings.FieldsSeq(names) {
		found = append(found, integrate.Find(integrate.Methods(), name))
	}
	return found
}

func (s *subject) with(name string, dt float64) *subject {
	must(s.t, errors.Join(s.SetIntegrator(methods(name)[0]), s.SetDT(dt)))
	return s
}

// damped multiplies the velocity by a factor of dt once a frame.
func (s *subject) damped(factor func(dt float64) float64) *subject {
	s.On(engine.Update, func() error { return s.State.Set(1, s.State.Values()[1]*factor(s.DT())) })
	return s
}

func (s *subject) stoppedAtZero() *subject {
	_, err := s.When(func() (float64, error) { return s.State.Values()[0], nil }, func() error { s.Stop(); return nil }, -1)
	must(s.t, err)
	return s
}

func (s *subject) spec(duration float64, exact func(float64) float64) study.Spec {
	spec := study.Spec{Duration: duration, Measure: func() (study.Reading, error) { return study.Number(s.State.Values()[0]), nil }}
	if exact != nil {
		spec.Exact = func(t float64) (study.Reading, error) { return study.Number(exact(t)), nil }
	}
	return spec
}

func (s *subject) compare(spec study.Spec, names string) *study.Comparison {
	s.t.Helper()
	c, err := study.Compare(s.t.Context(), s.Model, spec, methods(names)...)
	must(s.t, err)
	s.t.Log("\n", c)
	return c
}

func (s *subject) quiet() {
	s.t.Helper()
	if s.warned.Len() > 0 {
		s.t.Errorf("warned: %s", s.warned.String())
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s is %.10g, want %.10g within %g", what, got, want, tolerance)
	}
}

func says(t *testing.T, got any, want string) {
	t.Helper()
	if text := strings.Join(strings.Fields(fmt.Sprint(got)), " "); !strings.Contains(text, want) {
		t.Errorf("got %q, want %q in it", text, want)
	}
}

func parabola(t float64) float64 { return -4.9 * t * t }

func TestCompareFindsEulersError(t *testing.T) {
	for _, exact := range []func(float64) float64{parabola, nil} {
		s := falling(t, 0).with("heun", 0.1)
		c := s.compare(s.spec(2, exact), "")
		// Euler lags by g·t·dt/2, and semi-implicit Euler leads by as much.
		for i, want := range []float64{0.98, 0.98, 0, 0, 0} {
			near(t, c.Trials[i].Method.Name, c.Trials[i].Error, want, 1e-12)
		}
		says(t, c.Trials[3].Remark(), "only round-off")
		s.quiet()
	}
}

func TestDefaultMethodsAreThoseAccepted(t *testing.T) {
	s := stiff(t, 1)
	says(t, s.compare(s.spec(1, math.Cos), "").Table().Columns[0].Text, "[euler midpoint rk4]")
	_, err := study.Compare(t.Context(), s.Model, s.spec(1, nil), integrate.Verlet())
	says(t, err, "velocities")
}

func TestStudyGoesOnAfterABlowUp(t *testing.T) {
	for _, exact := range []func(float64) float64{math.Cos, nil} {
		s := stiff(t, 1e7).with("euler", 0.01)
		c := s.compare(s.spec(2, exact), "euler backward_euler")
		says(t, c, "blew up at t =")
		if !math.IsInf(c.Trials[0].Error, 1) {
			t.Errorf("Euler's error is %g", c.Trials[0].Error)
		}
		near(t, "the implicit error", c.Trials[1].Error, 0.01/2/1e7, 2e-11)
		s.quiet()
	}
}

func TestCompareRunsThatStop(t *testing.T) {
	s := falling(t, 9.8).with("rk4", 0.3).stoppedAtZero()
	c := s.compare(s.spec(100, nil), "euler rk4")
	near(t, "the stop", c.Trials[1].End, 2, 1e-9)
	near(t, "RK4's error", c.Trials[1].Error, 0, 1e-12)
	near(t, "Euler's error", c.Trials[0].Error, 9.8*1.8*0.3/2, 1e-9)
	says(t, c, "count only until then")

	// Euler has a falling speed right at each time, but not the time of landing.
	spec := s.spec(100, nil)
	spec.Measure = func() (study.Reading, error) { return study.Number(9.8 * s.Time()), nil }
	says(t, s.compare(spec, "euler"), "and in the reference run at 19.6.")
}

func TestCompareSeparatesHooksFromIntegrators(t *testing.T) {
	s := oscillator(t).damped(func(float64) float64 { return 0.999 })
	near(t, "RK4's error", s.compare(s.spec(5, nil), "rk4").Trials[0].Error, 0, 1e-9)
	says(t, &s.warned, "The physics itself depends on dt")
}

func TestCompareDoubtsAChaoticReference(t *testing.T) {
	s := lorenz(t)
	if s.compare(s.spec(60, nil), "rk4").Reference.DependsOnDT {
		t.Error("chaos was taken for a hook")
	}
	says(t, &s.warned, "is itself uncertain")
}

func TestStrayStateIsNoticed(t *testing.T) {
	kick := 1.0
	s := oscillator(t)
	_, err := s.At(0.5, func() error { defer func() { kick = 0 }(); return s.State.Set(1, kick) })
	must(t, err)
	s.compare(s.spec(1, math.Cos), "euler rk4")
	says(t, &s.warned, "The same run twice gave two answers")
}

func TestWrongFunctionsAreToldSo(t *testing.T) {
	s := oscillator(t)
	constant := func(r study.Reading) func() (study.Reading, error) {
		return func() (study.Reading, error) { return r, nil }
	}
	for want, change := range map[string]func(*study.Spec){
		"measure returned NaN at the start": func(spec *study.Spec) { spec.Measure = constant(study.Number(math.NaN())) },
		"measure returned NaN in every run": func(spec *study.Spec) {
			spec.Measure = func() (study.Reading, error) { return study.Number(math.Sqrt(s.State.Values()[0])), nil }
		},
		"must keep to one kind": func(spec *study.Spec) {
			spec.Measure = func() (study.Reading, error) { return study.Reading{IsVec: s.Time() > 1}, nil }
		},
		"exact returned a number but measure returns a vec": func(spec *study.Spec) { spec.Measure = constant(study.Reading{IsVec: true}) },
		"exact returned NaN at t = 1.01":                    func(spec *study.Spec) { spec.Exact = s.spec(0, math.Acos).Exact },
		"a study keeps at most":                             func(spec *study.Spec) { spec.Duration = 1e12 },
	} {
		spec := s.spec(2, math.Cos)
		change(&spec)
		_, err := study.Compare(t.Context(), s.Model, spec)
		says(t, err, want)
	}
	s.compare(s.spec(2, math.Sin), "rk4")
	says(t, &s.warned, "At t = 0 exact is 0 but the measure is 1")
}

func TestMapsAreRefused(t *testing.T) {
	m, err := equation.NewMap(func(int, []float64, []float64) error { return nil }, equation.Variable{Name: "x"})
	must(t, err)
	_, err = study.Check(t.Context(), m.Model, study.Spec{})
	says(t, err, "has no integrator")
}

func TestModelIsLeftAsItWas(t *testing.T) {
	broken := errors.New("broken")
	for _, calls := range []int{1, 40, 700, math.MaxInt} {
		for _, interrupt := range []bool{false, true} {
			s := oscillator(t).with("heun", 0.5)
			s.On(engine.Init, func() error { return errors.Join(s.SetDT(0.02), s.SetRTol(1e-5)) })
			ctx, cancel := context.WithCancel(t.Context())
			spec, count := s.spec(2, nil), 0
			var progress []float64
			spec.Progress = func(fraction float64) { progress = append(progress, fraction) }
			spec.Measure = func() (study.Reading, error) {
				count++
				if count == calls && !interrupt {
					return study.Reading{}, broken
				} else if count == calls {
					cancel()
				}
				return study.Number(s.State.Values()[0]), nil
			}
			_, err := study.Converge(ctx, s.Model, spec, nil)
			cancel()
			if failed := errors.Is(err, broken) || errors.Is(err, context.Canceled); failed != (calls < math.MaxInt) {
				t.Errorf("after %d calls: %v", calls, err)
			}
			says(t, fmt.Sprintln(s.Integrator().Name, s.DT(), s.RTol(), s.ATol(), s.Time(), s.State.Values()), "heun 0.02 1e-05 1e-12 0 [1 0]")
			if !slices.IsSorted(progress) || slices.Index(progress, 1) != len(progress)-1 {
				t.Errorf("progress went %v", progress)
			}
			before := count
			must(t, s.Run(t.Context(), 1))
			if count != before {
				t.Error("the study still measures")
			}
		}
	}
}
