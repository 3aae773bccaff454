package bindings

import (
	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/lua/declare"
)

// plottedFunction is a script's function while a layer samples it.
type plottedFunction struct {
	w     *Workbench
	fn    *glua.LFunction
	state *glua.LState
}

// samplePlotted runs draw under one Protect, so the first error in fn unwinds it before a layer is added.
func (w *Workbench) samplePlotted(fn *glua.LFunction, draw func(plottedFunction) error) (err error) {
	if failure := w.host.Protect(func(L *glua.LState) { err = draw(plottedFunction{w, fn, L}) }); failure != nil {
		return failure
	}
	return err
}

// call returns the function's first two results.
func (p plottedFunction) call(arguments ...float64) (first, second glua.LValue) {
	p.state.Push(p.fn)
	for _, argument := range arguments {
		p.state.Push(glua.LNumber(argument))
	}
	p.state.Call(len(arguments), 2)
	first, second = p.state.Get(-2), p.state.Get(-1)
	p.state.Pop(2)
	return first, second
}

func (p plottedFunction) number(result glua.LValue) float64 {
	number, err := declare.AnyNumber.Convert(p.w.registry, "the result of the plotted function", result)
	if err != nil {
		p.w.host.Raise(p.state, p.w.host.Blame(p.fn, err))
	}
	return number
}

func (p plottedFunction) value(arguments ...float64) float64 {
	result, _ := p.call(arguments...)
	return p.number(result)
}

func (p plottedFunction) valueAt(x, y float64) float64 { return p.value(x, y) }

// direction reads a vec, two numbers, or a slope.
func (p plottedFunction) direction(x, y float64) (dx, dy float64) {
	first, second := p.call(x, y)
	if second != glua.LNil {
		return p.number(first), p.number(second)
	}
	if v, err := anyVec.Convert(p.w.registry, "", first); err == nil {
		return v.X, v.Y
	}
	return 1, p.number(first)
}
