package study

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/simsh/simsh/engine"
	"github.com/simsh/simsh/engine/integrate"
	"github.com/simsh/simsh/engine/table"
)

const (
	// fewestFrames in a run is enough to find its largest error.
	fewestFrames = 8
	// defaultSteps halve from eight times the model's dt to a quarter of it.
	defaultSteps = 6
	// loosestPower and tightestPower of ten bound the tolerances at which an adaptive method runs.
	loosestPower, tightestPower = -3, -10
)

// Convergence is how the errors of several integrators fall as their steps shrink.
type Convergence struct {
	Report
	// DTs are the steps, the largest first.
	DTs    []float64
	Series []Series
	// Reference is nil if the exact answer was given.
	Reference *Reference
	// Repeats counts the Brownian paths of an equation with noise, whose orders are strong ones. Otherwise it is 0.
	Repeats int
}

// Converge runs the model with each method at each step, and an adaptive method at a range of tolerances instead.
// Without steps it uses some around the model's own, and without methods the usual ones.
func Converge(ctx context.Context, m *engine.Model, spec Spec, dts []float64, methods ...*integrate.Method) (*Convergence, error) {
	c := &Convergence{}
	if err := runStudy(ctx, m, spec, &c.Report, func(s *session) error { return c.runStudy(s, dts, methods) }); err != nil {
		return nil, err
	}
	return c, nil
}

func (s *session) steps(asked []float64) ([]float64, error) {
	dts := slices.Clone(asked)
	if len(dts) == 0 {
		largest := 8 * s.own.DT
		for largest > s.Duration/fewestFrames {
			largest /= 2
		}
		for i := range defaultSteps {
			dts = append(dts, math.Ldexp(largest, -i))
		}
	}
	for _, dt := range dts {
		if !(dt > 0 && dt <= s.Duration) {
			return nil, fmt.Errorf("each of dts must be above 0 and no longer than the duration, %g, but one is %g", s.Duration, dt)
		}
	}
	slices.Sort(dts)
	slices.Reverse(dts)
	dts = slices.Compact(dts)
	if len(dts) < 2 {
		return nil, fmt.Errorf("dts needs two or more different steps to show a slope, such as {%g, %g, %g}", dts[0], dts[0]/2, dts[0]/4)
	}
	return dts, nil
}

// seriesSettings is the settings of one method's series.
func (s *session) seriesSettings(method *integrate.Method, dts []float64) (all []Settings) {
	if !method.Adaptive {
		for _, dt := range dts {
			all = append(all, s.own.with(method, dt))
		}
		return all
	}
	// A step never crosses the end of a frame, so short frames would set the error in place of the tolerance.
	for power := loosestPower; power >= tightestPower; power-- {
		settings := s.own.with(method, s.Duration/fewestFrames)
		settings.RTol = math.Pow10(power)
		settings.ATol = settings.RTol * s.own.ATol / s.own.RTol
		all = append(all, settings)
	}
	return all
}

func (c *Convergence) runStudy(s *session, dts []float64, asked []*integrate.Method) (err error) {
	c.DTs, err = s.steps(dts)
	if err != nil {
		return err
	}
	if s.model.HasNoise() {
		return c.runStrong(s, asked)
	}
	if s.Repeats != 0 {
		return errors.New("repeats counts Brownian paths, and only an equation with noise has those; leave it out, or use ensemble")
	}
	methods, err := s.methods(asked)
	if err != nil {
		return err
	}
	var all []Settings
	finest := s.Duration
	for _, method := range methods {
		all = append(all, s.seriesSettings(method, c.DTs)...)
		finest = min(finest, all[len(all)-1].DT)
	}
	if err := s.plan(append(all, Settings{DT: finest})...); err != nil {
		return err
	}
	runs, err := s.runAll(all)
	if err != nil {
		return err
	}
	s.explainFailures(runs)
	uncertainty := 0.0
	if s.Exact == nil {
		c.Reference, err = s.limit(finest, runs)
		if err != nil {
			return err
		}
		uncertainty = c.Reference.Uncertainty
	}
	trials, err := s.evaluate(runs, c.Reference)
	if err != nil {
		return err
	}
	if c.Reference != nil {
		s.describeReference(c.Reference, leastError(trials))
	}
	for _, method := range methods {
		series := Series{Method: method, Trials: slices.DeleteFunc(slices.Clone(trials), func(t Trial) bool { return t.Method != method })}
		series.fit(uncertainty)
		c.Series = append(c.Series, series)
		if method.Adaptive {
			s.note("An adaptive method chooses its own steps, so dt does not set its error. It ran at rtol from %g to %g, in %d frames.",
				math.Pow10(loosestPower), math.Pow10(tightestPower), fewestFrames)
		}
		if s.Exact != nil && series.stalls() && !slices.Contains(c.Notes, jumpNote) {
			s.note("An error that smaller steps do not reduce is not the integrator's: check that exact solves this very model.")
		}
	}
	return nil
}

