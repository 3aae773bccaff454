package bindings

import (
	"errors"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/lua"
	"github.com/simsh/simsh/lua/declare"
	"github.com/simsh/simsh/plots"
)

// plotKind declares a kind of layer twice: as a method of a figure, and as a function of plot that starts one.
type plotKind struct {
	w         *Workbench
	class     *declare.Class[*plots.Figure]
	name, doc string
	example   string
	// own are the method's options, and starting the function's.
	own, starting declare.Type[*declare.Given]
}

// optionsInstead stands for the options, where a call gives them in place of an optional second argument.
var optionsInstead = declare.Loose(declare.Table.Where("options", func(t *glua.LTable) bool {
	key, _ := t.Next(glua.LNil)
	return key.Type() == glua.LTString
}))

// add draws on f, or on a new figure if f is nil. second is the call's second argument.
func (k plotKind) add(f *plots.Figure, given *declare.Given, second any, draw func(*plots.Figure, *declare.Given) error) (_ any, err error) {
	if table, ok := second.(*glua.LTable); ok {
		options := k.own
		if f == nil {
			options = k.starting
		}
		if given, err = options.Convert(k.w.registry, "", table); err != nil {
			return nil, err
		}
	}
	if f == nil {
		if f, err = startFigure(given); err != nil {
			return nil, err
		}
	}
	err = draw(f, given)
	if _, fromScript := errors.AsType[*lua.Error](err); err == nil || fromScript {
		return f, err
	}
	if _, exiting := errors.AsType[*lua.Exit](err); exiting {
		return nil, err
	}
	return nil, declare.Errorf("%v", err)
}

func (k plotKind) functionDoc() string {
	return "A new figure, with what `Figure:" + k.name + "` draws."
}

func (k plotKind) describe(method, function *declare.Func) {
	method.Returns("Figure").Example("local fig = plot.figure{}\nfig:" + k.example + "\nfig:save(\"" + k.name + ".png\")")
	function.Returns("Figure").Example("plot." + k.example + ":show()")
}

func plotKind1[A any](k plotKind, a declare.Param[A], draw func(*plots.Figure, A, *declare.Given) error) {
	run := func(f *plots.Figure, a A, given *declare.Given) (any, error) {
		return k.add(f, given, nil, func(f *plots.Figure, given *declare.Given) error { return draw(f, a, given) })
	}
	k.describe(declare.Method2(k.class, k.name, k.doc, a, k.own.Arg("options"), run),
		declare.Func2(k.w.namespace("plot"), k.name, k.functionDoc(), a, k.starting.Arg("options"),
			func(a A, given *declare.Given) (any, error) { return run(nil, a, given) }))
}

func plotKind2[A, B any](k plotKind, a declare.Param[A], b declare.Param[B], draw func(*plots.Figure, A, B, *declare.Given) error) {
	run := func(f *plots.Figure, a A, b B, given *declare.Given) (any, error) {
		return k.add(f, given, b, func(f *plots.Figure, given *declare.Given) error { return draw(f, a, b, given) })
	}
	k.describe(declare.Method3(k.class, k.name, k.doc, a, b, k.own.Arg("options"), run),
		declare.Func3(k.w.namespace("plot"), k.name, k.functionDoc(), a, b, k.starting.Arg("options"),
			func(a A, b B, given *declare.Given) (any, error) { return run(nil, a, b, given) }))
}

func plotKind3[A, B, C any](k plotKind, a declare.Param[A], b declare.Param[B], c declare.Param[C],
	draw func(*plots.Figure, A, B, C, *declare.Given) error,
) {
	run := func(f *plots.Figure, a A, b B, c C, given *declare.Given) (any, error) {
		return k.add(f, given, b, func(f *plots.Figure, given *declare.Given) error { return draw(f, a, b, c, given) })
	}
	k.describe(declare.Method4(k.class, k.name, k.doc, a, b, c, k.own.Arg("options"), run),
		declare.Func4(k.w.namespace("plot"), k.name, k.functionDoc(), a, b, c, k.starting.Arg("options"),
			func(a A, b B, c C, given *declare.Given) (any, error) { return run(nil, a, b, c, given) }))
}

func plotKind4[A, B, C, D any](k plotKind, a declare.Param[A], b declare.Param[B], c declare.Param[C], d declare.Param[D],
	draw func(*plots.Figure, A, B, C, D, *declare.Given) error,
) {
	run := func(f *plots.Figure, a A, b B, c C, d D, given *declare.Given) (any, error) {
		return k.add(f, given, b, func(f *plots.Figure, given *declare.Given) error { return draw(f, a, b, c, d, given) })
	}
	k.describe(declare.Method5(k.class, k.name, k.doc, a, b, c, d, k.own.Arg("options"), run),
		declare.Func5(k.w.namespace("plot"), k.name, k.functionDoc(), a, b, c, d, k.starting.Arg("options"),
			func(a A, b B, c C, d D, given *declare.Given) (any, error) { return run(nil, a, b, c, d, given) }))
}

// plottedFunction is a script's function while a layer samples it.
type plottedFunction struct {
	w     *Workbench
	fn    *glua.LFunction
	state *glua.LState
}

// samplePlotted runs draw, which the first error of fn leaves at once, before any layer is added.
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
