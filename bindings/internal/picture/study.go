package picture

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/simsh/simsh/engine/integrate"
	"github.com/simsh/simsh/engine/study"
	"github.com/simsh/simsh/plots"
)

// fewSteps is how many points a curve may have and still show a marker at each.
const fewSteps = 41

// runStyle is the look of the run with an index, the same in every panel.
func runStyle(index int, run *study.Run, label string) plots.Style {
	style := plots.Style{Slot: index + 1, Label: label}
	if len(run.Times) <= fewSteps {
		style.Marker = plots.AutoMarker
	}
	return style
}

// methodName is what the script calls an integrator. One that it chose by an alias has that as its title.
func methodName(method *integrate.Method) string {
	if slices.Contains(method.Aliases, method.Title) {
		return method.Title
	}
	return method.Name
}

func withRemarks(label string, remarks ...string) string {
	remarks = slices.DeleteFunc(remarks, func(remark string) bool { return remark == "" })
	if len(remarks) == 0 {
		return label
	}
	return label + " (" + strings.Join(remarks, ", ") + ")"
}

// SpansDecades reports whether the errors need a log axis. It leaves out mere round-off, which a linear axis rightly shows as nothing.
func SpansDecades(trials []study.Trial) bool {
	const decades = 30 // beyond this ratio the smaller error is lost in the axis
	least, most := math.Inf(1), 0.0
	for _, trial := range trials {
		if size := trial.Gap.Largest(); size > 0 && !trial.OnlyRoundOff() {
			if trial.Failure != nil || trial.Unstable() {
				return true
			}
			least, most = min(least, size), max(most, size)
		}
	}
	return most > decades*least
}

// Comparison draws each integrator's curve above its error.
func Comparison(c *study.Comparison, logarithmic bool, options StudyOptions) (*plots.Figure, error) {
	upper := newMeasurePanel(c.Truth, c.IsVec)
	lower := newPanel(plots.Options{XLabel: "t", YLabel: "error", YLog: logarithmic, Legend: plots.LegendNone})
	for i, trial := range c.Trials {
		var remarks []string
		if trial.Method.Adaptive {
			remarks = append(remarks, fmt.Sprintf("rtol = %g", trial.RTol))
		}
		shown := trial.Curve
		if trial.Failure != nil || trial.Unstable() {
			shown = upper.truncate(shown)
			remarks = append(remarks, trial.Remark())
		} else if trial.OnlyRoundOff() {
			remarks = append(remarks, "only round-off")
		}
		upper.curve(shown, runStyle(i, trial.Run, withRemarks(methodName(trial.Method), remarks...)))
		lower.gap(trial.Gap, upper, runStyle(i, trial.Run, ""))
	}
	truth := "exact"
	subtitle := fmt.Sprintf("step dt = %.6g, against the exact solution", c.DT)
	if c.Reference != nil {
		truth = "reference"
		subtitle = fmt.Sprintf("step dt = %.6g, against a reference run, %v", c.DT, c.Reference.Settings)
	}
	upper.curve(c.Truth, plots.Style{Label: truth, Reference: true})
	return upper.stack(lower, "Integrators compared", subtitle, options)
}

// Trust draws a run and the tightest one, above each run's distance from that.
func Trust(t *study.Trust, options StudyOptions) (*plots.Figure, error) {
	tightest := t.Runs[len(t.Runs)-1]
	upper := newMeasurePanel(tightest.Curve, t.IsVec)
	lower := newPanel(plots.Options{XLabel: "t", YLabel: "largest gap so far", YLog: true})
	for i, run := range t.Runs[:len(t.Runs)-1] {
		style := runStyle(i, run, withRemarks(runLabel(run.Settings), run.Fate()))
		if i == 0 {
			upper.curve(upper.truncate(run.Curve), style)
		}
		lower.gap(largestSoFar(run.GapTo(tightest.Curve)), upper, style)
	}
	upper.curve(upper.truncate(tightest.Curve), plots.Style{Label: withRemarks(runLabel(tightest.Settings), tightest.Fate()), Reference: true})
	subtitle := fmt.Sprintf("digits to trust at the end: %d; the runs never part", t.Digits)
	if !math.IsNaN(t.Horizon) {
		subtitle = fmt.Sprintf("digits to trust at the end: %d; the runs part at t = %.4g", t.Digits, t.Horizon)
		guide := plots.Style{Color: guideGrey, Dash: plots.Dotted}
		lower.check(lower.VLine(t.Horizon, guide))
		if upper.across == alongTime {
			upper.check(upper.VLine(t.Horizon, guide))
		}
	}
	return upper.stack(lower, "How far can this run be trusted?", subtitle, options)
}

// largestSoFar is the running maximum of a gap. The gap itself dips each time that the curves cross, which hides its trend.
func largestSoFar(gap study.Gap) study.Gap {
	gap.Sizes = slices.Clone(gap.Sizes)
	for i := 1; i < len(gap.Sizes); i++ {
		gap.Sizes[i] = max(gap.Sizes[i], gap.Sizes[i-1])
	}
	return gap
}

func runLabel(s study.Settings) string {
	if s.Method.Adaptive {
		return fmt.Sprintf("%s, rtol = %.3g", methodName(s.Method), s.RTol)
	}
	return fmt.Sprintf("%s, dt = %.4g", methodName(s.Method), s.DT)
}
