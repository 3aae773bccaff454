package study

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/simsh/simsh/engine"
	"github.com/simsh/simsh/engine/integrate"
	"github.com/simsh/simsh/engine/table"
)

// smoothPoints is how many points draw the truth as a curve, however coarse the frames.
const smoothPoints = 501

// Comparison is several integrators at one step.
type Comparison struct {
	Report
	DT     float64
	Trials []Trial
	// Truth is the exact answer or the reference, sampled finely enough to draw.
	Truth Curve
	// Reference is nil if the exact answer was given.
	Reference *Reference
}

// Compare runs the model at its own dt with each method, or with the usual ones if none is given.
func Compare(ctx context.Context, m *engine.Model, spec Spec, methods ...*integrate.Method) (*Comparison, error) {
	if err := refuseNoise(m, "compare"); err != nil {
		return nil, err
	}
	c := &Comparison{}
	if err := runStudy(ctx, m, spec, &c.Report, func(s *session) error { return c.runStudy(s, methods) }); err != nil {
		return nil, err
	}
	return c, nil
}

func (c *Comparison) runStudy(s *session, asked []*integrate.Method) error {
	methods, err := s.methods(asked)
	if err != nil {
		return err
	}
	c.DT = s.own.DT
	var all []Settings
	for _, method := range methods {
		all = append(all, s.own.with(method, c.DT))
	}
	if err := s.plan(append(all, s.own, s.own)...); err != nil {
		return err
	}
	runs, err := s.runAll(all)
	if err != nil {
		return err
	}
	s.explainFailures(runs)
	end := 0.0
	for _, run := range runs {
		end = max(end, run.End)
	}
	times := table.Linspace(0, end, smoothPoints)
	longest := slices.MaxFunc(runs, func(a, b *Run) int { return len(a.Times) - len(b.Times) })
	if len(longest.Times) > smoothPoints {
		times = longest.Times
	}

	if s.Exact != nil {
		c.Trials, err = s.evaluate(runs, nil)
		if err == nil {
			c.Truth, err = s.exactAt(times)
		}
		return err
	}
	// The reference keeps the frames, so that hooks act alike in it and the error is the integrator's alone.
	c.Reference, err = s.reference(c.DT, runs, times)
	if err != nil {
		return err
	}
	c.Truth = c.Reference.Curve
	c.Trials, err = s.evaluate(runs, c.Reference)
	if err != nil {
		return err
	}
	if c.Reference.DependsOnDT {
		s.note("With no exact answer given, errors are measured from a reference run, %v, with the same frames.", c.Reference.Settings)
		s.warn("The physics itself depends on dt: doubling it moves even a tight run by %.2g, which these errors leave out. "+
			usualCause, c.Reference.Uncertainty)
	} else {
		s.describeReference(c.Reference, leastError(c.Trials))
	}
	return nil
}

// finalError is the error when the run ended, or NaN if it failed.
func (t Trial) finalError() float64 {
	if t.Failure != nil {
		return math.NaN()
	}
	return t.Gap.Sizes[len(t.Gap.Sizes)-1]
}

// Table has a row for each integrator.
func (c *Comparison) Table() *table.Table {
	return &table.Table{Columns: []table.Column{
		textColumn("integrator", c.Trials, func(t Trial) string { return t.Method.Name }),
		column("error", c.Trials, func(t Trial) float64 { return t.Error }),
		column("final_error", c.Trials, Trial.finalError),
		column("evaluations", c.Trials, func(t Trial) float64 { return float64(t.Evaluations) }),
		textColumn("remark", c.Trials, Trial.Remark),
	}}
}

// String is the table, rounded for reading, with the notes.
func (c *Comparison) String() string {
	var notes []string
	for _, trial := range c.Trials {
		if trial.Method.Adaptive {
			notes = append(notes, fmt.Sprintf("%s chooses its own steps, no longer than dt, to meet rtol = %g.", trial.Method.Name, trial.RTol))
		}
	}
	columns := c.Table().Columns
	return c.print(fmt.Sprintf("Errors from t = 0 to %.6g with dt = %.6g", c.Duration, c.DT), tabulate(
		columns[0],
		textColumn("largest error", c.Trials, func(t Trial) string { return rounded(t.Error) }),
		textColumn("at the end", c.Trials, func(t Trial) string { return rounded(t.finalError()) }),
		columns[3], columns[4],
	), notes...)
}
