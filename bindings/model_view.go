package bindings

import (
	"context"

	"github.com/simsh/simsh/bindings/internal/live"
	"github.com/simsh/simsh/bindings/internal/picture"
	"github.com/simsh/simsh/bindings/internal/xslices"
	"github.com/simsh/simsh/lua/declare"
	"github.com/simsh/simsh/plots/web"
)

// Page is the live page, as the server or another transport implements it.
type Page = live.Page

func newLiveLoop(w *Workbench) *live.Loop {
	return live.New(live.Config{Host: w.host, Scope: &w.models, Script: liveScript{w}, Page: w.options.Page, FollowAll: w.options.ViewAll})
}

// liveScript implements live.Script.
type liveScript struct{ w *Workbench }

func (s liveScript) NewRenderer(m live.Model) (*picture.Renderer, error) {
	return newRenderer(s.w, m, nil)
}
func (s liveScript) SetControl(name string, value float64) { s.w.setControl(name, value) }
func (s liveScript) Press(name string) error               { return s.w.findButton(name).press(s.w) }
func (s liveScript) Warn(format string, arguments ...any)  { s.w.warn(format, arguments...) }

func (s liveScript) KindOf(m live.Model) string {
	kind, _ := s.w.registry.KindOf(s.w.registry.Value(m))
	return kind.Name()
}

func (s liveScript) Describe(controls *web.Controls) {
	controls.Inputs = s.w.inputs()
	controls.Buttons = xslices.Map(s.w.buttons, func(b *button) string { return b.name })
	controls.Checks = s.w.checks.tally
}

// Play starts or pauses the models in view, or else the last one made.
func (w *Workbench) Play(on bool) error {
	if on {
		return w.viewer().Play(nil)
	}
	w.viewer().Pause(nil)
	return nil
}

// Idle plays the model and serves the page until a request comes, which it returns. An error, or the end of ctx, pauses the model.
func (w *Workbench) Idle(ctx context.Context, requests <-chan func()) (request func(), err error) {
	return w.live.Idle(ctx, requests)
}

func declareView(w *Workbench, drawOptions []declare.Entry) {
	class := w.modelClass()
	declare.Method1(class, "view", "Shows the model on a live page in the browser, and paces its runs from now on. "+
		"Up to four models that one script or entry views are shown side by side. The options are those of `draw`. A script that has opened the page waits at its end for Ctrl-C. "+
		"In a notebook, each cell that runs the model ends with a replay.",
		declare.Options(drawOptions...).Arg("options"),
		func(m model, given *declare.Given) (any, error) {
			if err := m.Core().CheckNotDrawing(); err != nil {
				return nil, err
			}
			renderer, err := newRenderer(w, m, given)
			if err != nil {
				return nil, err
			}
			return nil, w.viewer().View(m, renderer)
		})
	declare.Method0(class, "play", "Runs the model behind the prompt, or on the live page once the script has ended. "+
		"At the prompt, `play` alone does it for the model in view. In a notebook it runs the model for a replay of 10 s, once the cell has ended.",
		func(m model) (any, error) { return nil, w.viewer().Play(m) })
	declare.Action0(class, "pause", "Ends `play`. At the prompt, `pause` alone does too, as does Ctrl-C. In a notebook it ends `view`.",
		func(m model) { w.viewer().Pause(m) })
}