// limit is a reference for what the runs tend to as dt goes to 0.
func (s *session) limit(finest float64, runs []*Run) (*Reference, error) {
	reference, err := s.reference(finest, runs, nil)
	if err != nil || !reference.DependsOnDT {
		return reference, err
	}
	s.warn("The physics itself depends on dt, and no integrator can converge faster than it does. " + usualCause)
	reference, err = s.reference(finest/fixedDivisor, runs, nil)
	if err == nil {
		reference.DependsOnDT = true
	}
	return reference, err
}

// Table has a row for each run.
func (c *Convergence) Table() *table.Table {
	var trials []Trial
	for _, series := range c.Series {
		trials = append(trials, series.Trials...)
	}
	columns := append(settingColumns(trials, func(t Trial) Settings { return t.Settings }),
		column("error", trials, func(t Trial) float64 { return t.Error }))
	if c.Repeats > 0 {
		columns = append(columns, column("sem", trials, func(t Trial) float64 { return t.SEM }))
	}
	return &table.Table{Columns: append(columns,
		column("evaluations", trials, func(t Trial) float64 { return float64(t.Evaluations) }),
		textColumn("remark", trials, Trial.Remark),
	)}
}

// settingColumns are the integrator, dt and, if a method is adaptive, rtol.
func settingColumns[T any](rows []T, of func(T) Settings) []table.Column {
	columns := []table.Column{
		textColumn("integrator", rows, func(row T) string { return of(row).Method.Name }),
		column("dt", rows, func(row T) float64 { return of(row).DT }),
	}
	if slices.ContainsFunc(rows, func(row T) bool { return of(row).Method.Adaptive }) {
		columns = append(columns, column("rtol", rows, func(row T) float64 {
			if !of(row).Method.Adaptive {
				return math.NaN()
			}
			return of(row).RTol
		}))
	}
	return columns
}

// String has a row for each integrator, and the notes.
func (c *Convergence) String() string {
	heading := fmt.Sprintf("Convergence from t = 0 to %.6g", c.Duration)
	if c.Repeats > 0 {
		heading = fmt.Sprintf("Strong convergence from t = 0 to %.6g", c.Duration)
	}
	if slices.ContainsFunc(c.Series, func(s Series) bool { return !s.Method.Adaptive }) {
		heading += fmt.Sprintf(", with dt from %.4g to %.4g", c.DTs[0], c.DTs[len(c.DTs)-1])
	}
	return c.print(heading, tabulate(
		textColumn("integrator", c.Series, func(s Series) string { return s.Method.Name }),
		textColumn("order", c.Series, func(s Series) string {
			if math.IsNaN(s.Order) {
				return "-"
			}
			if c.Repeats > 0 {
				return fmt.Sprintf("%.2f ± %.2f", s.Order, math.Ceil(100*s.OrderError)/100)
			}
			return fmt.Sprintf("%.2f", s.Order)
		}),
		textColumn("expected", c.Series, func(s Series) string {
			if c.Repeats > 0 {
				return fmt.Sprint(strongOrder(s.Method))
			}
			if s.Method.Order == 0 {
				return "-"
			}
			return fmt.Sprint(s.Method.Order)
		}),
		textColumn("least error", c.Series, func(s Series) string { return rounded(leastError(s.Trials)) }),
		textColumn("verdict", c.Series, func(s Series) string { return s.Verdict }),
		textColumn("remark", c.Series, Series.Breakdown),
	))
}
