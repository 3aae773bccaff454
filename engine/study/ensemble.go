package study

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/simsh/simsh/engine"
	"github.com/simsh/simsh/engine/internal/numeric"
	"github.com/simsh/simsh/engine/table"
)

const (
	// MaxRepeats and maxEnsembleRows keep an ensemble within a gigabyte.
	MaxRepeats      = 10_000_000
	maxEnsembleRows = 10_000_000
	// maxEnsembleFrames would take the simplest model some hours.
	maxEnsembleFrames = 1e11
)

// EnsembleSpec says what an ensemble runs and measures.
type EnsembleSpec struct {
	// Measure reads the model, and must not change it.
	Measure  func() (float64, error)
	Repeats  int
	Duration float64
	// Every is the interval between rows, or 0 for the model's dt.
	Every float64
	// Progress, if set, is told the fraction done, and 1 at the end.
	Progress func(fraction float64)
}

// Ensemble is the statistics of a measure over runs that differ only in their seeds.
type Ensemble struct {
	Report
	// For each row: its time, and the mean, the sample's standard deviation and the standard error of the mean.
	Times, Mean, Std, SEM []float64
	// For each repeat: its seed, and its last value.
	Seeds, Finals []float64
}

// Repeat runs a model under many seeds, which follow from its own. It takes any kind of model.
func Repeat(ctx context.Context, m *engine.Model, spec EnsembleSpec) (_ *Ensemble, err error) {
	switch {
	case spec.Repeats < 2 || spec.Repeats > MaxRepeats:
		return nil, fmt.Errorf("an ensemble takes from 2 to %d repeats, not %d", MaxRepeats, spec.Repeats)
	case !(spec.Duration > 0) || math.IsInf(spec.Duration, 0):
		return nil, fmt.Errorf("the duration must be a finite number above 0, not %g", spec.Duration)
	}
	if spec.Progress == nil {
		spec.Progress = func(float64) {}
	}
	trials, err := m.BeginTrials(ctx)
	if err != nil {
		return nil, err
	}
	// An init hook may have drawn from the stream, so the seed alone would not bring it back.
	seed, stream := m.Seed(), *m.Random()
	defer func() {
		err = cmp.Or(err, m.Reset(context.WithoutCancel(ctx)))
		m.SetSeed(seed)
		*m.Random() = stream
		trials.RestoreRecordings()
		spec.Progress(1)
	}()
	times, err := spec.rowTimes(m)
	if err != nil {
		return nil, err
	}
	r := &repeater{EnsembleSpec: spec, ctx: ctx, model: m, times: times}
	defer m.SampleAt(times, r.measure).Remove()
	return r.runAll(seed)
}

// rowTimes is 0, the multiples of the interval, and the duration.
func (spec EnsembleSpec) rowTimes(m *engine.Model) ([]float64, error) {
	const slack = 1e-9 // of an interval: a multiple this near the duration is meant as it
	dt := m.DT()
	every := cmp.Or(spec.Every, dt)
	intervals := max(math.Ceil(spec.Duration/every-slack), 1)
	switch frames := float64(spec.Repeats) * spec.Duration / min(dt, every); {
	case !(every > 0) || math.IsInf(every, 0):
		return nil, fmt.Errorf("every must be a finite number above 0, not %g", every)
	case m.IsDiscrete() && math.Abs(math.Remainder(every, dt)) > slack*every:
		return nil, fmt.Errorf("this model moves in whole frames of %g, so it has no value every %g; give a multiple", dt, every)
	case intervals > maxEnsembleRows:
		return nil, fmt.Errorf("a row every %g for a duration of %g is %.3g rows, and an ensemble keeps at most %d; give a larger every",
			every, spec.Duration, intervals, maxEnsembleRows)
	case frames > maxEnsembleFrames:
		return nil, fmt.Errorf("%d repeats of a duration of %g are %.3g frames or rows, which would not finish; the limit is %g. "+
			"Use fewer repeats, a shorter duration or a larger dt", spec.Repeats, spec.Duration, frames, maxEnsembleFrames)
	}
	times := make([]float64, int(intervals), int(intervals)+1)
	for i := range times {
		times[i] = float64(i) * every
	}
	return append(times, spec.Duration), nil
}

// repeater is an ensemble in progress.
type repeater struct {
	EnsembleSpec
	ctx    context.Context
	model  *engine.Model
	times  []float64
	values []float64 // of the present repeat
}

func (r *repeater) measure() error {
	value, err := r.Measure()
	if err == nil && !numeric.Finite(value) {
		return fmt.Errorf("measure returned %g at t = %.10g, and it must give a finite number; "+
			"look for a division by 0, or the root or logarithm of a negative number", value, r.model.Time())
	}
	r.values = append(r.values, value)
	return err
}

