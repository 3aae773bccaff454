package bindings

import (
	"errors"
	"math"
	"slices"

	"github.com/simsh/simsh/engine/fit"
	"github.com/simsh/simsh/engine/vec"
	"github.com/simsh/simsh/lua/declare"
)

// measured is what a simulation is fitted to: numbers, or vecs.
type measured struct {
	numbers []float64 // for vecs, NaN where one is missing and else 0
	vecs    []vec.Vec3
	axes    []int // of the vecs, those that are not 0 throughout
}

var measuredType = declare.OneOf(
	declare.Map(arrayType, func(numbers []float64) (measured, error) { return measured{numbers: numbers}, nil }),
	declare.Map(declare.ListOf(anyVec), measuredVecs),
).Described("an array, or a list of numbers or of vecs")

func componentOf(v vec.Vec3, axis int) float64 { return [...]float64{v.X, v.Y, v.Z}[axis] }

// measuredVecs leaves out an axis that was not measured, whose perfect zeros would make the errors look small.
func measuredVecs(vecs []vec.Vec3) (measured, error) {
	m := measured{numbers: make([]float64, len(vecs)), vecs: vecs}
	for axis := range 3 {
		for i, v := range vecs {
			if x := componentOf(v, axis); math.IsNaN(x) {
				m.numbers[i] = x
			} else if x != 0 && !slices.Contains(m.axes, axis) {
				m.axes = append(m.axes, axis)
			}
		}
	}
	if m.axes == nil {
		return m, errors.New("every vec of y is zero or missing, so there is nothing to fit")
	}
	return m, nil
}

// partType takes one of the numbers to be fitted from the result of a measure.
func (m measured) partType(part int) declare.Type[float64] {
	if m.vecs == nil {
		return declare.AnyNumber.Described("a number, like those of y")
	}
	return declare.Map(anyVec.Described("a vec, like those of y"), func(v vec.Vec3) (float64, error) { return componentOf(v, m.axes[part]), nil })
}

// widen gives a problem an entry for each component of each vec. It leaves one whose lengths differ, for the fit to refuse.
func (m measured) widen(narrow fit.Problem) fit.Problem {
	if m.vecs == nil || len(narrow.X) != len(m.vecs) || narrow.Sigma != nil && len(narrow.Sigma) != len(m.vecs) {
		return narrow
	}
	wide := narrow
	wide.X, wide.Y, wide.Sigma = nil, nil, nil
	for _, axis := range m.axes {
		wide.Parts = append(wide.Parts, "xyz"[axis:axis+1])
	}
	for i, v := range m.vecs {
		for _, axis := range m.axes {
			wide.X, wide.Y = append(wide.X, narrow.X[i]), append(wide.Y, componentOf(v, axis)+m.numbers[i])
			if narrow.Sigma != nil {
				wide.Sigma = append(wide.Sigma, narrow.Sigma[i])
			}
		}
	}
	return wide
}
