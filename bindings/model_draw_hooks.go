package bindings

import (
	"errors"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/bindings/internal/luadata"
	"github.com/simsh/simsh/engine"
	"github.com/simsh/simsh/engine/world"
	"github.com/simsh/simsh/lua/declare"
	"github.com/simsh/simsh/plots"
	"github.com/simsh/simsh/plots/scene"
)

// maxChartHooks is as many as fit beside a scene.
const maxChartHooks = 4

// The kinds of engine.ViewHook that draw.
type (
	canvasFunc struct{ fn **glua.LFunction }
	chartFunc  struct{ fn **glua.LFunction }
)

var figureMaker = declare.Callback("fun(m: any): Figure")

func declareDrawHooks(w *Workbench) {
	w.registry.BeforeAssign = checkNotDrawing
	inheritHandle(w, declare.NewClass[*engine.ViewHook](w.registry, "ViewHook", "A function added by `chart`, or by `on` for drawing or input."))
	declare.Method1(w.modelClass(), "chart",
		"Shows the figure that `fn(m)` returns beside the model, drawn afresh for each picture of an animation or the live page. "+
			"`fn` must not change the model.", figureMaker.Arg("fn"),
		func(m model, fn *glua.LFunction) (any, error) {
			if len(engine.ViewHooks[chartFunc](m.Core())) >= maxChartHooks {
				return nil, declare.Errorf("a model has at most %d charts; remove one, or join several figures with plot.panels", maxChartHooks)
			}
			hook := m.Core().AddViewHook(chartFunc{&fn})
			w.holdCallback(m, hook, &fn, "a chart")
			return hook, nil
		}).Returns("ViewHook").Example(`
		local world = sim.world{ gravity = vec(0, -9.8) }
		local ball = world:body{ vel = vec(1, 3) }
		local log = world:record{ y = function() return ball.y end }
		world:chart(function() return plot.line(log.t, log.y, { xlim = { 0, 0.5 }, ylim = { 0, 0.5 } }) end)
		world:animate("throw.gif", { duration = 0.5, fps = 4 })`)
}

// checkNotDrawing refuses an assignment to a model that is being drawn, or to a part of it.
func checkNotDrawing(object any) error {
	switch object := object.(type) {
	case engine.Part:
		return object.Core().CheckNotDrawing()
	case model:
		return object.Core().CheckNotDrawing()
	case namedState:
		return object.model.Core().CheckNotDrawing()
	case listState:
		return object.model.Core().CheckNotDrawing()
	}
	return nil
}

// drawHooks implements picture.Hooks.
type drawHooks struct {
	w *Workbench
	m model
}

func (h drawHooks) Draws() bool { return engine.ViewHooks[canvasFunc](h.m.Core()) != nil }

func (h drawHooks) Draw(target *scene.Canvas) error {
	core := h.m.Core()
	if h.w.drawing[core] {
		return errors.New("a draw function cannot picture its own model, since that would call it again; " +
			"for a second view, return m:draw{ … } from m:chart")
	}
	h.w.drawing[core] = true
	defer delete(h.w.drawing, core)
	for _, hook := range engine.ViewHooks[canvasFunc](h.m.Core()) {
		c := &canvas{target}
		err := h.readOnly(*hook.fn, func() error {
			_, err := callInModel(h.w, h.m, declare.Any, "", *hook.fn, h.w.registry.Value(c))
			return err
		})
		c.target = nil
		if err != nil {
			return err
		}
	}
	return nil
}

func (h drawHooks) EachChart(use func(*plots.Figure) error) error {
	for _, hook := range engine.ViewHooks[chartFunc](h.m.Core()) {
		f, err := h.figure(*hook.fn)
		if err != nil {
			return err
		}
		if err := use(f); err != nil {
			return err
		}
	}
	return nil
}

// figure calls a function that makes one.
func (h drawHooks) figure(fn *glua.LFunction) (f *plots.Figure, err error) {
	h.w.mistakes.figureOutput = true
	err = h.readOnly(fn, func() (err error) {
		f, err = callInModel(h.w, h.m, figureType, "what a chart's function returns", fn, h.w.registry.Value(h.m))
		return err
	})
	return f, err
}

// readOnly runs call, which calls fn, with the model protected from changes. An error with no line of its own gets that of fn.
func (h drawHooks) readOnly(fn *glua.LFunction, call func() error) error {
	guarded := call
	if m, isWorld := h.m.(*world.World); isWorld {
		guarded = func() error { return m.ReadOnly(engine.ErrDrawing, call) }
	}
	restoreData := snapshotData(h.m)
	err := h.m.Core().WhileDrawing(guarded)
	if written := restoreData(); written && err == nil {
		err = errors.New("a function that draws must not write to the data of the model or of a body, " +
			"because it is called only when there is a picture; keep what it needs in a local variable")
	}
	if err != nil && scriptError(err) == nil && !endsScript(err) {
		return h.w.host.Blame(fn, err)
	}
	return err
}

// snapshotData copies the data of a model, its bodies and the models attached to it. The result undoes any writes, and reports if there were some.
func snapshotData(m model) func() (written bool) {
	var bodies []*world.Body
	if m, isWorld := m.(*world.World); isWorld {
		bodies = m.Bodies()
	}
	restores := []func() bool{luadata.TakeSnapshot(m.Core(), bodies).Restore}
	for _, attachment := range m.Core().Attachments() {
		restores = append(restores, snapshotData(modelOf(attachment.Model())))
	}
	return func() (written bool) {
		for _, restore := range restores {
			written = restore() || written
		}
		return written
	}
}
