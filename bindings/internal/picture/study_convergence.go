package picture

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/simsh/simsh/bindings/internal/xslices"
	"github.com/simsh/simsh/engine/study"
	"github.com/simsh/simsh/engine/vec"
	"github.com/simsh/simsh/plots"
)

// Convergence draws the error against cost, or else against dt, with a panel of their own for adaptive methods.
func Convergence(c *study.Convergence, cost bool, options StudyOptions) (*plots.Figure, error) {
	var panels []*plots.Figure
	var err error
	title, ylabel := "Order of convergence", "largest error"
	if c.Repeats > 0 {
		title, ylabel = "Strong order of convergence", fmt.Sprintf("largest error, mean of %d paths", c.Repeats)
	}
	addPanel := func(xlabel string, x func(study.Trial) float64, wanted func(study.Series) bool) {
		if slices.ContainsFunc(c.Series, wanted) {
			s := newPanel(plots.Options{XLabel: xlabel, YLabel: ylabel, XLog: true, YLog: true})
			s.orders(c, x, wanted)
			panels = append(panels, s.Figure)
			err = errors.Join(err, s.err)
		}
	}
	subtitle := fmt.Sprintf("t from 0 to %.6g, against the exact solution", c.Duration)
	if c.Reference != nil {
		subtitle = fmt.Sprintf("t from 0 to %.6g, against a reference run, %v", c.Duration, c.Reference.Settings)
	}
	fixed := func(s study.Series) bool { return !s.Method.Adaptive }
	if cost {
		title = "Error against cost"
		if slices.ContainsFunc(c.Series, fixed) {
			subtitle = fmt.Sprintf("dt from %.4g to %.4g, %s", c.DTs[0], c.DTs[len(c.DTs)-1], subtitle)
		}
		addPanel("evaluations", func(t study.Trial) float64 { return float64(t.Evaluations) }, func(study.Series) bool { return true })
	} else {
		addPanel("step dt", func(t study.Trial) float64 { return t.DT }, fixed)
		addPanel("tolerance rtol", func(t study.Trial) float64 { return t.RTol }, func(s study.Series) bool { return !fixed(s) })
	}
	f := panels[0]
	if len(panels) > 1 && err == nil {
		f, err = plots.Panels(panels, plots.PanelOptions{Columns: 2, Width: 1200, Height: 600})
	}
	if err != nil {
		return nil, err
	}
	f.Title, f.Subtitle = title, subtitle
	return f, options.Style(f)
}

// orders draws the wanted series, a guide for each round order among them, and the round-off floor if they come near it.
func (s *panel) orders(c *study.Convergence, x func(study.Trial) float64, wanted func(study.Series) bool) {
	guided := map[float64]study.Series{}
	rounded := func(series study.Series) float64 {
		if c.Repeats > 0 { // strong orders come in halves
			return math.Round(2*series.Order) / 2
		}
		return math.Round(series.Order)
	}
	least, floor := math.Inf(1), 0.0
	var lines []vec.Vec3
	for i, series := range c.Series {
		if !wanted(series) {
			continue
		}
		shown := slices.DeleteFunc(slices.Clone(series.Trials),
			func(t study.Trial) bool { return t.Failure != nil || t.Unstable() || t.Error == 0 })
		s.check(s.Line(xslices.Map(shown, x), xslices.Map(shown, func(t study.Trial) float64 { return t.Error }),
			plots.Style{Slot: i + 1, Marker: plots.AutoMarker, Label: seriesLabel(series)}))
		lines = append(lines, samplePoints(shown, x)...)
		for _, trial := range shown {
			least = min(least, trial.Error)
			floor = max(floor, trial.RoundOff())
		}
		// A guide goes under the lowest line of its order, where it crosses none of the others.
		order := rounded(series)
		other, taken := guided[order]
		if order > 0 && !series.Method.Adaptive && (!taken || errorConstant(series, order, x) < errorConstant(other, order, x)) {
			guided[order] = series
		}
	}
	for _, series := range c.Series {
		if order := rounded(series); guided[order].Method == series.Method {
			s.slopeGuide(series.Fitted, order, x, lines)
		}
	}
	const inSight = 1e4 // a floor any further down would only squeeze the lines
	name := "round-off"
	if c.Reference != nil && c.Reference.Uncertainty > floor {
		name = "reference's own error"
		floor = c.Reference.Uncertainty
	}
	if least < inSight*floor && !math.IsInf(floor, 0) {
		s.check(s.HBand(0, floor, plots.Style{Color: guideGrey, Label: name}))
	}
}

