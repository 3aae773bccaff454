package study

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/simsh/simsh/engine"
	"github.com/simsh/simsh/engine/table"
)

const (
	// divergenceShare is the share of the measure's range at which two curves can be told apart on a plot.
	divergenceShare = 0.01
	// toleranceDivisor divides an adaptive method's tolerances each time that its frames are halved.
	toleranceDivisor = 30
	// independentDTRatio scales dt for the independent run. It is irrational, so a force that is
	// synchronised with the model's frames is not synchronised with that run's.
	independentDTRatio = 1 / math.Phi / math.Phi
	// mostDigits is all that a float64 holds.
	mostDigits = 15
)

// Trust is how much of a run is physics.
type Trust struct {
	Report
	// Runs are the model as it is set, the same twice refined, and an independent one: a tight run by another method.
	Runs []*Run
	// Gaps are the distances from the first run to each of the others.
	Gaps []Gap
	// Error is how far off the first run may be at the end. It is infinite if nothing bounds it.
	Error float64
	// Digits counts the significant digits of the first run's last value that can be trusted.
	Digits int
	// Horizon is when the first run begins to differ from another by Threshold, or NaN if it never does.
	Horizon, Threshold float64
	// Verdict is all that in words.
	Verdict string

	onlyNoise bool // the measure is nothing but round-off
	chaotic   bool
}

// Check runs the model as it is set and then more carefully, to see how far the first run can be trusted.
func Check(ctx context.Context, m *engine.Model, spec Spec) (*Trust, error) {
	if err := refuseNoise(m, "trust"); err != nil {
		return nil, err
	}
	t := &Trust{}
	if err := runStudy(ctx, m, spec, &t.Report, t.runStudy); err != nil {
		return nil, err
	}
	return t, nil
}

func (s Settings) refined() Settings {
	s.DT /= 2
	if s.Method.Adaptive {
		by := min(toleranceDivisor, max(s.RTol/tightRTol, 1))
		s.RTol /= by
		s.ATol /= toleranceDivisor
	}
	return s
}

func (t *Trust) runStudy(s *session) error {
	own := s.own
	if err := s.plan(own, own); err != nil {
		return err
	}
	s.planned *= 1 + (2+4+1/s.independentRatio())/2
	first, err := s.run(own, nil)
	if err != nil {
		return err
	}
	t.Runs = []*Run{first}
	// A frame longer than the run is cut short, so halving it would change nothing. Should the finer runs
	// not stop as early as the first, they must still get through the whole duration.
	const leastShare = 1e-5
	own.DT = min(own.DT, max(first.End, leastShare*s.Duration))
	for _, settings := range []Settings{own.refined(), own.refined().refined()} {
		run, err := s.run(settings, first.Times)
		if err != nil {
			return err
		}
		t.Runs = append(t.Runs, run)
	}
	if finest := t.Runs[2]; finest.overridden != "" && finest.Failure == nil && finest.Evaluations <= first.Evaluations {
		return fmt.Errorf("a callback sets %s, so the run cannot be repeated more finely; "+
			"set it outside callbacks, or scale the value that the model has", finest.overridden)
	}
	if !own.Method.IsNone { // whose bodies are in place only at the ends of frames
		own.DT *= s.independentRatio()
	}
	independent, err := s.tightRun(own.DT, first.Times)
	if err != nil {
		return err
	}
	t.Runs = append(t.Runs, independent)
	if err := s.review(t.Runs); err != nil {
		return err
	}
	t.findHorizon()
	t.findError()
	t.countDigits()
	s.listApproximations(first)
	s.noteJumps(first, t.Gaps[len(t.Gaps)-1])
	// A fixed step's error also soars at a close approach, or with a growing solution. Only chaos makes two tight runs diverge.
	if t.growsFast() {
		second, err := s.run(independent.loosened(), first.Times)
		if err != nil {
			return err
		}
		t.chaotic = independent.GapTo(second.Curve).Largest() > significantGap*independent.magnitude()
	}
	t.giveVerdict(!s.unrepeatable)
	if first.Stopped {
		s.note("The model stopped itself, so each run's end is the moment of its own stop.")
	}
	return nil
}

