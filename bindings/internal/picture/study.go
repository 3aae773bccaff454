package picture

import (
	"cmp"
	"errors"
	"fmt"
	"image/color"
	"math"
	"slices"
	"strings"

	"github.com/simsh/simsh/bindings/internal/xslices"
	"github.com/simsh/simsh/engine/integrate"
	"github.com/simsh/simsh/engine/study"
	"github.com/simsh/simsh/engine/vec"
	"github.com/simsh/simsh/plots"
)

// fewSteps is how many points a curve may have and still show a marker at each.
const fewSteps = 41

var guideGrey = color.Gray{Y: 0x70}

// StudyOptions are the script's choices for the figure of a study or a fit.
type StudyOptions struct {
	// Style applies the options that every figure takes.
	Style func(*plots.Figure) error
	// ErrorLabel and TimeLabel, unless empty, name the axes of the lower panel.
	ErrorLabel, TimeLabel string
}

// panel is a figure that collects the errors of drawing on it, to be reported at the end.
type panel struct {
	*plots.Figure
	err error
}

func newPanel(options plots.Options) *panel { return &panel{Figure: plots.New(options)} }

func (s *panel) check(err error) { s.err = errors.Join(s.err, err) }

// gap draws an error against time. On a log axis it leaves out zeros and the first point.
// It cuts a blow-up short, since its last hundreds of decades would leave no room for the rest.
func (s *panel) gap(gap study.Gap, truth *measurePanel, style plots.Style) {
	const lost = 1e9 // times the truth's size
	var times, sizes []float64
	for i, size := range gap.Sizes {
		if size > lost*truth.size() && truth.size() > 0 && size > lost*gap.Sizes[min(1, i)] {
			break
		}
		if size > 0 && i > 0 || !s.YLog {
			times = append(times, gap.Times[i])
			sizes = append(sizes, size)
		}
	}
	if len(times) > 0 {
		s.check(s.Line(times, sizes, style))
	}
}

// measurePanel draws a study's measure: a number against time, or a vec in the plane of the two axes along which it moves most.
type measurePanel struct {
	*panel
	across, up int // axes of the measure; across is alongTime for a graph against time
	low, high  vec.Vec3
}

const alongTime = -1

func newMeasurePanel(truth study.Curve, isVec bool) *measurePanel {
	v := &measurePanel{panel: newPanel(plots.Options{XLabel: "t", YLabel: "measure"}), across: alongTime}
	v.low, v.high = truth.Bounds()
	if !isVec {
		return v
	}
	// Motion along one axis has no path to show, and is drawn against time.
	const slight = 1e-6
	span := v.high.Sub(v.low)
	axes := slices.DeleteFunc([]int{0, 1, 2}, func(axis int) bool { return span.At(axis) < slight*span.Len() })
	if len(axes) == 3 {
		least := slices.MinFunc([]int{2, 1, 0}, func(a, b int) int { return cmp.Compare(span.At(a), span.At(b)) })
		axes = slices.Delete(axes, least, least+1)
	}
	v.up = axes[len(axes)-1]
	v.YLabel = "xyz"[v.up : v.up+1]
	if len(axes) == 2 {
		v.across = axes[0]
		v.XLabel = "xyz"[v.across : v.across+1]
		v.Equal = true
	}
	return v
}

func (v *measurePanel) size() float64 { return max(v.high.Sub(v.low).Len(), v.high.Len(), v.low.Len()) }

// truncate ends a curve where it is so far from the truth that it would flatten the others.
func (v *measurePanel) truncate(c study.Curve) study.Curve {
	const room = 2 // times the truth's own size
	middle := v.low.Add(v.high).Scale(0.5)
	reach := room * v.size()
	if end := slices.IndexFunc(c.Values, func(value vec.Vec3) bool { return value.Sub(middle).Len() > reach }); end > 0 && reach > 0 {
		return study.Curve{Times: c.Times[:end], Values: c.Values[:end]}
	}
	return c
}

// coordinates are a curve's along one of the panel's axes.
func coordinates(c study.Curve, axis int) []float64 {
	if axis == alongTime {
		return c.Times
	}
	return xslices.Map(c.Values, func(value vec.Vec3) float64 { return value.At(axis) })
}

func (v *measurePanel) curve(c study.Curve, style plots.Style) {
	v.check(v.Line(coordinates(c, v.across), coordinates(c, v.up), style))
}

// points is curve for samples that are too far apart to join.
func (v *measurePanel) points(c study.Curve, style plots.Style) {
	v.check(v.Scatter(coordinates(c, v.across), coordinates(c, v.up), style))
}

// stack puts the measure above the errors, and applies the script's options.
func (v *measurePanel) stack(lower *panel, title, subtitle string, options StudyOptions) (*plots.Figure, error) {
	layout := plots.PanelOptions{
		Title: title, Subtitle: subtitle, ShareX: v.across == alongTime, Heights: []float64{3, 2}, Width: 800, Height: 720,
	}
	if !layout.ShareX {
		layout.Heights = []float64{2, 1}
		layout.Height = 900
	}
	lower.YLabel = cmp.Or(options.ErrorLabel, lower.YLabel)
	f, err := plots.Panels([]*plots.Figure{v.Figure, lower.Figure}, layout)
	if err := errors.Join(err, v.err, lower.err); err != nil {
		return nil, err
	}
	times := lower.Options
	err = options.Style(f)
	if !layout.ShareX { // the x options are the path's
		lower.XLabel, lower.XLim, lower.XLog = times.XLabel, times.XLim, times.XLog
	}
	lower.XLabel = cmp.Or(options.TimeLabel, lower.XLabel)
	return f, err
}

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
