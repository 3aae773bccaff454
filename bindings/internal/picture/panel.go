package picture

import (
	"cmp"
	"errors"
	"image/color"
	"slices"

	"github.com/simsh/simsh/bindings/internal/xslices"
	"github.com/simsh/simsh/engine/study"
	"github.com/simsh/simsh/engine/vec"
	"github.com/simsh/simsh/plots"
)

// This file has the panels from which the figures of studies and fits are made.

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
