package picture

import (
	"errors"
	"fmt"

	"github.com/simsh/simsh/engine/study"
	"github.com/simsh/simsh/plots"
)

// Ensemble draws the mean inside two bands: the spread of single runs, and the mean's own uncertainty.
func Ensemble(e *study.Ensemble, options StudyOptions) (*plots.Figure, error) {
	f := newPanel(plots.Options{
		Title: fmt.Sprintf("Mean of %d repeats", len(e.Finals)), Subtitle: fmt.Sprintf("mean %s at t = %.6g", e.FinalMean(), e.Duration),
		XLabel: "t", YLabel: "measure",
	})
	band := func(label string, widths []float64, factor, alpha float64) {
		low, high := make([]float64, len(widths)), make([]float64, len(widths))
		for i, width := range widths {
			low[i], high[i] = e.Mean[i]-factor*width, e.Mean[i]+factor*width
		}
		f.check(f.Band(e.Times, low, high, plots.Style{Slot: 1, Label: label, Alpha: alpha}))
	}
	band("± 1 standard deviation", e.Std, 1, 0.15)
	band("± 2 standard errors", e.SEM, 2, 0.35)
	f.check(f.Line(e.Times, e.Mean, plots.Style{Slot: 1, Label: "mean"}))
	return f.Figure, errors.Join(f.err, options.Style(f.Figure))
}