// independentRatio keeps the frames in step if models are attached. Those move only at the ends of frames, and the error of
// their coupling falls only with dt.
func (s *session) independentRatio() float64 {
	if len(s.model.Attachments()) > 0 {
		return 1.0 / 16
	}
	return independentDTRatio
}

func (t *Trust) findHorizon() {
	first, independent := t.Runs[0], t.Runs[len(t.Runs)-1]
	t.Threshold = divergenceShare * independent.valueRange()
	// A measure that should stay at zero, such as a total momentum, has only noise for a range.
	noise, best := worstRoundOff(significanceFactor, independent.steps()), t.Runs[2].GapTo(independent.Curve)
	if size := independent.magnitude(); size < min(noise, significanceFactor*best.Largest()) && best.growsPolynomially() {
		t.Threshold = noise
		t.onlyNoise = true
	}
	horizon := math.Inf(1)
	for _, run := range t.Runs[1:] {
		gap := first.GapTo(run.Curve)
		t.Gaps = append(t.Gaps, gap)
		if i := gap.passes(t.Threshold); i >= 0 {
			horizon = min(horizon, gap.Times[i])
		}
		if run.Failure != nil || first.Failure != nil || math.Abs(run.End-first.End) > divergenceShare*first.End {
			horizon = min(horizon, run.End, first.End)
		}
	}
	t.Horizon = horizon
	if math.IsInf(horizon, 1) {
		t.Horizon = math.NaN()
	}
}

func (t *Trust) findError() {
	first := t.Runs[0]
	t.Error = typicalRoundOff(first.Last.Len(), first.steps()) // which the runs may well share
	for i, run := range t.Runs[1:] {
		t.Error = max(t.Error, first.Last.Sub(run.Last).Len())
		// Runs that have diverged may cross again by luck, but they do not stay together.
		if gap := t.Gaps[i]; !math.IsNaN(t.Horizon) {
			const tail = 20 // the last twentieth
			t.Error = max(t.Error, gap.largestOf(len(gap.Sizes)-len(gap.Sizes)/tail, len(gap.Sizes)))
		}
	}
}

func (t *Trust) countDigits() {
	t.Digits = 0
	if size := t.Runs[0].Last.Len(); size > t.Error {
		t.Digits = int(min(math.Log10(size/t.Error), mostDigits))
	}
}

// diverges reports whether halving dt again moves the answer more than it did the first time, from the start.
func (t *Trust) diverges() bool {
	const growth = 1.5 // something done once a frame is done twice as often
	second := t.Runs[1].GapTo(t.Runs[2].Curve)
	return second.Largest() > growth*t.Gaps[0].Largest() && second.Largest() > significantGap*t.Runs[0].magnitude() &&
		second.growsPolynomially()
}

// growsFast reports whether gaps grow exponentially, also between the two best runs, which rules out mere instability.
func (t *Trust) growsFast() bool {
	// To grow its last hundredfold, t⁴ needs two thirds of the time, and a collision missed needs no time at all.
	const latePart, fewestSamples, amplified = 3, 10, 1e4
	gap, best := t.Gaps[len(t.Gaps)-1], t.Runs[2].GapTo(t.Runs[3].Curve)
	begins, diverges := gap.passes(t.Threshold/100), gap.passes(t.Threshold)
	return begins > diverges/latePart && diverges-begins >= fewestSamples && best.Largest() > amplified*best.largestOf(0, diverges/10)
}

