package bindings

import (
	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/lua/declare"
	"github.com/simsh/simsh/plots"
)

// plotKind declares a kind of layer twice: as a method of a figure, and as a function of plot that starts one.
type plotKind struct {
	w                              *Workbench
	class                          *declare.Class[*plots.Figure]
	name, doc                      string
	example                        string
	methodOptions, functionOptions declare.Type[*declare.Given]
}

// optionsInstead stands for the options, where a call gives them in place of an optional argument.
var optionsInstead = declare.Loose(declare.Table.Where("options", func(t *glua.LTable) bool {
	key, _ := t.Next(glua.LNil)
	return key.Type() == glua.LTString
}))

// optionsOf is a call's options: the optional argument if optionsInstead took it, and otherwise the last argument.
func (w *Workbench) optionsOf(options declare.Type[*declare.Given], optional any, last *declare.Given) (*declare.Given, error) {
	table, isOptions := optional.(*glua.LTable)
	switch {
	case !isOptions:
		return last, nil
	case !last.IsEmpty():
		return nil, declare.Errorf("there are two tables of options; put them all in one")
	}
	return options.Convert(w.registry, "", table)
}

// add draws on f, or on a new figure if f is nil. optional is the argument that may hold the options.
func (k plotKind) add(f *plots.Figure, given *declare.Given, optional any, draw func(*plots.Figure, *declare.Given) error) (any, error) {
	options := k.methodOptions
	if f == nil {
		options = k.functionOptions
	}
	given, err := k.w.optionsOf(options, optional, given)
	if err != nil {
		return nil, err
	}
	if f == nil {
		f, err = startFigure(given)
		if err != nil {
			return nil, err
		}
	}
	return f, prefixed(draw(f, given))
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
	k.describe(declare.Method2(k.class, k.name, k.doc, a, k.methodOptions.Arg("options"), run),
		declare.Func2(k.w.namespace("plot"), k.name, k.functionDoc(), a, k.functionOptions.Arg("options"),
			func(a A, given *declare.Given) (any, error) { return run(nil, a, given) }))
}

func plotKind2[A, B any](k plotKind, a declare.Param[A], b declare.Param[B], draw func(*plots.Figure, A, B, *declare.Given) error) {
	run := func(f *plots.Figure, a A, b B, given *declare.Given) (any, error) {
		return k.add(f, given, b, func(f *plots.Figure, given *declare.Given) error { return draw(f, a, b, given) })
	}
	k.describe(declare.Method3(k.class, k.name, k.doc, a, b, k.methodOptions.Arg("options"), run),
		declare.Func3(k.w.namespace("plot"), k.name, k.functionDoc(), a, b, k.functionOptions.Arg("options"),
			func(a A, b B, given *declare.Given) (any, error) { return run(nil, a, b, given) }))
}

func plotKind3[A, B, C any](k plotKind, a declare.Param[A], b declare.Param[B], c declare.Param[C],
	draw func(*plots.Figure, A, B, C, *declare.Given) error,
) {
	run := func(f *plots.Figure, a A, b B, c C, given *declare.Given) (any, error) {
		return k.add(f, given, c, func(f *plots.Figure, given *declare.Given) error { return draw(f, a, b, c, given) })
	}
	k.describe(declare.Method4(k.class, k.name, k.doc, a, b, c, k.methodOptions.Arg("options"), run),
		declare.Func4(k.w.namespace("plot"), k.name, k.functionDoc(), a, b, c, k.functionOptions.Arg("options"),
			func(a A, b B, c C, given *declare.Given) (any, error) { return run(nil, a, b, c, given) }))
}

func plotKind4[A, B, C, D any](k plotKind, a declare.Param[A], b declare.Param[B], c declare.Param[C], d declare.Param[D],
	draw func(*plots.Figure, A, B, C, D, *declare.Given) error,
) {
	run := func(f *plots.Figure, a A, b B, c C, d D, given *declare.Given) (any, error) {
		return k.add(f, given, b, func(f *plots.Figure, given *declare.Given) error { return draw(f, a, b, c, d, given) })
	}
	k.describe(declare.Method5(k.class, k.name, k.doc, a, b, c, d, k.methodOptions.Arg("options"), run),
		declare.Func5(k.w.namespace("plot"), k.name, k.functionDoc(), a, b, c, d, k.functionOptions.Arg("options"),
			func(a A, b B, c C, d D, given *declare.Given) (any, error) { return run(nil, a, b, c, d, given) }))
}
