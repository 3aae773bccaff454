package fit

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/simsh/simsh/engine/table"
)

// Format is a parameter as a lab report gives it: the error to two digits, and the value to the same place.
func (r *Result) Format(j int) string {
	const maxDigits = 12
	value, uncertainty := r.Params[j], r.Errors[j]
	switch {
	case math.IsInf(uncertainty, 0):
		return fmt.Sprintf("%.6g (not fixed by the data)", value)
	case math.IsNaN(uncertainty):
		return fmt.Sprintf("%.6g (error unknown)", value)
	case uncertainty <= math.Abs(value)*math.Pow10(-maxDigits):
		return fmt.Sprintf("%.*g ± %.2g", maxDigits, value, uncertainty)
	}
	place := int(math.Floor(math.Log10(uncertainty))) - 1
	power := int(math.Floor(math.Log10(max(math.Abs(value), uncertainty))))
	if place <= 0 && power >= -4 && power < 6 {
		return fmt.Sprintf("%.*f ± %.*f", -place, value, -place, uncertainty)
	}
	unit := math.Pow10(power)
	return fmt.Sprintf("(%.*f ± %.*f)e%d", power-place, value/unit, power-place, uncertainty/unit, power)
}

// Quality says in a few words how close the fit is.
func (r *Result) Quality() string {
	if r.Sigma != nil && r.Freedom > 0 {
		return fmt.Sprintf("%d points, χ²/dof = %.4g/%d = %.3g", r.Points/r.width(), r.ChiSquared, r.Freedom, r.ChiSquared/float64(r.Freedom))
	}
	return fmt.Sprintf("%d points, rms residual %.3g", r.Points/r.width(), r.RMS)
}

// String lists the parameters, and then the warnings and notes.
func (r *Result) String() string {
	lines := []string{"Fit to " + r.Quality()}
	width := 0
	for _, name := range r.Names {
		width = max(width, len([]rune(name)))
	}
	for j, name := range r.Names {
		lines = append(lines, fmt.Sprintf("  %-*s = %s", width, name, r.Format(j)))
	}
	return strings.Join(slices.Concat(lines, r.Warnings, r.Notes), "\n")
}

// Table has a row for each parameter: its name, value and error.
func (r *Result) Table() *table.Table {
	return &table.Table{Columns: []table.Column{
		{Name: "parameter", Text: r.Names}, {Name: "value", Numbers: r.Params}, {Name: "error", Numbers: r.Errors},
	}}
}