// giveVerdict words the result, and withdraws the digits where the runs' agreement proves nothing.
func (t *Trust) giveVerdict(repeatable bool) {
	first := t.Runs[0]
	advice := "a smaller dt or a better integrator"
	if first.Method.Adaptive {
		advice = "a smaller rtol and atol"
	}
	var flaw string
	shared := sharedApproximation(t.Runs)
	switch failed := slices.IndexFunc(t.Runs, func(r *Run) bool { return r.Failure != nil }); {
	case failed >= 0 && t.Runs[len(t.Runs)-1].Failure != nil:
		flaw = fmt.Sprintf("even the tightest run failed (%s), so the solution itself may end there", t.Runs[len(t.Runs)-1].Fate())
	case failed >= 0:
		flaw = fmt.Sprintf("%v failed (%s) where a tighter run goes on, so use %s", t.Runs[failed].Settings, t.Runs[failed].Fate(), advice)
	case !repeatable:
		flaw = "the same run twice gives two answers"
	case shared != "":
		flaw = fmt.Sprintf("in every run %s. A smaller step does not remove that approximation, so the runs may agree and all be wrong", shared)
	case !t.onlyNoise && t.diverges():
		flaw = "the answer moves further each time that dt is halved. Look for a hook that acts once a frame without scaling by dt"
	}
	if flaw != "" {
		t.Digits = 0
		t.Error = math.Inf(1)
		t.Verdict = "Trust no digits: " + flaw + "."
		return
	}
	t.Verdict = t.describeDigits() + " " + t.describeHorizon(advice)
}

func (t *Trust) describeDigits() string {
	first := t.Runs[0]
	end := Reading{first.Last, t.IsVec}
	switch size := first.Last.Len(); {
	case t.Digits > 0:
		digits := fmt.Sprintf("%d digits", t.Digits)
		if t.Digits == 1 {
			digits = "1 digit"
		}
		return fmt.Sprintf("Trust %s: at t = %.6g the measure is %s, with an error of about %.2g.",
			digits, first.End, end.format(t.Digits), t.Error)
	case size+t.Error == 0:
		return fmt.Sprintf("Trust no significant digits: at t = %.6g the measure is zero in every run.", first.End)
	case t.Error <= t.Threshold && size <= significanceFactor*t.Threshold:
		return fmt.Sprintf("Trust no significant digits: at t = %.6g the measure is zero to within %.2g.", first.End, size+t.Error)
	default:
		return fmt.Sprintf("Trust no digits: at t = %.6g the measure is %s, but near the end finer runs differ by up to %.2g.",
			first.End, end.format(3), t.Error)
	}
}

func (t *Trust) describeHorizon(advice string) string {
	switch {
	case math.IsNaN(t.Horizon):
		return "The runs never part."
	case t.chaotic:
		return fmt.Sprintf("The runs part at t = %.4g. Their gap grows exponentially, as in chaos, so %s only puts that off.", t.Horizon, advice)
	}
	return fmt.Sprintf("The runs part at t = %.4g; to go further, try %s.", t.Horizon, advice)
}

// last is a run's last value along an axis, or NaN if it failed.
func (r *Run) last(axis int) float64 {
	if r.Failure != nil {
		return math.NaN()
	}
	return r.Last.At(axis)
}

// Table has a row for each run: its last value, and how far that is from the first run's.
func (t *Trust) Table() *table.Table {
	columns := settingColumns(t.Runs, func(r *Run) Settings { return r.Settings })
	names := []string{"value"}
	if t.IsVec {
		names = []string{"x", "y", "z"}
	}
	for axis, name := range names {
		columns = append(columns, column(name, t.Runs, func(r *Run) float64 { return r.last(axis) }))
	}
	return &table.Table{Columns: append(columns, column("difference", t.Runs, t.difference), textColumn("remark", t.Runs, (*Run).Fate))}
}

func (t *Trust) difference(run *Run) float64 {
	if first := t.Runs[0]; run.Failure == nil && first.Failure == nil {
		return run.Last.Sub(first.Last).Len()
	}
	return math.NaN()
}

// String is the runs, the verdict and the notes.
func (t *Trust) String() string { return t.printAfter() }

// printAfter is String with some more columns in front.
func (t *Trust) printAfter(columns ...table.Column) string {
	return t.print(fmt.Sprintf("Runs from t = 0 to %.6g", t.Duration), tabulate(append(columns,
		textColumn("run", t.Runs, func(r *Run) string { return r.String() }),
		textColumn("at the end", t.Runs, func(r *Run) string {
			if r.Failure != nil {
				return "-"
			}
			return Reading{r.Last, t.IsVec}.format(min(max(t.Digits+3, 6), mostDigits))
		}),
		textColumn("from the first", t.Runs, func(r *Run) string { return rounded(t.difference(r)) }),
		textColumn("remark", t.Runs, (*Run).Fate),
	)...), t.Verdict)
}
