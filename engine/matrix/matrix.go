// Package matrix solves linear systems and eigenproblems with gonum's LAPACK. It adds what a student needs around that:
// errors in place of panics, indifference to units, and a verdict on ill-conditioning. No function changes its arguments.
package matrix

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"
	lapack "gonum.org/v1/gonum/lapack/gonum"
	"gonum.org/v1/gonum/mat"

	"github.com/simsh/simsh/engine/internal/numeric"
	"github.com/simsh/simsh/internal/english"
)

// lapackRoutines has the routines that gonum's lapack64 does not wrap.
var lapackRoutines lapack.Implementation

const (
	// MaxOrder bounds the size of a problem whose cost grows as the cube of it. At this size that is minutes.
	MaxOrder = 5000
	// warningThreshold is the relative error from round-off beyond which a result comes with a warning.
	warningThreshold = 1e-6
	// singularCondition is the condition number at which no digit of a solution is sure.
	singularCondition = 0.1 / numeric.Epsilon
)

// CheckFinite names the first entry that is NaN or infinite.
func CheckFinite(name string, a *mat.Dense) error {
	rows, _ := a.Dims()
	for i := range rows {
		if j := numeric.FirstNotFinite(a.RawRowView(i)); j >= 0 {
			entry := english.Float(a.At(i, j), 'g', -1)
			return fmt.Errorf("%s has %s in row %d, column %d; every entry must be a finite number", name, entry, i+1, j+1)
		}
	}
	return nil
}

func checkSquare(name string, a *mat.Dense) error {
	if rows, columns := a.Dims(); rows != columns {
		return fmt.Errorf("%s must be square, and is %d × %d", name, rows, columns)
	}
	return checkSolvable(name, a)
}

func checkSolvable(name string, a *mat.Dense) error {
	if _, columns := a.Dims(); columns > MaxOrder {
		return fmt.Errorf("%s has %d columns, which is past the limit of %d; use a coarser grid, or fewer unknowns", name, columns, MaxOrder)
	}
	return CheckFinite(name, a)
}

// scaleToUnit is the power of two that brings a size near 1. Multiplying by it changes no digits.
func scaleToUnit(size float64) float64 {
	const largestPower = 1000
	_, power := math.Frexp(size)
	return math.Ldexp(1, min(-power, largestPower))
}

func largest(values []float64) float64 { return floats.Norm(values, math.Inf(1)) }

// rowSizes is the largest magnitude in each row.
func rowSizes(a *mat.Dense) []float64 {
	sizes := make([]float64, a.RawMatrix().Rows)
	for i := range sizes {
		sizes[i] = largest(a.RawRowView(i))
	}
	return sizes
}

func scaleRows(a *mat.Dense, factors []float64) {
	for i, factor := range factors {
		floats.Scale(factor, a.RawRowView(i))
	}
}

func scaleColumns(a *mat.Dense, factors []float64) {
	for i := range a.RawMatrix().Rows {
		floats.Mul(a.RawRowView(i), factors)
	}
}

// withWorkspace asks a LAPACK routine how much room it wants, and then runs it.
func withWorkspace(routine func(work []float64, size int)) {
	wanted := []float64{0}
	routine(wanted, -1)
	size := max(1, int(wanted[0]))
	routine(make([]float64, size), size)
}

// digitsLeft says in words what a relative error leaves of a result.
func digitsLeft(relativeError float64) string {
	switch digits := int(-math.Log10(min(relativeError, 1))); digits {
	case 0:
		return "no correct digit"
	case 1:
		return "only 1 correct digit"
	default:
		return fmt.Sprintf("only %d correct digits", digits)
	}
}
