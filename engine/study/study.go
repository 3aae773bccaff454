// Package study tells a model's physics from its integrator's error, by running it again in other ways.
//
// Every study runs the model from its start and leaves it reset, with its settings and its recordings as they were, also after
// an error or the end of its context.
package study

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/simsh/simsh/engine"
	"github.com/simsh/simsh/engine/integrate"
	"github.com/simsh/simsh/engine/vec"
)

// Reading is a number, held in Value.X, or a vector.
type Reading struct {
	Value vec.Vec3
	IsVec bool
}

// Number is the reading of a number.
func Number(x float64) Reading { return Reading{Value: vec.Vec3{X: x}} }

// Vector is the reading of a vector.
func Vector(v vec.Vec3) Reading { return Reading{v, true} }

func (r Reading) kind() string {
	if r.IsVec {
		return "a vec"
	}
	return "a number"
}

// format shows the reading to some significant digits.
func (r Reading) format(digits int) string {
	if !r.IsVec {
		return significant(r.Value.X, digits)
	}
	// A small component is known no better than a large one.
	unit := math.Pow(10, math.Floor(math.Log10(r.Value.Len()))+1-float64(digits))
	var parts []string
	for _, x := range []float64{r.Value.X, r.Value.Y, r.Value.Z} {
		if unit > 0 {
			x = math.Round(x/unit) * unit
		}
		parts = append(parts, significant(x, digits))
	}
	return "vec(" + strings.Join(parts, ", ") + ")"
}

// Spec is what a study looks at. Errors of its functions are returned as they are.
type Spec struct {
	// Measure reads the model, and must not change it.
	Measure func() (Reading, error)
	// Duration is the length of each run.
	Duration float64
	// Exact is what Measure should read at a time. If it is nil, a reference run stands in. Trust ignores it.
	Exact func(t float64) (Reading, error)
	// Repeats is the number of Brownian paths in Converge, for an equation with noise. It is 0 for DefaultRepeats.
	Repeats int
	// Progress, if set, is told the fraction done, and 1 at the end.
	Progress func(fraction float64)
}

// Settings are what a study changes from run to run.
type Settings engine.Settings

// String names the method and what sets its error.
func (s Settings) String() string {
	if s.Method.Adaptive {
		return fmt.Sprintf("%s at rtol = %.3g", s.Method.Name, s.RTol)
	}
	return fmt.Sprintf("%s at dt = %.4g", s.Method.Name, s.DT)
}

// with is the settings with another method and frame.
func (s Settings) with(method *integrate.Method, dt float64) Settings {
	s.Method, s.DT = method, dt
	return s
}

// withScaledTolerances is the settings with both tolerances multiplied by a factor.
func (s Settings) withScaledTolerances(factor float64) Settings {
	s.RTol, s.ATol = factor*s.RTol, factor*s.ATol
	return s
}

func settingsOf(m *engine.Model) Settings { return Settings(m.Settings()) }

// session is one study in progress.
type session struct {
	Spec
	ctx    context.Context
	model  *engine.Model
	own    Settings
	report *Report

	measured      bool    // report.IsVec is known
	unrepeatable  bool    // the same run twice gave two answers
	planned, done float64 // frames
}

// runStudy runs a study's body, and puts the model back whatever happens.
func runStudy(ctx context.Context, m *engine.Model, spec Spec, report *Report, body func(*session) error) (err error) {
	switch {
	case m.IsJumpProcess():
		return errors.New("reactions are simulated exactly, so they have no integrator and no error of the step to study; " +
			"their error is that of sampling, which ensemble gives")
	case m.IsDiscrete():
		return errors.New("this model moves in whole frames by its own rule, so it has no integrator and no error of the step to study; " +
			"studies are for worlds and differential equations")
	case m.HasAttachedNoise():
		return errors.New("an equation with noise is attached to this model, and each step would give it another Brownian path; " +
			"study that equation by itself, or use ensemble")
	case spec.Measure == nil:
		return errors.New("a study needs a measure")
	case !(spec.Duration > 0) || math.IsInf(spec.Duration, 0):
		return fmt.Errorf("the duration must be a finite number above 0, not %g", spec.Duration)
	}
	trials, err := m.BeginTrials(ctx)
	if err != nil {
		return err
	}
	if spec.Progress == nil {
		spec.Progress = func(float64) {}
	}
	report.Duration = spec.Duration
	s := &session{Spec: spec, ctx: ctx, model: m, own: settingsOf(m), report: report}
	defer func() {
		err = cmp.Or(err, m.Reset(context.WithoutCancel(ctx)), trials.RestoreSettings())
		trials.RestoreRecordings()
		spec.Progress(1)
	}()
	return body(s)
}

// methods is those asked for, without repeats, or else the introductory ones and the model's own.
func (s *session) methods(asked []*integrate.Method) (methods []*integrate.Method, _ error) {
	if len(asked) == 0 && s.own.Method.IsNone { // any other would move the bodies a second time
		asked = []*integrate.Method{s.own.Method}
	} else if len(asked) == 0 {
		asked = []*integrate.Method{integrate.Euler(), integrate.SemiImplicitEuler(), integrate.Verlet(), integrate.RK4(), s.own.Method}
		if s.model.SetIntegrator(integrate.Verlet()) != nil {
			asked = slices.Replace(asked, 1, 3, integrate.Midpoint())
		}
		// The model's own has the name that the script gave it.
		asked[slices.IndexFunc(asked, func(m *integrate.Method) bool { return m.Name == s.own.Method.Name })] = s.own.Method
	}
	for _, method := range asked {
		if err := s.model.SetIntegrator(method); err != nil {
			return nil, err
		}
		if integrate.Find(methods, method.Name) == nil {
			methods = append(methods, method)
		}
	}
	return methods, nil
}

// note adds a sentence to the report unless it is there, and reports whether it did.
func (s *session) note(format string, arguments ...any) bool {
	text := fmt.Sprintf(format, arguments...)
	if slices.Contains(s.report.Notes, text) {
		return false
	}
	s.report.Notes = append(s.report.Notes, text)
	return true
}

// warn is note that also logs, since a script may never print the result.
func (s *session) warn(format string, arguments ...any) {
	if s.note(format, arguments...) {
		s.model.Log.Warn(s.report.Notes[len(s.report.Notes)-1])
	}
}
