package bindings

import (
	"fmt"
	"slices"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/engine/fit"
	"github.com/simsh/simsh/lua/declare"
)

var boundType = declare.Map(
	numberList.Where("two numbers, such as { 0, math.huge }", func(ends []float64) bool { return len(ends) == 2 }),
	func(ends []float64) (fit.Range, error) { return fit.Range{Low: ends[0], High: ends[1]}, nil })

// fitBounds reads bounds in the form of the guess: by name, by place, or for one number just a pair.
func (w *Workbench) fitBounds(bounds *glua.LTable, start guess) ([]fit.Range, error) {
	if bounds == nil {
		return nil, nil
	}
	if start.single && bounds.RawGetInt(1).Type() == glua.LTNumber {
		only, err := boundType.Convert(w.registry, "bounds", bounds)
		return []fit.Range{only}, err
	}
	ranges := slices.Repeat([]fit.Range{fit.Unbounded}, len(start.values))
	for key, value := range declare.Pairs(bounds) {
		subject, j, err := w.boundedParameter(key, start)
		if err == nil {
			ranges[j], err = boundType.Convert(w.registry, subject, value)
		}
		if err != nil {
			return nil, err
		}
	}
	return ranges, nil
}

func (w *Workbench) boundedParameter(key glua.LValue, start guess) (subject string, index int, err error) {
	if start.names == nil {
		place, err := declare.IntegerBetween(1, len(start.values)).Convert(w.registry, "the guess has no names, so a key of bounds", key)
		return fmt.Sprintf("bounds[%d]", place), place - 1, err
	}
	name, isName := key.(glua.LString)
	if !isName {
		return "", 0, fmt.Errorf("give bounds by name, as in bounds = { %s = { 0, math.huge } }", start.names[0])
	}
	index = slices.Index(start.names, string(name))
	if index < 0 {
		return "", 0, fmt.Errorf("bounds has %q, which the guess does not%s", string(name), declare.Hint(string(name), start.names))
	}
	return "bounds." + string(name), index, nil
}