// errorConstant is the logarithm of the height of the series' line where x is 1.
func errorConstant(series study.Series, order float64, x func(study.Trial) float64) float64 {
	first, last := series.Fitted[0], series.Fitted[len(series.Fitted)-1]
	return math.Log(last.Error) - math.Copysign(order, x(first)-x(last))*math.Log(x(last))
}

// logBox is a rectangle on log axes.
type logBox struct{ left, right, bottom, top float64 }

// crossedBy reports whether any of the points is inside.
func (b logBox) crossedBy(points []vec.Vec3) bool {
	return slices.ContainsFunc(points, func(p vec.Vec3) bool { return p.X > b.left && p.X < b.right && p.Y > b.bottom && p.Y < b.top })
}

// samplePoints returns close points along the line through some trials, on log axes.
func samplePoints(trials []study.Trial, x func(study.Trial) float64) (points []vec.Vec3) {
	const pointsEach = 32
	at := func(i int) vec.Vec3 { return vec.Vec3{X: math.Log(x(trials[i])), Y: math.Log(trials[i].Error)} }
	for i := 1; i < len(trials); i++ {
		for k := range pointsEach + 1 {
			points = append(points, at(i-1).Add(at(i).Sub(at(i-1)).Scale(float64(k)/pointsEach)))
		}
	}
	return points
}

// slopeGuide draws a triangle whose slope is exactly the order, a little below the finest of some trials at which
// it and its label are clear of the lines. If there is no such place it draws nothing: the legend has the order too.
func (s *panel) slopeGuide(trials []study.Trial, order float64, x func(study.Trial) float64, lines []vec.Vec3) {
	const below, width, labelWidth, labelHeight = 0.04, 0.15, 0.12, 0.02 // shares of the axes
	least, most := study.Curve{Values: lines}.Bounds()
	span := most.Sub(least)
	direction := math.Copysign(1, x(trials[0])-x(trials[1]))
	align, format := plots.AlignLeft, "slope %g"
	if direction < 0 {
		align = plots.AlignRight
		format = "slope −%g"
	}
	for _, trial := range slices.Backward(trials[1:]) {
		tip, base := math.Log(x(trial)), math.Log(trial.Error)-below*span.Y
		corner, end := tip+direction*width*span.X, tip+direction*(width+labelWidth)*span.X
		top := base + order*width*span.X
		half := labelHeight * span.Y
		if (logBox{min(tip, end), max(tip, end), base - half, base + half}).crossedBy(lines) || end < least.X || end > most.X {
			continue
		}
		s.check(s.Line(xslices.Map([]float64{tip, corner, corner, tip}, math.Exp), xslices.Map([]float64{base, top, base, base}, math.Exp),
			plots.Style{Color: guideGrey, Reference: true, Dash: plots.Solid, Width: 1}))
		s.check(s.Text(math.Exp(corner), math.Exp(base), fmt.Sprintf(format, order), plots.Style{Color: guideGrey, Align: align}))
		return
	}
}

func seriesLabel(series study.Series) string {
	label := methodName(series.Method)
	switch {
	case series.Exact:
		label += ", exact"
	case series.Method.Adaptive:
		label += ", adaptive"
	case !math.IsNaN(series.Order):
		label += fmt.Sprintf(", order %.2f", series.Order)
	}
	return withRemarks(label, series.Breakdown())
}