// run fills r.values, and reports whether the model stopped early.
func (r *repeater) run(seed uint64, progress func(float64)) (stopped bool, err error) {
	m := r.model
	if err := m.Reset(r.ctx); err != nil {
		return false, err
	}
	m.SetSeed(seed)
	r.values = r.values[:0]
	if err := m.RunPaced(r.ctx, r.Duration, engine.Pace{Progress: progress}); err != nil || len(r.values) == len(r.times) {
		return false, err
	}
	if err := r.measure(); err != nil {
		return false, err
	}
	for last := r.values[len(r.values)-1]; len(r.values) < len(r.times); {
		r.values = append(r.values, last)
	}
	return m.Stopped(), nil
}

func (r *repeater) runAll(modelSeed uint64) (*Ensemble, error) {
	const seedBits = 46       // Such a seed survives being printed with 14 digits.
	const longRepeat = 10_000 // frames, beyond which progress is told within a repeat
	rows := len(r.times)
	e := &Ensemble{Report: Report{Duration: r.Duration}, Times: r.times, Mean: make([]float64, rows)}
	squares := make([]float64, rows)
	seeds := rand.NewPCG(modelSeed, ^modelSeed)
	var first []float64
	stops := 0
	for done := range r.Repeats {
		tell := func(fraction float64) { r.Progress((float64(done) + fraction) / float64(r.Repeats+1)) }
		tell(0)
		if r.Duration/r.model.DT() < longRepeat {
			tell = nil
		}
		seed := seeds.Uint64() >> (64 - seedBits)
		stopped, err := r.run(seed, tell)
		if err != nil {
			return nil, &RepeatError{err, done + 1, seed}
		}
		if stopped {
			stops++
		}
		if done == 0 {
			first = slices.Clone(r.values)
		}
		e.Seeds = append(e.Seeds, float64(seed))
		e.Finals = append(e.Finals, r.values[rows-1])
		// Welford's update, which keeps the digits of a small spread about a large mean.
		for i, value := range r.values {
			deviation := value - e.Mean[i]
			e.Mean[i] += deviation / float64(done+1)
			squares[i] += deviation * (value - e.Mean[i])
		}
	}
	for _, sum := range squares {
		std := math.Sqrt(sum / float64(r.Repeats-1))
		e.Std = append(e.Std, std)
		e.SEM = append(e.SEM, std/math.Sqrt(float64(r.Repeats)))
	}
	return e, r.review(e, first, stops)
}

// RepeatError is the failure of one of an ensemble's runs.
type RepeatError struct {
	Err    error
	Repeat int // from 1
	Seed   uint64
}

// Hint says how to make the run again.
func (e *RepeatError) Hint() string {
	return fmt.Sprintf("in repeat %d of the ensemble, which has seed = %d", e.Repeat, e.Seed)
}

func (e *RepeatError) Error() string { return fmt.Sprintf("%v (%s)", e.Err, e.Hint()) }
func (e *RepeatError) Unwrap() error { return e.Err }

// review notes what qualifies the result. It runs the first repeat again, since state kept outside the model would link the repeats.
func (r *repeater) review(e *Ensemble, first []float64, stops int) error {
	notes := session{model: r.model, report: &e.Report}
	if stops > 0 {
		notes.note("%d of the %d repeats stopped early. The last value of each stands for all later times.", stops, r.Repeats)
	}
	if slices.Max(e.Std) == 0 {
		notes.note("Every repeat gave the same values. A draw made while the script builds the model, or in init, is made only once: " +
			"for a new one in each repeat, make it in initialize_simulation.")
	}
	if _, err := r.run(uint64(e.Seeds[0]), nil); err != nil {
		return err
	}
	if !slices.Equal(r.values, first) {
		notes.warn("The same seed twice gave two answers, so the repeats are not independent and this ensemble is unreliable. " +
			"The usual cause is state kept in a Lua variable, which reset does not rewind: keep it in the model's data.")
	}
	return nil
}

// Table has a row for each time.
func (e *Ensemble) Table() *table.Table {
	return &table.Table{Columns: []table.Column{
		{Name: "t", Numbers: e.Times}, {Name: "mean", Numbers: e.Mean}, {Name: "std", Numbers: e.Std}, {Name: "sem", Numbers: e.SEM},
	}}
}

// FinalMean is the last mean with its standard error, to two digits of that error.
func (e *Ensemble) FinalMean() string {
	const errorDigits, mostDigits = 2, 15
	mean, sem := e.Mean[len(e.Mean)-1], e.SEM[len(e.SEM)-1]
	digits := float64(mostDigits)
	if sem > 0 {
		digits = errorDigits + math.Floor(math.Log10(math.Abs(mean))) - math.Floor(math.Log10(sem))
	}
	return significant(mean, int(min(max(digits, 1), mostDigits))) + " ± " + significant(sem, errorDigits)
}

func (e *Ensemble) String() string {
	verdict := fmt.Sprintf("At t = %.10g the mean is %s (one standard error, sem).", e.Duration, e.FinalMean())
	if slices.Min(e.Finals) < slices.Max(e.Finals) {
		verdict += " Four times the repeats would halve that error; std is the spread of single runs, which more repeats do not reduce."
	}
	return e.print(fmt.Sprintf("Ensemble of %d repeats:", len(e.Finals)), e.Table(), verdict)
}
