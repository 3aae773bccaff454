package picture

import (
	"math"
	"slices"
	"strings"

	"github.com/simsh/simsh/engine/fit"
	"github.com/simsh/simsh/plots"
)

// Fit draws the data and the fitted model above the residuals.
func Fit(f *fit.Result, xName string, options StudyOptions) (*plots.Figure, error) {
	upper := &measurePanel{panel: newPanel(plots.Options{XLabel: xName, YLabel: "y"}), across: alongTime}
	lower := newPanel(plots.Options{XLabel: xName, YLabel: "data − model"})
	lower.check(lower.HLine(0, plots.Style{Color: guideGrey, Dash: plots.Solid}))
	if f.Parts == nil {
		drawFitPart(f, upper.panel, lower, 0, plots.Style{Slot: 1, Label: "data"}, plots.Style{Slot: 2, Label: "model", Dash: plots.Solid})
	}
	for part, name := range f.Parts {
		drawFitPart(f, upper.panel, lower, part, plots.Style{Slot: part + 1, Label: name}, plots.Style{Slot: part + 1, Dash: plots.Solid})
	}

	values := make([]string, len(f.Names))
	for j, name := range f.Names {
		values[j] = name + " = " + f.Format(j)
	}
	return upper.stack(lower, "Fit to "+f.Quality(), strings.Join(values, ",  "), options)
}

// drawFitPart draws one component of the measurements with its model, and its residuals.
func drawFitPart(f *fit.Result, upper, lower *panel, part int, dots, line plots.Style) {
	width := max(1, len(f.Parts))
	var x, y, residuals, sigma, curveX, curveY []float64
	for i := part; i < len(f.Residuals); i += width {
		if !math.IsNaN(f.Residuals[i]) {
			x, y = append(x, f.X[i]), append(y, f.Y[i])
			residuals = append(residuals, f.Residuals[i])
			if f.Sigma != nil {
				sigma = append(sigma, f.Sigma[i])
			}
		}
	}
	for i := part; i < len(f.CurveX); i += width {
		curveX, curveY = append(curveX, f.CurveX[i]), append(curveY, f.CurveY[i])
	}
	const (
		crowded = 100  // points, beyond which the markers are small
		small   = 4    // pixels
		visible = 0.01 // of the range; a shorter error bar hides in its marker
	)
	if len(x) > crowded {
		dots.Size = small
	}
	points := func(p *panel, values []float64) {
		if sigma != nil && slices.Max(sigma) > visible*(slices.Max(values)-slices.Min(values)) {
			p.check(p.ErrorBars(x, values, sigma, dots))
		} else {
			p.check(p.Scatter(x, values, dots))
		}
	}
	points(upper, y)
	upper.check(upper.Line(curveX, curveY, line))
	dots.Label = ""
	points(lower, residuals)
}
