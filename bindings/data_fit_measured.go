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

// measuredVecs leaves out an axis that was not measured, whose perfect zeros would make the errors look small.
func measuredVecs(vecs []vec.Vec3) (measured, error) {
	m := measured{numbers: make([]float64, len(vecs)), vecs: vecs}
	for axis := range 3 {
		for i, v := range vecs {
			if x := v.At(axis); math.IsNaN(x) {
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

// partType converts the result of measure to a number: itself, or the component of a vec along m.axes[part].
func (m measured) partType(part int) declare.Type[float64] {
	if m.vecs == nil {
		return declare.AnyNumber.Described("a number, like those of y")
	}
	return declare.Map(anyVec.Described("a vec, like those of y"), func(v vec.Vec3) (float64, error) { return v.At(m.axes[part]), nil })
}

// perComponent gives a problem an entry for each component of each vec. If the lengths differ it changes nothing, and the fit reports that.
func (m measured) perComponent(original fit.Problem) fit.Problem {
	if m.vecs == nil || len(original.X) != len(m.vecs) || original.Sigma != nil && len(original.Sigma) != len(m.vecs) {
		return original
	}
	expanded := original
	expanded.X, expanded.Y, expanded.Sigma = nil, nil, nil
	for _, axis := range m.axes {
		expanded.Parts = append(expanded.Parts, "xyz"[axis:axis+1])
	}
	for i, v := range m.vecs {
		for _, axis := range m.axes {
			expanded.X = append(expanded.X, original.X[i])
			expanded.Y = append(expanded.Y, v.At(axis)+m.numbers[i])
			if original.Sigma != nil {
				expanded.Sigma = append(expanded.Sigma, original.Sigma[i])
			}
		}
	}
	return expanded
}
